use wb_cli::Output;
use wb_core::{Exit, Result};

use super::{Facts, render};
use crate::Memory;

/// Put facts into the context that wb-thread compiles, until they are superseded
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-memory pin 3f9a
  wb-memory pin 3f9a --thread tide-model
  wb-memory pin 3f9a --remove
  wb-memory search --pinned")]
pub struct Args {
    #[command(flatten)]
    facts: Facts,
    /// Only for this thread, not for all
    #[arg(long, value_name = "SLUG")]
    thread: Option<String>,
    /// Take the pins away
    #[arg(long)]
    remove: bool,
}

pub fn run(args: Args, memory: &mut Memory, out: &mut Output) -> Result<Exit> {
    let ids = args.facts.ids()?;
    let thread = args.thread.as_deref();
    let facts = if args.remove { memory.unpin(&ids, thread)? } else { memory.pin(&ids, thread)? };
    render::facts(&facts, out);
    Ok(Exit::Yes)
}
