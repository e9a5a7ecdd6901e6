//! Starting and stopping the recorder, which is a detached child that holds the recording's lock.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Exit, Result};
use wb_store::{Lock, worker};

use crate::library::{Library, Manifest, Recording, remove_folder};
use crate::rules::scope::Scope;

/// Carries the [`Plan`] to the recorder. Its URL may hold secrets, so it goes through neither a file nor an argument.
pub const PLAN_VARIABLE: &str = "WB_RECORD_PLAN";

#[derive(Debug, Serialize, Deserialize)]
pub struct Plan {
    pub manifest: Manifest,
    /// `None` records the desktop.
    pub url: Option<String>,
    /// The user typed the command, so the window in front is their terminal.
    pub from_terminal: bool,
    pub scope: Scope,
    pub keep_search: bool,
    /// The browser starts logged out.
    pub fresh: bool,
    pub limit: Duration,
}

/// Returns once the recorder is listening.
pub fn start(library: Library, plan: &Plan) -> Result<Recording> {
    // Two commands that start at once must not both find that nothing is being recorded.
    let _start_lock = Lock::acquire(&library.path("start.lock"))?;
    if let Some(live) = library.active()?.first() {
        return Err(Error::refused(
            ErrorCode::AlreadyRecording,
            format!("“{}” ({}) is still being recorded", live.title, live.id),
        )
        .with_hint("run `wb-record stop` first"));
    }
    let id = &plan.manifest.id;
    let lock = library.recorder(id).claim()?;
    let mut command = wb_cli::process::tool_command("record")?;
    command
        .arg("capture")
        .env(PLAN_VARIABLE, serde_json::to_string(plan).map_err(|error| Error::new(ErrorCode::Internal, error))?);
    let mut recorder = worker::start(command, &lock)?;
    drop(lock);

    // Its one line is `null` or an error. Each call that it makes before that has a deadline.
    let line = recorder.read_first_line()?;
    let died = || Error::new(ErrorCode::RecorderDied, "the recorder died as it started").with_hint("run `wb doctor`");
    match serde_json::from_str::<Option<Error>>(&line).unwrap_or_else(|_| Some(died())) {
        None => library.recording(id),
        Some(error) => {
            recorder.wait_for_exit()?;
            // The reason for the failure matters more than a folder that gc would empty.
            let _ = remove_folder(&library.file(id, ""));
            Err(error)
        }
    }
}

pub fn stop(library: Library) -> Result<Recording> {
    let Some(live) = library.active()?.pop() else {
        return Err(Error::refused(ErrorCode::NotRecording, "nothing is being recorded")
            .with_hint("`wb-record list` shows how the last one ended"));
    };
    if library.recorder(&live.id).stop(Duration::from_secs(60))?.is_none() {
        return Err(Error::new(ErrorCode::StillRecording, format!("the recorder of {} has not stopped yet", live.id))
            .with_exit(Exit::Unknown)
            .with_hint("run `wb-record status` in a moment"));
    }
    library.recording(&live.id)
}
