//! The two ways to read a repository.
//!
//! Only the `git` program knows every format, filter and setting, so it answers wherever it is installed. libgit2 answers
//! on a machine without it, and for single objects, where both agree and a process would cost more than the read.

use std::fmt;
use std::path::PathBuf;

use wb_core::{Error, ErrorCode, Result};

use super::library::Library;
use super::program::Program;
use super::{Change, GitCommand, Remote};
use crate::Project;

/// The full name of a commit, tree or blob, in SHA-1 or SHA-256.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId(String);

impl ObjectId {
    pub fn parse(text: &str) -> Option<Self> {
        let is_id = matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_id.then(|| Self(text.to_ascii_lowercase()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<git2::Oid> for ObjectId {
    fn from(id: git2::Oid) -> Self {
        Self(id.to_string())
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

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
}

/// `core.excludesFile` and `core.ignoreCase`.
#[derive(Clone, Debug, Default)]
pub(super) struct IgnoreSettings {
    pub excludes_file: Option<PathBuf>,
    pub ignore_case: bool,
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

pub(super) fn open(project: &Project) -> Result<Box<dyn Backend + '_>> {
    if project.git_dir().is_none() {
        let message = format!("{} is not in a Git repository", project.root().display());
        return Err(Error::refused(ErrorCode::NoRepository, message).with_hint("run it in one, or name one with -C"));
    }
    Ok(if GitCommand::is_installed() { Box::new(Program::new(project)) } else { Box::new(Library::open(project)?) })
}
