use std::path::{Path, PathBuf};

use wb_cli::table::Table;
use wb_cli::{Context, Line, when};
use wb_core::{RecordPath, Result, Time, text};
use wb_store::Places;

use super::render;
use crate::{Place, Session};

/// How much of a session's id is shown: the harness, and enough to tell Codex's time-ordered ids apart.
const NATIVE_ID_SHOWN: usize = 13;
const FOLDER_COLUMNS: usize = 44;

/// Show the runs and sessions that are running, and the recent ones
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-attention sessions
  wb-attention sessions --here --since 3d
  wb-attention sessions | jq -r 'select(.state == \"working\") | .cwd'")]
pub struct Args {
    /// How far back to look for those that have ended or gone silent: 3d, yesterday or a date
    #[arg(long, value_name = "WHEN", default_value = "1d", value_parser = when::since)]
    since: Time,
    /// Only this project, with all its worktrees
    #[arg(long)]
    here: bool,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let sessions = crate::sessions(&context.places, &context.config, args.since, args.here.then_some(&context.dir))?
        .report(wb_cli::warn);
    if !context.out.is_text() {
        sessions.iter().for_each(|session| context.out.record(session));
    } else if sessions.is_empty() {
        context
            .out
            .line(Line::new().faint("No sessions. Those that you start show once `wb setup` has added the hooks."));
    } else {
        let mut table = Table::new().elastic(4);
        let now = wb_store::now();
        for session in &sessions {
            table.row([
                render::state(session),
                Line::new().accent(short_id(session)),
                Line::new().faint(when::ago(session.updated_at, now)),
                whereabouts(&session.place, &context.places),
                Line::from(session.place.title.as_deref().unwrap_or_default()),
            ]);
        }
        table.print(&mut context.out);
    }
    Ok(())
}

/// A run's own worktree has a long path that only repeats the run's id, so it goes by its last names.
fn whereabouts(place: &Place, places: &Places) -> Line {
    let worktrees = wb_dispatch::worktrees_folder(places);
    let below = place.cwd.as_ref().and_then(|cwd| cwd.as_std_path().strip_prefix(&worktrees).ok());
    let short = below.map(|below| RecordPath::lossy(Path::new("…").join(below.iter().skip(1).collect::<PathBuf>())));
    let place = Place { cwd: short.or_else(|| place.cwd.clone()), ..place.clone() };
    Line::new().faint(render::whereabouts(&place, places)).fit(FOLDER_COLUMNS)
}

fn short_id(session: &Session) -> String {
    match (&session.place.run, &session.place.session) {
        (None, Some(id)) => format!("{}:{}", id.harness, text::head(&id.native, NATIVE_ID_SHOWN)),
        _ => session.id.clone(),
    }
}
