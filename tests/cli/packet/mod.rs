//! wb-packet.

mod budget;
mod changes;
mod checking;
#[cfg(target_os = "linux")]
mod cost;
mod diffing;
mod drafts;
mod file_lists;
mod freezing;
mod guards;
mod ignoring;
mod inputs;
mod lock_files;
mod notebooks;
mod random_edits;
mod ranges;
mod rendering;
mod storage;
mod tokens;

use serde_json::{Value, json};
use wb_core::{Observed, Time};
use wb_test_support::Home;

const SESSION: &str = "5b1e0000-0000-4000-8000-000000000001";
const TRANSCRIPT: &str = ".claude/projects/-project/5b1e0000-0000-4000-8000-000000000001.jsonl";

/// A repository with `src/auth.rs`, whose lines are `line 1` to `line 20`, and `src/main.rs`.
fn project() -> Home {
    let home = Home::new();
    home.write("project/src/auth.rs", numbered(1..=20));
    home.write("project/src/main.rs", "fn main() {}\n");
    home.git_init();
    home
}

fn numbered(lines: std::ops::RangeInclusive<usize>) -> String {
    lines.map(|number| format!("line {number}\n")).collect()
}

/// One field of each item of a record.
fn of_items(record: &Value, field: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    record["items"].as_array().unwrap().iter().map(|item| text(&item[field])).collect()
}

fn render(home: &Home, packet: &str) -> String {
    home.run(&format!("wb-packet render {packet}")).ok().stdout
}

/// A record that shows `shown` of a source whose text is `whole`.
fn record_of(kind: &str, source: &str, whole: &str, shown: &str) -> Value {
    let observed = Observed::file(source.parse().unwrap(), Time::EPOCH).of_text(whole).showing(shown);
    json!({ "type": kind, "v": 1, "id": source, "text": shown, "observed": observed })
}

/// Writes a Claude Code session with these prompts, and gives a record for the first word of each.
fn session(home: &Home, prompts: &[&str]) -> String {
    let (mut transcript, mut records) = (String::new(), String::new());
    for (index, prompt) in prompts.iter().enumerate() {
        let (id, message) = (format!("u{index}"), json!({ "role": "user", "content": prompt }));
        transcript += &format!("{}\n", json!({ "type": "user", "uuid": id, "sessionId": SESSION, "message": message }));
        let (source, excerpt) = (format!("history:claude:{SESSION}#{id}.0"), prompt.split(' ').next().unwrap());
        records += &format!("{}\n", record_of("history.message", &source, prompt, excerpt));
    }
    home.write(TRANSCRIPT, transcript);
    records
}

#[test]
fn the_schemas_are_current() {
    wb_test_support::schemas::assert_current(&(wb_packet::TOOL.schemas)());
}
