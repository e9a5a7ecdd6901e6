//! Where the index lies.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tantivy::directory::{Directory, MmapDirectory, OwnedBytes};
use wb_core::Result;
use wb_harness::transcript::MovedRoots;
use wb_store::{Lock, Places, atomic};

use super::corrupt;

/// Raise the number with any change to the layout, the words or what a transcript's reader gives.
///
/// Each format has its own folder, because harnesses go on running an older copy of wb after an upgrade, and the two
/// would rebuild a shared index in turn.
const NAME: &str = "history-3";

/// Another index goes when nothing has been written to it for this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(30 * 24 * 3600);

/// Where variables move the roots, as for a second account, those have an index of their own. In a shared one, each
/// would take the other's transcripts for gone.
pub fn current(places: &Places) -> PathBuf {
    match MovedRoots::of(places) {
        Some(moved) => places.cache.join(format!("{NAME}-{}", moved.key())),
        None => places.cache.join(NAME),
    }
}

/// Whether an index is of this release's format.
pub fn is_current(folder: &Path) -> bool {
    let suffix = folder.file_name().and_then(|name| name.to_str()?.strip_prefix(NAME));
    suffix.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('-'))
}

/// The folders that exist, of every format. That of format 1 has no number.
pub fn of_all_formats(places: &Places) -> Vec<PathBuf> {
    let is_index = |name: &str| {
        name == "history"
            || name.strip_prefix("history-").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let entries = places.cache.read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_str().is_some_and(is_index)).map(|entry| entry.path()).collect()
}

pub fn remove_abandoned(places: &Places) {
    let age_of = |folder: &Path| folder.metadata().ok()?.modified().ok()?.elapsed().ok();
    for folder in of_all_formats(places) {
        if folder != current(places) && age_of(&folder).is_some_and(|age| age > ABANDONED_AFTER) {
            atomic::discard(&folder);
        }
    }
}

/// The right to commit. Readers never take it.
pub fn lock_for_writing(folder: &Path, wait: bool) -> Result<Option<Lock>> {
    let path = folder.join("write.lock");
    Ok(if wait { Some(Lock::acquire(&path)?) } else { Lock::try_acquire(&path)? })
}

/// Maps a file of the index. That is sound because each is renamed into place whole, and never changed after.
pub(super) fn map(folder: &Path, name: &str) -> Result<OwnedBytes> {
    let file = MmapDirectory::open(folder).map_err(corrupt)?.open_read(Path::new(name)).map_err(corrupt)?;
    file.read_bytes().map_err(corrupt)
}
