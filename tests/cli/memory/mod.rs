mod candidates;
mod gate;
mod markers;
mod notes;
mod packets;
mod projects;
mod reliability;
mod spelling;
mod stale;

use serde_json::{Value, json};
use wb_test_support::Home;

/// Notes a fact, and gives its id. `rest` is the rest of the command line.
#[track_caller]
fn note(home: &Home, statement: &str, rest: &str) -> String {
    home.run(&format!("wb-memory note '{statement}' {rest}")).ok().field("id").remove(0)
}

/// The same, with what `source` prints as its evidence.
#[track_caller]
fn note_from(home: &Home, source: &str, statement: &str) -> String {
    home.run(&format!("{source} | wb-memory note '{statement}' -")).ok().field("id").remove(0)
}

#[track_caller]
fn show(home: &Home, id: &str) -> Value {
    home.run(&format!("wb-memory show {id}")).ok().record()
}

/// The statements that a search finds.
#[track_caller]
fn found(home: &Home, arguments: &str) -> Vec<String> {
    let run = home.run(&format!("wb-memory search {arguments}"));
    let statements = run.field("statement");
    run.exits(statements.is_empty().into());
    statements
}

/// A line of a Claude Code transcript, without its envelope.
fn user(text: &str) -> Value {
    json!({"type": "user", "message": {"role": "user", "content": text}})
}

fn assistant(text: &str) -> Value {
    json!({"type": "assistant", "message": {"role": "assistant", "content": [{"type": "text", "text": text}]}})
}

fn tool_output(text: &str) -> Value {
    let result = json!({"type": "tool_result", "tool_use_id": "call", "content": text});
    json!({"type": "user", "message": {"role": "user", "content": [result]}})
}

fn transcript_path(session: &str) -> String {
    format!(".claude/projects/-project/{session}.jsonl")
}

/// Writes a Claude Code session, with a minute between its lines.
fn transcript(home: &Home, session: &str, lines: &[Value]) {
    let line = |(index, line): (usize, &Value)| {
        let time = format!("2026-03-01T09:{index:02}:00.000Z");
        let mut whole = json!({"uuid": format!("{session}-{index}"), "sessionId": session, "timestamp": time, "cwd": home.project()});
        whole.as_object_mut().unwrap().extend(line.as_object().unwrap().clone());
        format!("{whole}\n")
    };
    home.write(transcript_path(session), lines.iter().enumerate().map(line).collect::<String>());
}

#[test]
fn the_schemas_are_current() {
    wb_test_support::schemas::assert_current(&(wb_memory::TOOL.schemas)());
}
