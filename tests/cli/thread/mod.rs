mod brief;
mod context;
mod faults;
mod hal;
mod hook;
mod open;
mod rig;
mod sessions;
mod threads;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};
use wb_test_support::Home;

/// Tests keep the workspace outside the state folder, where `~/.hal` would be.
const WORK: &str = "hal/work";
const BRIEF: &str = "hal/work/threads/tides/BRIEF.md";

fn empty_workspace() -> Home {
    let mut home = Home::new();
    let root = home.path("hal");
    home.set_env("WB_THREAD_ROOT", root);
    home
}

/// A workspace with the threads `tides` and `boats`.
fn workspace() -> Home {
    let home = empty_workspace();
    home.run("wb-thread new tides --goal 'Print tide tables' && wb-thread new boats --goal 'Mend the dinghy'").ok();
    home
}

fn start(home: &Home, arguments: &str) -> String {
    home.run(&format!("wb-thread start {arguments}")).ok().field("id").remove(0)
}

fn payload(event: &str, fields: Value) -> String {
    let mut payload = json!({ "hook_event_name": event, "session_id": "c1", "cwd": "/project" });
    payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    payload.to_string()
}

/// Calls the hook after these variable assignments, and gives what it injected.
#[track_caller]
fn call_hook(home: &Home, variables: &str, event: &str, fields: Value) -> Option<String> {
    let run = home.run_with_input(&format!("{variables} wb-thread hook --harness claude"), payload(event, fields)).ok();
    let reply = run.records().pop()?;
    assert_eq!(reply["hookSpecificOutput"]["hookEventName"], event);
    Some(reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap().to_owned())
}

#[track_caller]
fn prompt(home: &Home, text: &str) -> Option<String> {
    call_hook(home, "WB_THREAD=tides", "UserPromptSubmit", json!({ "prompt": text }))
}

/// One turn on `tides` in which a file is edited. Gives the session.
fn work_a_turn(home: &Home) -> String {
    prompt(home, "Are eight terms enough?");
    call_hook(home, "", "PostToolUse", json!({ "tool_name": "Edit", "tool_input": { "file_path": "src/terms.rs" } }));
    call_hook(home, "", "Stop", json!({ "last_assistant_message": "Yes, within 9 cm." }));
    home.run("wb-thread list --open").ok().field("id").remove(0)
}

fn log_file(session: &str) -> String {
    format!("{WORK}/sessions/{session}/working-log.jsonl")
}

fn events(home: &Home, session: &str) -> Vec<Value> {
    home.read(log_file(session)).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn manifest(home: &Home, session: &str) -> Value {
    serde_json::from_str(&home.read(format!("{WORK}/sessions/{session}/manifest.json"))).unwrap()
}

/// The files of HaL's layout, without the unfinished writes that no reader sees.
fn work_files(home: &Home) -> BTreeMap<PathBuf, String> {
    let files = home.files_under(WORK).into_iter();
    let visible = files.filter(|(path, _)| !path.file_name().unwrap().as_encoded_bytes().starts_with(b"."));
    visible.map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).into_owned())).collect()
}

fn hook_failures(home: &Home) -> String {
    fs_err::read_to_string(home.state().join("hook-failures.jsonl")).unwrap_or_default()
}

#[test]
fn the_schemas_are_current() {
    wb_test_support::schemas::assert_current(&(wb_thread::TOOL.schemas)());
}
