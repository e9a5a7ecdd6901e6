//! Takes in the sessions that people start themselves.

mod call;
mod meaning;

use std::path::Path;

use wb_core::activity::{Activity, ActivityKind};
use wb_core::{Harness, Observed, Result, RunId, Scheme, SessionId, SourceRef};
use wb_harness::hook::{Event, Payload};
use wb_store::{ActivityLog, Durability, Places};

use crate::snapshot::Snapshot;

pub const CLAUDE_HOOK_EVENTS: &[Event] = &[
    Event::SessionStart,
    Event::UserPromptSubmit,
    Event::PreToolUse,
    Event::PermissionRequest,
    Event::PostToolUse,
    Event::PostToolUseFailure,
    Event::PostToolBatch,
    Event::Notification,
    Event::SubagentStop,
    Event::Stop,
    Event::StopFailure,
    Event::SessionEnd,
];

pub const CODEX_HOOK_EVENTS: &[Event] = &[
    Event::SessionStart,
    Event::UserPromptSubmit,
    Event::PreToolUse,
    Event::PermissionRequest,
    Event::PostToolUse,
    Event::SubagentStop,
    Event::Stop,
    Event::Interrupt,
    Event::SessionEnd,
];

/// The events for which a harness should run the hook, with no matcher. There are none for other harnesses.
pub fn hook_events(harness: &Harness) -> &'static [Event] {
    match harness.as_str() {
        "claude" => CLAUDE_HOOK_EVENTS,
        "codex" => CODEX_HOOK_EVENTS,
        _ => &[],
    }
}

/// One call in this many brings the snapshot forward, so that `status` is quick even if it has not run for weeks.
const REFRESH_ONE_IN: u64 = 128;
/// How many events that call takes in at most. A harness is waiting for it.
const REFRESH_EVENTS: usize = 4096;

/// Logs what one hook call says. `inherited_run` is the harness's `WB_RUN`.
pub fn hook(places: &Places, harness: &Harness, payload: &Payload, inherited_run: Option<RunId>) -> Result<()> {
    let meanings = meaning::of(payload);
    if meanings.is_empty() {
        return Ok(());
    }
    let session = payload.session(harness);
    let run = match inherited_run.map(|run| belonging(places, run, &session)).transpose()? {
        Some(Belonging::Headless) => return Ok(()),
        Some(Belonging::Interactive(run)) => Some(run),
        // A harness starts before its run is logged. If this is another session, its first prompt will show it.
        Some(Belonging::Apart) if payload.event == Event::SessionStart => return Ok(()),
        Some(Belonging::Apart) | None => None,
    };
    let binding = payload.cwd.as_deref().map(|cwd| wb_source::git::quick_binding(Path::new(cwd)));
    let now = wb_store::now();
    let to_event = |meaning: meaning::Meaning| {
        let id = wb_store::random_id();
        let observed = Observed::hook(SourceRef::new(Scheme::Event, format!("hook/{id}")), now);
        Activity {
            session: Some(session.clone()),
            run: run.clone(),
            harness: Some(harness.clone()),
            agent: payload.agent_id.clone(),
            title: meaning.title,
            binding: binding.clone().filter(|_| !matches!(meaning.kind, ActivityKind::RequestResolved(_))),
            ..Activity::new(id, meaning.kind, meaning.text, observed)
        }
    };
    let events: Vec<_> = meanings.into_iter().map(to_event).collect();
    ActivityLog::new(places).append(&events, Durability::Unsynced)?;
    if u64::from_str_radix(&events[0].id, 16).is_ok_and(|random| random.is_multiple_of(REFRESH_ONE_IN)) {
        Snapshot::load(places).catch_up(places, REFRESH_EVENTS)?;
    }
    Ok(())
}

/// How a session stands to the run whose variable it inherited.
enum Belonging {
    /// The run's protocol reports it already.
    Headless,
    Interactive(RunId),
    /// The run's agent started it, or it began after `/clear`.
    Apart,
}

fn belonging(places: &Places, run: RunId, session: &SessionId) -> Result<Belonging> {
    let mut snapshot = Snapshot::load(places);
    snapshot.catch_up(places, usize::MAX)?;
    let track = snapshot.board.tracks.get(run.as_str()).filter(|track| match &track.place.session {
        Some(known) => known == session,
        None => track.end.is_none() && track.place.harness.as_ref() == Some(&session.harness),
    });
    Ok(match track {
        Some(track) if track.interactive => Belonging::Interactive(run),
        Some(_) => Belonging::Headless,
        None => Belonging::Apart,
    })
}
