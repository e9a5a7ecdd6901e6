use wb_cli::Context;
use wb_core::Exit;

use super::text;
use crate::Control;
use crate::failure::Result;

/// Take a picture of a task's phones
///
/// Each observation permits one action on its phone.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-phone observe 3f9a
  wb-phone observe 3f9a --device R5C --elements | jq -c '.elements[]'")]
pub struct Args {
    /// The task's id
    task: String,
    /// Only this one of its phones
    #[arg(long, value_name = "ID")]
    device: Option<String>,
    /// Also list the controls and the text, which takes seconds
    #[arg(long)]
    elements: bool,
}

pub fn run(args: Args, control: &Control, context: &mut Context) -> Result<Exit> {
    let outcomes = control.observe(&args.task, args.device.as_deref(), args.elements)?;
    let is_alone = outcomes.len() == 1;
    let mut exit = Exit::Yes;
    for outcome in outcomes {
        match outcome {
            Ok(observed) => text::emit_observation(context, &observed.observation),
            Err(failure) if is_alone => return Err(failure),
            Err(failure) => {
                let phone = failure.device.as_deref().unwrap_or_default();
                context.out.emit(&failure, |_| wb_cli::warn(format!("{phone}: {}", failure.message)));
                exit = failure.exit();
            }
        }
    }
    Ok(exit)
}
