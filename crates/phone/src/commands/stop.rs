use wb_cli::Context;
use wb_core::Exit;

use super::text;
use crate::failure::Result;
use crate::{Control, Stop};

/// Stop a task at once, whoever opened it
///
/// Once this returns, the task sends nothing more to a phone, and its agent can't open another before your next prompt.
/// Without TASK it also cancels a task that is still being opened.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-phone stop
  wb-phone stop --all")]
pub struct Args {
    /// The task's id [default: the only one that is open]
    task: Option<String>,
    /// Every task
    #[arg(long, conflicts_with = "task")]
    all: bool,
}

pub fn run(args: Args, control: &Control, Context { out, .. }: &mut Context) -> Result<Exit> {
    let which = args.task.map_or(if args.all { Stop::All } else { Stop::TheOnly }, Stop::Task);
    let stopped = control.stop(&which)?;
    for task in &stopped {
        out.emit(task, |out| text::task(out, task));
    }
    if stopped.is_empty() && out.is_text() {
        out.line("There was nothing to stop.");
    }
    Ok(Exit::Yes)
}
