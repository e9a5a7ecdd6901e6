use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Fingerprint, RecordPath, Result, Scheme, SourceRef};

use super::backend::Backend;
use super::library::Library;
use super::patch::Patch;
use crate::{Content, Detail, Fact, Project};

/// A unified diff. It goes stale when the same comparison gives another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Diff {
    /// The revision or range, as it was given.
    pub rev: String,
    pub files: Vec<RecordPath>,
    pub insertions: usize,
    pub deletions: usize,
}

impl Detail for Diff {
    const TYPE: &'static str = "git.diff";
}

/// What `git diff REV` shows: from a revision to the worktree, or across `A..B` or `A...B`.
pub fn diff(project: &Project, rev: &str, untracked: bool) -> Result<Fact<Diff>> {
    Ok(fact(project, rev, untracked, super::open_backend(project)?.patch(rev, untracked)?))
}

/// The diff that a ref names now, in libgit2's words if those are what `expected` was taken from.
///
/// Release 0.1.0 and a machine without `git` word a diff with libgit2, which scores renames and heads hunks in its own
/// way. Its text holds the hash of each file, so it stands for the same changes if Git finds no further file.
pub(super) fn read(project: &Project, rev: &str, untracked: bool, expected: Option<Fingerprint>) -> Result<Content> {
    let now = diff(project, rev, untracked)?;
    if expected.is_some_and(|expected| now.observed.fingerprint != Some(expected))
        && !now.detail.files.is_empty()
        && let Ok(patch) = Library::open(project).and_then(|library| library.patch(rev, untracked))
    {
        let reworded = fact(project, rev, untracked, patch);
        let files: HashSet<_> = reworded.detail.files.iter().collect();
        let covers_all = now.detail.files.iter().all(|file| files.contains(file));
        if covers_all && reworded.observed.fingerprint == expected {
            return Ok(reworded.into_content());
        }
    }
    Ok(now.into_content())
}

fn fact(project: &Project, rev: &str, untracked: bool, patch: String) -> Fact<Diff> {
    let Patch { text, files, insertions, deletions } = Patch::parse(patch);
    let detail =
        Diff { rev: rev.to_owned(), files: files.into_iter().map(RecordPath::from).collect(), insertions, deletions };
    let source = SourceRef::new(Scheme::Git, format!("diff/{rev}"));
    let source = if untracked { source.with_fragment("untracked") } else { source };
    Fact::new(source.clone(), format!("git diff {rev}"), source, &text, detail).in_tree(project.root())
}
