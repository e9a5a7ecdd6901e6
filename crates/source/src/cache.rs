//! What one command has read so far, so that it reads nothing twice.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use wb_core::{Fingerprint, Reason, SourceRef};
use wb_harness::transcript::Finder;

use crate::file::LoadedFile;
use crate::noted_facts::NoteIndex;
use crate::overlay::ParsedFile;
use crate::roots::Moves;
use crate::{Content, Listing, Unavailable};

/// The most bytes that each kind of entry may take up.
const BUDGET: usize = 64 << 20;

/// Resolvers that share one see each source as it was when the first of them read it. So a command that goes on
/// running, such as a watch, must take a new one for each look.
#[derive(Debug, Default)]
pub struct ReadCache {
    pub(crate) transcripts: Finder,
    moves: OnceLock<Moves>,
    pub(crate) notes: OnceLock<Result<NoteIndex, Unavailable>>,
    pub(crate) messages: Memo<(SourceRef, Option<Fingerprint>), Result<Content, Unavailable>>,
    /// Files that lines were taken from, by their real paths.
    pub(crate) files: Memo<PathBuf, Arc<LoadedFile>>,
    /// By the ref of a file, with a kind of fact as its fragment.
    pub(crate) overlay_files: Memo<SourceRef, Arc<ParsedFile>>,
    pub(crate) listings: Memo<InTree<SourceRef>, Result<Listing, Unavailable>>,
    /// For the root of a sparse checkout, the files that it leaves out.
    pub(crate) skipped_files: Memo<PathBuf, Arc<HashSet<SourceRef>>>,
    /// `None` for a source that was current.
    pub(crate) checks: Memo<InTree<Citation>, Option<Reason>>,
}

impl ReadCache {
    pub fn moves(&self, places: &wb_store::Places) -> &Moves {
        self.moves.get_or_init(|| Moves::load(places))
    }
}

/// A ref, the fingerprint expected of it, and its surroundings.
type Citation = (SourceRef, Option<Fingerprint>, Option<String>);

/// A key for something that depends on where it is read, and on what may be read there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct InTree<K> {
    pub root: PathBuf,
    pub outside: bool,
    pub key: K,
}

/// A map for several threads, which starts afresh when it would outgrow [`BUDGET`].
#[derive(Debug)]
pub(crate) struct Memo<K, V>(Mutex<Entries<K, V>>);

#[derive(Debug)]
struct Entries<K, V> {
    values: HashMap<K, V>,
    bytes: usize,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::new(Entries { values: HashMap::new(), bytes: 0 }))
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.entries().values.get(key).cloned()
    }

    /// `bytes` is about what the value holds on the heap.
    pub fn insert(&self, key: K, value: V, bytes: usize) {
        let bytes = bytes + size_of::<(K, V)>();
        let mut entries = self.entries();
        if entries.bytes + bytes > BUDGET {
            *entries = Entries { values: HashMap::new(), bytes: 0 };
        }
        entries.bytes += bytes;
        entries.values.insert(key, value);
    }

    fn entries(&self) -> MutexGuard<'_, Entries<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
