//! Deleting runs that have ended. A packet holds its own copy of a reply, so only keys and threads need a run to stay.

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Error, ErrorCode, Grade, Observed, Record, RecordPath, Result, RunId, Scheme, SourceRef};
use wb_store::{atomic, read};

use super::{PLAN, PROMPT, Run};

wb_core::string_enum! {
    /// What still needs a run's receipt and result.
    pub enum Need {
        /// A repeat under its key prints them.
        Key = "key",
        /// A thread's log or brief names the run.
        Thread = "thread",
    }
}

/// A run that was deleted, or only its prompt.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Removed {
    pub id: String,
    pub run: RunId,
    pub title: String,
    /// Why only the prompt went. Null if all of it did.
    pub kept_for: Option<Need>,
    /// Its worktree, which was deleted with its branch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worktree: Option<RecordPath>,
    pub observed: Observed,
}

impl Record for Removed {
    const TYPE: &'static str = "dispatch.removed";
}

impl Run {
    /// Deletes the run, or only its prompt if something needs the rest and `force` is not set.
    pub(crate) fn remove(&self, force: bool) -> Result<Removed> {
        // Asking for the result also logs the end of a run that was lost.
        self.result()?.ok_or_else(|| self.still_running())?;
        let worktree = self.remove_worktree(force)?;
        let kept_for = self.still_needed_by().filter(|_| !force);
        // The prompt goes first, since it is most of a run's size. The plan goes next, so that whatever a kill leaves
        // behind is not taken for a run.
        for path in self.follow_up_paths().collect::<Vec<_>>().iter().rev().chain([&self.path(PROMPT)]) {
            atomic::remove(path)?;
        }
        if kept_for.is_none() {
            atomic::remove(&self.path(PLAN))?;
            read::if_exists(fs_err::remove_dir_all(&self.folder))?;
        }
        let id = format!("removed:{}", self.id());
        let observed = Observed::process(Grade::Verified, SourceRef::new(Scheme::Event, &id), wb_store::now());
        Ok(Removed { id, run: self.id().clone(), title: self.plan.title.clone(), kept_for, worktree, observed })
    }

    fn remove_worktree(&self, force: bool) -> Result<Option<RecordPath>> {
        let Some(worktree) = self.worktree()? else { return Ok(None) };
        self.require_no_other_run_in(&worktree)?;
        let hint =
            format!("`wb-dispatch apply {}` brings its changes into your tree, and --force deletes them", self.id());
        let unreadable = |error: Error| Some(format!("files that can't be compared: {}", error.message));
        if !force && let Some(work) = worktree.unapplied().unwrap_or_else(unreadable) {
            let message = format!("the worktree of run {} has {work}", self.id());
            return Err(Error::refused(ErrorCode::Unapplied, message).with_hint(hint));
        }
        let root = worktree.state.root.clone();
        worktree.remove().map(|()| Some(root))
    }

    /// Whether [`Self::remove`] would delete anything without `force`.
    pub(crate) fn has_anything_to_remove(&self) -> bool {
        self.still_needed_by().is_none() || self.path(PROMPT).exists()
    }

    fn still_needed_by(&self) -> Option<Need> {
        let key = self.plan.key.is_some().then_some(Need::Key);
        key.or(self.plan.for_thread.then_some(Need::Thread))
    }
}
