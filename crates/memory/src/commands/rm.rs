use wb_cli::{Line, Output};
use wb_core::{Exit, Result};

use super::Facts;
use crate::Memory;

/// Delete facts, with their notes and pins
///
/// A marker in a transcript does not bring its fact back. Packets that hold the fact become INVALID, and what it
/// superseded holds again. To correct a fact, use `note --supersedes` instead.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-memory rm 3f9a
  wb-memory search staging | wb-memory rm -")]
pub struct Args {
    #[command(flatten)]
    facts: Facts,
}

pub fn run(args: Args, memory: &mut Memory, out: &mut Output) -> Result<Exit> {
    for removal in memory.remove(&args.facts.ids()?)? {
        out.emit(&removal, |out| {
            out.line(Line::from("Deleted ").accent(&removal.id).plain("  ").faint(&removal.statement))
        });
    }
    Ok(Exit::Yes)
}
