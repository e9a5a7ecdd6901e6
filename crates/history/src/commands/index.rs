use wb_cli::table::{bytes, count};
use wb_cli::{Context, Line, Tone};
use wb_core::{Exit, Result};

use super::with_history;
use crate::Freshness;

/// Bring the index up to date, and tidy it
///
/// You never have to run this, since every command refreshes the index first. From cron it keeps those refreshes short.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-history index
  wb-history index --rebuild")]
pub struct Args {
    /// Throw the index away and read every transcript again
    #[arg(long)]
    rebuild: bool,

    /// What a search starts in the background when small updates have piled up
    #[arg(long, hide = true, conflicts_with = "rebuild")]
    merge_only: bool,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    if args.merge_only {
        return crate::index::compact(&crate::index::folder::current(&context.places)).map(|()| Exit::Yes);
    }
    with_history(context, if args.rebuild { Freshness::Rebuilt } else { Freshness::Waited }, |history, out| {
        history.compact()?;
        let report = history.report()?;
        out.emit(&report, |out| {
            let size =
                format!("  {} of transcripts, {} of index", bytes(report.source_bytes), bytes(report.index_bytes));
            let summary = format!("{} in {}", count(report.messages, "message"), count(report.sessions, "session"));
            out.line(Line::new().plain(summary).faint(size));
            if report.damaged > 0 {
                let warning = format!("{} could not be read whole: ", count(report.damaged, "transcript"));
                out.line(Line::new().toned(Tone::Warning, warning).accent("wb-history problems"));
            }
        });
        Ok(Exit::Yes)
    })
}
