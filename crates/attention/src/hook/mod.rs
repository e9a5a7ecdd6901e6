//! Takes in the sessions that people start themselves.

mod call;
mod meaning;

use std::path::Path;

use wb_core::activity::{Activity, ActivityKind};
use wb_core::{Binding, Observed, Result, RunId, Scheme, SessionId, SourceRef};
use wb_harness::hook::{Dialect, Event, HookCall, Notice, Subscription, Trigger};
use wb_store::{ActivityLog, Durability, Places};

use crate::snapshot;

/// The calls that `wb-attention hook` needs.
pub const HOOKS: Subscription = Subscription {
    tool: "attention",
    triggers: &[
        Trigger::SessionStart,
        Trigger::Prompt,
        Trigger::ToolStart,
        Trigger::ApprovalRequest,
        Trigger::ApprovalAnswer,
        Trigger::ToolEnd,
        Trigger::ToolFailure,
        Trigger::BatchEnd,
        Trigger::Notice,
        Trigger::SubagentStop,
        Trigger::Stop,
        Trigger::TurnFailure,
        Trigger::Interrupt,
        Trigger::SessionEnd,
    ],
    follows_sessions: true,
    tool_prefix: None,
};

/// One call in this many brings the snapshot forward, so that `status` is quick even if it has not run for weeks.
const REFRESH_ONE_IN: u64 = 128;
/// How many events that call takes in at most. A harness is waiting for it.
const REFRESH_EVENTS: usize = 4096;

/// Logs what one hook call says. `inherited_run` is the harness's `WB_RUN`.
pub fn hook(places: &Places, dialect: &Dialect, call: &HookCall, inherited_run: Option<RunId>) -> Result<()> {
    let meanings = meaning::of(dialect, call);
    if meanings.is_empty() {
        return Ok(());
    }
    let session = &call.session;
    let run = match inherited_run.map(|run| relation_to_run(places, run, session)).transpose()? {
        Some(RunRelation::Headless) => return Ok(()),
        Some(RunRelation::Interactive(run)) => Some(run),
        // A harness starts before its run is logged. If this is another session, its first prompt will show it.
        Some(RunRelation::Unrelated) if matches!(call.event, Event::SessionStarted { .. }) => return Ok(()),
        // A harness may end a session that it opened for itself beside the run's, and never gave a prompt.
        Some(RunRelation::Unrelated)
            if matches!(call.event, Event::SessionEnded { .. }) && !is_tracked(places, session)? =>
        {
            return Ok(());
        }
        Some(RunRelation::Unrelated) | None => None,
    };
    // The harness reminds the user of a turn's end even while its subagents work.
    if matches!(call.event, Event::Notice(Notice::Idle)) && awaits_subagents(places, run.as_ref(), session)? {
        return Ok(());
    }

    let binding = call.cwd.as_deref().map(|cwd| binding_of(dialect, Path::new(cwd)));
    let now = wb_store::now();
    let to_event = |meaning: meaning::Meaning| {
        let id = wb_store::random_id();
        let observed = Observed::hook(SourceRef::new(Scheme::Event, format!("hook/{id}")), now);
        Activity {
            session: Some(session.clone()),
            run: run.clone(),
            harness: Some(session.harness.clone()),
            agent: call.agent.clone(),
            title: meaning.title,
            binding: binding.clone().filter(|_| !matches!(meaning.kind, ActivityKind::RequestResolved(_))),
            ..Activity::new(id, meaning.kind, meaning.text, observed)
        }
    };
    let events: Vec<_> = meanings.into_iter().map(to_event).collect();
    ActivityLog::new(places).append(&events, Durability::Unsynced)?;
    if u64::from_str_radix(&events[0].id, 16).is_ok_and(|random| random.is_multiple_of(REFRESH_ONE_IN)) {
        snapshot::load(places).advance(REFRESH_EVENTS)?;
    }
    Ok(())
}

fn binding_of(dialect: &Dialect, cwd: &Path) -> Binding {
    let mut binding = wb_source::git::quick_binding(cwd);
    binding.process = dialect.program.and_then(|program| program.caller()).map(|caller| caller.process.clone());
    // The pane would be that of whichever terminal started the server.
    if binding.pane.is_some() && wb_harness::serving_harness().is_some() {
        binding.pane = None;
        binding.pane_process = None;
    }
    binding
}

fn is_tracked(places: &Places, session: &SessionId) -> Result<bool> {
    let mut snapshot = snapshot::load(places);
    snapshot.catch_up()?;
    Ok(snapshot.state().sessions.contains_key(&session.to_string()))
}

fn awaits_subagents(places: &Places, run: Option<&RunId>, session: &SessionId) -> Result<bool> {
    let mut snapshot = snapshot::load(places);
    snapshot.catch_up()?;
    let key = run.map_or_else(|| session.to_string(), ToString::to_string);
    Ok(snapshot.state().sessions.get(&key).is_some_and(|tracked| tracked.awaits_subagents))
}

/// How a session stands to the run whose variable it inherited.
enum RunRelation {
    /// The run's protocol reports it already.
    Headless,
    Interactive(RunId),
    /// The run's agent started it, or it began after `/clear`.
    Unrelated,
}

fn relation_to_run(places: &Places, run: RunId, session: &SessionId) -> Result<RunRelation> {
    let mut snapshot = snapshot::load(places);
    snapshot.catch_up()?;
    let tracked = snapshot.state().sessions.get(run.as_str()).filter(|tracked| match &tracked.place.session {
        Some(known) => known == session,
        None => tracked.end.is_none() && tracked.place.harness.as_ref() == Some(&session.harness),
    });
    Ok(match tracked {
        Some(tracked) if tracked.interactive => RunRelation::Interactive(run),
        Some(_) => RunRelation::Headless,
        None => RunRelation::Unrelated,
    })
}
