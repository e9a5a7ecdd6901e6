//! What a log adds up to, cached with a bookmark, so that a command reads only the events since the last one did.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wb_core::Result;

use crate::{atomic, read};

const SIZE_LIMIT: u64 = 256 << 20;

/// A summary of a log, built up one event at a time from its default.
pub trait Fold<Event>: Default + Serialize + DeserializeOwned {
    /// The `type` of its cache file.
    const TYPE: &'static str;
    /// Raise this when its fields or its rules change, so that older caches are built again.
    const VERSION: u32;

    fn apply(&mut self, event: Event);

    /// Drops what no later reader will need.
    fn trim_for_saving(&mut self) {}
}

/// A log whose reading can stop, and go on in another process.
pub trait ResumableLog {
    type Event;
    /// Where reading stopped, and enough to notice that the log was edited or replaced since. The default is the start.
    type Bookmark: Default + Serialize + DeserializeOwned;
    /// Reading less than this again costs less than saving the cache. It is in the unit of [`Resumed::Read`].
    const WORTH_SAVING: u64;

    /// Gives `apply` up to `limit` of the events that follow the bookmark, and moves the bookmark past them.
    fn resume(&self, bookmark: &mut Self::Bookmark, limit: usize, apply: impl FnMut(Self::Event)) -> Result<Resumed>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resumed {
    /// This much was read: events or bytes, whichever better tells the cost of reading this log.
    Read(u64),
    /// The bookmark does not fit the log, and nothing was read.
    LogChanged,
}

/// A [`Fold`] of a log. Its cache only saves time: one that is missing, spoilt or of another log is built again.
#[derive(Debug)]
pub struct CachedFold<L: ResumableLog, F> {
    log: L,
    cache_file: PathBuf,
    bookmark: L::Bookmark,
    state: F,
    /// How much has been read since the cache was written.
    unsaved: u64,
}

#[derive(Serialize, Deserialize)]
struct CacheFile<Bookmark, State> {
    #[serde(rename = "type")]
    kind: String,
    v: u32,
    #[serde(flatten)]
    bookmark: Bookmark,
    state: State,
}

impl<L: ResumableLog, F: Fold<L::Event>> CachedFold<L, F> {
    /// The fold as it was last saved. It is not checked against the log until [`Self::catch_up`].
    pub fn load(log: L, cache_file: PathBuf) -> Self {
        match Self::read_cache(&cache_file) {
            Some(CacheFile { bookmark, state, .. }) => Self { log, cache_file, bookmark, state, unsaved: 0 },
            None => Self::empty(log, cache_file),
        }
    }

    /// A fold of no events, whatever the cache holds.
    pub fn empty(log: L, cache_file: PathBuf) -> Self {
        Self { log, cache_file, bookmark: L::Bookmark::default(), state: F::default(), unsaved: 0 }
    }

    fn read_cache(path: &Path) -> Option<CacheFile<L::Bookmark, F>> {
        let json = String::from_utf8(read::bytes(path, SIZE_LIMIT).ok()?).ok()?;
        let saved: CacheFile<L::Bookmark, F> = serde_json::from_str(&json).ok()?;
        (saved.kind == F::TYPE && saved.v == F::VERSION).then_some(saved)
    }

    /// Takes in every new event.
    pub fn catch_up(&mut self) -> Result<()> {
        self.advance(usize::MAX)
    }

    /// Takes in at most `limit` new events, for a caller that can't wait long.
    pub fn advance(&mut self, limit: usize) -> Result<()> {
        if self.read(limit)? == Resumed::LogChanged {
            self.bookmark = L::Bookmark::default();
            self.state = F::default();
            // The cache is wrong now, so it is replaced however little there is to read.
            self.unsaved = L::WORTH_SAVING;
            self.read(limit)?;
        }
        if self.unsaved >= L::WORTH_SAVING {
            self.save();
        }
        Ok(())
    }

    fn read(&mut self, limit: usize) -> Result<Resumed> {
        let resumed = self.log.resume(&mut self.bookmark, limit, |event| self.state.apply(event))?;
        if let Resumed::Read(amount) = resumed {
            self.unsaved += amount;
        }
        Ok(resumed)
    }

    /// Needs no lock: whichever cache is written last is true of its own place in the log.
    fn save(&mut self) {
        self.unsaved = 0;
        self.state.trim_for_saving();
        let file = CacheFile { kind: F::TYPE.to_owned(), v: F::VERSION, bookmark: &self.bookmark, state: &self.state };
        if let Ok(mut json) = serde_json::to_vec(&file) {
            json.push(b'\n');
            // On a full or read-only disk the next reader is only slower.
            let _ = atomic::write_cache(&self.cache_file, &json);
        }
    }

    pub fn bookmark(&self) -> &L::Bookmark {
        &self.bookmark
    }

    pub fn state(&self) -> &F {
        &self.state
    }

    pub fn state_mut(&mut self) -> &mut F {
        &mut self.state
    }

    pub fn into_state(self) -> F {
        self.state
    }
}
