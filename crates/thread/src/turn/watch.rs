//! From a run's activity to a session's log. Any process can take this up where an interrupted `turn` left it.

use std::time::Duration;

use wb_core::activity::{Activity, ActivityKind};
use wb_core::handoff::{Outcome, RunResult};
use wb_core::{Error, ErrorCode, Result, RunId, text};
use wb_dispatch::{Events, Run};
use wb_store::{Cursor, Lock};

use crate::log::{Body, ToolArgs, TurnId};
use crate::session::Writer;
use crate::{LogEntry, SessionName, Workspace};

pub(crate) struct Watch {
    session: SessionName,
    run: Run,
    events: Events,
    /// How many of the run's tool calls have been read.
    calls: usize,
}

impl Watch {
    pub const INTERVAL: Duration = Duration::from_millis(50);

    pub fn new(session: &SessionName, run: Run) -> Result<Self> {
        Ok(Self { session: session.clone(), events: run.events(Cursor::default())?, run, calls: 0 })
    }

    pub fn open(workspace: &Workspace, session: &SessionName, run: &RunId) -> Result<Self> {
        Self::new(session, Run::open(&workspace.places, run)?)
    }

    /// The transient events since the last call, for a reader who writes nothing.
    pub fn transient(&mut self, turn: Option<&TurnId>) -> Vec<LogEntry> {
        self.events.by_ref().flatten().filter_map(|event| transient(&self.session, turn, event)).collect()
    }

    /// Logs what the run has done since the last call, and its end. `None` while it goes on.
    pub(super) fn log_progress(
        &mut self,
        workspace: &Workspace,
        show: &mut dyn FnMut(LogEntry),
    ) -> Result<Option<RunResult>> {
        // Asked first, so that no event before the end is missed.
        let result = self.run.result()?;
        let events: Vec<Activity> = self.events.by_ref().flatten().collect();
        if events.is_empty() && result.is_none() {
            return Ok(None);
        }
        let mut writer = Writer::open(workspace, &self.session)?;
        let logged = writer.resume_running_turn().calls;
        for event in events {
            if let Some((tool, args)) = tool_call(&event) {
                self.calls += 1;
                if self.calls > logged {
                    writer.tool_call(tool, args)?;
                }
            } else if let Some(entry) = transient(&self.session, writer.turn.as_ref(), event) {
                writer.commit_and_show(show)?;
                show(entry);
            }
        }
        match &result {
            Some(result) if result.outcome == Outcome::Completed => writer.complete_turn(&result.text)?,
            Some(RunResult { message, outcome, .. }) => {
                let error = message.clone().unwrap_or_else(|| outcome.to_string());
                writer.add(Body::TurnFailed { error, undelivered: false })?;
            }
            None => {}
        }
        writer.commit_and_show(show)?;
        Ok(result)
    }
}

fn tool_call(event: &Activity) -> Option<(&str, ToolArgs)> {
    match &event.kind {
        ActivityKind::ToolCompleted(call) => {
            let args = ToolArgs { command: Some(text::summary(&event.text, 200)), ..ToolArgs::default() };
            Some((call.tool.as_deref().unwrap_or("tool"), args))
        }
        ActivityKind::FileChange { paths, .. } => Some((
            "changed",
            ToolArgs { files_changed: paths.iter().map(ToString::to_string).collect(), ..ToolArgs::default() },
        )),
        _ => None,
    }
}

fn transient(session: &SessionName, turn: Option<&TurnId>, event: Activity) -> Option<LogEntry> {
    let run = event.run.as_ref()?;
    let (kind, text) = match event.kind {
        ActivityKind::AgentResponse if event.agent.is_none() => (LogEntry::CHUNK, event.text),
        ActivityKind::ApprovalRequired(_) => {
            (LogEntry::STATUS, format!("needs approval: {}\nwb-dispatch answer {run} --allow, or --deny", event.text))
        }
        ActivityKind::NeedsUserInput(_) => {
            (LogEntry::STATUS, format!("asks: {}\nwb-dispatch answer {run} --text ANSWER", event.text))
        }
        ActivityKind::RequestResolved(_) | ActivityKind::HarnessError => (LogEntry::STATUS, event.text),
        _ => return None,
    };
    Some(LogEntry {
        id: format!("{session}/{}", event.id),
        session: session.clone(),
        seq: None,
        time: event.time,
        turn: turn.cloned(),
        kind: kind.to_owned(),
        actor: "engine".to_owned(),
        conversation: event.session,
        refs: serde_json::json!({}),
        payload: serde_json::json!({ "run": run, "activity": event.kind.to_string() }),
        observed: event.observed.of_text(&text),
        text: Some(text),
    })
}

impl Workspace {
    /// Keeps other turns, and the session's end, away while the lock is held. It first logs how an interrupted turn
    /// ended, and refuses if that still runs.
    pub(crate) fn require_idle(&self, name: &SessionName) -> Result<Lock> {
        self.read_session(name)?.require_writable()?;
        let busy = |what: String| Error::refused(ErrorCode::SessionBusy, format!("the session {name} is busy: {what}"));
        let lock = Lock::try_acquire(&self.lock_file(format!("{name}.turn")))?.ok_or_else(|| {
            busy("another command is running a turn, or ending it".to_owned()).with_hint("wait for that command")
        })?;
        let Some(running) = self.read_session(name)?.state.running else { return Ok(lock) };
        let unknown = match running.run.as_ref().map(|run| (run, Watch::open(self, name, run))) {
            Some((run, Ok(mut watch))) => {
                let hint = format!("`wb-dispatch wait {run}` waits for it, and `wb-dispatch cancel {run}` stops it");
                let ended = watch.log_progress(self, &mut drop)?;
                return ended.map(|_| lock).ok_or_else(|| busy(format!("run {run} is still working")).with_hint(hint));
            }
            Some((_, Err(error))) => error.message,
            None => "wb-thread was stopped before the harness's receipt; `wb-dispatch list` has the runs".to_owned(),
        };
        let mut writer = Writer::open(self, name)?;
        writer.resume_running_turn();
        writer.add(Body::TurnFailed { error: format!("the outcome is unknown: {unknown}"), undelivered: false })?;
        writer.commit_and_show(&mut drop)?;
        Ok(lock)
    }
}
