//! Recording and replaying in real Chromium.

mod controls;
mod entering;
mod exports;
mod finding;
mod honesty;
mod joining;
mod lifetime;
mod logins;
pub(super) mod players;
mod privacy;
mod recorded;
mod replay;
pub(super) mod site;
mod socket;
mod swagger;
mod todomvc;
pub(super) mod user;
mod weekly;
pub(super) mod window;

use std::sync::{Mutex, MutexGuard, PoisonError};

use user::User;
use wb_test_support::{Home, Run, eventually};

const HEADLESS: &str = r#"[record]
browser = "chromium"
browser_args = ["--headless", "--window-size=1280,900", "--remote-debugging-port=0"]
"#;

/// A home whose browser is headless and lets a [`User`] in. One exists at a time, because browsers are heavy.
pub(super) struct Desk {
    pub home: Home,
    _turn: MutexGuard<'static, ()>,
}

impl Desk {
    pub fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let (turn, home) = (TURN.lock().unwrap_or_else(PoisonError::into_inner), Home::new());
        home.write_config(HEADLESS);
        Self { home, _turn: turn }
    }

    pub fn start(&self, url: &str) -> User {
        self.start_with(url, "")
    }

    fn start_with(&self, url: &str, flags: &str) -> User {
        self.home.run(&format!("wb-record start --title Task --browser '{url}' {flags}")).ok();
        User::join(&self.home)
    }

    /// Waits until the recorder has written an event with this in it.
    fn has_written(&self, text: &str) {
        let events = || self.home.run("wb-record list -n 1 | wb-record show - --events").stdout;
        eventually(&format!("an event with {text}"), || events().contains(text).then_some(()));
    }

    /// Waits until the recording has ended by itself, and gives it.
    fn has_ended(&self) -> serde_json::Value {
        let last = || self.home.run("wb-record list -n 1").ok().record();
        eventually("the recording to end", || Some(last()).filter(|recording| recording["status"] != "incomplete"))
    }

    #[track_caller]
    fn assert_no_file_has(&self, canaries: &[&str]) {
        for (path, mut bytes) in self.home.files_under("") {
            // Chromium writes some text as UTF-16.
            bytes.retain(|byte| *byte != 0);
            let text = String::from_utf8_lossy(&bytes);
            for canary in canaries {
                assert!(!text.contains(canary), "{canary} is in {}", path.display());
            }
        }
    }

    /// Stops the recording, and keeps its Workflow for [`Self::replay`].
    fn stop(&self) -> Run {
        self.home.run("wb-record stop | wb-record workflow - | tee workflow.json").ok()
    }

    fn replay(&self, flags: &str) -> Run {
        self.home.run(&format!("wb-record replay - {flags} < workflow.json"))
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        // A test that fails midway must not leave its recorder running.
        let _ = self.home.command("wb-record").arg("stop").output();
    }
}
