//! Runs what the README, the tutorial and the recipes tell a reader to run.

mod readme;
mod recipes;
mod tutorial;

use serde_json::{Value, json};
use wb_test_support::{Harness, Home, Model, repo_path};

use super::write_session;

/// A page of the manual, or a section of one.
pub struct Page {
    pub text: String,
}

impl Page {
    pub fn read(path: &str) -> Self {
        Self { text: fs_err::read_to_string(repo_path(path)).unwrap() }
    }

    /// What stands under a heading of the second level.
    #[track_caller]
    pub fn section(&self, heading: &str) -> Self {
        let start = format!("{heading}\n");
        let found = self.text.split("\n## ").find(|section| section.starts_with(&start));
        Self { text: found.unwrap_or_else(|| panic!("there is no section {heading}")).to_owned() }
    }

    /// The fenced blocks of one language.
    #[track_caller]
    pub fn blocks(&self, language: &str) -> Vec<String> {
        let start = format!("{language}\n");
        let fenced = self.text.split("```").skip(1).step_by(2);
        let found: Vec<_> = fenced.filter_map(|block| Some(block.strip_prefix(&start)?.to_owned())).collect();
        assert!(!found.is_empty(), "there is no {language} block in:\n{}", self.text);
        found
    }

    /// Runs the `sh` blocks, and gives what they printed. Each command must exit 0, or as its comment says.
    #[track_caller]
    fn run_commands(&self, home: &Home) -> String {
        let mut printed = String::new();
        // An indented line goes on with the command above it.
        for line in self.blocks("sh").concat().replace("\\\n", "").replace("\n  ", " ").lines() {
            let stated = line.rsplit_once(" # ").and_then(|(_, comment)| comment.split_once("exit ")?.1.get(..1));
            printed += &home.run(line).exits(stated.map_or(0, |status| status.parse().unwrap())).stdout;
        }
        printed
    }
}

/// What the examples take for granted: a repository, a past session and two harnesses.
fn readers_home(model: &Model) -> Home {
    let mut home = Home::new();
    Harness::Claude.install(&mut home, model);
    Harness::Codex.install(&mut home, model);
    home.write("project/src/auth.rs", (1..=100).map(|line| format!("// line {line}\n")).collect::<String>());
    home.write("project/docs/auth.md", "# Design\n");
    home.git_init();
    write_session(&home, "old", &["Why the logouts at Acme?", "The refresh token of Acme is sent twice."]);
    home
}

/// Writes a session in which a model answered once, at a time that `date` understands.
fn write_paid_session(home: &Home, id: &str, when: &str, model: &str) {
    let time = home.run(&format!("date -u -d \"{when}\" +%FT%TZ")).ok().stdout;
    let usage = json!({ "input_tokens": 1_000_000, "output_tokens": 0 });
    let messages = [
        json!({ "role": "user", "content": format!("Task {id}") }),
        json!({ "role": "assistant", "id": id, "model": model, "usage": usage, "content": [{ "type": "text", "text": "Done" }] }),
    ];
    let line = |message: &Value| {
        let (role, cwd) = (message["role"].as_str().unwrap(), home.project());
        let line = json!({
            "type": role, "uuid": format!("{id}-{role}"), "sessionId": id, "cwd": cwd, "timestamp": time.trim(),
            "message": message,
        });
        format!("{line}\n")
    };
    home.write(format!(".claude/projects/p/{id}.jsonl"), messages.iter().map(line).collect::<String>());
}
