use wb_cli::Context;
use wb_core::{Exit, Result};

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
    let (library, now) = (Library::new(&context.places), wb_store::now());
    let since = args.since.as_deref().map_or(Ok(wb_core::Time::EPOCH), when::since)?;
    let (mut rows, limit) = (Vec::new(), if args.limit == 0 { usize::MAX } else { args.limit });
    if args.workflows {
        for workflow in
            library.workflows()?.report(wb_cli::warn).into_iter().filter(|found| found.created_at >= since).take(limit)
        {
            context.out.emit(&workflow, |_| {});
            rows.push((
                workflow.id,
                workflow.created_at,
                Line::new().faint(count(workflow.gates.len(), "gate")),
                workflow.request,
            ));
        }
    } else {
        for recording in
            library.recordings()?.report(wb_cli::warn).into_iter().filter(|found| found.started_at >= since).take(limit)
        {
            let recording = recording.brief();
            context.out.emit(&recording, |_| {});
            rows.push((recording.id.clone(), recording.started_at, print::state(&recording), recording.title));
        }
    }
    let exit = Exit::yes_if(!rows.is_empty() || args.since.is_none());
    if context.out.is_text() {
        if rows.is_empty() {
            context.out.line(if args.since.is_some() {
                "None in that time."
            } else {
                "None yet. See `wb-record --help`."
            });
        }
        let mut table = Table::new().elastic(3);
        for (id, time, state, title) in rows {
            table.row([Line::new().accent(id), Line::new().faint(when::ago(time, now)), state, title.into()]);
        }
        table.print(&mut context.out);
    }
    Ok(exit)
}
