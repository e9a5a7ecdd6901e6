//! `tree:` refs: a project's files as they were at one moment.
//!
//! `tree:src/**|Cargo.toml#3f2a9c41d07e` has the patterns that choose the files, and the start of their fingerprint.
//! Because the ref names that moment, reading it later never gives newer files under an older result.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;
use wb_core::{Error, ErrorCode, Fingerprint, Result, Scheme, SourceRef};
use wb_store::unix::{self, FileId, Timestamp};

use crate::file_state::FileState;
use crate::glob::{self, FILE_LIMIT};
use crate::walk::{Found, walk};
use crate::{Content, Resolver, Selection, Unavailable};

const SEPARATOR: u8 = b'|';

/// Which of a project's files count. Each pattern starts at its root.
#[derive(Clone, Debug)]
pub struct Scope(Vec<Vec<u8>>);

impl Scope {
    /// All that is tracked or not ignored.
    pub fn everything() -> Self {
        Self(vec![b"**".to_vec()])
    }

    /// From files, folders and globs that start at `dir`.
    pub fn of(resolver: &Resolver, dir: &Path, operands: &[impl AsRef<OsStr>]) -> Result<Self> {
        let mut patterns = BTreeSet::new();
        for operand in operands {
            let pattern = match resolver.select(dir, operand)? {
                Selection::Many(listing) => listing.source_ref.path(),
                Selection::File(file) if file.fragment().is_none() => glob::escape(&file.path()),
                Selection::File(_) => return Err(unfit(operand.as_ref(), "is a range of lines")),
            };
            if pattern.contains(&SEPARATOR) {
                return Err(unfit(operand.as_ref(), "has `|` in its name"));
            }
            patterns.insert(pattern);
        }
        Ok(if patterns.is_empty() { Self::everything() } else { Self(patterns.into_iter().collect()) })
    }

    fn in_ref(source: &SourceRef) -> Self {
        Self(source.path().split(|byte| *byte == SEPARATOR).map(<[u8]>::to_vec).collect())
    }

    /// `moment` is the start of a fingerprint, or a word that matches none.
    pub(crate) fn source_ref(&self, moment: &str) -> SourceRef {
        SourceRef::new(Scheme::Tree, self.0.join(&SEPARATOR)).with_fragment(moment)
    }
}

fn unfit(operand: &OsStr, why: &str) -> Error {
    Error::new(ErrorCode::Usage, format!("{} {why}, which a result can't depend on", operand.display()))
        .with_hint("name a whole file, or the folder round it")
}

/// Each file, by its ref.
#[derive(Debug)]
pub(crate) struct TreeState(BTreeMap<SourceRef, SeenFile>);

#[derive(Debug, PartialEq, Eq)]
struct SeenFile {
    content: String,
    /// No part of the fingerprint. It shows an edit that was undone between two readings.
    last_change: Option<Timestamp>,
}

impl TreeState {
    pub fn read(resolver: &Resolver, scope: &Scope) -> Result<Self, Unavailable> {
        let root = &resolver.project.root().canonicalize()?;
        let mut paths = BTreeSet::new();
        for pattern in &scope.0 {
            add_matches(resolver, pattern, &mut paths)?;
        }
        let own_folders = [&resolver.places.state, &resolver.places.cache].map(|folder| folder.canonicalize().ok());
        for folder in own_folders.iter().flatten().filter(|folder| folder.starts_with(root) && *folder != root) {
            paths.retain(|path| !path.starts_with(folder));
        }
        let stdout = unix::duplicate(std::io::stdout()).and_then(|file| file.metadata()).ok().map(|it| FileId::of(&it));
        let line = |path: &PathBuf| {
            let name = path.strip_prefix(root).unwrap_or(path).as_os_str().as_encoded_bytes();
            let last_change = path.symlink_metadata().ok().map(|metadata| Timestamp::changed(&metadata));
            let seen = describe(path, root, stdout)?.map(|content| SeenFile { content, last_change });
            Ok(seen.map(|seen| (SourceRef::new(Scheme::File, name), seen)))
        };
        let lines: std::io::Result<Vec<_>> = paths.par_iter().map(line).collect();
        Ok(Self(lines?.into_iter().flatten().collect()))
    }

    fn text(&self) -> String {
        self.0.iter().flat_map(|(file, seen)| [file.as_str(), " ", &seen.content, "\n"]).collect()
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of_text(&self.text())
    }

    /// The files that are not the same in both, or were written in between.
    pub fn differences(&self, other: &Self) -> BTreeSet<String> {
        let files = self.0.keys().chain(other.0.keys());
        files.filter(|file| self.0.get(file) != other.0.get(file)).map(SourceRef::path_text).collect()
    }
}

fn add_matches(resolver: &Resolver, pattern: &[u8], paths: &mut BTreeSet<PathBuf>) -> Result<(), Unavailable> {
    let root = resolver.project.root();
    let is_one_file = !glob::has_wildcard(pattern);
    let as_folder = [pattern, b"/"].concat();
    let (folder, below) = glob::split(if is_one_file { &as_folder } else { pattern });
    if !folder.components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(Unavailable::Outside);
    }
    let start = match root.join(folder.components().as_path()).canonicalize() {
        Ok(start) if start.starts_with(root) => start,
        Ok(_) => return Err(Unavailable::Outside),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(()),
        Err(error) => return Err(error.into()),
    };
    if is_one_file {
        paths.insert(start);
        return Ok(());
    }
    let matcher = (below != b"**").then(|| glob::matcher(below)).transpose()?;
    // A `.ignore` file keeps tracked files from a search, but not from a command.
    let mut folders = vec![start.clone()];
    while let Some(folder) = folders.pop() {
        walk(&resolver.project, &folder, usize::MAX, |path, found| {
            let name = path.strip_prefix(&start).unwrap_or(path);
            if found == Found::WithheldFolder {
                folders.push(path.to_owned());
            } else if matcher.as_ref().is_none_or(|matcher| matcher.is_match(name)) {
                paths.insert(path.to_owned());
            }
            if paths.len() > FILE_LIMIT {
                return Err(Unavailable::Unreadable(format!("it has over {FILE_LIMIT} files")));
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// `None` for a file that does not count.
fn describe(path: &Path, root: &Path, stdout: Option<FileId>) -> std::io::Result<Option<String>> {
    // A shell makes the file for a record before the command that prints it starts.
    let awaits_records = || {
        let is_json = path.extension().is_some_and(|it| ["json", "jsonl", "ndjson"].iter().any(|json| it == *json));
        is_json || (stdout.is_some() && path.metadata().ok().map(|it| FileId::of(&it)) == stdout)
    };
    Ok(match FileState::of(path)? {
        FileState::Missing | FileState::SavedRecords | FileState::Folder => None,
        FileState::Empty => (!awaits_records()).then(|| "empty".to_owned()),
        FileState::Link(state) => {
            let target = path.canonicalize().ok().filter(|target| target.starts_with(root));
            let behind = target.map(|target| describe(&target, root, stdout)).transpose()?.flatten();
            Some(format!("{state} {}", behind.unwrap_or_default()))
        }
        FileState::Holds(state) => Some(state),
    })
}

/// The list of the files with their fingerprints, if they are still what the ref names.
pub(crate) fn read(resolver: &Resolver, source: &SourceRef) -> Result<Content, Unavailable> {
    let content = Content::of_text(source.clone(), TreeState::read(resolver, &Scope::in_ref(source))?.text());
    if source.fragment() == Some(content.fingerprint.short()) { Ok(content) } else { Err(Unavailable::TreeChanged) }
}
