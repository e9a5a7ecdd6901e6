use wb_cli::Context;
use wb_core::{Exit, Result, RunId};

use super::view::WorkLog;
use crate::turn::Watch;
use crate::{LogEntry, SessionName, Workspace};

/// Read a session's log
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-thread log auth
  wb-thread log s_20260304 --follow
  wb-thread log auth --injected")]
pub(super) struct Args {
    /// A session's id, or a thread's slug for its open session, or else its newest
    session: String,
    /// Go on printing what happens, until the session ends
    #[arg(short, long)]
    follow: bool,
    /// Show only what was put before the model, word for word
    #[arg(long)]
    injected: bool,
}

pub(super) fn run(args: &Args, workspace: &Workspace, cx: &mut Context) -> Result<Exit> {
    let session = workspace.find_session_to_read(&args.session)?;
    let undelivered = if args.injected { workspace.undelivered_turns(&session)? } else { Default::default() };
    if cx.out.is_text() && !args.follow {
        cx.out.page();
    }
    let was_injected = |entry: &LogEntry| {
        entry.kind == LogEntry::INJECTED && !entry.turn.as_ref().is_some_and(|turn| undelivered.contains(turn))
    };
    let mut entries = workspace.entries(&session)?;
    let mut view = WorkLog::default();
    let mut live = Live::default();
    loop {
        // Asked before reading, so that the last events are not missed.
        let goes_on = args.follow && workspace.read_session(&session)?.state.status.is_open();
        for entry in live.transient(workspace, &session).into_iter().map(Ok).chain(entries.by_ref()) {
            let entry = entry?;
            live.note(&entry);
            match args.injected {
                false => cx.out.emit(&entry, |out| view.show(out, &entry)),
                true if was_injected(&entry) => cx.out.emit(&entry, |out| view.show_exactly(out, &entry)),
                true => {}
            }
            if cx.out.is_closed() {
                return Ok(Exit::Yes);
            }
        }
        cx.out.flush();
        if !goes_on || cx.out.is_closed() {
            return Ok(Exit::Yes);
        }
        std::thread::sleep(2 * Watch::INTERVAL);
    }
}

/// The dispatched turn that the log has begun and not ended. Its transient events are only in its run.
#[derive(Default)]
struct Live {
    run: Option<(Option<String>, RunId)>,
    watch: Option<Watch>,
}

impl Live {
    fn note(&mut self, entry: &LogEntry) {
        match entry.kind.as_str() {
            "turn.dispatched" => {
                let run = entry.payload["run"].as_str().and_then(|run| run.parse().ok());
                *self = Self { run: run.map(|run| (entry.turn.clone(), run)), watch: None };
            }
            "turn.completed" | "turn.failed" if self.run.as_ref().is_some_and(|(turn, _)| *turn == entry.turn) => {
                *self = Self::default();
            }
            _ => {}
        }
    }

    fn transient(&mut self, workspace: &Workspace, session: &SessionName) -> Vec<LogEntry> {
        let Some((turn, run)) = &self.run else { return Vec::new() };
        // A run that was purged has nothing to show.
        self.watch = self.watch.take().or_else(|| Watch::open(workspace, session, run).ok());
        self.watch.as_mut().map(|watch| watch.transient(turn.as_ref())).unwrap_or_default()
    }
}
