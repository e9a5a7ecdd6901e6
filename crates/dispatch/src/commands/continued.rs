//! The session that `--resume` or `--fork` continues, as history knows it.

use std::path::PathBuf;

use wb_cli::Context;
use wb_core::{Result, SessionId};
use wb_history::{Freshness, History, LAST, SessionCheck};
use wb_store::read;

use crate::{Run, worktrees_folder};

#[derive(Debug)]
pub struct Continued {
    pub session: SessionId,
    /// `None` if the check failed, which is no reason to keep anybody from their session.
    check: Option<SessionCheck>,
}

impl Continued {
    /// `None` for an id that history does not know. Its harness may, so only `last` must be found.
    pub fn find(wanted: &str, context: &Context) -> Result<Option<Self>> {
        let look_up = || {
            let mut history = History::open(&context.places, &context.config, Freshness::Current)?.in_dir(&context.dir);
            let session = history.find_session(wanted)?;
            Ok(Self { check: history.check(&session, context.chosen_dir()).ok(), session })
        };
        match wanted {
            LAST => look_up().map(Some),
            "" => Ok(None),
            _ => Ok(look_up().ok()),
        }
    }

    /// One line for the user, if files have changed since the session saw them.
    pub fn notice(&self) -> Option<String> {
        self.check.as_ref()?.notice()
    }

    /// The same for the agent, if the settings ask for that.
    pub fn note_for_agent(&self, context: &Context) -> Result<Option<String>> {
        let is_wanted = wb_history::tells_resumed_agent(&context.config)?;
        Ok(self.check.as_ref().filter(|_| is_wanted).and_then(SessionCheck::note_for_agent))
    }
}

/// The folder in which a session began, if that is in a run's worktree that still exists. The runs are asked, because
/// history knows nothing of an agent whose transcripts it can't read. `session` may lack its harness.
pub fn worktree_dir(session: &str, context: &Context) -> Option<PathBuf> {
    let is_it = |id: SessionId| id.to_string() == session || id.native == session;
    let names = read::names_in(&worktrees_folder(&context.places)).ok()?;
    let mut runs = names.iter().filter_map(|name| Run::find(&context.places, name).ok());
    let run = runs.find(|run| run.dispatch().ok().flatten().and_then(|sent| sent.session).is_some_and(is_it))?;
    Some(PathBuf::from(run.plan().binding.cwd.clone())).filter(|dir| dir.is_dir())
}
