use wb_cli::Context;
use wb_core::{Exit, Result, Time};

use wb_cli::table::{Table, count};
use wb_cli::{Line, when};

use super::print;
use crate::Library;

/// List recordings, with Codex's Skysight summaries and Memmy's Histories, newest first
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  wb-record list --since 3d\n  wb-record list --workflows")]
pub struct Args {
    /// List Workflows instead
    #[arg(long)]
    workflows: bool,
    /// Only from this time on: 3d, yesterday or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// At most this many; 0 means all
    #[arg(short = 'n', long, default_value_t = 0, value_name = "N")]
    limit: usize,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let library = Library::new(&context.places);
    let out = &mut context.out;
    let since = args.since.as_deref().map_or(Ok(Time::EPOCH), when::since)?;
    let limit = wb_cli::value::most(args.limit);
    let mut rows = Vec::new();
    if args.workflows {
        let workflows = library.workflows()?.report(wb_cli::warn);
        for workflow in workflows.into_iter().filter(|found| found.created_at >= since).take(limit) {
            out.emit(&workflow, |_| {});
            let gates = Line::new().faint(count(workflow.gates.len(), "gate"));
            rows.push(row(&workflow.id, workflow.created_at, gates, &workflow.request));
        }
    } else {
        let recordings = library.recordings()?.report(wb_cli::warn);
        for recording in recordings.into_iter().filter(|found| found.started_at >= since).take(limit) {
            let recording = recording.brief();
            out.emit(&recording, |_| {});
            rows.push(row(&recording.id, recording.started_at, print::state(&recording), &recording.title));
        }
    }
    let exit = Exit::yes_if(!rows.is_empty() || args.since.is_none());
    if out.is_text() {
        if rows.is_empty() {
            out.line(if args.since.is_some() { "None in that time." } else { "None yet. See `wb-record --help`." });
        }
        let mut table = Table::new().elastic(3);
        rows.into_iter().for_each(|row| table.row(row));
        table.print(out);
    }
    Ok(exit)
}

fn row(id: &str, time: Time, state: Line, title: &str) -> [Line; 4] {
    [Line::new().accent(id), Line::new().faint(when::ago(time, wb_store::now())), state, title.into()]
}
