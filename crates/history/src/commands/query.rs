//! The flags that `search` and `ask` share.

use wb_cli::{Context, Output, input, one_of};
use wb_core::{Error, ErrorCode, Exit, Result};

use super::filters::{MessageFilters, SessionFilters};
use super::{Refresh, nothing, with_history};
use crate::{History, Order, Search};

#[derive(Debug, clap::Args)]
pub struct QueryFlags {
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

impl QueryFlags {
    /// Opens the history, and gives `work` the search that the flags describe.
    pub fn run(
        &self,
        query: String,
        context: &mut Context,
        work: impl FnOnce(&Search, &mut History<'_>, &mut Output) -> Result<Exit>,
    ) -> Result<Exit> {
        let filter = self.messages.narrow(self.sessions.read(context));
        with_history(context, self.refresh, |history, out| {
            let search = Search {
                query,
                regex: self.regex,
                filter: self.sessions.complete(filter, history)?,
                limit: (self.limit > 0).then_some(self.limit),
                order: self.sort,
                whole: self.full,
            };
            work(&search, history, out)
        })
    }
}

/// The operands as one text, or stdin if they are `-` or missing. `example` is a command to suggest.
pub fn text_of(operands: &[String], example: &str) -> Result<String> {
    let from_stdin = operands == ["-"] || (operands.is_empty() && input::is_piped());
    let text = if from_stdin { input::text()?.trim_end_matches('\n').to_owned() } else { operands.join(" ") };
    if text.trim().is_empty() {
        let error =
            Error::new(ErrorCode::NoQuery, "there is nothing to look for").with_hint(format!("try `{example}`"));
        return Err(if from_stdin { error.with_exit(Exit::No) } else { error });
    }
    Ok(text)
}

pub fn warn_of_no_words() {
    wb_cli::warn("the index holds only words, and the query has none; --regex can look for punctuation");
}

/// Ends a search that found nothing. `why` is what to say if there was anything to search.
pub fn no_hits(history: &History<'_>, out: &mut Output, why: &str) -> Result<Exit> {
    let has_transcripts = history.catalogue.slots().len() > 0;
    nothing(out, if has_transcripts { why } else { "No transcripts were found. `wb doctor` shows where we looked." })
}
