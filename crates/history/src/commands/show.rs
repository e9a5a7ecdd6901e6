use std::collections::HashSet;
use std::ops::ControlFlow;

use wb_cli::{Context, Output, input, one_of};
use wb_core::history::Message;
use wb_core::{Error, ErrorCode, Exit, Incoming, Result, SessionId};

use super::filters::{MessageFilters, Period};
use super::{Refresh, with_history};
use crate::view::{Masked, Page, html::Html, markdown::Markdown, terminal::Terminal};
use crate::{Filter, History};

wb_core::string_enum! {
    enum Format {
        Jsonl = "jsonl",
        Text = "text",
        Markdown = "md",
        Html = "html",
    }
}

/// Read a session, or a message and its neighbours
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-history show claude:5b1e --tail 10
  wb-history show 5b1e --role user --kind text
  wb-history search flaky -n 1 | wb-history show --context 3
  wb-history show codex:019cd6f9-7a80 --format html > session.html")]
pub struct Args {
    /// A session or message id, a unique prefix, or `last`; records on stdin if it is - or missing
    #[arg(value_name = "ID")]
    id: Option<String>,

    /// Only the last N messages of a session
    #[arg(long, value_name = "N")]
    tail: Option<usize>,

    /// Also N messages before and after a message
    #[arg(long, value_name = "N", default_value_t = 0)]
    context: usize,

    /// Don't fold long tool output and injected text
    #[arg(long)]
    full: bool,

    /// How to print it; html is one self-contained page [default: text on a terminal, else jsonl]
    #[arg(long, value_parser = one_of(Format::ALL))]
    format: Option<Format>,

    #[command(flatten)]
    refresh: Refresh,

    #[command(flatten)]
    period: Period,

    #[command(flatten)]
    messages: MessageFilters,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let mut seen = HashSet::new();
    let ids = match args.id.as_deref() {
        Some(id) if id != "-" => vec![id.to_owned()],
        None if !input::is_piped() => {
            return Err(Error::new(ErrorCode::Usage, "there is nothing to show")
                .with_hint("give an id; `wb-history list` shows them"));
        }
        _ => input::records("session or message", |record| {
            Ok(id_in(&record).map(str::to_owned).filter(|id| seen.insert(id.clone())))
        })?,
    };
    with_history(context, args.refresh, |history, out| {
        let mut page: Option<Box<dyn Page>> = match args.format {
            Some(Format::Html) => Some(Box::new(Masked(Html::new(args.full)))),
            Some(Format::Markdown) => Some(Box::new(Masked(Markdown { full: args.full }))),
            _ if out.is_text() => Some(Box::new(Terminal::new(args.full, history.places.clone()))),
            _ => None,
        };
        let mut shown = 0;
        for id in &ids {
            shown += show(args, id, history, &mut page, out)?;
        }
        page.iter_mut().for_each(|page| page.end(out));
        Ok(Exit::yes_if(shown > 0))
    })
}

/// Prints one session or message, and returns how many messages that was.
fn show(
    args: &Args,
    id: &str,
    history: &mut History<'_>,
    page: &mut Option<Box<dyn Page>>,
    out: &mut Output,
) -> Result<usize> {
    let focus = id.contains('#').then(|| history.find_message(id)).transpose()?;
    let session: SessionId =
        focus.as_ref().map_or_else(|| history.find_session(id), |focus| Ok(focus.session.clone()))?;
    let filter =
        args.messages.narrow(args.period.narrow(Filter { session: Some(session.clone()), ..Filter::default() }));
    if let Some(page) = page {
        out.page();
        page.prepare(&session, history, out)?;
        history.sessions_by_id([&session])?.values().for_each(|heading| page.session(heading, out));
    }
    let mut shown = 0;
    let mut print = |message: Message| {
        shown += 1;
        match page {
            Some(page) => page.message(&message, focus.as_ref() == Some(&message.id), out),
            None => out.record(&message),
        }
        if out.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let portion = match (&focus, args.tail) {
        (Some(focus), _) => history.around(focus, args.context, &filter)?,
        (None, Some(count)) => history.tail(&session, count, &filter)?,
        (None, None) => history.each_message(&filter, &mut print).map(|()| Vec::new())?,
    };
    let _ = portion.into_iter().try_for_each(|(_, message)| print(message));
    Ok(shown)
}

/// The session or message that a record on stdin is, or belongs to.
pub fn id_in(record: &Incoming) -> Option<&str> {
    match record.kind().and_then(|kind| kind.split_once('.')) {
        Some(("history", "blame")) => record.string("edit"),
        Some(("history", _)) => record.id(),
        // A thread's `session` is its own, and no harness's.
        Some(("thread", _)) => record.string("conversation"),
        _ => record.string("session"),
    }
}
