//! The command line. `view` holds the terminal text that several subcommands share.

mod answer;
mod apply;
mod cancel;
mod capabilities;
mod compare;
mod continued;
mod diff;
mod events;
mod list;
mod rm;
mod send;
mod several;
mod show;
mod supervise;
mod view;
mod wait;

pub use self::send::{Destination, SendFlags};
use clap::{ArgMatches, Command, CommandFactory, Parser};
use wb_cli::{Context, input};
use wb_core::{Error, ErrorCode, Exit, Result};
use wb_store::Places;

use crate::Run;

/// Hand a packet or a prompt to a coding agent, and follow the run from anywhere
#[derive(Debug, Parser)]
#[command(after_help = "\
Examples:
  wb-dispatch send auth --to codex --wait
  wb-dispatch send --to claude --text \"Why does the build fail?\"
  wb-dispatch list
  wb-dispatch answer 3f2a --allow
  wb-dispatch wait 3f2a | wb-packet freeze review - --task \"Check this work\"")]
enum Subcommand {
    Send(Box<send::Args>),
    List(list::Args),
    Show(show::Args),
    Events(events::Args),
    Wait(wait::Args),
    Answer(answer::Args),
    Cancel(cancel::Args),
    Diff(diff::Args),
    Compare(compare::Args),
    Apply(apply::Args),
    Rm(rm::Args),
    Capabilities(capabilities::Args),
    #[command(hide = true)]
    Supervise(supervise::Args),
}

pub fn command() -> Command {
    Subcommand::command()
}

pub fn run(matches: &ArgMatches, context: &mut Context) -> Result<Exit> {
    match wb_cli::parse(matches)? {
        Subcommand::Send(args) => send::run(*args, context),
        Subcommand::List(args) => list::run(&args, context),
        Subcommand::Show(args) => show::run(args, context),
        Subcommand::Events(args) => events::run(&args, context),
        Subcommand::Wait(args) => wait::run(args, context),
        Subcommand::Answer(args) => answer::run(args, context),
        Subcommand::Cancel(args) => cancel::run(args, context),
        Subcommand::Diff(args) => diff::run(args, context),
        Subcommand::Compare(args) => compare::run(args, context),
        Subcommand::Apply(args) => apply::run(args, context),
        Subcommand::Rm(args) => rm::run(args, context),
        Subcommand::Capabilities(args) => capabilities::run(&args, context),
        Subcommand::Supervise(args) => supervise::run(args, context),
    }
}

/// The runs that some operands name, each once. `-`, or no operand, takes them from the records on stdin.
fn named_runs(places: &Places, mut operands: Vec<String>) -> Result<Vec<Run>> {
    if operands.is_empty() {
        if !input::is_piped() {
            return Err(Error::new(ErrorCode::Usage, "no run was named").with_hint("`wb-dispatch list` shows them"));
        }
        operands.push("-".to_owned());
    }
    let mut runs: Vec<Run> = Vec::new();
    for operand in operands {
        for id in if operand == "-" { piped_ids()? } else { vec![operand] } {
            let run = Run::find(places, id.strip_prefix("result:").unwrap_or(&id))?;
            if runs.iter().all(|other| other.id() != run.id()) {
                runs.push(run);
            }
        }
    }
    Ok(runs)
}

fn piped_ids() -> Result<Vec<String>> {
    input::records("record that names a run", |record| {
        let key = if matches!(record.kind(), Some("receipt" | "run")) { "id" } else { "run" };
        Ok(record.string(key).map(str::to_owned))
    })
}
