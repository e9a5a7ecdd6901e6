//! Opening, closing and listing the phones' windows.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use wb_core::by_prefix;
use wb_store::{document, read};

use super::{Control, pick, ready};
use crate::Caller;
use crate::adb::ListedDevice;
use crate::failure::{Code, Failure, Recovery, Result};
use crate::mirror::{Mirror, MirrorState, Window, run_scrcpy, why_unavailable};

/// For a window to open or to close.
const TIMEOUT: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(50);

impl Control {
    /// Shows these phones, or all that are ready. Only a person can reopen a window that the user closed.
    pub fn mirror(&self, devices: &[String]) -> Result<Vec<Mirror>> {
        if let Some(why) = why_unavailable() {
            return Err(Failure::new(Code::OperationFailed, format!("no window can be shown: {why}"))
                .with_recovery(Recovery::Replan)
                .with_hint(
                    "it takes a desktop and scrcpy; `wb-phone wall` shows the phones in a browser without either",
                ));
        }
        let listed = self.server.start_and_list()?;
        let phones = if devices.is_empty() { ready(&listed)? } else { pick(&listed, devices)? };
        self.show(&phones, self.caller == Caller::Person, &|| Ok(()))
    }

    /// Closes these phones' windows, or all. An agent can't close the one through which another task is watched.
    pub fn close_mirrors(&self, devices: &[String]) -> Result<Vec<Mirror>> {
        let all = self.mirrors()?;
        let named = |prefix: &String| by_prefix(prefix, "window", &all, |mirror| &mirror.id).map_err(Failure::invalid);
        let chosen: Vec<_> =
            if devices.is_empty() { all.iter().collect() } else { devices.iter().map(named).collect::<Result<_>>()? };
        let state = if self.caller == Caller::Person {
            MirrorState::Closed
        } else {
            self.require_no_foreign_task(&chosen)?;
            MirrorState::Ended
        };
        let windows: Vec<_> = chosen.iter().map(|mirror| self.window(&mirror.id)).collect();
        for window in windows.iter().filter(|window| !window.is(MirrorState::Closed)) {
            let _lock = window.worker().stop(TIMEOUT)?.ok_or_else(|| {
                Failure::new(Code::OperationFailed, format!("the window of {} doesn't close", window.serial))
            })?;
            window.set(state, (state == MirrorState::Ended).then(|| "an agent closed it".to_owned()))?;
        }
        Ok(windows.iter().filter_map(Window::status).collect())
    }

    fn require_no_foreign_task(&self, mirrors: &[&Mirror]) -> Result<()> {
        for task in self.ledger.open_tasks()?.value {
            if mirrors.iter().any(|mirror| task.phone(&mirror.id).is_some()) {
                task.require_owner(&self.caller)?;
            }
        }
        Ok(())
    }

    /// Every window that is or was open.
    pub fn mirrors(&self) -> Result<Vec<Mirror>> {
        let folder = self.mirrors_folder();
        let files = read::names_in(&folder)?.into_iter().filter(|name| name.ends_with(".json"));
        let stored = files.filter_map(|name| document::read::<Mirror>(&folder.join(name)).ok()?);
        let mut mirrors: Vec<_> = stored.filter_map(|mirror| self.window(&mirror.id).status()).collect();
        mirrors.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(mirrors)
    }

    /// Shows what can be shown, and says why the rest is not. It fails only if the task is stopped meanwhile.
    pub(super) fn show_for_task(
        &self,
        phones: &[ListedDevice],
        require_open: &dyn Fn() -> Result<()>,
    ) -> Result<Vec<String>> {
        if let Some(why) = why_unavailable() {
            return Ok(vec![format!("no window is shown, because {why}")]);
        }
        match self.show(phones, false, require_open) {
            Ok(mirrors) => Ok(mirrors.into_iter().filter_map(why_not_showing).collect()),
            Err(failure) => require_open().map(|()| vec![format!("no window is shown: {}", failure.message)]),
        }
    }

    /// Waits while the phone's window is starting. One that is closed or has failed holds nothing up.
    pub(super) fn await_window(&self, serial: &str, require_open: &dyn Fn() -> Result<()>) -> Result<()> {
        if await_frames(&[self.window(serial)], require_open)? {
            return Ok(());
        }
        Err(Failure::new(Code::WaitingForDisplay, format!("the window of {serial} has not shown its first frame yet"))
            .with_hint("try again shortly"))
    }

    fn show(
        &self,
        phones: &[ListedDevice],
        even_if_closed: bool,
        require_open: &dyn Fn() -> Result<()>,
    ) -> Result<Vec<Mirror>> {
        let windows: Vec<_> = phones.iter().map(|phone| self.window(&phone.serial)).collect();
        windows.iter().try_for_each(|window| window.open(even_if_closed))?;
        await_frames(&windows, require_open)?;
        Ok(windows.iter().filter_map(Window::status).collect())
    }

    fn window(&self, serial: &str) -> Window {
        Window::new(&self.mirrors_folder(), serial)
    }

    fn mirrors_folder(&self) -> PathBuf {
        self.ledger.root.join("mirrors")
    }

    /// What `wb-phone mirror --keep` does, as a window's worker.
    pub(crate) fn run_mirror_worker(&self, serial: &str) -> wb_core::Result<()> {
        run_scrcpy(&self.window(serial))
    }
}

fn why_not_showing(Mirror { id, state, message, .. }: Mirror) -> Option<String> {
    match state {
        MirrorState::Showing => None,
        MirrorState::Starting => Some(format!("the window of {id} is still starting")),
        MirrorState::Closed => Some(format!("the user closed the window of {id}; `wb-phone mirror` opens it again")),
        MirrorState::Ended => Some(format!("{id} has no window: {}", message.unwrap_or_default())),
    }
}

/// Waits until no window is still starting. Returns `false` if that takes too long.
fn await_frames(windows: &[Window], require_open: &dyn Fn() -> Result<()>) -> Result<bool> {
    let start = Instant::now();
    while windows.iter().any(|window| window.is(MirrorState::Starting)) {
        require_open()?;
        if start.elapsed() > TIMEOUT {
            return Ok(false);
        }
        std::thread::sleep(POLL);
    }
    Ok(true)
}
