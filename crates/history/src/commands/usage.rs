use wb_cli::table::{Table, compact, grouped};
use wb_cli::{Context, Line, Output, Tone, one_of, when};
use wb_core::history::Usage;
use wb_core::{Exit, Result};

use super::filters::SessionFilters;
use super::{Refresh, nothing, with_history};
use crate::usage::{Cost, HarnessQuota, Prices};
use crate::view::Headings;
use crate::{Grouping, History, UsageTotal, view};

const BAR_COLUMNS: f64 = 12.0;

/// Add up tokens, and what they cost
///
/// Each model response counts once, in the session that paid for it, however often lines and forks repeat it. Input
/// excludes the cache. A worktree counts with its project. Where a harness records how much of a subscription's quota
/// is used, the latest reading is shown too.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-history usage --since 2w
  wb-history usage --cost --by month
  wb-history usage --cost --by branch --here")]
pub struct Args {
    /// What to group by; days are in local time, and weeks start on Monday
    #[arg(long, value_name = "GROUP", default_value_t = Grouping::Day, value_parser = one_of(Grouping::ALL))]
    by: Grouping,

    /// Add the cost in dollars: the API's price, not a subscriber's bill
    #[arg(long)]
    cost: bool,

    #[command(flatten)]
    refresh: Refresh,

    #[command(flatten)]
    sessions: SessionFilters,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let filter = args.sessions.read(context);
    let prices = args.cost.then(|| Prices::load(&context.config)).transpose()?;
    with_history(context, args.refresh, |history, out| {
        let filter = args.sessions.complete(filter, history)?;
        let report = history.usage(args.by, &filter, prices.as_ref())?;
        let mut cost = Cost::default();
        report.totals.iter().filter_map(|total| total.cost.as_ref()).for_each(|part| cost.add(part));

        if report.totals.is_empty() {
            nothing(out, "No usage was recorded.")?;
        } else if out.is_text() {
            print_table(&report.totals, prices.as_ref().map(|_| &cost), history, out)?;
            prices.iter().for_each(|prices| print_notes(prices, &cost, out));
        } else {
            report.totals.iter().for_each(|total| out.record(total));
            history.warnings.extend(lack_of(&cost));
        }
        if out.is_text() {
            print_quotas(&report.quotas, out);
        }
        Ok(if report.totals.is_empty() { Exit::No } else { Exit::Yes })
    })
}

/// `cost` is that of all the totals, if it was asked for.
fn print_table(totals: &[UsageTotal], cost: Option<&Cost>, history: &mut History<'_>, out: &mut Output) -> Result<()> {
    let by = totals[0].by;
    let ids: Vec<_> = totals.iter().filter(|_| by == Grouping::Session).filter_map(|it| it.key.parse().ok()).collect();
    let Headings { sessions, short_ids } = Headings::of(history, &ids)?;
    // Names need the room more than the parts of the total do.
    let has_long_names = matches!(by, Grouping::Session | Grouping::Project | Grouping::Branch)
        || (cost.is_some() && out.width() < if by == Grouping::Model { 100 } else { 90 });
    let left_out = if has_long_names && out.width() < 110 { 4 } else { 0 };
    let figures = |usage: Usage, cost: Option<&Cost>| {
        let tokens = [usage.input, usage.output, usage.cache_read, usage.cache_write, usage.total()];
        tokens.into_iter().skip(left_out).map(compact).chain(cost.map(money))
    };
    let size = |total: &UsageTotal| total.cost.as_ref().map_or(Some(total.usage.total() as f64), |cost| cost.dollars);
    let largest = totals.iter().filter_map(size).fold(0.0, f64::max);

    let mut headings = ["input", "output", "cache read", "cache write", "total"][left_out..].to_vec();
    headings.extend(cost.map(|_| "cost"));
    let mut table = Table::new().right(1..=headings.len()).elastic(0);
    table.row([by.as_str()].into_iter().chain(headings).map(|name| Line::new().faint(name)));
    let mut sum = Usage::default();
    for total in totals {
        sum += total.usage;
        let name = match total.key.parse().ok().and_then(|id| sessions.get(&id)) {
            Some(session) => Line::new().accent(short_ids.of(&session.id)).plain("  ").join(view::title(session)),
            None => history.places.abbreviate(&total.key).into(),
        };
        let bar = size(total).filter(|size| *size > 0.0).map(|size| Line::new().accent(bar(size / largest)));
        table.row([name].into_iter().chain(figures(total.usage, total.cost.as_ref()).map(Line::from)).chain(bar));
    }
    table.row(["all".to_owned()].into_iter().chain(figures(sum, cost)).map(|text| Line::new().strong(text)));
    table.print(out);
    Ok(())
}

fn bar(share: f64) -> String {
    let eighths = ((share * BAR_COLUMNS * 8.0) as usize).max(1);
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// A sum that lacks some model is a lower bound.
fn money(cost: &Cost) -> String {
    let Some(dollars) = cost.dollars else { return "no price".to_owned() };
    let cents = (dollars * 100.0).round() as u64;
    let amount = format!("${}.{:02}", grouped(cents / 100), cents % 100);
    match (cents, cost.unpriced.is_empty()) {
        (_, false) => format!("≥ {amount}"),
        (0, true) if dollars > 0.0 => "< $0.01".to_owned(),
        _ => amount,
    }
}

fn lack_of(cost: &Cost) -> Option<String> {
    let models: Vec<&str> = cost.unpriced.iter().map(String::as_str).collect();
    let lack = format!("no price is known for {}, so the cost leaves that out", models.join(", "));
    (!models.is_empty()).then(|| lack + "; add [[history.prices]] to the config file")
}

fn print_notes(prices: &Prices, cost: &Cost, out: &mut Output) {
    out.blank();
    out.line(
        Line::new().faint(format!("This is the API's price, not a subscriber's bill. Prices as of {}.", prices.as_of)),
    );
    if let Some(lack) = lack_of(cost) {
        out.line(Line::new().toned(Tone::Warning, format!("Incomplete: {lack}.")));
    }
}

fn print_quotas(quotas: &[HarnessQuota], out: &mut Output) {
    if quotas.is_empty() {
        return;
    }
    let now = wb_store::now();
    let mut table = Table::new().right([2]);
    for HarnessQuota { harness, quota, .. } in quotas {
        let name =
            if quota.limit == harness.as_str() { quota.limit.clone() } else { format!("{harness} {}", quota.limit) };
        let reset = match quota.resets_at {
            Some(time) if time <= now => ", and reset since".to_owned(),
            Some(time) => format!("; resets {}", when::minute(time)),
            None => String::new(),
        };
        table.row([
            format!("{name} quota").into(),
            quota.window_minutes.map(window).unwrap_or_default().into(),
            Line::new().strong(format!("{:.0}% used", quota.used_percent)),
            Line::new().faint(format!("recorded {}{reset}", when::ago(quota.recorded_at, now))),
        ]);
    }
    out.blank();
    table.print(out);
}

/// Early versions of Codex were a minute short.
fn window(minutes: u64) -> String {
    match minutes.div_ceil(60) {
        _ if minutes < 59 => wb_cli::table::count(minutes, "minute"),
        hours if hours % 24 == 0 => wb_cli::table::count(hours / 24, "day"),
        hours => wb_cli::table::count(hours, "hour"),
    }
}
