//! A real terminal, by tmux. Only rig tests use it, because plain tests need nothing but Rust.

use std::path::PathBuf;
use std::process::Command;

use crate::{Home, eventually};

/// A tmux server of its own with one window, ended when this is dropped.
#[derive(Debug)]
pub struct Terminal<'a> {
    home: &'a Home,
    socket: PathBuf,
}

impl<'a> Terminal<'a> {
    /// Opens a shell in the home's project.
    pub fn open(home: &'a Home, columns: u16, rows: u16) -> Self {
        let terminal = Self { home, socket: home.path("tmp/tmux") };
        let (columns, rows) = (columns.to_string(), rows.to_string());
        terminal.tmux(&[
            "-u",
            "-f",
            "/dev/null",
            "new-session",
            "-d",
            "-x",
            &columns,
            "-y",
            &rows,
            "PS1='$ ' bash --norc",
        ]);
        terminal.wait_for("$");
        terminal
    }

    pub fn type_text(&self, text: &str) {
        self.tmux(&["send-keys", "-l", "--", text]);
    }

    /// Presses a key by its tmux name, such as `Enter` or `C-c`.
    pub fn press(&self, key: &str) {
        self.tmux(&["send-keys", key]);
    }

    pub fn enter(&self, line: &str) {
        self.type_text(line);
        self.press("Enter");
    }

    pub fn screen(&self) -> String {
        self.tmux(&["capture-pane", "-p"])
    }

    /// The screen, with all that has scrolled off it.
    pub fn scrollback(&self) -> String {
        self.tmux(&["capture-pane", "-p", "-S", "-"])
    }

    /// The screen, once it shows `text`.
    #[track_caller]
    pub fn wait_for(&self, text: &str) -> String {
        eventually(&format!("`{text}` on the screen"), || Some(self.screen()).filter(|screen| screen.contains(text)))
    }

    fn command(&self) -> Command {
        let mut command = self.home.command("tmux");
        command.arg("-S").arg(&self.socket);
        command
    }

    /// Runs any command of tmux, and gives what it printed.
    pub fn tmux(&self, arguments: &[&str]) -> String {
        let output = self.command().args(arguments).output().expect("tmux is installed");
        assert!(output.status.success(), "tmux {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        if std::thread::panicking()
            && let Ok(screen) = self.command().args(["capture-pane", "-p"]).output()
        {
            use std::io::Write;
            let _ = std::io::stderr().write_all(&screen.stdout);
        }
        let _ = self.command().arg("kill-server").output();
    }
}
