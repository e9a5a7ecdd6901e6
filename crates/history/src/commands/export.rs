use std::ops::ControlFlow;

use wb_cli::Context;
use wb_core::{Exit, Result};

use super::filters::{MessageFilters, SessionFilters};
use super::{Refresh, with_history};

/// Stream every message, whole, as JSONL
///
/// A message that a fork inherited comes once. `list --all` gives the sessions to join with.
#[derive(Debug, clap::Args)]
#[command(after_help = r#"Examples:
  wb-history export --here --since 30d > messages.jsonl
  duckdb -c "select tool, count(*) from 'messages.jsonl' where kind = 'tool-call' group by 1 order by 2 desc""#)]
pub struct Args {
    #[command(flatten)]
    refresh: Refresh,

    #[command(flatten)]
    sessions: SessionFilters,

    #[command(flatten)]
    messages: MessageFilters,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let filter = args.messages.narrow(args.sessions.read(context));
    with_history(context, args.refresh, |history, out| {
        let (filter, mut any) = (args.sessions.complete(filter, history)?, false);
        history.each_message(&filter, |message| {
            any = true;
            out.record(&message);
            if out.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(Exit::yes_if(any))
    })
}
