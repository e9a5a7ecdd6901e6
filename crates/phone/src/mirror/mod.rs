//! A scrcpy window for each phone. A detached keeper runs it and holds a lock; no picture passes through us.

mod keeper;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_cli::process;
use wb_core::{Observed, Record, by_prefix};
use wb_store::{Worker, document, read, worker};

use crate::adb::Listed;
use crate::control::{pick, ready};
use crate::failure::{Code, Failure, Recovery, Result};
use crate::{Caller, Control};

const PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(50);

wb_core::string_enum! {
    pub enum MirrorState {
        Starting = "starting",
        /// It has drawn its first frame.
        Showing = "showing",
        /// By the user. Only they open it again.
        Closed = "closed",
        /// The phone went away, scrcpy failed or an agent closed it. The next task opens it again.
        Ended = "ended",
    }
}

/// One phone's window.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Mirror {
    /// The phone's serial.
    pub id: String,
    pub state: MirrorState,
    /// Why it ended.
    pub message: Option<String>,
    pub observed: Observed,
}

impl Record for Mirror {
    const TYPE: &'static str = "phone.mirror";
}

/// Why no window can be shown here.
pub(crate) fn hindrance() -> Option<&'static str> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let on_a_mac = cfg!(target_os = "macos") && !is_set("SSH_CONNECTION");
    if !(on_a_mac || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")) {
        return Some("there is no display");
    }
    process::find_on_path("scrcpy").is_none().then_some("scrcpy is not installed")
}

/// One window's files.
struct Window {
    serial: String,
    stem: PathBuf,
}

impl Window {
    fn keeper(&self) -> Worker {
        Worker::new(self.stem.with_extension("lock"), self.stem.with_extension("close"))
    }

    fn set(&self, state: MirrorState, message: Option<String>) -> wb_core::Result<()> {
        let mirror = Mirror { id: self.serial.clone(), state, message, observed: crate::witnessed(&self.serial) };
        document::write(&self.stem.with_extension("json"), &mirror)
    }

    /// A damaged file counts as none, and is replaced when the window next opens.
    fn status(&self) -> Option<Mirror> {
        // Asked first, because the keeper writes its last word before it lets go.
        let is_kept = self.keeper().is_alive();
        let mirror: Mirror = document::read(&self.stem.with_extension("json")).ok()??;
        if matches!(mirror.state, MirrorState::Starting | MirrorState::Showing) && !is_kept {
            return Some(Mirror { state: MirrorState::Ended, message: Some("its keeper died".into()), ..mirror });
        }
        Some(mirror)
    }

    fn is(&self, state: MirrorState) -> bool {
        self.status().is_some_and(|mirror| mirror.state == state)
    }

    /// Does nothing if it is open.
    fn open(&self, even_if_closed: bool) -> Result<()> {
        if !even_if_closed && self.is(MirrorState::Closed) {
            return Ok(());
        }
        let Some(lock) = self.keeper().claim_if_dead()? else { return Ok(()) };
        self.set(MirrorState::Starting, None)?;
        let mut command = process::tool_command("phone")?;
        command.args(["mirror", &format!("--keep={}", self.serial)]).current_dir("/");
        worker::start(command, &lock)?;
        Ok(())
    }
}

impl Control {
    /// Shows these phones, or all that are ready. Only a person can reopen a window that the user closed.
    pub fn mirror(&self, devices: &[String]) -> Result<Vec<Mirror>> {
        if let Some(why) = hindrance() {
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
        let mut state = MirrorState::Closed;
        if self.caller != Caller::Person {
            state = MirrorState::Ended;
            let open = self.ledger.open_tasks()?.value;
            let mut watched = open.iter().filter(|task| chosen.iter().any(|mirror| task.phone(&mirror.id).is_some()));
            watched.try_for_each(|task| task.require_owner(&self.caller))?;
        }
        let windows: Vec<_> = chosen.iter().map(|mirror| self.window(&mirror.id)).collect();
        for window in windows.iter().filter(|window| !window.is(MirrorState::Closed)) {
            let _lock = window.keeper().stop(PATIENCE)?.ok_or_else(|| {
                Failure::new(Code::OperationFailed, format!("the window of {} doesn't close", window.serial))
            })?;
            window.set(state, (state == MirrorState::Ended).then(|| "an agent closed it".to_owned()))?;
        }
        Ok(windows.iter().filter_map(Window::status).collect())
    }

    /// Every window that is or was open.
    pub fn mirrors(&self) -> Result<Vec<Mirror>> {
        let folder = self.ledger.root.join("mirrors");
        let files = read::names_in(&folder)?.into_iter().filter(|name| name.ends_with(".json"));
        let stored = files.filter_map(|name| document::read::<Mirror>(&folder.join(name)).ok()?);
        let mut mirrors: Vec<_> = stored.filter_map(|mirror| self.window(&mirror.id).status()).collect();
        mirrors.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(mirrors)
    }

    /// Shows what can be shown, and says why the rest is not. It fails only if the task is stopped meanwhile.
    pub(crate) fn show_for_task(&self, phones: &[Listed], wanted: &dyn Fn() -> Result<()>) -> Result<Vec<String>> {
        if let Some(why) = hindrance() {
            return Ok(vec![format!("no window is shown, because {why}")]);
        }
        let note = |Mirror { id, state, message, .. }| match state {
            MirrorState::Showing => None,
            MirrorState::Starting => Some(format!("the window of {id} is still starting")),
            MirrorState::Closed => {
                Some(format!("the user closed the window of {id}; `wb-phone mirror` opens it again"))
            }
            MirrorState::Ended => Some(format!("{id} has no window: {}", message.unwrap_or_default())),
        };
        match self.show(phones, false, wanted) {
            Ok(mirrors) => Ok(mirrors.into_iter().filter_map(note).collect()),
            Err(failure) => wanted().map(|()| vec![format!("no window is shown: {}", failure.message)]),
        }
    }

    /// Waits while the phone's window is starting. One that is closed or has failed holds nothing up.
    pub(crate) fn await_window(&self, serial: &str, wanted: &dyn Fn() -> Result<()>) -> Result<()> {
        if await_frames(&[self.window(serial)], wanted)? {
            return Ok(());
        }
        Err(Failure::new(Code::WaitingForDisplay, format!("the window of {serial} has not shown its first frame yet"))
            .with_hint("try again shortly"))
    }

    fn show(&self, phones: &[Listed], even_if_closed: bool, wanted: &dyn Fn() -> Result<()>) -> Result<Vec<Mirror>> {
        let windows: Vec<_> = phones.iter().map(|phone| self.window(&phone.serial)).collect();
        windows.iter().try_for_each(|window| window.open(even_if_closed))?;
        await_frames(&windows, wanted)?;
        Ok(windows.iter().filter_map(Window::status).collect())
    }

    fn window(&self, serial: &str) -> Window {
        Window { serial: serial.to_owned(), stem: self.ledger.root.join("mirrors").join(crate::file_key(serial)) }
    }
}

/// Says whether all got past starting in time.
fn await_frames(windows: &[Window], wanted: &dyn Fn() -> Result<()>) -> Result<bool> {
    let start = Instant::now();
    while windows.iter().any(|window| window.is(MirrorState::Starting)) {
        wanted()?;
        if start.elapsed() > PATIENCE {
            return Ok(false);
        }
        std::thread::sleep(POLL);
    }
    Ok(true)
}
