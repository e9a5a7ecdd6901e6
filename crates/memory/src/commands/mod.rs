mod candidates;
mod gate;
mod note;
mod pin;
mod record_use;
mod render;
mod rm;
mod search;
mod show;

use clap::{ArgMatches, CommandFactory};
use wb_cli::{Context, input};
use wb_core::{Error, ErrorCode, Exit, Record, Result};

use crate::{Fact, Memory};

/// Keep facts with their evidence, and know whether they still hold
#[derive(Debug, clap::Parser)]
#[command(
    arg_required_else_help = true,
    after_help = "\
Examples:
  wb-history search UTC -n 2 | wb-memory note \"We use UTC everywhere\" -
  wb-memory search utc
  wb-memory search utc | wb-packet add clock -

You can also type `[memory fact] We use UTC everywhere` as a prompt in any harness."
)]
enum Command {
    Note(note::Args),
    Search(search::Args),
    Show(show::Args),
    Gate(gate::Args),
    Use(record_use::Args),
    Pin(pin::Args),
    Candidates(candidates::Args),
    Rm(rm::Args),
}

pub fn command() -> clap::Command {
    Command::command()
}

pub fn run(matches: &ArgMatches, context: &mut Context) -> Result<Exit> {
    let tree = context.chosen_dir().map(ToOwned::to_owned);
    let Context { places, config, dir, out, .. } = context;
    let mut memory = Memory::open(places, config).in_tree(tree.as_deref());
    let command = wb_cli::parse(matches)?;
    let may_settle_a_stale_pin = matches!(command, Command::Note(_) | Command::Pin(_) | Command::Rm(_));
    let outcome = match command {
        Command::Note(args) => note::run(args, &mut memory, dir, out),
        Command::Search(args) => search::run(&args, &mut memory, dir, out),
        Command::Show(args) => show::run(args, &mut memory, out),
        Command::Gate(args) => gate::run(&args, &mut memory, out),
        Command::Use(args) => record_use::run(args, &mut memory, out),
        Command::Pin(args) => pin::run(args, &mut memory, out),
        Command::Candidates(args) => candidates::run(&args, &mut memory, dir, out),
        Command::Rm(args) => rm::run(args, &mut memory, out),
    };
    out.flush();
    if may_settle_a_stale_pin && !crate::recorded_stale_pins(places).is_empty() {
        memory
            .warnings
            .extend(crate::check_pins(places).err().map(|error| format!("the pins are not checked: {error}")));
    }
    memory.warnings.dedup();
    memory.warnings.iter().for_each(wb_cli::warn);
    outcome
}

#[derive(Debug, clap::Args)]
struct Facts {
    /// A fact's id or a unique prefix of it, or `-` for the facts on stdin
    #[arg(value_name = "ID")]
    ids: Vec<String>,
}

impl Facts {
    fn ids(self) -> Result<Vec<String>> {
        let Self { mut ids } = self;
        if ids.is_empty() && !input::is_piped() {
            return Err(
                Error::new(ErrorCode::Usage, "no fact is named").with_hint("give an id from `wb-memory search`")
            );
        }
        if ids.is_empty() || ids.iter().any(|id| id == "-") {
            ids.retain(|id| id != "-");
            ids.extend(input::records("fact", |record| {
                Ok(record.id().filter(|_| record.kind() == Some(Fact::TYPE)).map(str::to_owned))
            })?);
        }
        Ok(ids)
    }
}
