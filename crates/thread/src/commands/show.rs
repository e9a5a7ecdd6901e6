use wb_cli::table::count;
use wb_cli::{Context, Line, Output, value};
use wb_core::{Exit, Result};

use super::view;
use crate::{ThreadPage, Workspace};

/// Show what you need to pick a thread up again: its brief, episodes and sessions
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-thread show auth
  wb-thread show auth | jq -r 'select(.type == \"thread.episode\") | .text'")]
pub(super) struct Args {
    /// The thread
    slug: String,
    /// How many episodes, and how many sessions, to show; 0 for all
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    limit: usize,
}

pub(super) fn run(args: &Args, workspace: &Workspace, cx: &mut Context) -> Result<Exit> {
    let mut page = workspace.page(&workspace.find_thread(&args.slug)?)?;
    page.sessions.retain(|session| !session.archived);
    let totals = (page.episodes.len(), page.sessions.len());
    page.episodes.truncate(value::most(args.limit));
    page.sessions.truncate(value::most(args.limit));
    if cx.out.is_text() {
        describe(&page, totals, &cx.places.abbreviate(&page.thread.path), &mut cx.out);
    } else {
        cx.out.record(&page.thread);
        page.episodes.iter().for_each(|episode| cx.out.record(episode));
        page.sessions.iter().for_each(|session| cx.out.record(session));
    }
    Ok(Exit::Yes)
}

fn describe(page: &ThreadPage, (episodes, sessions): (usize, usize), folder: &str, out: &mut Output) {
    let thread = &page.thread;
    let name = if thread.name == thread.id.as_str() { String::new() } else { format!("{}  ", thread.name) };
    out.line(Line::new().strong(name).accent(&thread.id).plain("  ").faint(view::standing(thread)));
    let related = crate::names::listed(&thread.related);
    let facts = [
        ("Goal", thread.goal.as_str()),
        ("Scope", thread.scope.as_deref().unwrap_or_default()),
        ("Question", thread.core_question.as_deref().unwrap_or_default()),
        ("Related", &related),
        ("Folder", folder),
    ];
    for (label, value) in facts.into_iter().filter(|(_, value)| !value.is_empty()) {
        view::hanging(out, Line::new().faint(format!("{label:10}")), value);
    }
    out.blank();
    let absence = if thread.problem.is_some() { "Its brief can't be read." } else { "It has no brief yet." };
    view::hanging(out, Line::from("  "), thread.text.as_deref().unwrap_or(absence));

    let heading = |out: &mut Output, title: &str, shown: usize, all: usize| {
        out.blank();
        out.line(Line::new().strong(title).faint(if shown < all {
            format!("  the newest {shown} of {all}")
        } else {
            String::new()
        }));
    };
    if episodes > 0 {
        heading(out, "Episodes", page.episodes.len(), episodes);
        page.episodes.iter().for_each(|episode| out.line(Line::from(&episode.title).fit(out.width())));
    }
    if sessions > 0 {
        heading(out, "Sessions", page.sessions.len(), sessions);
        view::sessions(out, &page.sessions);
    }
    if !thread.earlier_briefs.is_empty() {
        out.blank();
        out.line(Line::new().faint(format!("briefs/ keeps {}.", count(thread.earlier_briefs.len(), "earlier brief"))));
    }
}
