//! What a run changed: as a diff, and brought into the user's tree.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::handoff::ChangedFile;
use wb_core::{Error, ErrorCode, Exit, Grade, Observed, Record, RecordPath, Result, RunId, Scheme, SourceRef};
use wb_source::Project;
use wb_source::git::{Patch, split_by_file};
use wb_store::{document, now};

use super::{OBJECTS, PATCH, Run};
use crate::worktree::{Work, Worktree};

/// The diff from a run's start to its end.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StoredPatch {
    text: String,
}

impl Record for StoredPatch {
    const TYPE: &'static str = "dispatch.patch";
}

/// One file that a run changed.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct FileDiff {
    pub id: String,
    pub run: RunId,
    pub title: String,
    #[serde(flatten)]
    pub file: ChangedFile,
    pub insertions: usize,
    pub deletions: usize,
    /// Who else may have written it.
    pub note: Option<String>,
    /// As `git diff` prints it.
    pub text: String,
    pub observed: Observed,
}

impl Record for FileDiff {
    const TYPE: &'static str = "dispatch.diff";
}

/// A run's changes, which are now in a tree of the user's.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Applied {
    pub id: String,
    pub run: RunId,
    pub root: RecordPath,
    pub changes: Vec<ChangedFile>,
    pub observed: Observed,
}

impl Record for Applied {
    const TYPE: &'static str = "dispatch.applied";
}

impl Run {
    pub(crate) fn objects_folder(&self) -> PathBuf {
        self.path(OBJECTS)
    }

    pub(crate) fn store_patch(&self, text: String) -> Result<()> {
        document::write(&self.path(PATCH), &StoredPatch { text })
    }

    /// The worktree that was made for this run, unless it has been removed.
    pub(crate) fn worktree(&self) -> Result<Option<Worktree>> {
        if self.plan.origin.is_none() { Ok(None) } else { Worktree::of_run(&self.places, self.id()) }
    }

    /// What it changed. While it has a worktree, that is what the worktree holds now, and what `apply` would bring.
    pub fn diff(&self) -> Result<Vec<FileDiff>> {
        if let Some(Work { snapshots, base, now }) =
            self.worktree()?.map(|worktree| worktree.work()).transpose()?.flatten()
        {
            let files = snapshots.changed_files(&base, &now.tree)?;
            return Ok(self.file_diffs(files, &snapshots.patch(&base, &now.tree)?, None));
        }
        let unknown = |why: &str| {
            Error::new(ErrorCode::ChangesUnknown, format!("run {} has no diff: {why}", self.id()))
                .with_exit(Exit::Unknown)
        };
        let result = self.result()?.ok_or_else(|| self.still_running().with_exit(Exit::Unknown))?;
        let note = result.changes_note.as_deref();
        match (result.changes, document::read::<StoredPatch>(&self.path(PATCH))?) {
            (Some(files), _) if files.is_empty() => Ok(Vec::new()),
            (Some(files), Some(patch)) => Ok(self.file_diffs(files, &patch.text, note)),
            (None, _) if self.dispatch()?.is_none() => Ok(Vec::new()),
            _ if self.plan.binding.worktree.is_none() => Err(unknown("it did not work in a Git repository")),
            _ => Err(unknown(note.unwrap_or("its tree was not compared when it ended"))),
        }
    }

    fn file_diffs(&self, files: Vec<ChangedFile>, patch: &str, note: Option<&str>) -> Vec<FileDiff> {
        let mut texts = HashMap::<String, String>::new();
        for (path, part) in split_by_file(patch) {
            texts.entry(path).or_default().push_str(part);
        }
        let file_diff = |file: ChangedFile| {
            let Patch { text, insertions, deletions, .. } =
                Patch::parse(texts.remove(file.path.as_str()).unwrap_or_default());
            let source = self.plan.intent.source_ref().with_fragment(format_args!("diff/{}", file.path));
            let by = if note.is_some() { "during" } else { "by" };
            FileDiff {
                id: format!("diff:{}:{}", self.id(), file.path),
                run: self.id().clone(),
                title: format!("{}, {} {by} run {}", file.path, file.status, self.id()),
                observed: Observed::process(Grade::Observed, source, now()).of_text(&text),
                note: note.map(str::to_owned),
                file,
                insertions,
                deletions,
                text,
            }
        };
        files.into_iter().map(file_diff).collect()
    }

    /// Applies its worktree's changes to the tree round `dir` if that is of the same repository, and else to its origin.
    pub(crate) fn apply(&self, dir: &Path) -> Result<Applied> {
        self.result()?.ok_or_else(|| self.still_running())?;
        let mut worktree = self.worktree()?.ok_or_else(|| self.no_worktree())?;
        self.require_no_other_run_in(&worktree)?;
        let work = worktree.work()?.ok_or_else(|| self.no_worktree())?;
        let own = Project::at(worktree.root());
        let here = Project::around(dir).ok().filter(|here| here.identity() == own.identity() && *here != own);
        let target = here.or_else(|| worktree.origin()).ok_or_else(|| {
            Error::refused(ErrorCode::NoRepository, format!("{} is gone", worktree.state.origin))
                .with_hint("choose another worktree of the repository with -C")
        })?;
        if let Some(inner) = work.now.inner_repositories.first() {
            let message = format!("nothing was applied, because {inner} is a repository of its own and holds work");
            return Err(Error::refused(ErrorCode::Conflict, message)
                .with_hint(format!("move that out of {} first", worktree.state.root)));
        }
        if work.now.tree == work.base {
            return Err(Error::refused(ErrorCode::NoChanges, format!("run {} changed nothing", self.id())));
        }
        let changes = worktree.apply(&work, &target)?;
        let id = format!("applied:{}", self.id());
        let observed = Observed::process(Grade::Verified, SourceRef::new(Scheme::Event, &id), now());
        Ok(Applied { id, run: self.id().clone(), root: RecordPath::lossy(target.root()), changes, observed })
    }

    /// A later run may have taken up the session there.
    pub(super) fn require_no_other_run_in(&self, worktree: &Worktree) -> Result<()> {
        let runs = Self::all(&self.places)?.value;
        match runs.iter().find(|run| run.plan.root == worktree.state.root && run.is_alive()) {
            Some(run) => Err(run.still_running().within(worktree.root().display())),
            None => Ok(()),
        }
    }

    pub(super) fn still_running(&self) -> Error {
        Error::refused(ErrorCode::StillRunning, format!("run {} has not ended", self.id()))
            .with_hint(format!("wait for it, or run `wb-dispatch cancel {}`", self.id()))
    }

    fn no_worktree(&self) -> Error {
        let (cause, hint) = match Worktree::at(&self.places, self.plan.root.as_ref()) {
            _ if self.plan.origin.is_some() => {
                ("its worktree is gone".to_owned(), format!("wb-dispatch diff {}", self.id()))
            }
            Some(owner) => {
                (format!("it worked in the worktree of run {}", owner.run), format!("wb-dispatch apply {}", owner.run))
            }
            None => (format!("it worked in {} itself", self.plan.root), "send the next one with --worktree".to_owned()),
        };
        Error::refused(ErrorCode::NoWorktree, format!("run {} has nothing to apply: {cause}", self.id()))
            .with_hint(hint)
    }
}
