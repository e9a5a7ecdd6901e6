//! Shows commands as if someone typed them, and runs them.

use std::process::Stdio;

use wb_cli::{Line, Output};
use wb_core::{Error, ErrorCode, Exit, Result};

use super::sample::SampleHome;

pub struct Player<'a> {
    sample: &'a SampleHome,
    out: &'a mut Output,
    has_begun: bool,
}

impl<'a> Player<'a> {
    pub fn new(sample: &'a SampleHome, out: &'a mut Output) -> Self {
        Self { sample, out, has_begun: false }
    }

    /// Starts a step with a comment.
    pub fn say(&mut self, words: &str) {
        if self.has_begun {
            self.show(Line::new());
        }
        self.has_begun = true;
        self.show(Line::new().strong(format!("# {words}")));
    }

    /// Runs `wb` with these words, on our own stdout.
    pub fn run(&mut self, words: &str, expected: Exit) -> Result<()> {
        self.show(Line::new().faint("$ ").accent(format!("wb {words}")));
        let format = if self.out.jsonl_was_asked_for() { "jsonl" } else { "text" };
        let mut command = self.sample.command(&std::env::current_exe()?);
        command.args(words.split(' ')).args(["--format", format]).env("WB_PAGER", "").stdin(Stdio::null());
        if command.status()?.code() != Some(expected.code().into()) {
            return Err(Error::new(ErrorCode::DemoFailed, format!("`wb {words}` did not end as it should"))
                .with_hint("check that the temporary folder is writable; TMPDIR moves it"));
        }
        Ok(())
    }

    fn show(&mut self, line: Line) {
        if !self.out.jsonl_was_asked_for() {
            self.out.line(line);
            self.out.flush();
        }
    }
}
