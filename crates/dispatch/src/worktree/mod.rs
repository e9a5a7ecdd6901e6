//! A run's own worktree. This module is all of dispatch that writes to a user's repository.
//!
//! `dispatch/worktrees/RUN/` holds the worktree and its [`State`]. The state is written before Git is asked for anything
//! and deleted last, so whatever a kill leaves can be removed.

mod copy;
mod merge;
mod reflog;
mod transfer;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::handoff::ChangedFile;
use wb_core::{Error, ErrorCode, Record, RecordPath, Result, RunId, text};
use wb_source::Project;
use wb_source::git::{self, GitCommand, ObjectId, Snapshot, Snapshots};
use wb_store::{Lock, Places, atomic, document, fault, read};

use self::merge::Merge;
use crate::leftovers::Leftovers;

const STATE: &str = "worktree.json";

/// The folder that holds every run's worktree.
pub fn worktrees_folder(places: &Places) -> PathBuf {
    places.state.join("dispatch/worktrees")
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct State {
    pub root: RecordPath,
    /// The tree that it was made from.
    pub origin: RecordPath,
    /// The repository's main worktree, for when `origin` is gone.
    repository: RecordPath,
    /// The commit at which its branch began.
    head: String,
    /// The Git tree of its files when the agent began. Null until it is ready.
    base: Option<String>,
    leftovers: Leftovers,
    /// The Git tree that `apply` last brought over whole.
    applied: Option<String>,
    /// Its removal has begun, so what is missing from it is no change.
    removing: bool,
}

impl Record for State {
    const TYPE: &'static str = "dispatch.worktree";
}

#[derive(Debug)]
pub struct Worktree {
    places: Places,
    pub run: RunId,
    pub state: State,
}

/// A worktree's files now, and when its run began.
pub struct Work {
    pub snapshots: Snapshots,
    pub base: ObjectId,
    pub now: Snapshot,
}

impl Worktree {
    /// Describes the worktree that a run will have, and makes nothing but our own folder.
    pub fn planned(places: &Places, run: &RunId, origin: &Project) -> Result<Self> {
        if origin.git_dir().is_none() {
            let message = format!("--worktree needs a Git repository, and {} is in none", origin.root().display());
            return Err(
                Error::refused(ErrorCode::NoRepository, message).with_hint("run it in one, or name one with -C")
            );
        }
        let head = git::head(origin).ok_or_else(|| {
            Error::refused(ErrorCode::NoCommits, "--worktree needs a commit to start from").with_hint("make one first")
        })?;
        atomic::create_dir(&worktrees_folder(places))?;
        let folder = fs_err::canonicalize(worktrees_folder(places))?.join(run.as_str());
        let state = State {
            // Tools name a project by its folder.
            root: RecordPath::exact(folder.join(origin.root().file_name().unwrap_or("project".as_ref())))?,
            origin: RecordPath::exact(origin.root())?,
            repository: RecordPath::lossy(origin.identity()),
            head: head.to_string(),
            base: None,
            leftovers: Leftovers::default(),
            applied: None,
            removing: false,
        };
        Ok(Self { places: places.clone(), run: run.clone(), state })
    }

    /// `None` if the run never had one, or it was removed.
    pub fn of_run(places: &Places, run: &RunId) -> Result<Option<Self>> {
        let state = document::read(&worktrees_folder(places).join(run.as_str()).join(STATE))?;
        Ok(state.map(|state| Self { places: places.clone(), run: run.clone(), state }))
    }

    /// The worktree of ours that has this root, if there is one.
    pub fn at(places: &Places, root: &Path) -> Option<Self> {
        let run = root.parent()?.file_name()?.to_str()?.parse().ok()?;
        Self::of_run(places, &run).ok()?.filter(|worktree| worktree.root() == root)
    }

    pub fn root(&self) -> &Path {
        self.state.root.as_ref()
    }

    pub fn branch(&self) -> String {
        format!("wb/{}", self.run)
    }

    /// Keeps the base's objects from Git's garbage collection. As `refs/wb/RUN` it would hide the branch.
    fn base_ref(&self) -> String {
        format!("refs/wb-base/{}", self.run)
    }

    pub fn base(&self) -> Option<ObjectId> {
        ObjectId::parse(self.state.base.as_deref()?)
    }

    fn folder(&self) -> PathBuf {
        worktrees_folder(&self.places).join(self.run.as_str())
    }

    fn save(&self) -> Result<()> {
        document::write(&self.folder().join(STATE), &self.state)
    }

    /// A tree of the repository that still exists, other than this one.
    pub fn origin(&self) -> Option<Project> {
        let roots = [&self.state.origin, &self.state.repository];
        roots.into_iter().map(|root| Project::at(root.as_ref())).find(|project| project.git_dir().is_some())
    }

    /// Git's own commands for worktrees fail when two run at once.
    fn lock(&self, project: &Project) -> Result<Lock> {
        Ok(Lock::acquire(&self.places.state.join("dispatch/projects").join(project.key()))?)
    }

    /// Makes it a copy of its origin: the same commit, with the same changes staged and unstaged.
    pub fn create(&self, copied: &[String]) -> Result<()> {
        self.save()?;
        let origin = Project::at(self.state.origin.as_ref());
        let snapshots = Snapshots::in_repository(&origin)?.without_folder(&self.places.state);
        fault::step()?;
        let files = snapshots.take(None)?.tree;
        // In the middle of a merge the index is no tree, and then nothing is staged in the copy.
        let staged = snapshots.take_staged().map_or_else(|_| self.state.head.clone(), |tree| tree.to_string());
        {
            let _lock = self.lock(&origin)?;
            fault::step()?;
            let operands = [&self.branch(), self.state.root.as_str(), &self.state.head];
            call_git(origin.root(), &["worktree", "add", "--no-checkout", "-b"], &operands)?;
        }
        fault::step()?;
        call_git(self.root(), &["read-tree", "--reset", "-u", "--no-recurse-submodules"], &[files.as_str()])?;
        call_git(self.root(), &["read-tree", "--reset", "--no-recurse-submodules"], &[&staged])?;
        copy::ignored_files(origin.root(), self.root(), copied)
    }

    /// Notes what it holds now as the base, so that what has prepared it is no change of the run's.
    pub fn mark_ready(&mut self) -> Result<()> {
        fault::step()?;
        let base = Snapshots::in_repository(&Project::at(self.root()))?.take(None)?.tree;
        call_git(self.root(), &["update-ref"], &[&self.base_ref(), base.as_str()])?;
        self.state.base = Some(base.to_string());
        self.save()
    }

    pub fn save_leftovers(&mut self, leftovers: &Leftovers) -> Result<()> {
        self.state.leftovers = leftovers.clone();
        self.save()
    }

    /// `None` if it is gone, or never became ready.
    pub fn work(&self) -> Result<Option<Work>> {
        let project = Project::at(self.root());
        let Some(base) = self.base().filter(|_| !self.state.removing && self.root().exists()) else { return Ok(None) };
        if project.git_dir().is_none() {
            let message = format!("{} has lost its link to the repository", self.state.root);
            return Err(Error::refused(ErrorCode::Git, message)
                .with_hint("if the project has moved, run `git worktree repair` there"));
        }
        let snapshots = Snapshots::temporary(&project)?;
        let now = self.state.leftovers.left_out_of(&snapshots, &base, snapshots.take(Some(&base))?)?;
        Ok(Some(Work { snapshots, base, now }))
    }

    /// Brings its changes into another tree of the repository: all of them, or on a conflict none.
    pub fn apply(&mut self, work: &Work, target: &Project) -> Result<Vec<ChangedFile>> {
        let changes = work.snapshots.changed_files(&work.base, &work.now.tree)?;
        let _lock = self.lock(target)?;
        let snapshots = work.snapshots.beside(target)?;
        let merge = Merge::plan(&snapshots, &work.base, &work.now.tree)?;
        if !merge.conflicts.is_empty() {
            let message = format!("nothing was applied, because of a conflict in {}", merge.describe_conflicts());
            let cause = if self.state.applied.is_some() { "what you applied earlier" } else { "your own change" };
            let hint = format!("undo {cause} there, or merge by hand from {}", self.state.root);
            return Err(Error::refused(ErrorCode::Conflict, message).with_hint(hint));
        }
        transfer::carry_out(&snapshots, &merge)?;
        self.state.applied = Some(work.now.tree.to_string());
        // Without this note `remove` compares the files, so a failure to write it must not pass for a failure to apply.
        let _ = self.save();
        Ok(changes)
    }

    /// What removing it would lose, if anything.
    pub fn unapplied(&self) -> Result<Option<String>> {
        if self.state.removing {
            return Ok(None);
        }
        if self.has_commits_elsewhere()? {
            return Ok(Some(format!("commits on the branch {}", self.branch())));
        }
        let Some(Work { snapshots, base, now }) = self.work()? else { return Ok(None) };
        if let Some(inner) = now.inner_repositories.first() {
            return Ok(Some(format!("work in the repository {inner} inside it")));
        }
        if let Some(path) = self.change_only_staged(&snapshots, &base, &now.tree)? {
            return Ok(Some(format!("a change to {} that is only in its index", path.display())));
        }
        if let Some(commit) = reflog::abandoned_commit(self.root(), &now.tree)? {
            return Ok(Some(format!("the commit {}, which only its reflog has", text::head(commit.as_str(), 12))));
        }
        if now.tree == base || self.state.applied.as_deref() == Some(now.tree.as_str()) {
            return Ok(None);
        }
        let merge =
            self.origin().map(|origin| Merge::plan(&snapshots.beside(&origin)?, &base, &now.tree)).transpose()?;
        Ok((!merge.is_some_and(|merge| merge.is_done())).then(|| "changes that were not applied".to_owned()))
    }

    /// A file that is as it was at the start, while its staged version is one that the project does not have.
    fn change_only_staged(&self, snapshots: &Snapshots, base: &ObjectId, now: &ObjectId) -> Result<Option<PathBuf>> {
        // An index with a conflict is no tree. Its versions come from commits.
        let Ok(staged) = snapshots.take_staged() else { return Ok(None) };
        let differing = |from: &ObjectId, to: &ObjectId| -> Result<HashSet<PathBuf>> {
            Ok(snapshots.changes(from, to)?.into_iter().map(|change| change.path).collect())
        };
        let changed = differing(base, now)?;
        let mut new_versions = snapshots.changes(base, &staged)?;
        new_versions.retain(|change| change.new.is_some() && !changed.contains(&change.path));
        let staged_in_origin = self.origin().and_then(|origin| snapshots.beside(&origin).ok()?.take_staged().ok());
        for known in ObjectId::parse(&self.state.head).into_iter().chain(staged_in_origin) {
            let unlike_known = differing(&known, &staged)?;
            new_versions.retain(|change| unlike_known.contains(&change.path));
        }
        Ok(new_versions.pop().map(|change| change.path))
    }

    /// Whether its branch has moved on to a commit that the worktree's files do not come from.
    fn has_commits_elsewhere(&self) -> Result<bool> {
        let Some(origin) = self.origin() else { return Ok(false) };
        let lookup = GitCommand::new(origin.root()).args(&["rev-parse", "--quiet", "--verify"]);
        let printed = lookup.operand(&format!("refs/heads/{}", self.branch())).map(GitCommand::answer).transpose()?;
        let tip = printed.flatten().and_then(|printed| ObjectId::from_output(&printed));
        Ok(tip.is_some_and(|tip| tip.as_str() != self.state.head && Some(tip) != git::head(&Project::at(self.root()))))
    }

    /// Deletes it with its branch, whatever it holds.
    pub fn remove(mut self) -> Result<()> {
        self.state.removing = true;
        // On a full disk, deleting is what helps.
        let _ = self.save();
        fault::step()?;
        read::if_exists(fs_err::remove_dir_all(self.root()))?;
        if let Some(origin) = self.origin() {
            let _lock = self.lock(&origin)?;
            fault::step()?;
            // These two fail if it was never made, and the second if the user has checked the branch out, and so wants it.
            let _ = call_git(origin.root(), &["worktree", "remove", "--force", "--force"], &[self.state.root.as_str()]);
            let _ = call_git(origin.root(), &["branch", "-D"], &[&self.branch()]);
            call_git(origin.root(), &["update-ref", "-d"], &[&self.base_ref()])?;
        }
        fault::step()?;
        read::if_exists(fs_err::remove_dir_all(self.folder())).map(drop)
    }
}

fn call_git(root: &Path, options: &[&'static str], operands: &[&str]) -> Result<()> {
    let call = operands.iter().try_fold(GitCommand::new(root).args(options), |call, operand| call.operand(operand));
    call.ok_or_else(|| Error::new(ErrorCode::CorruptState, "a worktree's state is damaged"))?.output().map(drop)
}
