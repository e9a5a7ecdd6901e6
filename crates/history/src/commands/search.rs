use wb_cli::{Context, input, one_of};
use wb_core::{Error, ErrorCode, Exit, Result};

use super::filters::{MessageFilters, SessionFilters};
use super::{Refresh, nothing, with_history};
use crate::query::Query;
use crate::{Order, Search, view};

/// Find messages by their words
///
/// All words must match, in any order and any case. "Quotes" make a phrase, and word* is a prefix. Parts of names and
/// paths count as words, and so does each Chinese, Japanese or Korean character. What people and the model said ranks
/// above tool output. Exits 1 if nothing matches.
#[derive(Debug, clap::Args)]
#[command(after_help = r#"Examples:
  wb-history search refresh token
  wb-history search '"connection reset"' --here --since 2w
  wb-history search migrat* --role user --not draft
  wb-history search --regex 'E0[0-9]{3}' --tool Bash
  wb-history search "refresh token" -n 3 | wb-packet freeze auth - --task "Fix the race""#)]
pub struct Args {
    /// What to look for; read from stdin if it is - or missing
    #[arg(value_name = "WORD")]
    query: Vec<String>,

    /// How many hits to show; 0 for all
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    limit: usize,

    /// The order of the hits
    #[arg(long, value_name = "ORDER", default_value_t = Order::Relevance, value_parser = one_of(Order::ALL))]
    sort: Order,

    /// Take the query as a regular expression, and scan the decoded text for it
    #[arg(long)]
    regex: bool,

    /// Give each message whole, not an excerpt
    #[arg(long)]
    full: bool,

    #[command(flatten)]
    refresh: Refresh,

    #[command(flatten)]
    sessions: SessionFilters,

    #[command(flatten)]
    messages: MessageFilters,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let from_stdin = args.query == ["-"] || (args.query.is_empty() && input::is_piped());
    let query = if from_stdin { input::text()?.trim_end_matches('\n').to_owned() } else { args.query.join(" ") };
    if query.trim().is_empty() {
        let error = Error::new(ErrorCode::NoQuery, "there is nothing to look for")
            .with_hint("try `wb-history search refresh token`");
        return Err(if from_stdin { error.with_exit(Exit::No) } else { error });
    }
    let filter = args.messages.narrow(args.sessions.read(context));
    with_history(context, args.refresh, |history, out| {
        let filter = args.sessions.complete(filter, history)?;
        let search = Search {
            query,
            regex: args.regex,
            filter,
            limit: (args.limit > 0).then_some(args.limit),
            order: args.sort,
            whole: args.full,
        };
        let hits = history.search(&search)?;
        if hits.is_empty() {
            if !args.regex && Query::parse(&search.query).is_empty() {
                wb_cli::warn("the index holds only words, and the query has none; --regex can look for punctuation");
            }
            let is_empty = history.catalogue.rows().len() == 0;
            return nothing(
                out,
                if is_empty { "No transcripts were found. `wb doctor` shows where we looked." } else { "No match." },
            );
        }
        view::hits::emit(&hits, history, out)?;
        Ok(Exit::Yes)
    })
}
