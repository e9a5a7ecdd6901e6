use std::time::Duration;

use wb_core::handoff::{Outcome, RunResult};
use wb_core::{Error, ErrorCode, Exit, Harness, Result, RunId};
use wb_dispatch::{Content, Run, SendRequest};
use wb_store::{Config, atomic};

use crate::Workspace;

/// A harness to ask for a text.
#[derive(Clone, Debug)]
pub struct Agent {
    pub harness: Harness,
    pub model: Option<String>,
    pub timeout: Option<Duration>,
}

impl Agent {
    /// Gives the run and its reply. It works in an empty folder, so no project's instructions or hooks take part.
    pub(crate) fn ask_read_only(
        &self,
        workspace: &Workspace,
        config: &Config,
        title: String,
        prompt: String,
    ) -> Result<(RunId, String)> {
        let dir = workspace.own("briefing");
        atomic::create_dir(&dir)?;
        let order = SendRequest {
            title: Some(title),
            model: self.model.clone(),
            timeout: self.timeout,
            read_only: true,
            for_thread: true,
            ..SendRequest::new(self.harness.clone(), Content::Text(prompt))
        };
        let result = result_of(&wb_dispatch::send(&workspace.places, config, &dir, &order)?.run)?;
        if result.outcome != Outcome::Completed {
            let cause = result.message.unwrap_or_else(|| result.outcome.to_string());
            // However the run ended, it is certain that no file was written.
            return Err(Error::refused(ErrorCode::RunFailed, format!("{} wrote no brief: {cause}", self.harness))
                .with_hint(format!("the session is still open; see `wb-dispatch show {}`", result.run)));
        }
        Ok((result.run, result.text))
    }
}

/// Waits for as long as it takes.
pub(super) fn result_of(run: &Run) -> Result<RunResult> {
    run.wait(None)?.ok_or_else(|| {
        Error::new(ErrorCode::TimedOut, format!("run {} has not ended", run.id())).with_exit(Exit::Unknown)
    })
}
