use wb_cli::Context;
use wb_core::{Exit, Result};

use wb_cli::{Line, when};

use super::print;
use crate::Library;

/// Find recordings that have every word, in their Histories or raw events; exit 1 if none has
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wb-record search 'export report'\n  wb-record search 导出报表 | wb-record workflow - --request '导出三月报表'"
)]
pub struct Args {
    #[arg(required = true)]
    query: Vec<String>,
    /// At most this many; 0 means all
    #[arg(short = 'n', long, default_value_t = 10, value_name = "N")]
    limit: usize,
    /// Only from this time on: 3d, yesterday or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let since = args.since.as_deref().map(when::since).transpose()?;
    let hits = Library::new(&context.places).search(&args.query.join(" "), since, args.limit)?.report(wb_cli::warn);
    for hit in &hits {
        context.out.emit(hit, |out| {
            out.line(Line::new().accent(&hit.id).plain("  ").strong(&hit.title).plain("  ").join(print::state(hit)));
            for line in hit.text.lines().filter(|line| *line != hit.title) {
                out.line(Line::new().plain("  ").faint(line).fit(out.width()));
            }
        });
    }
    if hits.is_empty() && context.out.is_text() {
        context.out.line("No match.");
    }
    Ok(Exit::yes_if(!hits.is_empty()))
}
