use wb_cli::table::{Table, compact};
use wb_cli::{Context, Line, one_of};
use wb_core::history::Usage;
use wb_core::{Exit, Result};

use super::filters::SessionFilters;
use super::{Refresh, nothing, with_history};
use crate::view::Headings;
use crate::{Grouping, view};

const BAR_COLUMNS: u128 = 12;

/// Add up tokens
///
/// Each model response counts once, in the session that paid for it, however often lines and forks repeat it. Input
/// excludes the cache.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-history usage --since 2w
  wb-history usage --by model --here")]
pub struct Args {
    /// What to group by; days are in local time
    #[arg(long, value_name = "GROUP", default_value_t = Grouping::Day, value_parser = one_of(Grouping::ALL))]
    by: Grouping,

    #[command(flatten)]
    refresh: Refresh,

    #[command(flatten)]
    sessions: SessionFilters,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let filter = args.sessions.read(context);
    with_history(context, args.refresh, |history, out| {
        let filter = args.sessions.complete(filter, history)?;
        let totals = history.usage(args.by, &filter)?;
        let Some(largest) = totals.iter().map(|total| total.usage.total()).max() else {
            return nothing(out, "No usage was recorded.");
        };
        if !out.is_text() {
            totals.iter().for_each(|total| out.record(total));
            return Ok(Exit::Yes);
        }
        let ids: Vec<_> =
            totals.iter().filter(|_| args.by == Grouping::Session).filter_map(|total| total.key.parse().ok()).collect();
        let Headings { sessions, short_ids } = Headings::of(history, &ids)?;
        // Names need the room more than the parts of the total do.
        let is_cramped = out.width() < 110 && matches!(args.by, Grouping::Session | Grouping::Project);
        let left_out = if is_cramped { 4 } else { 0 };
        let figures = |usage: Usage| {
            [usage.input, usage.output, usage.cache_read, usage.cache_write, usage.total()]
                .into_iter()
                .skip(left_out)
                .map(compact)
        };

        let (mut table, mut sum) = (Table::new().right(1..6 - left_out).elastic(0), Usage::default());
        let headings = ["input", "output", "cache read", "cache write", "total"].into_iter().skip(left_out);
        table.row([args.by.as_str()].into_iter().chain(headings).map(|name| Line::new().faint(name)));
        for total in &totals {
            sum += total.usage;
            let name = match total.key.parse().ok().and_then(|id| sessions.get(&id)) {
                Some(session) => Line::new().accent(short_ids.of(&session.id)).plain("  ").join(view::title(session)),
                None => history.places.abbreviate(&total.key).into(),
            };
            let bar = Line::new().accent(bar(total.usage.total(), largest));
            table.row([name].into_iter().chain(figures(total.usage).map(Line::from)).chain([bar]));
        }
        table.row(["all".to_owned()].into_iter().chain(figures(sum)).map(|text| Line::new().strong(text)));
        table.print(out);
        Ok(Exit::Yes)
    })
}

fn bar(value: u64, largest: u64) -> String {
    let eighths = (u128::from(value) * BAR_COLUMNS * 8 / u128::from(largest.max(1))).max(1) as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
