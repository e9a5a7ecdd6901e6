//! The reducer: what the events so far add up to. It has no clock and reads no file, so the same log always gives the
//! same board.

mod concern;
mod rules;
mod track;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use wb_core::Time;
use wb_core::activity::{Activity, ActivityKind, Stoppage};

pub use self::concern::{Concern, TEXT_LIMIT};
pub use self::track::{End, TITLE_LIMIT, Track};
use crate::Kind;

// Every look loads the whole board, so each part of it is bounded.
const KEPT_TRACKS: usize = 200;
const KEPT_CONCERNS: usize = 200;
const KEPT_RECORDINGS: usize = 16;
const KEPT_PACKETS: usize = 2000;
/// A failure or a review that nobody has dealt with for this long is dropped.
const KEPT_AGE: Duration = Duration::from_secs(30 * 24 * 3600);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    /// How many events there have been. It orders them, where their clocks can't.
    step: u64,
    /// Runs by their id, and other sessions by theirs.
    pub tracks: BTreeMap<String, Track>,
    /// Oldest first.
    pub concerns: Vec<Concern>,
    /// The name and the lock of each recording that has not said that it stopped.
    pub recordings: VecDeque<(String, String)>,
    /// The packets that a harness took, oldest first.
    pub accepted: VecDeque<String>,
}

impl Board {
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
                    self.concerns.retain(|concern| concern.track.is_some() || concern.request != call.request);
                }
                if let (ActivityKind::HandoffAccepted, Some(packet)) = (kind, &event.packet) {
                    self.note_acceptance(packet.clone());
                }
                if let Some(key) = Track::key_of(event) {
                    self.follow(key, event);
                }
            }
        }
        self.trim(event.time);
    }

    /// Phone tasks and replays stand apart from the session that they may have begun in, and outlive it.
    fn raise_stoppage(&mut self, kind: Kind, stoppage: &Stoppage, event: &Activity) {
        let mut place = Track::key_of(event).and_then(|key| self.tracks.get(&key)).map(|track| track.place.clone());
        let place = place.get_or_insert_default();
        track::learn_place(place, event);
        place.title = event.title.clone().or(place.title.take());
        let concern = Concern::new(kind, &stoppage.request, place, event, self.step);
        self.raise(Concern { request: Some(stoppage.request.clone()), command: stoppage.command.clone(), ..concern });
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

    /// Adds a concern, or merges it into the one that it repeats.
    fn raise(&mut self, mut concern: Concern) {
        let same = |other: &Concern| other.kind == concern.kind && other.key == concern.key;
        match self.concerns.iter().position(same) {
            // Hearing again of a request that is still open is no news.
            Some(_) if concern.kind.is_request() => return,
            Some(index) => {
                let earlier = self.concerns.remove(index);
                concern.count += earlier.count;
                // Each run's changes are news, where the same failure over and over is not.
                if concern.kind != Kind::ExecutionReview {
                    concern.marks.first = earlier.marks.first;
                }
            }
            None => {}
        }
        self.concerns.push(concern);
    }

    fn trim(&mut self, now: Time) {
        // Only now and then, because it looks at every concern.
        if self.step.is_multiple_of(64) {
            self.concerns.retain(|concern| concern.is_blocking() || now.since(concern.time()) < KEPT_AGE);
        }
        if self.concerns.len() > KEPT_CONCERNS {
            let least = |wanted: fn(&Concern) -> bool| self.concerns.iter().position(wanted);
            let index = least(|concern| concern.kind == Kind::ExecutionReview)
                .or_else(|| least(|concern| !concern.is_blocking()));
            self.concerns.remove(index.unwrap_or(0));
        }
        if self.tracks.len() > KEPT_TRACKS {
            let asking: Vec<_> = self.concerns.iter().filter(|concern| concern.kind.is_request()).collect();
            let worth = |key: &String, track: &Track| {
                let asks = asking.iter().any(|concern| concern.track.as_ref() == Some(key));
                (asks, track.is_open_run(), track.step)
            };
            // The newest is spared, or a board full of lost runs would never take in a session again.
            let older = self.tracks.iter().filter(|(_, track)| track.step < self.step);
            if let Some(key) = older.min_by_key(|(key, track)| worth(key, track)).map(|(key, _)| key.clone()) {
                self.tracks.remove(&key);
            }
        }
    }
}

fn push_bounded<T>(queue: &mut VecDeque<T>, value: T, limit: usize) {
    if queue.len() >= limit {
        queue.pop_front();
    }
    queue.push_back(value);
}
