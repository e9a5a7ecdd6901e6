use wb_cli::Context;
use wb_core::handoff::Outcome;
use wb_core::{Exit, Result};

use super::{named_runs, view};

/// Interrupt runs, end their processes, and print each one's result
///
/// Exit 0: they are cancelled. 1: one had ended in another way. 4: one was lost.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-dispatch cancel 3f2a
  wb-dispatch list --running | wb-dispatch cancel")]
pub struct Args {
    /// Run ids or their prefixes; `-` takes records from stdin
    #[arg(value_name = "RUN")]
    runs: Vec<String>,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let runs = named_runs(&context.places, args.runs)?;
    // Ask them all first, so that a run which is slow to stop doesn't delay the others.
    runs.iter().try_for_each(crate::Run::request_cancel)?;
    let mut exit = Exit::Yes;
    for run in runs {
        let result = run.cancel()?;
        exit = exit.max(match result.outcome {
            Outcome::Cancelled => Exit::Yes,
            Outcome::Completed | Outcome::Failed => Exit::No,
            Outcome::Lost => Exit::Unknown,
        });
        context.out.emit(&result, |out| view::outcome(out, &result));
    }
    Ok(exit)
}
