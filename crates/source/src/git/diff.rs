use std::path::Path;

use git2::{Delta, DiffOptions, Patch, Repository};
use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Error, ErrorCode, RecordPath, Result, Scheme, SourceRef};

use super::{failed, head, is_left_out, lossy, open};
use crate::{Detail, Fact, Project};

/// A larger file is shown as a binary one is: by its name and hash.
const FILE_LIMIT: i64 = 16 << 20;
const TEXT_LIMIT: usize = 64 << 20;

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
    let repository = open(project)?;
    let mut options = options();
    options.include_untracked(untracked).recurse_untracked_dirs(untracked).show_untracked_content(untracked);
    let (from, to) = trees(&repository, rev)?;
    let mut changes = match &to {
        Some(to) => repository.diff_tree_to_tree(from.as_ref(), Some(to), Some(&mut options)),
        None => repository.diff_tree_to_workdir_with_index(from.as_ref(), Some(&mut options)),
    }
    .map_err(failed)?;
    changes.find_similar(Some(git2::DiffFindOptions::new().renames(true))).map_err(failed)?;

    let index = to.is_none().then(|| repository.index()).transpose().map_err(failed)?;
    let mut detail = Diff { rev: rev.to_owned(), files: Vec::new(), insertions: 0, deletions: 0 };
    let mut text = String::new();
    let mut deltas: Vec<_> = changes.deltas().enumerate().collect();
    // A file that became a symlink is a deletion and an addition, and applies only in that order.
    deltas.sort_by_key(|(_, delta)| (delta.new_file().path_bytes(), delta.status() != Delta::Deleted));
    for (number, delta) in deltas {
        let file = delta.new_file();
        if delta.status() == Delta::Deleted && index.as_ref().is_some_and(|index| is_left_out(index, file.path())) {
            continue;
        }
        let patch = match file.path().filter(|_| delta.status() == Delta::Conflicted) {
            Some(path) => conflicted(&repository, from.as_ref(), path),
            None => Patch::from_diff(&changes, number),
        };
        let Some(mut patch) = patch.map_err(failed)? else { continue };
        let printed = patch.to_buf().map_err(failed)?;
        if printed.is_empty() {
            continue;
        }
        text.push_str(&lossy(&printed));
        if text.len() > TEXT_LIMIT {
            return Err(Error::new(
                ErrorCode::TooLarge,
                format!("the diff is over the limit of {} MiB", TEXT_LIMIT >> 20),
            )
            .with_hint("compare with a nearer revision"));
        }
        let (_, insertions, deletions) = patch.line_stats().map_err(failed)?;
        detail.files.extend(file.path().map(RecordPath::lossy));
        detail.insertions += insertions;
        detail.deletions += deletions;
    }
    let source = SourceRef::new(Scheme::Git, format!("diff/{rev}"));
    let source = if untracked { source.with_fragment("untracked") } else { source };
    Ok(Fact::new(source.clone(), format!("git diff {rev}"), source, &text, detail).in_tree(project.root()))
}

/// All set here, so that the text is the same whatever the user's Git settings.
fn options() -> DiffOptions {
    let mut options = DiffOptions::new();
    options.old_prefix("a").new_prefix("b").id_abbrev(7).context_lines(3).indent_heuristic(true).max_size(FILE_LIMIT);
    options
}

/// Through the index, libgit2 prints nothing for a file in conflict, so the worktree is compared directly.
fn conflicted<'r>(
    repository: &'r Repository,
    from: Option<&git2::Tree>,
    path: &Path,
) -> Result<Option<Patch<'r>>, git2::Error> {
    let mut options = options();
    options.pathspec(path).disable_pathspec_match(true);
    options.include_untracked(true).recurse_untracked_dirs(true).show_untracked_content(true);
    let change = repository.diff_tree_to_workdir(from, Some(&mut options))?;
    if change.deltas().len() == 0 { Ok(None) } else { Patch::from_diff(&change, 0) }
}

/// The two sides. No first tree is the empty one, and no second is the worktree.
fn trees<'r>(repository: &'r Repository, rev: &str) -> Result<(Option<git2::Tree<'r>>, Option<git2::Tree<'r>>)> {
    if rev == "HEAD" {
        return Ok((head(repository)?.map(|commit| commit.tree()).transpose().map_err(failed)?, None));
    }
    let unknown = |error: git2::Error| {
        Error::new(ErrorCode::BadRevision, format!("`{rev}` names nothing to compare with: {}", error.message()))
            .with_hint("give a branch, a commit, A..B or A...B; a shallow clone may need `git fetch --unshallow`")
    };
    let sides = || {
        let range = repository.revparse(rev)?;
        let tree = |side: Option<&git2::Object<'r>>| side.map(git2::Object::peel_to_tree).transpose();
        match (range.from(), range.to()) {
            (Some(from), Some(to)) if range.mode().contains(git2::RevparseMode::MERGE_BASE) => {
                let base = repository.merge_base(from.peel_to_commit()?.id(), to.peel_to_commit()?.id())?;
                Ok((Some(repository.find_commit(base)?.tree()?), tree(Some(to))?))
            }
            (from, to) => Ok((tree(from)?, tree(to)?)),
        }
    };
    sides().map_err(unknown)
}
