//! The index: a cache of which words are where.
//!
//! Its folder holds one `catalogue` and the immutable files that it names: segments, which are tantivy's, and packs of
//! bookmarks, which say how far each transcript was read. Replacing the catalogue is the only commit. A transcript
//! that changed other than by growing gets a new [`FileId`], which silences its old entries until a merge drops them.

mod blocks;
mod bookmarks;
mod catalogue;
mod compact;
mod fields;
mod file;
pub mod folder;
mod inverter;
mod lookup;
mod message;
mod mount;
mod postings;
mod reader;
mod refresh;
mod responses;
mod runs;
mod segment;
mod spelling;
mod vocabulary;
mod writer;

pub use catalogue::{Catalogue, Slot};
pub use compact::{compact, wants_compaction};
pub use file::{FileId, IndexedFile, session_key};
pub use lookup::{lookup, matching};
pub use message::{IdHash, IndexedMessage, Tier};
pub use postings::{Occurrence, WordEntries};
pub use reader::{MessageNumber, Reader};
pub use refresh::{Changes, IndexReport, Plan, Survey};
pub use runs::Run;
use wb_core::{Error, ErrorCode};

/// The index can't be used as it is. Since it is a cache, the cure is to build it again.
pub fn corrupt(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::IndexCorrupt, format!("the history index is damaged: {cause}"))
        .with_hint("run `wb-history index --rebuild`")
}

pub fn is_corrupt(error: &Error) -> bool {
    error.code == ErrorCode::IndexCorrupt
}
