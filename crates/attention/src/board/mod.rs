//! The reducer: what the events so far add up to. It has no clock and reads no file, so the same log always gives the
//! same board.

mod raised;
mod rules;
mod tracked;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use wb_core::Time;
use wb_core::activity::{Activity, ActivityKind, Stoppage};

pub use self::raised::{RaisedItem, TEXT_LIMIT};
pub use self::tracked::{End, Processes, TITLE_LIMIT, TrackedSession};
use crate::Kind;

// Every command loads the whole board, so each part of it is bounded.
const KEPT_SESSIONS: usize = 200;
const KEPT_RAISED: usize = 200;
const KEPT_RECORDINGS: usize = 16;
const KEPT_PACKETS: usize = 2000;
/// A failure or a review that nobody has dealt with for this long is dropped.
const KEPT_AGE: Duration = Duration::from_secs(30 * 24 * 3600);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    /// How many events there have been. It orders them, where their clocks can't.
    step: u64,
    /// Runs by their id, and other sessions by theirs.
    pub sessions: BTreeMap<String, TrackedSession>,
    /// Oldest first.
    pub raised: Vec<RaisedItem>,
    /// The name and the lock of each recording that has not said that it stopped.
    pub recordings: VecDeque<(String, String)>,
    /// The packets that a harness took, oldest first.
    pub accepted: VecDeque<String>,
}

impl Board {
    /// Changes with every event that counts.
    pub fn step(&self) -> u64 {
        self.step
    }

    pub fn apply(&mut self, event: &Activity) {
        if !event.observed.may_alert() {
            return;
        }
        self.step += 1;
        match &event.kind {
            ActivityKind::PhoneBlocked(stoppage) => self.raise_stoppage(Kind::PhoneBlocked, stoppage, event),
            ActivityKind::ReplayStopped(stoppage) => self.raise_stoppage(Kind::ReplayStopped, stoppage, event),
            ActivityKind::RecordingStarted { recording, lock, .. } => self.note_recording(recording, lock.as_deref()),
            ActivityKind::RecordingStopped { recording } => self.note_recording(recording, None),
            kind => {
                if let ActivityKind::RequestResolved(call) = kind
                    && call.request.is_some()
                {
                    self.raised.retain(|raised| raised.owner.is_some() || raised.request != call.request);
                }
                if let (ActivityKind::HandoffAccepted, Some(packet)) = (kind, &event.packet) {
                    self.note_acceptance(packet.clone());
                }
                if let Some(key) = TrackedSession::key_of(event) {
                    self.follow(key, event);
                }
            }
        }
        self.trim(event.time);
    }

    /// Phone tasks and replays stand apart from the session that they may have begun in, and outlive it.
    fn raise_stoppage(&mut self, kind: Kind, stoppage: &Stoppage, event: &Activity) {
        let mut place =
            TrackedSession::key_of(event).and_then(|key| self.sessions.get(&key)).map(|tracked| tracked.place.clone());
        let place = place.get_or_insert_default();
        tracked::learn_place(place, event);
        place.title = event.title.clone().or(place.title.take());
        let raised = RaisedItem::new(kind, &stoppage.request, place, event, self.step);
        self.raise(RaisedItem { request: Some(stoppage.request.clone()), command: stoppage.command.clone(), ..raised });
    }

    fn note_acceptance(&mut self, packet: String) {
        self.accepted.retain(|accepted| *accepted != packet);
        push_bounded(&mut self.accepted, packet, KEPT_PACKETS);
    }

    /// A recording that has stopped has no lock.
    fn note_recording(&mut self, name: &str, lock: Option<&str>) {
        self.recordings.retain(|(other, _)| other != name);
        if let Some(lock) = lock {
            push_bounded(&mut self.recordings, (name.to_owned(), lock.to_owned()), KEPT_RECORDINGS);
        }
    }

    /// Adds an item, or merges it into the one that it repeats.
    fn raise(&mut self, mut raised: RaisedItem) {
        let same = |other: &RaisedItem| other.kind == raised.kind && other.key == raised.key;
        match self.raised.iter().position(same) {
            // Hearing again of a request that is still open is no news.
            Some(_) if raised.kind.is_request() => return,
            Some(index) => {
                let earlier = self.raised.remove(index);
                raised.count += earlier.count;
                // Each run's changes are news, where the same failure over and over is not.
                if raised.kind != Kind::ExecutionReview {
                    raised.occurrence.first = earlier.occurrence.first;
                }
            }
            None => {}
        }
        self.raised.push(raised);
    }

    fn trim(&mut self, now: Time) {
        // Only now and then, because it looks at every item.
        if self.step.is_multiple_of(64) {
            self.raised.retain(|raised| raised.kind.is_blocking() || now.since(raised.time()) < KEPT_AGE);
        }
        if self.raised.len() > KEPT_RAISED {
            self.drop_least_urgent_item();
        }
        if self.sessions.len() > KEPT_SESSIONS {
            self.drop_least_important_session();
        }
    }

    /// The oldest review, or else the oldest item that blocks no work, or else the oldest of all.
    fn drop_least_urgent_item(&mut self) {
        let review = self.raised.iter().position(|raised| raised.kind == Kind::ExecutionReview);
        let index = review.or_else(|| self.raised.iter().position(|raised| !raised.kind.is_blocking()));
        self.raised.remove(index.unwrap_or(0));
    }

    /// One that asks for something is kept longest, then an open run, then whichever was heard from last.
    fn drop_least_important_session(&mut self) {
        let requests = self.raised.iter().filter(|raised| raised.kind.is_request());
        let asking: Vec<_> = requests.filter_map(|request| request.owner.as_ref()).collect();
        // The newest is spared, or a board full of lost runs would never take in a session again.
        let older = self.sessions.iter().filter(|(_, tracked)| tracked.step < self.step);
        let least = older.min_by_key(|(key, tracked)| (asking.contains(key), tracked.is_open_run(), tracked.step));
        if let Some(key) = least.map(|(key, _)| key.clone()) {
            self.sessions.remove(&key);
        }
    }
}

fn push_bounded<T>(queue: &mut VecDeque<T>, value: T, limit: usize) {
    if queue.len() >= limit {
        queue.pop_front();
    }
    queue.push_back(value);
}
