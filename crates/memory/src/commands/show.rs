use wb_cli::Output;
use wb_core::{Exit, Result};

use super::{Facts, render};
use crate::Memory;

/// Show facts in full
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-memory show 3f9a
  wb-memory show 3f9a --evidence
  wb-memory show 3f9a --evidence | wb-packet add clock -")]
pub struct Args {
    #[command(flatten)]
    facts: Facts,
    /// Open the original messages and files too, each as a record of its own
    #[arg(long)]
    evidence: bool,
}

pub fn run(args: Args, memory: &mut Memory, out: &mut Output) -> Result<Exit> {
    let ids = args.facts.ids()?;
    let shown = if args.evidence {
        out.page();
        memory.show_evidence(&ids)?
    } else {
        memory.show(&ids)?.into_iter().map(|fact| (fact, Vec::new())).collect()
    };
    for (index, (fact, pieces)) in shown.iter().enumerate() {
        out.emit(fact, |out| {
            if index > 0 {
                out.blank();
            }
            render::in_full(fact, !args.evidence, out);
        });
        for checked_evidence in pieces {
            out.emit(checked_evidence, |out| render::checked_evidence(checked_evidence, out));
        }
    }
    Ok(Exit::Yes)
}
