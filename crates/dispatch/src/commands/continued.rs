//! The session that `--resume` or `--fork` continues, as history knows it.

use wb_cli::Context;
use wb_core::{Result, SessionId};
use wb_history::{Freshness, History, LAST, SessionCheck};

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
