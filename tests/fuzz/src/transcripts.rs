//! Transcripts, in every layout of every harness.

use std::collections::HashSet;
use std::io::Read;

use serde_json::{Value, json};
use wb_core::text;
use wb_harness::transcript::json::{Json, Parser};
use wb_harness::transcript::{self, Archive, Bookmark, Entry, Position, Stamp, Transcript};
use wb_store::{Config, Places};

use crate::scratch::Scratch;
use crate::{fixtures, pick, picking};

/// A harness, and a file name that selects one of its readers.
const LAYOUTS: &[(&str, &str)] = &[
    ("antigravity", "c1.jsonl"),
    ("claude", "p/c1a0de00-0000-4000-8000-000000000001.jsonl"),
    ("claude", "p/s/subagents/agent-a1.jsonl"),
    ("cline", "cline.jsonl"),
    ("cline", "@tasks/task.jsonl"),
    ("codex", "rollout-2026-12-25T04-28-52-01a2ab75-778a-7a71-862c-ed7a4ce2a04e.jsonl"),
    ("codex", "rollout-old.json"),
    ("copilot", "s/events.jsonl"),
    ("copilot", "@vscode/chat.jsonl"),
    ("cursor", "p/agent-transcripts/s.jsonl"),
    ("cursor", "p/agent-transcripts/s.txt"),
    ("cursor", "@cli/cli.jsonl"),
    ("cursor", "@editor/editor.jsonl"),
    ("deepseek", "p/s/session.v4.jsonl"),
    ("gemini", "p/chats/session-1.jsonl"),
    ("gemini", "p/chats/session-1.json"),
    ("hermes", "h1.jsonl"),
    ("kilo", "kilo.jsonl"),
    ("kimi", "session_1.jsonl"),
    ("kiro", "kiro.jsonl"),
    ("openclaw", "main/sessions/o1.jsonl"),
    ("opencode", "s.jsonl"),
    ("pi", "p/2026_s.jsonl"),
    ("qwen", "p/chats/q1.jsonl"),
    ("roo", "roo.jsonl"),
    ("workbuddy", "p/w1.jsonl"),
    ("zed", "zed.jsonl"),
];

/// The harnesses and further stores whose readers may be unable to go on from a bookmark.
const READ_WHOLE: &[&str] = &["cli", "deepseek", "editor", "gemini", "kilo", "opencode", "roo", "tasks", "zed"];

#[derive(Debug, PartialEq)]
struct Message {
    id: String,
    text: String,
}

impl Message {
    fn of(entry: &Entry<'_>) -> Self {
        Self { id: entry.local_id.to_owned(), text: entry.text.to_owned() }
    }
}

struct Reading {
    messages: Vec<Message>,
    positions: Vec<Position>,
    bookmark: Bookmark,
}

pub fn check(input: &[u8]) {
    let Some(((harness, name), bytes)) = pick(LAYOUTS, input) else { return };
    let scratch = Scratch::new();
    let transcript = Transcript {
        format: transcript::format_by_name(transcript::format_of(&harness.parse().unwrap()).unwrap(), name.as_ref()),
        path: scratch.write(format!("root/{name}"), bytes),
        name: name.into(),
        part: None,
        stamp: Stamp::default(),
        archived: false,
    };
    let whole = read(&transcript);
    let output: usize = whole.messages.iter().map(|message| message.text.len()).sum();
    assert!(output <= 8 * bytes.len(), "{output} bytes of text came of {}", bytes.len());
    positions_lead_back(&transcript, &whole);
    if name.ends_with(".jsonl") {
        reading_on_is_reading_anew(&transcript, bytes, &whole);
        damage_stays_local(&transcript, bytes, &whole);
    }
    bytes.split(|byte| *byte == b'\n').for_each(agrees_with_serde_json);
}

/// Checks what needs no change to the file, and counts its messages.
pub(crate) fn check_whole(transcript: &Transcript) -> usize {
    let whole = read(transcript);
    positions_lead_back(transcript, &whole);
    whole.messages.len()
}

fn read(transcript: &Transcript) -> Reading {
    let (mut messages, mut positions, mut ids) = (Vec::new(), Vec::new(), HashSet::new());
    let bookmark = transcript::read(transcript, &mut |entry| {
        assert_eq!(text::normalise(entry.text), entry.text);
        assert!(entry.kind == wb_core::history::Kind::ToolResult || !entry.text.trim().is_empty());
        assert!(ids.insert(entry.local_id.to_owned()), "two messages have the id {}", entry.local_id);
        messages.push(Message::of(entry));
        positions.push(entry.position);
    })
    .unwrap();
    assert_eq!(bookmark.facts().messages, messages.len() as u64);
    Reading { messages, positions, bookmark }
}

/// The index keeps no text, so it depends on this.
fn positions_lead_back(transcript: &Transcript, whole: &Reading) {
    let mut found = vec![false; whole.positions.len()];
    transcript::reread(transcript, &whole.positions, &mut |index, entry| {
        assert_eq!(Message::of(entry), whole.messages[index]);
        assert!(!std::mem::replace(&mut found[index], true), "a message was read twice");
    })
    .unwrap();
    assert!(found.iter().all(|found| *found), "a message was not found again");
}

/// The harness may be halfway through a line when we read.
fn reading_on_is_reading_anew(transcript: &Transcript, bytes: &[u8], whole: &Reading) {
    fs_err::write(&transcript.path, &bytes[..bytes.len() / 2]).unwrap();
    let Reading { mut messages, bookmark, .. } = read(transcript);
    fs_err::write(&transcript.path, bytes).unwrap();
    let stored = Bookmark::from_bytes(&bookmark.to_bytes()).unwrap();
    let Some(resumed) = transcript::resume(transcript, stored) else {
        let store = transcript.format.store().map_or(transcript.format.harness().to_string(), str::to_owned);
        return assert!(READ_WHOLE.contains(&store.as_str()), "{store}");
    };
    let bookmark = resumed.read(&mut |entry| messages.push(Message::of(entry)));
    // Whole records count at once, but a last line that goes on with a torn one waits for its newline.
    if bytes.ends_with(b"\n") {
        assert_eq!(messages, whole.messages);
        assert_eq!(bookmark.responses(), whole.bookmark.responses());
    }
}

fn damage_stays_local(transcript: &Transcript, bytes: &[u8], whole: &Reading) {
    let at = bytes[..bytes.len() / 2].iter().rposition(|byte| *byte == b'\n').map_or(0, |newline| newline + 1);
    fs_err::write(&transcript.path, [&bytes[..at], b"{\"type\":\"user\",\"torn\xff\n", &bytes[at..]].concat()).unwrap();
    let damaged = read(transcript);
    assert_eq!(damaged.messages, whole.messages);
    let line = bytes[..at].iter().filter(|byte| **byte == b'\n').count() as u64 + 1;
    let damage = damaged.bookmark.damage();
    assert!(damage.len() > 1000 || damage.iter().any(|damage| damage.line == Some(line)), "line {line} is not named");
}

/// Our reader takes more than `serde_json` does, but must mean the same by all that both take.
fn agrees_with_serde_json(line: &[u8]) {
    fn same(ours: Json<'_>, theirs: &Value) -> bool {
        match theirs {
            Value::Null => !ours.exists(),
            Value::Bool(flag) => ours.is_true() == *flag,
            Value::Number(number) => number.as_u64().is_none_or(|number| ours.number() == Some(number)),
            Value::String(text) => ours.text().as_deref() == Some(text),
            Value::Array(items) => {
                ours.items().count() == items.len() && ours.items().zip(items).all(|(ours, item)| same(ours, item))
            }
            Value::Object(fields) => fields.iter().all(|(key, value)| {
                let named = ours.members().filter(|(name, _)| name.text().as_deref() == Some(key));
                named.last().is_some_and(|(_, ours)| same(ours, value))
            }),
        }
    }
    if let Ok(theirs) = serde_json::from_slice::<Value>(line) {
        assert!(Parser::default().whole(line).is_some_and(|ours| same(ours, &theirs)), "{theirs}");
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let cases = wb_store::read::names_in(&fixtures::path("history/cases")).unwrap();
    let homes = cases.iter().map(|case| format!("history/cases/{case}/home")).chain(["history/captured".to_owned()]);
    let homes = homes.chain(["kimi", "openclaw-jsonl", "qwen"].map(|agent| format!("history/agents/{agent}")));
    let mut seeds = Vec::new();
    for home in homes {
        // SQLite may leave files beside a database that it reads, so it gets a copy.
        let (home, scratch) = (fixtures::path(&home), Scratch::new());
        for file in fixtures::files_below(&home) {
            scratch.write(file.strip_prefix(&home).unwrap(), fs_err::read(&file).unwrap());
        }
        seeds.extend(seeds_in(&scratch.places));
    }
    let prompt = json!([{ "type": "text", "text": "<open>a.rs</open><user_query>\nFix it\n</user_query>" }]);
    let item = json!({ "type": "message", "role": "user", "content": prompt });
    let chat = json!({ "sessionId": "s", "messages": [{ "id": "m", "type": "user", "content": prompt }] });
    seeds.extend([
        input("rollout-old.json", format!("{:#}", json!({ "session": { "id": "s" }, "items": [item] }))),
        input("transcripts/s.jsonl", format!("{}\n", json!({ "role": "user", "message": { "content": prompt } }))),
        input("s.txt", "user:\n<user_query>\nFix it\n</user_query>\n\nassistant:\nFixed\n"),
        input("kilo.jsonl", export_line("part", &json!({ "type": "text", "text": "Fixed" }))),
        input("session-1.json", format!("{chat:#}")),
    ]);
    seeds.extend(agent_seeds());
    seeds.extend(seeds_of_editors());
    seeds
}

/// For the agents that have no fixture of files.
fn agent_seeds() -> [Vec<u8>; 3] {
    let lines = |lines: &[Value]| lines.iter().map(|line| format!("{line}\n")).collect::<String>();
    let step = |data: Value| json!({ "table": "step", "data": data });
    let call = json!({ "name": "run_command", "args": { "CommandLine": "\"ls\\n\n<truncated 9 bytes>" } });
    let antigravity = [
        step(
            json!({ "step_index": 0, "source": "USER_EXPLICIT", "type": "USER_INPUT", "content": "<USER_REQUEST>Go" }),
        ),
        step(json!({ "step_index": 1, "type": "PLANNER_RESPONSE", "tool_calls": [call], "output_tokens": 9 })),
        step(json!({ "step_index": 2, "source": "MODEL", "status": "DONE", "content": "Created At: 1\na.rs" })),
    ];
    let hermes = [
        json!({ "position": 0, "role": "user", "content": "[System note: new]\nGo\n\n--- Attached Context ---\na" }),
        json!({ "position": 1, "role": "assistant", "tool_calls": r#"[{"id":"c","function":{"name":"terminal"}}]"# }),
        json!({ "position": 2, "role": "tool", "tool_call_id": "c", "content": r#"{"output":"a.rs","exit_code":1}"# }),
    ];
    let workbuddy = [
        json!({ "id": "u", "type": "message", "role": "user", "content": "<user_info></user_info><user_query>Go</user_query>" }),
        json!({ "id": "a", "type": "function_call", "callId": "c", "name": "Bash", "arguments": "{}" }),
        json!({ "id": "r", "type": "function_call_result", "callId": "c", "output": "Exit Code: 1" }),
    ];
    [
        input("c1.jsonl", lines(&antigravity)),
        input("h1.jsonl", lines(&hermes.map(|row| json!({ "table": "message", "row": row })))),
        input("w1.jsonl", lines(&workbuddy)),
    ]
}

fn seeds_of_editors() -> impl Iterator<Item = Vec<u8>> {
    let call = "<thinking>Hm</thinking>\n<apply_diff>\n<path>a</path>\n<diff>\n<<<<<<< SEARCH\na\n=======\n</diff>\n</apply_diff>";
    let prompt = |text: &str| json!({ "id": "m", "role": "user", "content": [{ "type": "text", "text": text }] });
    let tool =
        json!({ "name": "run_terminal_command_v2", "params": "{\"command\":\"ls\"}", "result": "{\"output\":\"a\"}" });
    let response = json!([{ "value": "Fixed" }, { "kind": "toolInvocationSerialized", "toolId": "run_in_terminal" }]);
    let lines = [
        ("cline.jsonl", "message", prompt("<user_input mode=\"act\">Fix it</user_input>")),
        ("task.jsonl", "message", prompt("<task>Fix it</task> and [read_file for 'a'] Result:")),
        ("roo.jsonl", "message", json!({ "role": "assistant", "content": call })),
        ("cli.jsonl", "message", prompt("<timestamp>Sunday, Mar 1, 2026, 1:00 PM (UTC-3)</timestamp>Fix it")),
        ("editor.jsonl", "bubble", json!({ "type": 2, "text": "Fixed", "toolFormerData": tool })),
        ("chat.jsonl", "request", json!({ "request": { "message": { "text": "Fix it" }, "response": response } })),
        (
            "kiro.jsonl",
            "event",
            json!({ "kind": "Prompt", "data": { "content": [{ "kind": "text", "data": "Fix it" }] } }),
        ),
        (
            "zed.jsonl",
            "message",
            json!({ "Agent": { "content": [{ "ToolUse": { "name": "read_file", "input": { "path": "a" } } }] } }),
        ),
    ];
    lines.into_iter().map(|(name, table, data)| input(name, export_line(table, &data)))
}

/// One line of what a format exports from a database, or from several files.
fn export_line(table: &str, data: &serde_json::Value) -> String {
    format!("{}\n", json!({ "table": table, "row": { "id": "r" }, "data": data }))
}

fn seeds_in(places: &Places) -> Vec<Vec<u8>> {
    let roots = transcript::roots(places, &Config::default()).unwrap();
    let mut seeds = Vec::new();
    for found in transcript::discover(&roots, &Archive::new(places)).transcripts {
        let is_subagent = |name: &str| name.contains("agent-a");
        let fits = |(harness, name): &&(&str, &str)| {
            *harness == found.format.harness().as_str()
                && is_subagent(name) == is_subagent(&found.name.to_string_lossy())
        };
        let mut bytes = Vec::new();
        // One fixture ends in a torn frame.
        let _ = found.open_at(0).unwrap().read_to_end(&mut bytes);
        let layout = *LAYOUTS.iter().find(fits).unwrap();
        seeds.extend(fixtures::pieces(&bytes).into_iter().map(|piece| picking(LAYOUTS, layout, piece)));
    }
    seeds
}

/// An input for the first layout whose file name ends so.
pub(crate) fn input(ending: &str, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    picking(LAYOUTS, *LAYOUTS.iter().find(|(_, name)| name.ends_with(ending)).unwrap(), bytes)
}

#[test]
fn every_harness_has_a_layout_and_every_layout_a_seed() {
    let (harnesses, seeds) = (LAYOUTS.iter().map(|(harness, _)| *harness).collect::<HashSet<_>>(), seeds());
    assert!(transcript::formats().all(|format| harnesses.contains(format.harness().as_str())));
    assert_eq!(seeds.iter().map(|seed| seed[0]).collect::<HashSet<_>>().len(), LAYOUTS.len());
}
