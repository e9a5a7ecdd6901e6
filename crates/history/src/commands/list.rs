use wb_cli::table::{Table, compact};
use wb_cli::{Context, Line, value};
use wb_core::{Exit, Result};

use super::filters::SessionFilters;
use super::{Refresh, mention_more, no_sessions, with_history};
use crate::worktrees::InWorktrees;
use crate::{Selection, SessionList, view};

const RECENT: usize = 20;

/// List sessions, the most recently active first
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-history list --here
  wb-history list --harness codex --since yesterday
  wb-history list --all | jq -r .resume")]
pub struct Args {
    /// Every session, subagents too
    #[arg(long)]
    all: bool,

    /// How many to show; 0 for all [default: 20, or all with --all]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,

    #[command(flatten)]
    refresh: Refresh,

    #[command(flatten)]
    sessions: SessionFilters,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let filter = args.sessions.read(context);
    with_history(context, args.refresh, |history, out| {
        let filter = args.sessions.complete(filter, history)?;
        let selection = Selection {
            with_subagents: args.all || filter.session.is_some(),
            limit: value::most(args.limit.unwrap_or(if args.all { 0 } else { RECENT })),
        };
        let SessionList { sessions, more } = history.list(&filter, selection)?;
        if sessions.is_empty() {
            return no_sessions(out, &filter);
        }
        if !out.is_text() {
            sessions.iter().for_each(|session| out.record(session));
            return Ok(Exit::Yes);
        }
        let short_ids = view::ShortIds::of_all(history)?;
        let mut table = Table::new().right([1, 3]).elastic(4);
        let now = wb_store::now();
        for session in &sessions {
            let project = session.cwd.as_deref().map(project_name);
            table.row([
                Line::new().accent(short_ids.of(&session.id)),
                Line::new().faint(view::age(session.updated_at, now)),
                Line::from(project.unwrap_or_default()).fit(24),
                Line::new().faint(format!("{} msgs", compact(session.messages))),
                view::title(session),
            ]);
        }
        table.print(out);
        mention_more(out, more);
        Ok(Exit::Yes)
    })
}

/// A worktree inside a project goes by that project's name.
fn project_name(cwd: &str) -> String {
    let folder = InWorktrees::of(cwd.as_ref()).and_then(|nested| nested.in_project()).unwrap_or_else(|| cwd.into());
    folder.to_string_lossy().rsplit(['/', '\\']).find(|name| !name.is_empty()).unwrap_or_default().to_owned()
}
