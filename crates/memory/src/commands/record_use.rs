use wb_cli::Output;
use wb_core::{Exit, Result};

use super::{Facts, render};
use crate::Memory;

/// Record that you relied on facts, and print them
///
/// Finding a fact is no use of it. Only this, `pin` and going into a frozen packet count. A superseded fact is refused.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-memory use 3f9a
  wb-memory search utc -n 1 | wb-memory use -")]
pub struct Args {
    #[command(flatten)]
    facts: Facts,
}

pub fn run(args: Args, memory: &mut Memory, out: &mut Output) -> Result<Exit> {
    render::facts(&memory.record_use(&args.facts.ids()?)?, out);
    Ok(Exit::Yes)
}
