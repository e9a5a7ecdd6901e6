use wb_cli::{Context, Line};
use wb_core::{Exit, Result};

use crate::Control;
use crate::wall::Wall;

/// Serve a live, read-only page of all phones, with each one's task and last action
///
/// It listens on loopback only, behind a random token, until you interrupt it.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-phone wall
  wb-phone wall --port 8642    # from another computer: ssh -L 8642:127.0.0.1:8642 HOST")]
pub struct Args {
    /// The port to listen on [default: any that is free]
    #[arg(long)]
    port: Option<u16>,
}

pub fn run(args: Args, control: &Control, Context { out, .. }: &mut Context) -> Result<Exit> {
    // The page itself says so if there is no adb server.
    let _ = control.server.start_and_list();
    let wall = Wall::bind(args.port.unwrap_or(0))?;
    let address = wall.address();
    out.emit(&address, |out| {
        out.line(Line::new().accent(&address.url));
        out.line(Line::new().faint("Open it in a browser. Ctrl-C ends it."));
    });
    out.flush();
    wall.serve(control);
    Ok(Exit::Yes)
}
