use wb_cli::table::Table;
use wb_cli::{Context, Line};
use wb_core::Exit;

use crate::Control;
use crate::failure::Result;

/// List the packages on a phone
///
/// It needs no task.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-phone apps
  wb-phone apps --device R5C | jq -r 'select(.system | not).id'")]
pub struct Args {
    /// The phone, if there are several
    #[arg(long, value_name = "ID")]
    device: Option<String>,
}

pub fn run(args: Args, control: &Control, Context { out, .. }: &mut Context) -> Result<Exit> {
    let mut table = Table::new();
    for app in control.apps(args.device.as_deref())? {
        let row = [Line::new().accent(&app.id), Line::new().faint(if app.system { "system" } else { "" })];
        out.emit(&app, |_| table.row(row));
    }
    table.print(out);
    Ok(Exit::Yes)
}
