//! What bare `wb` prints.

use wb_cli::table::Table;
use wb_cli::{Context, Line};
use wb_core::{Exit, Result};

use crate::tools::TOOLS;

pub fn run(context: &mut Context) -> Result<Exit> {
    let wb = super::command();
    let out = &mut context.out;
    let about = |command: &clap::Command| command.get_about().map(ToString::to_string).unwrap_or_default();
    out.line(Line::new().strong("wb").plain(": ").plain(about(&wb)));
    out.blank();

    let (tools, own): (Vec<_>, Vec<_>) =
        wb.get_subcommands().partition(|command| TOOLS.iter().any(|tool| tool.name == command.get_name()));
    let mut table = Table::new().elastic(1);
    for tool in tools {
        table.row([Line::from("  ").accent(tool.get_name()), Line::from(about(tool))]);
    }
    table.print(out);
    out.blank();
    out.line(Line::from("  ").accent(own.iter().map(|command| command.get_name()).collect::<Vec<_>>().join("  ")));
    out.blank();
    out.line(Line::from("Start with ").accent("wb demo").plain(". Every command has ").accent("--help").plain("."));
    Ok(Exit::Yes)
}
