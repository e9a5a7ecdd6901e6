//! The two ways to read a repository.
//!
//! Only the `git` program knows every format, filter and setting, so it answers wherever it is installed. libgit2 answers
//! on a machine without it, and for single objects, where both agree and a process would cost more than the read.

use std::path::PathBuf;

use wb_core::Result;

use super::{Change, ObjectId};

#[derive(Clone, Debug)]
pub(super) struct RawCommit {
    pub id: ObjectId,
    pub author: String,
    /// The author's time, in Unix seconds.
    pub seconds: i64,
    pub message: String,
}

/// Which parents a walk through history follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parents {
    All,
    First,
}

#[derive(Clone, Debug)]
pub(super) struct IndexEntry {
    /// From the root, as bytes, because a name need not be UTF-8.
    pub path: Vec<u8>,
    pub is_submodule: bool,
    pub id: StagedId,
}

/// The id of what is staged, as the back end gave it. Few of an index's ids are ever needed as text.
#[derive(Clone, Debug)]
pub(super) enum StagedId {
    Binary(git2::Oid),
    Printed(String),
}

impl StagedId {
    pub fn into_hexadecimal(self) -> String {
        match self {
            Self::Binary(id) => id.to_string(),
            Self::Printed(id) => id,
        }
    }
}

/// `core.excludesFile` and `core.ignoreCase`.
#[derive(Clone, Debug, Default)]
pub(super) struct IgnoreSettings {
    pub excludes_file: Option<PathBuf>,
    pub ignore_case: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remote {
    pub name: String,
    /// Without credentials.
    pub url: String,
}

pub(super) trait Backend {
    /// The commit that is checked out. `None` before the first.
    fn head(&self) -> Result<Option<ObjectId>>;

    /// What `git status` lists, in any order.
    fn changes(&self) -> Result<Vec<Change>>;

    /// What `git diff REV` prints with Git's default settings.
    fn patch(&self, rev: &str, untracked: bool) -> Result<String>;

    /// Up to `count` commits from `start`, newest first. Empty if there is no such commit.
    fn commits(&self, start: &ObjectId, count: usize, parents: Parents) -> Result<Vec<RawCommit>>;

    /// Sorted by name.
    fn remotes(&self) -> Result<Vec<Remote>>;

    /// The name of the remote that a branch follows.
    fn followed_remote(&self, branch: &str) -> Option<String>;

    fn index(&self) -> Result<Vec<IndexEntry>>;

    fn ignore_settings(&self) -> Result<IgnoreSettings>;
}
