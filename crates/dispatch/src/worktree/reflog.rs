//! Commits that a worktree has left behind. Its reflog is all that names them, and that is deleted with it.

use std::collections::HashSet;
use std::path::Path;

use wb_core::Result;
use wb_source::git::{GitCommand, ObjectId};

/// Where `HEAD` came to be, and by which command.
struct Entry<'a> {
    commit: ObjectId,
    tree: &'a str,
    cause: &'a str,
}

impl<'a> Entry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (commit, rest) = line.split_once(' ')?;
        let (tree, cause) = rest.split_once(' ').unwrap_or((rest, ""));
        Some(Self { commit: ObjectId::parse(commit)?, tree, cause })
    }

    /// These take the commit before them along: they build on it, or replace it with a new version of itself.
    fn carries_work_on(&self) -> bool {
        ["commit", "rebase", "pull", "merge", "cherry-pick", "revert", "am"]
            .iter()
            .any(|verb| self.cause.starts_with(verb))
    }
}

/// A commit that a checkout or a reset went away from, that no ref leads to, and whose files did not come back later.
/// `files` is the Git tree of what the worktree holds now.
pub fn abandoned_commit(root: &Path, files: &ObjectId) -> Result<Option<ObjectId>> {
    let options =
        ["log", "--walk-reflogs", "--no-show-signature", "--ignore-missing", "--format=%H %T %gs", "HEAD", "--"];
    let printed = GitCommand::new(root).args(&options).output()?;
    let printed = String::from_utf8_lossy(&printed);
    let newest_first: Vec<Entry> = printed.lines().filter_map(Entry::parse).collect();

    let mut later_trees = HashSet::from([files.as_str()]);
    let mut left = Vec::new();
    for (later, earlier) in newest_first.iter().zip(newest_first.iter().skip(1)) {
        later_trees.insert(later.tree);
        if !later.carries_work_on() && !later_trees.contains(earlier.tree) {
            left.push(&earlier.commit);
        }
    }
    if left.is_empty() {
        return Ok(None);
    }
    let unreachable = GitCommand::new(root).args(&["rev-list", "--max-count=1", "--not", "--all", "--not"]);
    Ok(ObjectId::from_output(&left.into_iter().fold(unreachable, GitCommand::id).output()?))
}
