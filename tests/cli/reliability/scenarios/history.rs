use serde_json::{Value, json};
use wb_test_support::{Home, Run};

use crate::reliability::{Scenario, assert_all_or_nothing, cleanly, ordeals};

ordeals!(index: Index);
ordeals!(archive: Archive);

const BEFORE: &[&str] = &["quince one"];
const AFTER: &[&str] = &["quince one", "quince three", "quince two"];

/// Writes a Claude Code session with these prompts.
pub fn write_session(home: &Home, folder: &str, session: &str, prompts: &[&str]) {
    let messages: Vec<_> = prompts.iter().map(|prompt| json!({ "role": "user", "content": prompt })).collect();
    write_messages(home, folder, session, &messages);
}

/// The file appears whole, so that no reader meets half of it.
pub fn write_messages(home: &Home, folder: &str, session: &str, messages: &[Value]) {
    let line = |(index, message): (usize, &Value)| {
        let uuid = format!("{session}-{index}");
        let record = json!({ "type": message["role"], "uuid": uuid, "sessionId": session, "cwd": home.project(), "message": message });
        format!("{record}\n")
    };
    let staged = home.write(format!("tmp/{session}"), messages.iter().enumerate().map(line).collect::<String>());
    let folder = home.path(".claude/projects").join(folder);
    fs_err::create_dir_all(&folder).unwrap();
    fs_err::rename(staged, folder.join(format!("{session}.jsonl"))).unwrap();
}

/// After `first` has dealt with one session, that one grows and another begins.
fn two_sessions(home: &Home, first: &str) {
    write_session(home, "p", "s1", BEFORE);
    cleanly(home, first);
    write_session(home, "p", "s1", &["quince one", "quince two"]);
    write_session(home, "p", "s2", &["quince three"]);
}

#[track_caller]
fn sorted_texts(home: &Home, line: &str) -> Vec<String> {
    let mut texts = cleanly(home, line).field("text");
    texts.sort();
    texts
}

struct Index;

impl Scenario for Index {
    const LOOK: &str = "wb-history search quince";

    fn set_up(home: &mut Home) -> Self {
        two_sessions(home, "wb-history index");
        Self
    }

    fn command(&self) -> String {
        "wb-history index".to_owned()
    }

    fn check(&self, home: &Home, _: &Run, acknowledged: bool) {
        assert_all_or_nothing(
            &sorted_texts(home, "wb-history search quince --no-refresh"),
            BEFORE,
            AFTER,
            acknowledged,
        );
    }

    fn carry_on(&self, home: &Home) {
        assert_eq!(sorted_texts(home, "wb-history search quince"), AFTER);
    }
}

struct Archive;

/// What would be left if the harness deleted its files now.
#[track_caller]
fn archived(home: &Home) -> Vec<String> {
    fs_err::rename(home.path(".claude"), home.path("tmp/away")).unwrap();
    let texts = sorted_texts(home, "wb-history export");
    fs_err::rename(home.path("tmp/away"), home.path(".claude")).unwrap();
    texts
}

impl Scenario for Archive {
    const LOOK: &str = "wb-history search quince";

    fn set_up(home: &mut Home) -> Self {
        two_sessions(home, "wb-history archive && wb-history index");
        Self
    }

    fn command(&self) -> String {
        "wb-history archive".to_owned()
    }

    /// Each copy is acknowledged by itself, with a record.
    fn check(&self, home: &Home, run: &Run, acknowledged: bool) {
        let texts = archived(home);
        for (copy, text) in [("", "quince one"), ("s1.jsonl", "quince two"), ("s2.jsonl", "quince three")] {
            let count = texts.iter().filter(|found| *found == text).count();
            assert!(count == 1 || (count == 0 && !acknowledged && !run.stdout.contains(copy)), "{texts:?}");
        }
    }

    fn carry_on(&self, home: &Home) {
        cleanly(home, &self.command());
        assert_eq!(archived(home), AFTER);
    }
}
