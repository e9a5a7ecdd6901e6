//! The index: a cache of which words are where.
//!
//! Its folder holds one `catalogue` and the immutable files that it names: segments, which are tantivy's, and packs of
//! bookmarks, which say how far each transcript was read. Replacing the catalogue is the only commit. A transcript
//! that changed other than by growing gets a new [`FileId`], which silences its old entries until a merge drops them.

mod blocks;
mod catalogue;
mod compact;
mod fields;
mod inverter;
mod lookup;
mod mount;
mod refresh;
mod segment;
mod writer;

use std::path::Path;

pub use catalogue::{Catalogue, File, FileId};
pub use compact::{compact, wants_compaction};
pub use lookup::{has_ever, lookup};
pub use refresh::{IndexReport, Plan, Survey};
use tantivy::directory::{Directory, MmapDirectory, OwnedBytes};
use wb_core::{Error, ErrorCode, Result};
use wb_store::Lock;

/// The index can't be used as it is. Since it is a cache, the cure is to build it again.
pub fn corrupt(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::IndexCorrupt, format!("the history index is damaged: {cause}"))
        .with_hint("run `wb-history index --rebuild`")
}

pub fn is_corrupt(error: &Error) -> bool {
    error.code == ErrorCode::IndexCorrupt
}

/// The right to commit. Readers never take it.
pub fn lock_for_writing(folder: &Path, wait: bool) -> Result<Option<Lock>> {
    let path = folder.join("write.lock");
    Ok(if wait { Some(Lock::acquire(&path)?) } else { Lock::try_acquire(&path)? })
}

/// Maps a file of the index. That is sound because each is renamed into place whole, and never changed after.
fn map(folder: &Path, name: &str) -> Result<OwnedBytes> {
    let file = MmapDirectory::open(folder).map_err(corrupt)?.open_read(Path::new(name)).map_err(corrupt)?;
    file.read_bytes().map_err(corrupt)
}
