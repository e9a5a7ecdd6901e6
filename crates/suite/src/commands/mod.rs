//! The command line of `wb`: one file for each of its own subcommands.

mod completions;
mod demo;
mod doctor;
mod handoff;
mod man;
mod map;
mod mcp;
mod profile;
mod purge;
mod schema;
mod setup;
mod validate;

use clap::{ArgMatches, Command, Subcommand};
use wb_cli::{Context, warn};
use wb_core::{Exit, Result};

use crate::tools::TOOLS;
use crate::transaction::Recovery;

#[derive(Debug, Subcommand)]
enum Own {
    Handoff(Box<handoff::Args>),
    Demo(demo::Args),
    Setup(setup::Args),
    Mcp(mcp::Args),
    Doctor(doctor::Args),
    Profile(profile::Args),
    Purge(purge::Args),
    Schema(schema::Args),
    Validate(validate::Args),
    Completions(completions::Args),
    Man(man::Args),
}

const EXAMPLES: &str = r#"Examples:
  wb demo
  wb history ask why did we choose vite
  wb history blame src/parse.rs:393
  wb history check last
  wb handoff --to codex
  wb attention top
  wb history search "refresh token" -n 3 | wb packet freeze auth - src/auth.rs --task "Fix the race"

`wb history` and `wb-history` are the same. Any other `wb foo` runs `wb-foo` from your PATH."#;

pub fn command() -> Command {
    let tools = TOOLS.iter().map(|tool| (tool.command)().name(tool.name).display_order(0));
    Own::augment_subcommands(Command::new("wb").subcommands(tools))
        .about("Unix tools over JSONL for people who work with coding agents")
        .after_help(EXAMPLES)
}

pub fn is_own(name: &str) -> bool {
    name == "help" || Own::has_subcommand(name)
}

pub fn run(matches: &ArgMatches, context: &mut Context) -> Result<Exit> {
    let Some((name, inner)) = matches.subcommand() else { return map::run(context) };
    if let Some(tool) = TOOLS.iter().find(|tool| tool.name == name) {
        return (tool.run)(inner, context);
    }
    match wb_cli::parse(matches)? {
        Own::Handoff(args) => handoff::run(*args, context),
        Own::Demo(args) => demo::run(args, context),
        Own::Setup(args) => setup::run(args, context),
        Own::Mcp(args) => mcp::run(args, context),
        Own::Doctor(args) => doctor::run(args, context),
        Own::Profile(args) => profile::run(args, context),
        Own::Purge(args) => purge::run(args, context),
        Own::Schema(args) => schema::run(args, context),
        Own::Validate(args) => validate::run(args, context),
        Own::Completions(args) => completions::run(args, context),
        Own::Man(args) => man::run(args, context),
    }
}

fn report_recovery(recovery: &Recovery, what: &str) {
    if !recovery.restored.is_empty() {
        warn(format!("an earlier {what} did not finish, and was undone first"));
    }
    for path in &recovery.left {
        warn(format!("{} has changed since an earlier {what} was cut short, so it was not put back", path.display()));
    }
}
