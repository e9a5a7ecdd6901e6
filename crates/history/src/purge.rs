//! What `wb purge` needs of the index and the archive.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use wb_core::Result;
use wb_harness::transcript::Archive;
use wb_source::secrets::{Secret, Syntax, purged};
use wb_store::{Lock, Places, atomic, read};

use crate::archive;
use crate::index::{self, Catalogue, Reader, folder};
use crate::query::Clause;

/// Keeps `wb-history archive` from adding copies meanwhile.
pub fn lock_archive(places: &Places) -> Result<Lock> {
    archive::lock(&Archive::new(places))
}

/// Masks the purged secrets in an archived copy exactly as they are masked when its original is read, so that the two
/// stay the same.
pub fn mask_copy(path: &Path) -> io::Result<()> {
    let copy = read::until_cut(archive::decompress(path)?);
    archive::compress(purged::masking(Box::new(copy))?, path)?.replace()
}

/// Those of other releases too, which harnesses may still be running.
pub fn index_folders(places: &Places) -> Vec<PathBuf> {
    folder::of_all_formats(places)
}

/// Whether an index has the secret in a title, or has its words in a row. It may have them from a transcript that has
/// since been deleted. `None` if it can't be searched, as another release's can't.
pub fn index_holds(folder: &Path, secret: &Secret) -> Option<bool> {
    let files = index_files(folder).ok()?;
    if files.is_empty() {
        return Some(false);
    }
    for path in files {
        if secret.search(Syntax::Any, read::open_regular(&path).ok()?.0).ok()?.count > 0 {
            return Some(true);
        }
    }
    let catalogue = Catalogue::open(folder).ok().flatten().filter(|_| folder::is_current(folder))?;
    let has_words = |text: &str| -> Result<bool> {
        let Some(phrase) = Clause::parse(text) else { return Ok(false) };
        Ok(!index::matching(&Reader::open(&catalogue)?, &index::Tier::BEST_FIRST, phrase)?.is_empty())
    };
    for form in secret.expose() {
        // Tantivy trusts its files, and may panic on one that a disk has spoilt.
        if catch_unwind(AssertUnwindSafe(|| has_words(form))).ok()?.ok()? {
            return Some(true);
        }
    }
    Some(false)
}

/// Deletes a whole index. The next search builds it again.
pub fn delete_index(folder: &Path) -> Result<()> {
    let _writing = folder::lock_for_writing(folder, true)?;
    for path in index_files(folder)? {
        atomic::remove(&path)?;
    }
    Ok(())
}

/// All but its locks.
fn index_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let Some(entries) = read::if_exists(fs_err::read_dir(folder))? else { return Ok(Vec::new()) };
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_none_or(|extension| extension != "lock"));
    Ok(paths)
}
