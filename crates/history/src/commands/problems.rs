use wb_cli::{Context, Line, Tone};
use wb_core::{Exit, Result};

use super::{Refresh, with_history};

/// List what could not be read in the transcripts
///
/// Every whole record near the damage is still searchable. Exits 0 whether or not there is any.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-history problems
  wb-history problems | jq -r .sourceRef")]
pub struct Args {
    #[command(flatten)]
    refresh: Refresh,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    with_history(context, args.refresh, |history, out| {
        let problems = history.problems()?;
        for problem in &problems {
            let message = history.places.abbreviate(&problem.message);
            out.emit(problem, |out| {
                out.line(Line::new().toned(Tone::Warning, problem.kind).plain(format!("  {message}")))
            });
        }
        if problems.is_empty() && out.is_text() {
            out.line(Line::new().faint("Every transcript was read whole."));
        }
        Ok(Exit::Yes)
    })
}
