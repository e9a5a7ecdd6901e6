use wb_cli::Context;
use wb_core::{Exit, Result};

use super::filters::{MessageFilters, SessionFilters};
use super::{Refresh, with_history};
use crate::view;

/// Search as you type, and print the messages that you choose
///
/// It draws on the terminal and prints to stdout, so it can head a pipeline. Up and Down move, Tab marks several, Page
/// Up and Page Down scroll the preview, Enter chooses, and Escape gives up with exit 1.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-history pick --here
  wb-history pick refresh | wb-packet freeze auth - --task \"Fix the race\"")]
pub struct Args {
    /// The query to start with
    #[arg(value_name = "WORD")]
    query: Vec<String>,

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
        let filter = args.sessions.complete(filter, history)?;
        let chosen = view::picker::pick(history, args.query.join(" "), filter)?;
        view::hits::emit(&chosen, history, out)?;
        Ok(Exit::yes_if(!chosen.is_empty()))
    })
}
