use std::fmt;

use git2::{Repository, RepositoryState, Status as Flags, StatusEntry};
use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{RecordPath, Result, Scheme, SourceRef};

use super::{failed, head, is_left_out, open, remote};
use crate::fact::labelled;
use crate::{Detail, Fact, Project};

/// Where a worktree stands. It goes stale when the remote, the branch, HEAD or the list of changes does.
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Change {
    pub path: RecordPath,
    /// The path before a rename.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<RecordPath>,
    /// From HEAD to the index.
    pub staged: Option<ChangeKind>,
    /// From the index to the worktree.
    pub unstaged: Option<ChangeKind>,
}

wb_core::words! {
    pub enum ChangeKind {
        Added = "added",
        Modified = "modified",
        Deleted = "deleted",
        Renamed = "renamed",
        TypeChanged = "type-changed",
        Untracked = "untracked",
        Conflicted = "conflicted",
    }
}

impl Change {
    /// The two letters of `git status --short`.
    pub fn letters(&self) -> String {
        let letter = |kind| match kind {
            None => ' ',
            Some(ChangeKind::Added) => 'A',
            Some(ChangeKind::Modified) => 'M',
            Some(ChangeKind::Deleted) => 'D',
            Some(ChangeKind::Renamed) => 'R',
            Some(ChangeKind::TypeChanged) => 'T',
            Some(ChangeKind::Untracked) => '?',
            Some(ChangeKind::Conflicted) => 'U',
        };
        let doubled = self.unstaged.filter(|kind| matches!(kind, ChangeKind::Untracked | ChangeKind::Conflicted));
        [letter(self.staged.or(doubled)), letter(self.unstaged)].iter().collect()
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let from = self.from.as_ref().map(|from| format!("{from} -> ")).unwrap_or_default();
        // A name with a newline in it must not pass for two changes.
        write!(f, "{} {}", self.letters(), format!("{from}{}", self.path).replace('\n', "\\n"))
    }
}

pub fn status(project: &Project) -> Result<Fact<Status>> {
    let repository = open(project)?;
    let branch = super::branch(project);
    let submodule = |submodule: &git2::Submodule| Submodule {
        path: RecordPath::lossy(submodule.path()),
        head: submodule.workdir_id().map(|id| id.to_string()),
    };
    let status = Status {
        remote: remote::of(&repository, branch.as_deref())?.into_iter().next().map(|remote| remote.url),
        branch,
        head: head(&repository)?.map(|commit| commit.id().to_string()),
        worktree: RecordPath::lossy(project.root()),
        linked_to: repository.is_worktree().then(|| RecordPath::lossy(project.identity())),
        shallow: repository.commondir().join("shallow").exists(),
        operation: operation(repository.state()),
        submodules: repository.submodules().map_err(failed)?.iter().map(submodule).collect(),
        changes: changes(&repository).map_err(failed)?,
    };
    let heading = labelled([
        ("Remote", status.remote.as_deref()),
        ("Branch", status.branch.as_deref().or(Some("(detached)"))),
        ("HEAD", status.head.as_deref().or(Some("(no commit yet)"))),
        ("In progress", status.operation),
    ]);
    let text = status.changes.iter().fold(heading, |text, change| text + "\n" + &change.to_string());
    let source = SourceRef::new(Scheme::Git, "status");
    Ok(Fact::new(source.clone(), "Git status", source, &text, status).in_tree(project.root()))
}

fn operation(state: RepositoryState) -> Option<&'static str> {
    use RepositoryState::*;
    match state {
        Clean => None,
        Merge => Some("merge"),
        Revert | RevertSequence => Some("revert"),
        CherryPick | CherryPickSequence => Some("cherry-pick"),
        Bisect => Some("bisect"),
        Rebase | RebaseInteractive | RebaseMerge | ApplyMailboxOrRebase => Some("rebase"),
        ApplyMailbox => Some("am"),
    }
}

fn changes(repository: &Repository) -> Result<Vec<Change>, git2::Error> {
    let mut options = git2::StatusOptions::new();
    options.include_untracked(true).recurse_untracked_dirs(true).renames_head_to_index(true);
    let (entries, index) = (repository.statuses(Some(&mut options))?, repository.index()?);
    let mut changes: Vec<_> = entries.iter().filter_map(|entry| change(&entry, &index)).collect();
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(changes)
}

fn change(entry: &StatusEntry, index: &git2::Index) -> Option<Change> {
    let first_of = |kinds: &[(Flags, ChangeKind)]| {
        kinds.iter().find(|(flag, _)| entry.status().contains(*flag)).map(|(_, kind)| *kind)
    };
    let mut staged = first_of(&[
        (Flags::INDEX_RENAMED, ChangeKind::Renamed),
        (Flags::INDEX_NEW, ChangeKind::Added),
        (Flags::INDEX_DELETED, ChangeKind::Deleted),
        (Flags::INDEX_TYPECHANGE, ChangeKind::TypeChanged),
        (Flags::INDEX_MODIFIED, ChangeKind::Modified),
    ]);
    let mut unstaged = first_of(&[
        (Flags::CONFLICTED, ChangeKind::Conflicted),
        (Flags::WT_NEW, ChangeKind::Untracked),
        (Flags::WT_DELETED, ChangeKind::Deleted),
        (Flags::WT_TYPECHANGE, ChangeKind::TypeChanged),
        (Flags::WT_MODIFIED, ChangeKind::Modified),
    ]);
    let delta = entry.head_to_index().or_else(|| entry.index_to_workdir())?;
    let path = delta.new_file().path();
    let intended = git2::IndexEntryExtendedFlag::INTENT_TO_ADD.bits();
    if is_left_out(index, path) {
        unstaged = None;
    } else if index.get_path(path?, 0).is_some_and(|entry| entry.flags_extended & intended != 0) {
        (staged, unstaged) = (None, unstaged.filter(|kind| *kind == ChangeKind::Deleted).or(Some(ChangeKind::Added)));
    }
    staged.or(unstaged)?;
    Some(Change {
        path: RecordPath::lossy(path?),
        from: delta.old_file().path().filter(|_| staged == Some(ChangeKind::Renamed)).map(RecordPath::lossy),
        staged,
        unstaged,
    })
}
