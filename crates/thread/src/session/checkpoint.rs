//! A cached fold of most of a log, so that a hook's time does not grow with the session.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use wb_core::{Fingerprint, Record, Result};
use wb_store::{CachedFold, Fold, ResumableLog, Resumed, read, unix};

use super::State;
use crate::log::{Event, Reader};
use crate::{SessionName, Workspace};

/// How many bytes before the bookmark are fingerprinted.
const TAIL_BYTES: u64 = 512;

// The schema of the file that `CachedFold` writes: a `Bookmark` and a `State`.
#[derive(Serialize, schemars::JsonSchema)]
pub(crate) struct Checkpoint {
    offset: u64,
    /// Of the bytes just before `offset`. It differs if the log was edited or replaced.
    tail: Fingerprint,
    state: State,
}

impl Record for Checkpoint {
    const TYPE: &'static str = "thread.checkpoint";
}

impl Fold<Event> for State {
    const TYPE: &'static str = Checkpoint::TYPE;
    const VERSION: u32 = Checkpoint::VERSION;

    fn apply(&mut self, event: Event) {
        State::apply(self, &event);
    }
}

struct SessionLog<'a> {
    workspace: &'a Workspace,
    name: &'a SessionName,
}

#[derive(Default, Serialize, Deserialize)]
struct Bookmark {
    offset: u64,
    tail: Option<Fingerprint>,
}

impl SessionLog<'_> {
    fn cache_file(&self) -> PathBuf {
        self.workspace.places.cache.join(format!("thread/{}.json", self.name))
    }

    /// The fingerprint of the bytes just before `offset`, if the log is that long.
    fn tail(&self, offset: u64) -> Option<Fingerprint> {
        let mut bytes = vec![0; offset.min(TAIL_BYTES) as usize];
        let (log, _) = read::open_regular(&self.workspace.log_file(self.name)).ok()?;
        let start = offset - bytes.len() as u64;
        unix::read_exact_at(log.file(), &mut bytes, start).ok()?;
        Some(Fingerprint::of_bytes(&bytes))
    }
}

impl ResumableLog for SessionLog<'_> {
    type Event = Event;
    type Bookmark = Bookmark;
    /// In bytes, since one message can be megabytes long.
    const WORTH_SAVING: u64 = 16 << 10;

    fn resume(&self, bookmark: &mut Bookmark, limit: usize, mut apply: impl FnMut(Event)) -> Result<Resumed> {
        let start = bookmark.offset;
        if start > 0 && (bookmark.tail.is_none() || self.tail(start) != bookmark.tail) {
            return Ok(Resumed::LogChanged);
        }
        let mut reader = Reader::open(self.workspace, self.name, start)?;
        for _ in 0..limit {
            let Some(event) = reader.next_event()? else { break };
            apply(event);
        }
        let offset = reader.offset();
        *bookmark = Bookmark { offset, tail: self.tail(offset) };
        Ok(Resumed::Read(offset - start))
    }
}

/// The state that the whole log gives.
pub(super) fn fold(workspace: &Workspace, name: &SessionName) -> Result<State> {
    let log = SessionLog { workspace, name };
    let cache_file = log.cache_file();
    finish(CachedFold::load(log, cache_file))
}

/// The same, without trusting the cache.
pub(super) fn fold_afresh(workspace: &Workspace, name: &SessionName) -> Result<State> {
    let log = SessionLog { workspace, name };
    let cache_file = log.cache_file();
    finish(CachedFold::empty(log, cache_file))
}

fn finish(mut fold: CachedFold<SessionLog<'_>, State>) -> Result<State> {
    fold.catch_up()?;
    Ok(fold.into_state())
}
