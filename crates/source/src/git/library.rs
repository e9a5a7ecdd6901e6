//! A repository as libgit2 reads it. Where that would differ from Git in substance, the answer is an error.

use std::collections::HashSet;
use std::path::Path;

use git2::{Delta, DiffOptions, IndexEntryExtendedFlag, Repository, Status, StatusEntry, Tree};
use wb_core::{Error, ErrorCode, Result};

use super::backend::{Backend, IgnoreSettings, IndexEntry, Parents, RawCommit, StagedId};
use super::diff_limits::{FILE_LIMIT, TEXT_LIMIT, bad_revision, too_large};
use super::{Change, ObjectId, Remote, lossy, without_credentials};
use crate::Project;

const NEEDS_GIT: &str = "install Git: without it wb reads only repositories in the default format, with no filters";

pub(super) struct Library {
    repository: Repository,
}

/// The two sides of a diff. Without `from`, that side is empty. Without `to`, that side is the worktree.
struct Sides<'r> {
    from: Option<Tree<'r>>,
    to: Option<Tree<'r>>,
}

impl Library {
    pub fn open(project: &Project) -> Result<Self> {
        let opened = Repository::open(project.root()).map_err(|error| failed(error).within(project.root().display()));
        Ok(Self { repository: opened? })
    }

    fn head_commit(&self) -> Result<Option<git2::Commit<'_>>> {
        match self.repository.head() {
            Err(error) if error.code() == git2::ErrorCode::UnbornBranch => Ok(None),
            head => head.and_then(|head| head.peel_to_commit()).map(Some).map_err(failed),
        }
    }

    /// libgit2 would compare such a file unconverted, and so show the plain text of an encrypted one.
    fn refuse_if_converted(&self, path: &Path) -> Result<()> {
        for attribute in ["filter", "working-tree-encoding"] {
            let value = self.repository.get_attr_bytes(path, attribute, git2::AttrCheckFlags::default());
            if let git2::AttrValue::Bytes(_) = git2::AttrValue::always_bytes(value.map_err(failed)?) {
                let message = format!("{} has the attribute `{attribute}`", path.display());
                return Err(Error::new(ErrorCode::Git, message).with_hint(NEEDS_GIT));
            }
        }
        Ok(())
    }

    fn sides(&self, rev: &str) -> Result<Sides<'_>> {
        if rev == "HEAD" {
            let from = self.head_commit()?.map(|commit| commit.tree()).transpose().map_err(failed)?;
            return Ok(Sides { from, to: None });
        }
        self.sides_of_range(rev).map_err(|error| bad_revision(rev, error.message()))
    }

    fn sides_of_range(&self, rev: &str) -> Result<Sides<'_>, git2::Error> {
        let range = self.repository.revparse(rev)?;
        let from = match (range.from(), range.to()) {
            (Some(from), Some(to)) if range.mode().contains(git2::RevparseMode::MERGE_BASE) => {
                let base = self.repository.merge_base(from.peel_to_commit()?.id(), to.peel_to_commit()?.id())?;
                Some(self.repository.find_commit(base)?.tree()?)
            }
            (from, _) => from.map(git2::Object::peel_to_tree).transpose()?,
        };
        Ok(Sides { from, to: range.to().map(git2::Object::peel_to_tree).transpose()? })
    }

    fn compare(&self, Sides { from, to }: &Sides, untracked: bool) -> Result<git2::Diff<'_>, git2::Error> {
        let mut options = diff_options(untracked);
        let mut diff = match to {
            Some(to) => self.repository.diff_tree_to_tree(from.as_ref(), Some(to), Some(&mut options))?,
            None => self.repository.diff_tree_to_workdir_with_index(from.as_ref(), Some(&mut options))?,
        };
        diff.find_similar(Some(git2::DiffFindOptions::new().renames(true)))?;
        Ok(diff)
    }

    /// Through the index, libgit2 prints nothing for a file in conflict, so the worktree is compared directly.
    fn patch_of_conflict(&self, from: Option<&Tree>, path: &Path) -> Result<Option<git2::Patch<'_>>, git2::Error> {
        let mut options = diff_options(true);
        options.pathspec(path).disable_pathspec_match(true);
        let diff = self.repository.diff_tree_to_workdir(from, Some(&mut options))?;
        if diff.deltas().len() == 0 { Ok(None) } else { git2::Patch::from_diff(&diff, 0) }
    }
}

impl Backend for Library {
    fn head(&self) -> Result<Option<ObjectId>> {
        match self.repository.refname_to_id("HEAD") {
            Ok(id) => Ok(Some(id.into())),
            Err(_) => Ok(self.head_commit()?.map(|commit| commit.id().into())),
        }
    }

    fn changes(&self) -> Result<Vec<Change>> {
        let mut options = git2::StatusOptions::new();
        options.include_untracked(true).recurse_untracked_dirs(true).renames_head_to_index(true);
        let entries = self.repository.statuses(Some(&mut options)).map_err(failed)?;
        let index = self.repository.index().map_err(failed)?;
        let mut changes = Vec::new();
        for entry in entries.iter() {
            let Some(delta) = entry.head_to_index().or_else(|| entry.index_to_workdir()) else { continue };
            let Some(path) = delta.new_file().path() else { continue };
            if entry.status().is_wt_modified() {
                self.refuse_if_converted(path)?;
            }
            let from = delta.old_file().path_bytes().filter(|_| entry.status().is_index_renamed()).map(lossy);
            let letters = status_letters(&entry, path, &index);
            if letters != *b"  " {
                changes.push(Change::new(letters, path, from));
            }
            if entry.status().is_wt_new() {
                changes.push(Change::new(*b"??", path, None));
            }
        }
        Ok(changes)
    }

    fn patch(&self, rev: &str, untracked: bool) -> Result<String> {
        let sides = self.sides(rev)?;
        let diff = self.compare(&sides, untracked).map_err(failed)?;
        let index = sides.to.is_none().then(|| self.repository.index()).transpose().map_err(failed)?;
        let mut deltas: Vec<_> = diff.deltas().enumerate().collect();
        // A file that became a symlink is a deletion and an addition, and applies only in that order.
        deltas.sort_by_key(|(_, delta)| (delta.new_file().path_bytes(), delta.status() != Delta::Deleted));
        let mut text = String::new();
        for (number, delta) in deltas {
            let Some(path) = delta.new_file().path() else { continue };
            match &index {
                Some(index) if delta.status() == Delta::Deleted && is_outside_checkout(index, path) => continue,
                Some(_) => self.refuse_if_converted(path)?,
                None => {}
            }
            let of_file = match delta.status() {
                Delta::Conflicted => self.patch_of_conflict(sides.from.as_ref(), path),
                _ => git2::Patch::from_diff(&diff, number),
            };
            if let Some(mut of_file) = of_file.map_err(failed)? {
                text.push_str(&lossy(&of_file.to_buf().map_err(failed)?));
            }
            if text.len() > TEXT_LIMIT {
                return Err(too_large());
            }
        }
        Ok(text)
    }

    // Walked by hand, as `git log` does: libgit2's sorted walk reads the whole history before it gives one commit.
    fn commits(&self, start: &ObjectId, count: usize, parents: Parents) -> Result<Vec<RawCommit>> {
        let mut frontier = match start.as_str().parse().and_then(|id| self.repository.find_commit(id)) {
            Ok(commit) => vec![commit],
            Err(error) if error.code() == git2::ErrorCode::NotFound => Vec::new(),
            Err(error) => return Err(failed(error)),
        };
        let mut seen = HashSet::new();
        let mut commits = Vec::new();
        while let Some(newest) = (0..frontier.len()).rev().max_by_key(|index| frontier[*index].time().seconds()) {
            let commit = frontier.remove(newest);
            commits.push(RawCommit {
                id: commit.id().into(),
                author: lossy(commit.author().name_bytes()),
                seconds: commit.author().when().seconds(),
                message: lossy(commit.message_bytes()),
            });
            if commits.len() >= count {
                break;
            }
            let followed = commit.parent_ids().take(if parents == Parents::First { 1 } else { usize::MAX });
            for parent in followed.filter(|parent| seen.insert(*parent)) {
                match self.repository.find_commit(parent) {
                    Err(_) if self.repository.commondir().join("shallow").exists() => {}
                    parent => frontier.push(parent.map_err(failed)?),
                }
            }
        }
        Ok(commits)
    }

    fn remotes(&self) -> Result<Vec<Remote>> {
        let remote = |name: String| {
            let url = without_credentials(&lossy(self.repository.find_remote(&name).ok()?.url_bytes()));
            Some(Remote { name, url })
        };
        Ok(self.repository.remotes().map_err(failed)?.iter_bytes().map(lossy).filter_map(remote).collect())
    }

    fn followed_remote(&self, branch: &str) -> Option<String> {
        Some(lossy(&self.repository.branch_upstream_remote(&format!("refs/heads/{branch}")).ok()?))
    }

    fn index(&self) -> Result<Vec<IndexEntry>> {
        read_index(&self.repository.path().join("index"))
    }

    fn ignore_settings(&self) -> Result<IgnoreSettings> {
        Ok(ignore_settings_in(&self.repository.config().map_err(failed)?))
    }
}

/// Reads an index file alone. That runs nothing and reads no setting, so it is safe whoever owns the repository.
pub(super) fn read_index(file: &Path) -> Result<Vec<IndexEntry>> {
    let entry = |entry: git2::IndexEntry| IndexEntry {
        is_submodule: entry.mode == 0o160_000,
        id: StagedId::Binary(entry.id),
        path: entry.path,
    };
    Ok(git2::Index::open(file).map_err(failed)?.iter().map(entry).collect())
}

/// The user's own settings, for a folder that is no repository or that can't be opened as one.
pub(super) fn global_ignore_settings() -> IgnoreSettings {
    git2::Config::open_default().map(|config| ignore_settings_in(&config)).unwrap_or_default()
}

fn ignore_settings_in(config: &git2::Config) -> IgnoreSettings {
    IgnoreSettings {
        excludes_file: config.get_path("core.excludesfile").ok(),
        ignore_case: config.get_bool("core.ignorecase").unwrap_or(false),
    }
}

fn failed(error: git2::Error) -> Error {
    Error::new(ErrorCode::Git, error.message()).with_hint(NEEDS_GIT)
}

/// All set here, so that the text is the same whatever the user's Git settings.
fn diff_options(untracked: bool) -> DiffOptions {
    let mut options = DiffOptions::new();
    options.old_prefix("a").new_prefix("b").id_abbrev(7).context_lines(3).indent_heuristic(true).max_size(FILE_LIMIT);
    options.include_untracked(untracked).recurse_untracked_dirs(untracked).show_untracked_content(untracked);
    options
}

fn has_flag(index: &git2::Index, path: &Path, flag: IndexEntryExtendedFlag) -> bool {
    index.get_path(path, 0).is_some_and(|entry| entry.flags_extended & flag.bits() != 0)
}

/// Git finds no file where a sparse checkout left it out, and does not call that a deletion.
fn is_outside_checkout(index: &git2::Index, path: &Path) -> bool {
    has_flag(index, path, IndexEntryExtendedFlag::SKIP_WORKTREE)
}

/// The two letters of `git status --short` for a tracked path.
fn status_letters(entry: &StatusEntry, path: &Path, index: &git2::Index) -> [u8; 2] {
    const STAGED: [(Status, u8); 5] = [
        (Status::INDEX_RENAMED, b'R'),
        (Status::INDEX_NEW, b'A'),
        (Status::INDEX_DELETED, b'D'),
        (Status::INDEX_TYPECHANGE, b'T'),
        (Status::INDEX_MODIFIED, b'M'),
    ];
    const UNSTAGED: [(Status, u8); 3] =
        [(Status::WT_DELETED, b'D'), (Status::WT_TYPECHANGE, b'T'), (Status::WT_MODIFIED, b'M')];
    let status = entry.status();
    let letter = |table: &[(Status, u8)]| {
        table.iter().find(|(flag, _)| status.contains(*flag)).map_or(b' ', |(_, letter)| *letter)
    };
    if status.is_conflicted() {
        conflict_letters(path, index)
    } else if is_outside_checkout(index, path) {
        [letter(&STAGED), b' ']
    } else if has_flag(index, path, IndexEntryExtendedFlag::INTENT_TO_ADD) {
        if status.is_wt_deleted() { *b" D" } else { *b" A" }
    } else {
        [letter(&STAGED), letter(&UNSTAGED)]
    }
}

/// The letters say which of the base, our side and their side have the file.
fn conflict_letters(path: &Path, index: &git2::Index) -> [u8; 2] {
    *match [1, 2, 3].map(|stage| index.get_path(path, stage).is_some()) {
        [true, false, false] => b"DD",
        [true, true, false] => b"UD",
        [true, false, true] => b"DU",
        [false, true, false] => b"AU",
        [false, false, true] => b"UA",
        [false, true, true] => b"AA",
        _ => b"UU",
    }
}
