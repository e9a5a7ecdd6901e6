//! What each tool's main commands show on a terminal, as snapshots that a reviewer can read as a user would.
//!
//! `INSTA_UPDATE=always` writes them anew.

mod history;
mod tools;

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use wb_test_support::Home;

use crate::sweep::screen::Screen;

/// 2026-03-10 09:00 UTC, when every sitting begins.
const MORNING: i64 = 1_773_133_200;

/// What depends on how long a command took, and ids too short for [`ID`]. Each is replaced by a value of the same form.
static VARYING: LazyLock<[(Regex, &str); 6]> = LazyLock::new(|| {
    [
        (r"\b(\d{4}-\d\d-\d\dT\d\d):\d\d:\d\d(\.\d+)?", "$1:00:00"),
        (r"\b(09|10|11):\d\d:\d\d\b", "$1:00:00"),
        (r"\b(09|10|11):\d\d\b", "$1:00"),
        (r"\b(\d+m ?)?\d+(\.\d+)? ?m?s\b", "0s"),
        (r"\b[0-9a-f]{6} ·", "abcdef ·"),
        (r"\bproject-[0-9a-f]{6}\b", "project-abcdef"),
    ]
    .map(|(pattern, stand_in)| (Regex::new(pattern).unwrap(), stand_in))
});

/// A random id, or the time in a thread session's id.
static ID: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{8,}").unwrap());

/// Somebody at a terminal, in a home where the day is always the same.
struct Sitting {
    home: Home,
    shown: String,
}

impl Sitting {
    fn new() -> Self {
        let mut sitting = Self { home: Home::new(), shown: String::new() };
        for variable in ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"] {
            sitting.home.set_env(variable, "2026-03-09T08:00:00Z");
        }
        sitting.set_clock(MORNING);
        sitting
    }

    fn set_clock(&mut self, seconds: i64) {
        self.home.set_env("WB_FAULT_CLOCK", (seconds - wb_store::now().millis() / 1000).to_string());
    }

    /// Moves on to 11:30, so that all before was "2h ago", however slowly it ran.
    fn come_back_later(&mut self) {
        self.set_clock(MORNING + 150 * 60);
        self.shown.push_str("# Two hours later\n\n");
    }

    /// Runs a command line that is not part of the snapshot.
    #[track_caller]
    fn prepare(&self, line: &str) {
        self.home.run(line).ok();
    }

    /// A field of the first record that a command line prints.
    #[track_caller]
    fn field(&self, line: &str, name: &str) -> String {
        self.home.run(line).field(name).remove(0)
    }

    /// Types each line at the terminal.
    #[track_caller]
    fn enter(&mut self, lines: &[&str]) {
        for line in lines {
            let mut shell = self.home.command("bash");
            shell.args(["--norc", "-c", line]);
            let screen = Screen::of(shell);
            assert_eq!(screen.faults(), [""; 0], "{line}");
            let exit = screen.status.filter(|status| *status != 0).map(|status| format!("[exit {status}]\n"));
            self.shown.push_str(&format!("$ {line}\n{}{}\n", screen.text, exit.unwrap_or_default()));
        }
    }

    /// All that was shown, without what differs from run to run.
    fn transcript(&self) -> String {
        let mut text = self.shown.replace(self.home.root().to_str().unwrap(), "~");
        text = text.replace(wb_test_support::bin_dir().to_str().unwrap(), "/usr/local/bin");
        for (pattern, stand_in) in VARYING.iter() {
            text = pattern.replace_all(&text, *stand_in).into_owned();
        }
        number_ids(&text)
    }
}

/// The first id becomes `aaaaaaaa`, the second `bbbbbbbb`, and so on. Each keeps its length, so columns stay in line.
fn number_ids(text: &str) -> String {
    let mut letters = HashMap::new();
    let stand_in = |found: &Captures| {
        let next = char::from(b'a' + (letters.len() % 26) as u8);
        let letter = *letters.entry(found[0][..8].to_owned()).or_insert(next);
        found[0].chars().map(|c| if c == '-' { c } else { letter }).collect::<String>()
    };
    ID.replace_all(text, stand_in).into_owned()
}
