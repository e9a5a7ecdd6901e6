//! Who may be at work, and what each has written: a fold over the activity log, cached between calls.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use wb_core::activity::{Activity, ActivityKind};
use wb_core::{Binding, Harness, Partial, Record, RecordPath, Result, RunId, SessionId, Time};
use wb_store::{ActivityLog, CachedFold, Fold, Logged, Places};

/// A session that has been silent for this long is forgotten, with what it wrote.
pub const MEMORY: Duration = Duration::from_secs(24 * 3600);

/// A dispatched run, or a session that only hooks have seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Worker {
    pub run: Option<RunId>,
    pub session: Option<SessionId>,
    pub harness: Option<Harness>,
    pub title: Option<String>,
    pub binding: Option<Binding>,
    pub lock: Option<String>,
    pub last_seen: Time,
    pub written: BTreeSet<RecordPath>,
}

#[derive(Default, Serialize, Deserialize)]
struct Workers {
    /// By run id, or else by session id.
    workers: BTreeMap<String, Worker>,
}

/// The workers that have not ended. Those with a `lock` are known to hold it.
pub fn at_work(places: &Places) -> Result<Partial<Vec<Worker>>> {
    let cache_file = places.cache.join("observe/workers.json");
    let mut fold = CachedFold::<_, Workers>::load(ActivityLog::new(places), cache_file);
    fold.catch_up()?;
    let warnings = fold.bookmark().recent_damage().map(str::to_owned).collect();
    let mut known = fold.into_state();
    known.forget_silent_sessions();
    let mut workers = Vec::new();
    for worker in known.workers.into_values() {
        if worker.lock.as_ref().is_none_or(|lock| wb_store::worker::is_alive(&places.state.join(lock))) {
            workers.push(worker);
        }
    }
    Ok(Partial { value: workers, warnings })
}

impl Workers {
    fn forget_silent_sessions(&mut self) {
        let now = wb_store::now();
        self.workers.retain(|_, worker| worker.lock.is_some() || now.since(worker.last_seen) < MEMORY);
    }
}

/// The cache of who may be at work. Its `state` is wb's own, and may change in any release.
#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct SavedWorkers {
    state: serde_json::Map<String, serde_json::Value>,
}

impl Record for SavedWorkers {
    const TYPE: &'static str = "observe.workers";
}

impl Fold<Logged> for Workers {
    const TYPE: &'static str = SavedWorkers::TYPE;
    const VERSION: u32 = SavedWorkers::VERSION;

    fn trim_for_saving(&mut self) {
        self.forget_silent_sessions();
    }

    fn apply(&mut self, Logged { event, .. }: Logged) {
        use ActivityKind::*;
        let session_key = event.session.as_ref().map(SessionId::to_string);
        let Some(key) = event.run.as_ref().map(RunId::to_string).or_else(|| session_key.clone()) else { return };
        if event.run.is_some() && !matches!(event.kind, HandoffDispatched { .. }) && !self.workers.contains_key(&key) {
            // A late word from a run that has ended must not bring it back.
            return;
        }
        match event.kind {
            RunEnded | RunLost | HandoffFailed | HandoffCancelled => _ = self.workers.remove(&key),
            // A run with a lock may go on to another session.
            SessionEnded if self.workers.get(&key).is_some_and(|worker| worker.lock.is_some()) => {}
            SessionEnded => _ = self.workers.remove(&key),
            PhoneBlocked(_) | ReplayStopped(_) | RecordingStarted { .. } | RecordingStopped { .. } => {}
            _ => self.workers.entry(key).or_insert_with(|| Worker::first_seen(&event)).note(event),
        }
    }
}

impl Worker {
    fn first_seen(event: &Activity) -> Self {
        Self {
            run: event.run.clone(),
            session: None,
            harness: None,
            title: None,
            binding: None,
            lock: match &event.kind {
                ActivityKind::HandoffDispatched { lock } => lock.clone(),
                _ => None,
            },
            last_seen: event.time,
            written: BTreeSet::new(),
        }
    }

    fn note(&mut self, event: Activity) {
        self.last_seen = event.time;
        if let ActivityKind::FileChange { paths, .. } = event.kind
            && event.observed.may_alert()
        {
            self.written.extend(paths);
        }
        self.session = event.session.or(self.session.take());
        self.harness = self.harness.take().or(event.harness);
        self.title = self.title.take().or(event.title);
        self.binding = event.binding.or(self.binding.take());
    }
}
