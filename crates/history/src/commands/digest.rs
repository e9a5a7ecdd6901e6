use std::collections::HashSet;

use wb_cli::{Context, Line, Output, input, value};
use wb_core::history::Session;
use wb_core::{Exit, Result};

use super::filters::SessionFilters;
use super::show::id_in;
use super::{Refresh, mention_more, no_sessions, with_history};
use crate::{Filter, History, Selection, SessionDigest, SessionList, view};

const RECENT: usize = 20;

/// Sum up sessions: what was asked, what was done, and where each stopped
///
/// A digest has the requests, the latest plan or to-do list, the files changed, the commits, the last failing command,
/// whether anything was tested after the last edit, and the closing reply. No model takes part. Each part cites its
/// message, which `wb-history show SESSION#ID` prints.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-history digest last
  wb-history digest --since yesterday
  wb-history search flaky | wb-history digest -
  wb-history digest --here -n 3 | wb-packet freeze catch-up -")]
pub struct Args {
    /// Session ids, unique prefixes or `last`; - takes records from stdin [default: as `list` chooses]
    #[arg(value_name = "SESSION")]
    ids: Vec<String>,

    /// Every session, subagents too
    #[arg(long)]
    all: bool,

    /// How many to show; 0 for all [default: 20, or all with --all, --since or named sessions]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,

    #[command(flatten)]
    refresh: Refresh,

    #[command(flatten)]
    sessions: SessionFilters,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let filter = args.sessions.read(context);
    let wanted = wanted_ids(&args.ids)?;
    with_history(context, args.refresh, |history, out| {
        let filter = args.sessions.complete(filter, history)?;
        let SessionList { sessions, more } = choose(args, &wanted, &filter, history)?;
        if sessions.is_empty() {
            return no_sessions(out, &filter);
        }
        let short_ids = out.is_text().then(|| view::ShortIds::of_all(history)).transpose()?;
        out.page();
        let mut exit = Exit::Yes;
        for (session, digest) in sessions.iter().zip(history.digests(&sessions)) {
            match (digest, &short_ids) {
                (Ok(digest), Some(short_ids)) => print(session, &digest, &short_ids.of(&session.id), out),
                (Ok(digest), None) => out.record(&digest),
                (Err(error), _) if sessions.len() == 1 => return Err(error),
                (Err(error), _) => {
                    history.warnings.push(format!("{} is left out: {error}", session.id));
                    exit = Exit::Error;
                }
            }
        }
        mention_more(out, more);
        Ok(exit)
    })
}

/// The operands, with the sessions of the records on stdin in place of `-`.
fn wanted_ids(operands: &[String]) -> Result<Vec<String>> {
    let mut ids = Vec::new();
    for operand in operands {
        if operand == "-" {
            ids.extend(input::records("session or message", |record| {
                Ok(record.string("session").filter(|id| id.contains(':')).or(id_in(&record)).map(str::to_owned))
            })?);
        } else {
            ids.push(operand.clone());
        }
    }
    let mut seen = HashSet::new();
    let sessions = ids.iter().filter_map(|id| id.split('#').next());
    Ok(sessions.filter(|id| seen.insert(*id)).map(str::to_owned).collect())
}

fn choose(args: &Args, wanted: &[String], filter: &Filter, history: &mut History<'_>) -> Result<SessionList> {
    let is_bounded = args.all || filter.since.is_some() || !wanted.is_empty();
    let limit = value::most(args.limit.unwrap_or(if is_bounded { 0 } else { RECENT }));
    if wanted.is_empty() {
        return history.list(filter, Selection { with_subagents: args.all || filter.session.is_some(), limit });
    }
    let mut sessions = wanted.iter().map(|id| history.session_named(id)).collect::<Result<Vec<_>>>()?;
    if filter.is_narrowing() {
        let admitted: HashSet<_> = history.sessions(filter)?.into_iter().map(|session| session.id).collect();
        sessions.retain(|session| admitted.contains(&session.id));
    }
    let mut seen = HashSet::new();
    sessions.retain(|session| seen.insert(session.id.clone()));
    let more = sessions.len().saturating_sub(limit);
    sessions.truncate(limit);
    Ok(SessionList { sessions, more })
}

fn print(session: &Session, digest: &SessionDigest, short_id: &str, out: &mut Output) {
    out.line(view::title(session).emphasised());
    let age = Some(view::age(session.updated_at, wb_store::now())).filter(|age| !age.is_empty());
    let place: Vec<_> = [age, session.cwd.clone(), session.branch.clone()].into_iter().flatten().collect();
    out.line(Line::new().accent(short_id).faint(format!("  {}", place.join(" · "))));
    for section in &digest.sections {
        out.blank();
        out.line(Line::from("  ").strong(&section.heading));
        for line in section.body.lines() {
            let line = with_faint_citation(line);
            let pieces = if out.on_terminal() { line.wrap(out.width().clamp(20, 120) - 4) } else { vec![line] };
            pieces.into_iter().for_each(|piece| out.line(Line::from("    ").join(piece)));
        }
    }
    out.blank();
}

fn with_faint_citation(line: &str) -> Line {
    match line.rfind(" [#").filter(|_| line.ends_with(']')) {
        Some(at) => Line::from(&line[..at]).faint(&line[at..]),
        None => Line::from(line),
    }
}
