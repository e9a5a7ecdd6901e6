use wb_cli::table::Table;
use wb_cli::{Context, Line, value, when};
use wb_core::{Error, Exit, Harness, Result, Time};
use wb_source::Project;

use super::view;
use crate::{Run, Summary};

/// List runs, newest first
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-dispatch list --running
  wb-dispatch list --since yesterday -n 0 | jq -r 'select(.outcome == \"failed\") | .message'")]
pub struct Args {
    /// How many to show; 0 for all
    #[arg(short = 'n', long = "limit", value_name = "N", default_value_t = 20)]
    limit: usize,
    /// Only those that have not ended
    #[arg(long)]
    running: bool,
    /// Only those sent to these harnesses
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    harness: Vec<Harness>,
    /// Only this project, with all its worktrees
    #[arg(long)]
    here: bool,
    /// Only those started since 3d, yesterday or a date
    #[arg(long, value_name = "WHEN", value_parser = when::since)]
    since: Option<Time>,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let runs = Run::all(&context.places)?.report(wb_cli::warn);
    let trees = args.here.then(|| Project::around(&context.dir)).transpose()?.map(|project| project.worktrees());
    let wanted = runs.iter().filter(|run| {
        let intent = &run.plan().intent;
        let root = run.plan().origin.as_ref().unwrap_or(&run.plan().root);
        (args.harness.is_empty() || args.harness.contains(&intent.harness))
            && trees.as_ref().is_none_or(|trees| trees.iter().any(|tree| tree == root.as_std_path()))
            && args.since.is_none_or(|since| intent.created_at >= since)
            && (!args.running || run.is_alive())
    });
    let readable = wanted.filter_map(|run| {
        // One that `rm` has deleted since it was listed is not damaged.
        let warn_unless_deleted = |error: &Error| {
            if Run::open(&context.places, run.id()).is_ok() {
                wb_cli::warn(error);
            }
        };
        run.summary().inspect_err(warn_unless_deleted).ok()
    });
    let summaries: Vec<_> = readable.take(value::most(args.limit)).collect();

    let mut table = Table::new().elastic(5);
    let now = wb_store::now();
    for summary in &summaries {
        context.out.emit(summary, |_| table.row(row(summary, now)));
    }
    table.print(&mut context.out);
    if summaries.is_empty() && context.out.is_text() {
        context.out.line(Line::new().faint("No runs."));
    }
    let is_filtered = args.running || args.here || !args.harness.is_empty() || args.since.is_some();
    Ok(Exit::yes_if(!summaries.is_empty() || !is_filtered))
}

fn row(summary: &Summary, now: Time) -> [Line; 6] {
    let folder = summary.root.as_std_path().file_name().unwrap_or_default();
    [
        Line::new().accent(&summary.id),
        view::state(summary),
        summary.harness.as_str().into(),
        Line::new().faint(when::ago(summary.started_at, now)),
        Line::new().faint(folder.display()),
        summary.title.as_str().into(),
    ]
}
