use wb_cli::Context;
use wb_core::Exit;

use super::text;
use crate::failure::Result;
use crate::{Control, MirrorState};

/// Show the phones in scrcpy windows, which outlive tasks
///
/// A window that you close stays closed until you run this again. Closing one never stops a task.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-phone mirror
  wb-phone mirror --close --device R5C")]
pub struct Args {
    /// A phone to show [default: all that are ready]
    #[arg(long = "device", value_name = "ID")]
    devices: Vec<String>,
    /// Close the windows
    #[arg(long)]
    close: bool,
    /// Be this phone's keeper
    #[arg(long, hide = true, value_name = "SERIAL")]
    keep: Option<String>,
}

pub fn run(args: Args, control: &Control, Context { out, .. }: &mut Context) -> Result<Exit> {
    if let Some(serial) = &args.keep {
        control.run_mirror_worker(serial)?;
        return Ok(Exit::Yes);
    }
    let mirrors = if args.close { control.close_mirrors(&args.devices)? } else { control.mirror(&args.devices)? };
    mirrors.iter().for_each(|mirror| text::emit_mirror(out, mirror));
    let exit = |state| match state {
        MirrorState::Starting => Exit::Unknown,
        state => Exit::yes_if(args.close || state == MirrorState::Showing),
    };
    Ok(mirrors.iter().map(|mirror| exit(mirror.state)).max().unwrap_or_default())
}
