use wb_cli::table::count;
use wb_cli::value::only_one;
use wb_cli::{Context, Line};
use wb_core::handoff::Outcome;
use wb_core::{Exit, Result};

use super::{named_runs, view};

/// Bring the changes in a run's worktree into your tree: all of them, or none
///
/// They are merged with what you have changed since, and nothing is staged or committed. Exit 1: a conflict.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-dispatch apply 3f2a && wb-dispatch rm 3f2a
  wb-dispatch send fix --to codex --worktree --verify 'cargo test' --wait > run.jsonl && wb-dispatch apply - < run.jsonl")]
pub struct Args {
    /// A run id or its prefix; `-` takes a record from stdin
    run: Option<String>,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let run = only_one(named_runs(&context.places, args.run.into_iter().collect())?, "run")?;
    let applied = run.apply(&context.dir)?;
    let tree = context.places.abbreviate(&applied.root);
    context.out.emit(&applied, |out| {
        let files = count(applied.changes.len(), "file");
        out.line(Line::from(format!("Applied {files} of ")).accent(&applied.run).plain(format!(" to {tree}")));
        view::changed_files(out, &applied.changes);
        view::next_step(out, &format!("wb-dispatch rm {}", applied.run));
    });
    if let Some(result) = run.result()?.filter(|result| result.outcome != Outcome::Completed) {
        wb_cli::warn(format_args!("the run did not complete: {}", result.message.unwrap_or_default()));
    }
    Ok(Exit::Yes)
}
