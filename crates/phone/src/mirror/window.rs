//! One window's state on disk, and starting its worker.

use std::path::{Path, PathBuf};

use wb_cli::process;
use wb_store::{Worker, document, worker};

use super::{Mirror, MirrorState};
use crate::failure::Result;

pub(crate) struct Window {
    pub serial: String,
    /// The path of its files, without their extensions.
    stem: PathBuf,
}

impl Window {
    /// `folder` holds the files of all windows.
    pub fn new(folder: &Path, serial: &str) -> Self {
        Self { serial: serial.to_owned(), stem: folder.join(crate::file_key(serial)) }
    }

    pub fn worker(&self) -> Worker {
        Worker::new(self.stem.with_extension("lock"), self.stem.with_extension("close"))
    }

    pub fn set(&self, state: MirrorState, message: Option<String>) -> wb_core::Result<()> {
        let mirror = Mirror { id: self.serial.clone(), state, message, observed: crate::observed_now(&self.serial) };
        document::write(&self.stem.with_extension("json"), &mirror)
    }

    /// A damaged file counts as none, and is replaced when the window next opens.
    pub fn status(&self) -> Option<Mirror> {
        // Liveness is read first: the worker stores its final state before it exits, so none is missed.
        let is_alive = self.worker().is_alive();
        let mirror: Mirror = document::read(&self.stem.with_extension("json")).ok()??;
        if matches!(mirror.state, MirrorState::Starting | MirrorState::Showing) && !is_alive {
            return Some(Mirror { state: MirrorState::Ended, message: Some("its keeper died".into()), ..mirror });
        }
        Some(mirror)
    }

    pub fn is(&self, state: MirrorState) -> bool {
        self.status().is_some_and(|mirror| mirror.state == state)
    }

    /// Does nothing if it is open.
    pub fn open(&self, even_if_closed: bool) -> Result<()> {
        if !even_if_closed && self.is(MirrorState::Closed) {
            return Ok(());
        }
        let Some(lock) = self.worker().claim_if_dead()? else { return Ok(()) };
        self.set(MirrorState::Starting, None)?;
        let mut command = process::tool_command("phone")?;
        command.args(["mirror", &format!("--keep={}", self.serial)]).current_dir("/");
        worker::start(command, &lock)?;
        Ok(())
    }
}
