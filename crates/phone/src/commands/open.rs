use wb_cli::{Context, Line};
use wb_core::Exit;

use super::text;
use crate::failure::Result;
use crate::{Control, Open};

/// Start a task, and lock its phones
///
/// Opening a task is the authorisation: its actions are not confirmed one by one. Where there is a display and scrcpy,
/// every phone that is ready is shown in a window.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-phone open --objective 'Turn on dark mode'
  wb-phone open --device R5C --device emulator-5554 --objective 'Send a test message' --no-mirror")]
pub struct Args {
    /// A phone to lock, up to four [default: the only one that is ready]
    #[arg(long = "device", value_name = "ID")]
    devices: Vec<String>,
    /// What is to be done
    #[arg(long, value_name = "TEXT")]
    objective: String,
    /// What the screen shows when it is done
    #[arg(long, value_name = "TEXT")]
    success_criteria: Option<String>,
    /// Open no window
    #[arg(long)]
    no_mirror: bool,
}

pub fn run(args: Args, control: &Control, Context { out, .. }: &mut Context) -> Result<Exit> {
    let Args { devices, objective, success_criteria, no_mirror } = args;
    let task = control.open(&Open { devices, objective, success_criteria, mirror: !no_mirror })?;
    out.emit(&task, |out| {
        text::task(out, &task);
        out.line(Line::new().faint("Next: ").accent(format!("wb-phone observe {}", task.id)));
    });
    Ok(Exit::Yes)
}
