//! What the activity log says of dispatched runs: a fold, cached between calls.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use wb_core::activity::ActivityKind;
use wb_core::{Harness, Partial, Record, RecordPath, Result, RunId, Time};
use wb_store::{ActivityLog, CachedFold, Cursor, Fold, Logged, Places};

wb_core::string_enum! {
    /// How far a run has got. It says nothing of whether the work is done.
    pub enum RunState {
        Running = "running",
        Ended = "ended",
        /// The harness did not take the prompt.
        NotAccepted = "not-accepted",
        /// Its supervisor died without a result.
        Lost = "lost",
        /// It holds no lock, so there is no telling.
        Unknown = "unknown",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub id: RunId,
    pub title: Option<String>,
    pub harness: Option<Harness>,
    pub packet: Option<String>,
    /// Its worktree, or outside Git its working folder.
    pub folder: Option<RecordPath>,
    pub accepted: bool,
    pub state: RunState,
    dispatched_at: Time,
    /// Where its dispatch is in the log.
    logged_at: Cursor,
    lock: Option<String>,
    interactive: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Runs(BTreeMap<RunId, Run>);

/// The cache of the runs in the activity log. Its `state` is wb's own, and may change in any release.
#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct SavedRuns {
    state: serde_json::Map<String, serde_json::Value>,
}

impl Record for SavedRuns {
    const TYPE: &'static str = "observe.runs";
}

impl Fold<Logged> for Runs {
    const TYPE: &'static str = SavedRuns::TYPE;
    const VERSION: u32 = SavedRuns::VERSION;

    fn apply(&mut self, Logged { event, end }: Logged) {
        let Some(id) = event.run else { return };
        if let Some(run) = self.0.get_mut(&id) {
            run.note(&event.kind);
        } else if let ActivityKind::HandoffDispatched { lock } = event.kind {
            let run = Run {
                id: id.clone(),
                title: event.title,
                harness: event.harness,
                packet: event.packet,
                folder: event.binding.map(|binding| binding.worktree.unwrap_or(binding.cwd)),
                accepted: false,
                state: RunState::Unknown,
                dispatched_at: event.time,
                logged_at: end,
                lock,
                interactive: event.interactive,
            };
            self.0.insert(id, run);
        }
    }
}

/// The runs dispatched since a time, oldest first.
pub fn since(places: &Places, since: Time) -> Result<Partial<Vec<Run>>> {
    let log = ActivityLog::new(places);
    let oldest_segment = log.segments()?.first().copied().unwrap_or_default();
    let mut fold = CachedFold::<_, Runs>::load(log, places.cache.join("observe/runs.json"));
    // The cache must not remember a run whose part of the log has expired.
    fold.state_mut().0.retain(|_, run| run.logged_at.segment >= oldest_segment);
    fold.catch_up()?;

    let is_open = |run: &&Run| run.dispatched_at >= since && run.state == RunState::Unknown;
    let mut unlocked = BTreeSet::new();
    for run in fold.state().0.values().filter(is_open) {
        if let Some(lock) = &run.lock
            && !wb_store::worker::is_alive(&places.state.join(lock))
        {
            unlocked.insert(run.id.clone());
        }
    }
    // A run that ended between our reading the log and trying its lock is not lost.
    fold.catch_up()?;

    let warnings = fold.bookmark().damage_from(oldest_segment).map(str::to_owned).collect();
    let mut runs: Vec<_> = fold.into_state().0.into_values().filter(|run| run.dispatched_at >= since).collect();
    runs.sort_by_key(|run| run.logged_at);
    for run in runs.iter_mut().filter(|run| run.state == RunState::Unknown && run.lock.is_some()) {
        run.state = match unlocked.contains(&run.id) {
            false => RunState::Running,
            // The harness's own interface logs no end of ours.
            true if run.interactive => RunState::Ended,
            true => RunState::Lost,
        };
    }
    Ok(Partial { value: runs, warnings })
}

impl Run {
    fn note(&mut self, kind: &ActivityKind) {
        match kind {
            ActivityKind::HandoffAccepted => self.accepted = true,
            ActivityKind::HandoffFailed | ActivityKind::HandoffCancelled => self.state = RunState::NotAccepted,
            _ if self.state == RunState::NotAccepted => {}
            ActivityKind::RunEnded => self.state = RunState::Ended,
            ActivityKind::RunLost => self.state = RunState::Lost,
            _ => {}
        }
    }
}
