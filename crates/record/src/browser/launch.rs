//! Finding and starting the browser, in a folder that lasts only as long as it does.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use wb_cli::process::find_on_path;
use wb_core::{Error, ErrorCode, Result};
use wb_store::{Lock, Places, env_path, unix};

use super::pipe::Pipe;
use crate::library::{Library, remove_folder};
use crate::settings::Settings;

const PROGRAMS: &[&str] = &[
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
];

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    // Gives `computedRole` and `computedName`, so that they can be read before the page reacts to an event.
    "--enable-blink-features=ComputedAccessibilityInfo",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-breakpad",
    "--disable-sync",
    "--disable-features=BackForwardCache,Prerender2,Translate,AutofillServerCommunication",
    "--disable-backgrounding-occluded-windows",
    "--password-store=basic",
    "--use-mock-keychain",
];

pub fn locate(places: &Places, settings: &Settings) -> Result<PathBuf> {
    let configured =
        settings.browser.as_ref().and_then(|name| find_on_path(&name.to_string_lossy()).or(Some(places.expand(name))));
    let found = match env_path("WB_BROWSER").or(configured) {
        Some(path) => {
            find_on_path(&path.to_string_lossy()).ok_or_else(|| format!("{} is not a program", path.display()))
        }
        None => PROGRAMS
            .iter()
            .find_map(|name| find_on_path(name))
            .ok_or_else(|| "neither Chrome nor Chromium is installed".to_owned()),
    };
    found.map_err(|cause| {
        Error::new(ErrorCode::NoBrowser, cause)
            .with_hint("install one, or name it in WB_BROWSER or in `browser` under [record]")
    })
}

pub struct Process {
    child: Child,
    folder: PathBuf,
    _lock: Lock,
}

impl Process {
    pub fn start(library: Library, settings: &Settings, headless: bool) -> Result<(Self, Pipe)> {
        let program = locate(library.places, settings)?;
        let has_screen =
            cfg!(target_os = "macos") || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env_path(name).is_some());
        if !has_screen && !headless && !settings.browser_args.iter().any(|flag| flag.starts_with("--headless")) {
            return Err(Error::new(ErrorCode::NoDisplay, "there is no display for the browser's window")
                .with_hint("run it on a desktop; a replay can also run with --headless"));
        }
        let folder = library.path("browsers").join(wb_store::random_id());
        let lock = Lock::acquire(&folder.join("lock"))?;
        let mut child = command(&program, &folder, settings, headless).spawn()?;
        let pipes = child.stdout.take().zip(child.stdin.take());
        let (reader, writer) = pipes.ok_or_else(|| Error::new(ErrorCode::Internal, "the browser has no pipes"))?;
        Ok((Self { child, folder, _lock: lock }, Pipe::new(reader, writer)))
    }

    /// Waits a moment for it to exit, and says whether it quit normally rather than crashed.
    pub fn has_quit(&mut self) -> bool {
        let start = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && start.elapsed() < Duration::from_secs(3) {
            std::thread::sleep(Duration::from_millis(10));
        }
        matches!(self.child.try_wait(), Ok(Some(status)) if status.success())
    }
}

/// The browser speaks on descriptors 3 and 4, so a shell moves our two pipes there.
fn command(program: &Path, folder: &Path, settings: &Settings, headless: bool) -> Command {
    let mut profile = std::ffi::OsString::from("--user-data-dir=");
    profile.push(folder);
    let mut command = Command::new("/bin/sh");
    command
        .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#])
        .arg(program)
        .args(FLAGS)
        .arg(profile);
    command.args(headless.then_some(["--headless", "--window-size=1280,900"]).into_iter().flatten());
    // Chromium refuses to run as root with its sandbox.
    command.args(unix::is_root().then_some("--no-sandbox")).args(&settings.browser_args);
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"WB_")) {
        command.env_remove(name);
    }
    unix::start_group(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
    command
}

impl Drop for Process {
    fn drop(&mut self) {
        self.has_quit();
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = unix::kill_group(&self.child);
            let _ = self.child.wait();
        }
        // What stays is removed by gc.
        let _ = remove_folder(&self.folder);
    }
}
