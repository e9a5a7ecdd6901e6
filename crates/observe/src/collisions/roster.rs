//! Who may be at work, and what each has written: a fold over the activity log, cached between calls.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use wb_core::activity::{Activity, ActivityKind};
use wb_core::{Binding, Harness, RecordPath, Result, RunId, SessionId, Time};
use wb_store::{ActivityLog, Cursor, Damage, Lock, Places, atomic, read};

/// A session that has been silent for this long is forgotten, with what it wrote.
pub const MEMORY: Duration = Duration::from_secs(24 * 3600);

const CACHE: &str = "observe/roster-v1.json";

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
struct Roster {
    /// Where reading began for the last event, and its id, by which a log that was rewritten since is noticed.
    last: Option<(Cursor, String)>,
    /// By run id, or else by session id.
    workers: BTreeMap<String, Worker>,
}

/// The workers that have not ended. Those with a `lock` are known to hold it.
pub fn workers(places: &Places, now: Time, damaged: &mut Vec<Damage>) -> Result<Vec<Worker>> {
    let (log, path) = (ActivityLog::new(places), places.cache.join(CACHE));
    let cached = read::bytes(&path, 256 << 20).ok().and_then(|bytes| serde_json::from_slice::<Roster>(&bytes).ok());
    let resumed = cached.and_then(|roster| {
        let (cursor, id) = roster.last.as_ref()?;
        let mut events = log.read_from(*cursor).ok()?;
        (events.next()?.ok()?.id == *id).then_some((roster, events))
    });
    let (mut roster, mut events) = match resumed {
        Some(resumed) => resumed,
        None => (Roster::default(), log.read_from(Cursor::default())?),
    };
    let mut advanced = false;
    while let (cursor, Some(event)) = (events.cursor(), events.next()) {
        match event {
            Ok(event) => {
                (roster.last, advanced) = (Some((cursor, event.id.clone())), true);
                roster.apply(event);
            }
            Err(damage) => damaged.push(damage),
        }
    }
    roster.workers.retain(|_, worker| worker.lock.is_some() || now.since(worker.last_seen) < MEMORY);
    if advanced && let Ok(bytes) = serde_json::to_vec(&roster) {
        // Without the cache the next call is only slower.
        let _ = atomic::write_cache(&path, &bytes);
    }
    let mut workers = Vec::new();
    for worker in roster.workers.into_values() {
        if worker.lock.as_ref().map_or(Ok(true), |lock| Lock::is_held(&places.state.join(lock)))? {
            workers.push(worker);
        }
    }
    Ok(workers)
}

impl Roster {
    fn apply(&mut self, event: Activity) {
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
