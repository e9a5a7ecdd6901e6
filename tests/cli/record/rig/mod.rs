//! Recording and replaying in real Chromium.

mod controls;
mod privacy;
mod replay;
mod site;
mod todomvc;
mod user;

use std::sync::{Mutex, MutexGuard, PoisonError};

use user::User;
use wb_test_support::{Home, Run};

/// A home whose browser is headless and lets a [`User`] in. One exists at a time, because browsers are heavy.
struct Desk {
    home: Home,
    _turn: MutexGuard<'static, ()>,
}

impl Desk {
    fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let (turn, home) = (TURN.lock().unwrap_or_else(PoisonError::into_inner), Home::new());
        home.write_config(
            r#"[record]
            browser = "chromium"
            browser_args = ["--headless", "--window-size=1280,900", "--remote-debugging-port=0"]"#,
        );
        Self { home, _turn: turn }
    }

    fn start(&self, url: &str) -> User {
        self.home.run(&format!("wb-record start --title Task --browser '{url}'")).ok();
        User::join(&self.home)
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
