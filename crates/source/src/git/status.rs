use std::collections::HashSet;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Fingerprint, RecordPath, Result, Scheme, SourceRef};

use super::backend::{Backend, IndexEntry};
use super::program::Program;
use super::{Change, branch, head, lossy, path_of, remote};
use crate::fact::labelled;
use crate::file_state::FileState;
use crate::{Content, Detail, Fact, Project};

/// Where a worktree stands. It goes stale when the remote, the branch, HEAD or any uncommitted change does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    /// Without credentials.
    pub remote: Option<String>,
    /// Null if HEAD is detached.
    pub branch: Option<String>,
    /// Null before the first commit.
    pub head: Option<String>,
    pub worktree: RecordPath,
    /// The main worktree or the bare repository, if this worktree is a linked one.
    pub linked_to: Option<RecordPath>,
    pub shallow: bool,
    /// What is under way: `merge`, `rebase`, `cherry-pick`, `revert`, `bisect` or `am`.
    pub operation: Option<&'static str>,
    pub submodules: Vec<Submodule>,
    pub changes: Vec<Change>,
}

impl Detail for Status {
    const TYPE: &'static str = "git.status";
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Submodule {
    pub path: RecordPath,
    /// The commit that is checked out in it, if any is.
    pub head: Option<String>,
}

pub fn status(project: &Project) -> Result<Fact<Status>> {
    let status = read_status(project)?;
    let contents = contents(project, &status.changes)?;
    Ok(fact(project, status, contents.as_deref()))
}

/// The status now. Release 0.1.0 left out what the changed files held, so what it stored is compared without that.
pub(super) fn read(project: &Project, expected: Option<Fingerprint>) -> Result<Content> {
    let status = read_status(project)?;
    let names_only = fact(project, status.clone(), None);
    if names_only.observed.fingerprint == expected {
        return Ok(names_only.into_content());
    }
    let contents = contents(project, &status.changes)?;
    Ok(fact(project, status, contents.as_deref()).into_content())
}

/// A short fingerprint of what the changed files hold, if there are any.
fn contents(project: &Project, changes: &[Change]) -> Result<Option<String>> {
    let describe = |change: &Change| {
        let path = project.root().join(&change.file);
        Ok(match FileState::of(&path)? {
            FileState::Holds(state) | FileState::Link(state) => state,
            FileState::Folder if Project::at(&path).git_dir().is_some() => {
                status(&Project::at(&path)).map_or_else(|error| error.message, |inner| inner.text)
            }
            // A shell makes the file for a record before the command that prints it starts.
            FileState::Empty | FileState::SavedRecords => "empty".to_owned(),
            FileState::Missing | FileState::Folder => "no file".to_owned(),
        })
    };
    let mut states = changes.par_iter().map(describe).collect::<Result<Vec<String>>>()?;
    states.extend(partly_staged_versions(project, changes)?);
    Ok((!states.is_empty()).then(|| Fingerprint::of_text(&states.join("\n")).short()))
}

/// The ids of what is staged of files that have changed again since. The files themselves don't show that.
fn partly_staged_versions(project: &Project, changes: &[Change]) -> Result<Vec<String>> {
    let partly_staged = changes.iter().filter(|change| change.staged.is_some() && change.unstaged.is_some());
    let paths: HashSet<_> = partly_staged.map(|change| change.file.as_os_str().as_encoded_bytes()).collect();
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let entries = super::open_backend(project)?.index()?.into_iter();
    Ok(entries.filter(|entry| paths.contains(&entry.path[..])).map(|entry| entry.id.into_hexadecimal()).collect())
}

fn read_status(project: &Project) -> Result<Status> {
    let backend = super::open_backend(project)?;
    let mut changes = backend.changes()?;
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    let branch = branch(project);
    Ok(Status {
        remote: remote::in_order(&*backend, branch.as_deref())?.into_iter().next().map(|remote| remote.url),
        branch,
        head: backend.head()?.map(|id| id.to_string()),
        worktree: RecordPath::lossy(project.root()),
        linked_to: project.is_linked().then(|| RecordPath::lossy(project.identity())),
        shallow: project.common_git_dir().is_some_and(|dir| dir.join("shallow").exists()),
        operation: operation(project),
        submodules: submodules(project, &*backend)?,
        changes,
    })
}

fn fact(project: &Project, status: Status, contents: Option<&str>) -> Fact<Status> {
    let heading = labelled([
        ("Remote", status.remote.as_deref()),
        ("Branch", status.branch.as_deref().or(Some("(detached)"))),
        ("HEAD", status.head.as_deref().or(Some("(no commit yet)"))),
        ("In progress", status.operation),
        ("Fingerprint of the changes", contents),
    ]);
    let text = status.changes.iter().fold(heading, |text, change| text + "\n" + &change.to_string());
    let source = SourceRef::new(Scheme::Git, "status");
    Fact::new(source.clone(), "Git status", source, &text, status).in_tree(project.root())
}

/// Git keeps a file, a folder or a ref for as long as an operation is under way. The first that is there decides.
const OPERATION_MARKS: [(&str, &str); 7] = [
    ("rebase-merge", "rebase"),
    ("rebase-apply/applying", "am"),
    ("rebase-apply", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("REVERT_HEAD", "revert"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("BISECT_LOG", "bisect"),
];

fn operation(project: &Project) -> Option<&'static str> {
    let git_dir = project.git_dir()?;
    let is_in_reftable = |mark: &str| {
        matches!(mark, "REVERT_HEAD" | "CHERRY_PICK_HEAD")
            && git_dir.join("reftable").exists()
            && matches!(Program::new(project).resolve(mark), Ok(Some(_)))
    };
    let found = OPERATION_MARKS.iter().find(|(mark, _)| git_dir.join(mark).exists() || is_in_reftable(mark));
    found.map(|(_, operation)| *operation)
}

fn submodules(project: &Project, backend: &dyn Backend) -> Result<Vec<Submodule>> {
    if !project.root().join(".gitmodules").exists() {
        return Ok(Vec::new());
    }
    let mut entries = backend.index()?;
    entries.retain(|entry| entry.is_submodule);
    // One that is in conflict has an entry for each side.
    entries.dedup_by(|a, b| a.path == b.path);
    let submodule = |entry: &IndexEntry| Submodule {
        path: lossy(&entry.path).into(),
        head: head(&Project::at(&project.root().join(path_of(&entry.path)))).map(|id| id.to_string()),
    };
    Ok(entries.iter().map(submodule).collect())
}

/// How many commits [`recently_deleted`] looks at.
const RECENT_COMMITS: usize = 200;

/// The paths, from the root, that uncommitted changes or recent commits have deleted or renamed away.
pub fn recently_deleted(project: &Project) -> Result<HashSet<String>> {
    let program = Program::new(project);
    let mut deleted = HashSet::new();
    for change in program.changes()? {
        deleted.extend(change.letters.contains(&b'D').then(|| change.path.to_string()));
        deleted.extend(change.from.as_ref().map(RecordPath::to_string));
    }
    if let Some(head) = program.head()? {
        deleted.extend(program.deleted_in_last(RECENT_COMMITS, &head)?);
    }
    Ok(deleted)
}
