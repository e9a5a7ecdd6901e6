//! wb-history.

mod agents;
mod archive;
mod ask;
mod blame;
mod cases;
mod check;
mod cost;
mod damage;
mod digest;
mod editors;
mod formats;
mod handoff;
mod incremental;
mod page;
mod portions;
mod provenance_rig;
mod readers;
mod reading;
mod rig;
mod search;
mod silence;
mod touched;
mod usage;

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};
use wb_test_support::{Home, schemas};

/// A home with sessions that the real harnesses wrote, against a scripted model.
fn captured() -> Home {
    let home = Home::new();
    home.copy_fixture("history/captured", "");
    home
}

/// A Claude Code transcript, written line by line.
struct Transcript {
    path: PathBuf,
    session: String,
    cwd: String,
    branch: &'static str,
    day: u8,
    lines: usize,
}

impl Transcript {
    fn new(home: &Home, session: &str) -> Self {
        let path = home.write(format!(".claude/projects/p/{session}.jsonl"), "");
        Self {
            path,
            session: session.to_owned(),
            cwd: home.project().display().to_string(),
            branch: "main",
            day: 10,
            lines: 0,
        }
    }

    fn user(&mut self, text: &str) -> &mut Self {
        self.message("user", text.into())
    }

    fn reply(&mut self, text: &str) -> &mut Self {
        self.message("assistant", json!([{ "type": "text", "text": text }]))
    }

    fn call(&mut self, tool: &str, input: Value) -> &mut Self {
        self.message(
            "assistant",
            json!([{ "type": "tool_use", "id": format!("call{}", self.lines), "name": tool, "input": input }]),
        )
    }

    fn result(&mut self, text: &str, is_error: bool) -> &mut Self {
        let call = format!("call{}", self.lines - 1);
        self.message(
            "user",
            json!([{ "type": "tool_result", "tool_use_id": call, "content": text, "is_error": is_error }]),
        )
    }

    fn shell(&mut self, command: &str, output: &str) -> &mut Self {
        self.call("Bash", json!({ "command": command })).result(output, false)
    }

    fn message(&mut self, role: &str, content: Value) -> &mut Self {
        let line = json!({
            "type": role, "uuid": format!("{}-{}", self.session, self.lines), "sessionId": self.session, "cwd": self.cwd,
            "gitBranch": self.branch, "timestamp": format!("2020-03-{:02}T09:{:02}:00Z", self.day, self.lines % 60),
            "message": { "role": role, "content": content },
        });
        self.lines += 1;
        self.raw(format!("{line}\n"))
    }

    fn raw(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        fs_err::OpenOptions::new().append(true).open(&self.path).unwrap().write_all(bytes.as_ref()).unwrap();
        self
    }
}

/// The text of each hit, in order.
#[track_caller]
fn found(home: &Home, arguments: &str) -> Vec<String> {
    let run = home.run(&format!("wb-history search {arguments}"));
    let texts = run.field("text");
    run.exits(texts.is_empty().into());
    texts
}

#[test]
fn the_schemas_are_current() {
    schemas::assert_current(&(wb_history::TOOL.schemas)());
}
