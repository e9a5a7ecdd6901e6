use std::time::Duration;

use wb_cli::{Context, Line, when};
use wb_core::{ErrorCode, Exit, Result, Time};

use super::named_runs;
use crate::Run;

/// Delete runs that have ended, with their worktrees
///
/// A worktree whose changes were not applied is refused without --force.
/// A run that had a --key, or that a thread sent, loses only its prompt: its receipt and result are still needed.
/// Packets hold their own copy of a reply, and stay current.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-dispatch rm 3f2a
  wb-dispatch rm --older-than 30d
  wb-dispatch list --harness gemini -n 0 | wb-dispatch rm -")]
pub struct Args {
    /// Run ids or their prefixes; `-` takes records from stdin
    #[arg(value_name = "RUN", required_unless_present = "older_than")]
    runs: Vec<String>,
    /// Every run that ended longer ago than this, such as 30d
    #[arg(long, value_name = "DURATION", value_parser = when::duration, conflicts_with = "runs")]
    older_than: Option<Duration>,
    /// Delete unapplied changes, and those runs whole, too. Their keys then refuse to send
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let runs = match args.older_than {
        Some(age) => runs_ended_before(context, wb_store::now().minus(age), args.force)?,
        None => named_runs(&context.places, args.runs)?,
    };
    let mut refusals = Vec::new();
    for run in &runs {
        let removed = match run.remove(args.force) {
            Err(error) if matches!(error.code, ErrorCode::Unapplied | ErrorCode::StillRunning) => {
                refusals.push(error);
                continue;
            }
            removed => removed?,
        };
        context.out.emit(&removed, |out| {
            let line = match removed.kept_for {
                Some(user) => Line::from("Deleted the prompt of ")
                    .accent(&removed.run)
                    .plain(format!("; its {user} needs the rest")),
                None => Line::from("Deleted ").accent(&removed.run),
            };
            out.line(line.plain("  ").faint(&removed.title).fit(out.width()));
        });
    }
    if runs.is_empty() && context.out.is_text() {
        context.out.line(Line::new().faint("Nothing to delete."));
    }
    // A retention passes over what must stay, where a run that was named is refused.
    let last = refusals.pop_if(|_| args.older_than.is_none());
    refusals.iter().for_each(wb_cli::warn);
    last.map_or(Ok(Exit::Yes), Err)
}

fn runs_ended_before(context: &Context, time: Time, force: bool) -> Result<Vec<Run>> {
    let mut runs = Run::all(&context.places)?.report(wb_cli::warn);
    runs.retain(|run| {
        let result = run.result().inspect_err(|error| wb_cli::warn(error)).ok().flatten();
        result.is_some_and(|result| result.observed.observed_at <= time) && (force || run.has_anything_to_remove())
    });
    Ok(runs)
}
