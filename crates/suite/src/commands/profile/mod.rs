mod export;
mod import;
mod rebind;

use wb_cli::{Context, Line, Output};
use wb_core::{Exit, Result};

/// Carry your drafts, notes, pins and settings to another machine
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb profile export laptop.json
  wb profile import laptop.json
  wb profile import laptop.json --apply 3fa81c07b02e
  wb profile rebind tidepool ~/src/tidepool")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    Export(export::Args),
    Import(import::Args),
    Rebind(rebind::Args),
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    match args.command {
        Command::Export(args) => export::run(args, context),
        Command::Import(args) => import::run(args, context),
        Command::Rebind(args) => rebind::run(args, context),
    }
}

fn section(out: &mut Output, heading: Line, items: &[String]) {
    if !items.is_empty() {
        out.line(heading);
        items.iter().for_each(|item| out.line(format!("  {item}")));
        out.blank();
    }
}
