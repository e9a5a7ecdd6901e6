//! The files of all our stores, found without knowing any tool, so that a new store is examined and purged unaided.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};
use wb_harness::transcript::Archive;
use wb_store::Places;

/// Every file in the state folder and the thread workspace, but for the archive, which is compressed.
pub fn files(places: &Places) -> impl Iterator<Item = io::Result<DirEntry>> {
    let threads = thread_parts(places).map(|part| files_in(&part, Vec::new()));
    files_in(&places.state, apart_from_state(places)).chain(threads.into_iter().flatten())
}

/// The folders that may lie in the state folder, but are no plain part of the state.
pub fn apart_from_state(places: &Places) -> Vec<PathBuf> {
    vec![
        other_programs_folder(places),
        wb_dispatch::worktrees_folder(places),
        places.cache.clone(),
        places.threads.clone(),
        Archive::new(places).folder().to_owned(),
        crate::setup::program::versions_folder(places),
    ]
}

/// What is ours in the thread workspace. The rest may be HaL's own, with its credentials.
pub fn thread_parts(places: &Places) -> [PathBuf; 3] {
    ["work", "wb", "system/MEMORY.md"].map(|part| places.threads.join(part))
}

pub fn other_programs_folder(places: &Places) -> PathBuf {
    places.state.join("state")
}

/// The regular files below a folder, by name. No link is followed, and what is gone meanwhile is passed over.
fn files_in(folder: &Path, except: Vec<PathBuf>) -> impl Iterator<Item = io::Result<DirEntry>> + use<> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries =
        entries.filter_entry(move |entry| entry.depth() == 0 || !except.iter().any(|path| path == entry.path()));
    entries
        .filter(|entry| match entry {
            Ok(entry) => entry.file_type().is_file(),
            Err(error) => error.io_error().is_none_or(|error| error.kind() != io::ErrorKind::NotFound),
        })
        .map(|entry| entry.map_err(io::Error::from))
}
