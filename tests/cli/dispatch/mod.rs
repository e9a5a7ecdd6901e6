//! wb-dispatch. The plain tests drive a scripted stand-in for an agent; `rig` drives the real ones.

mod acp;
mod answers;
mod applying;
mod changes;
mod crashes;
mod guards;
mod keys;
mod removal;
mod resuming;
mod rig;
mod runs;
mod verifying;
mod worktrees;

use serde_json::Value;
use wb_test_support::{Home, Run, eventually, schemas, stand_in};

#[test]
fn the_schemas_are_current() {
    schemas::assert_current(&(wb_dispatch::TOOL.schemas)());
}

/// A home whose `claude` is the stand-in, and the harness by default.
fn home_with(turn: &str) -> Home {
    let mut home = Home::new();
    stand_in::install(&home, turn);
    let config = home.write("dispatch.toml", "[dispatch]\nto = 'claude'\n");
    home.set_env("WB_CONFIG", config);
    home
}

/// The same in a repository, where `list` holds the numbers 1 to 9, `old` a word, and `*.log` is ignored.
fn repository_with(turn: &str) -> Home {
    let home = home_with(turn);
    home.run("seq 9 > list; echo old > old; echo '*.log' > .gitignore").ok();
    home.git_init();
    home
}

/// `status path` for each of a result's changes.
#[track_caller]
fn changes(result: &Value) -> Vec<String> {
    let files = result["changes"].as_array().unwrap_or_else(|| panic!("no changes in {result}"));
    files.iter().map(|file| format!("{} {}", text(&file["status"]), text(&file["path"]))).collect()
}

/// Sends to a new worktree and waits. Gives the run's id and its result.
#[track_caller]
fn in_worktree(home: &Home, flags: &str) -> (String, Value) {
    let (_, result) = ends(&home.run(&format!("wb-dispatch send --text Go --worktree --wait {flags}")).ok());
    (text(&result["run"]).to_owned(), result)
}

/// Adds to the `[dispatch]` table of a home made by [`home_with`].
fn configure(home: &Home, toml: &str) {
    home.write("dispatch.toml", format!("{}{toml}\n", home.read("dispatch.toml")));
}

/// Sends, expects acceptance, and gives the run's id.
#[track_caller]
fn start(home: &Home, flags: &str) -> String {
    let sent = home.run(&format!("wb-dispatch send {flags}")).ok();
    assert_eq!(sent.field("status"), ["ACCEPTED"]);
    sent.field("id").remove(0)
}

#[track_caller]
fn wait(home: &Home, run: &str) -> Run {
    home.run(&format!("wb-dispatch wait {run} --timeout 200"))
}

/// The receipt and the result that `send --wait` printed.
#[track_caller]
fn ends(sent: &Run) -> (Value, Value) {
    let [receipt, result] = sent.records().try_into().unwrap_or_else(|_| panic!("not two records\n{sent}"));
    assert_eq!((&receipt["type"], &result["type"]), (&"receipt".into(), &"result".into()));
    (receipt, result)
}

/// The open requests, once there are `count` of them.
#[track_caller]
fn requests(home: &Home, run: &str, count: usize) -> Vec<Value> {
    eventually("a request", || {
        let shown = home.run(&format!("wb-dispatch show {run}")).ok();
        let summary = shown.records().remove(0);
        assert!(summary["outcome"].is_null(), "the run ended without asking\n{shown}");
        summary["requests"].as_array().filter(|open| open.len() == count).cloned()
    })
}

#[track_caller]
fn events(home: &Home, run: &str) -> Vec<Value> {
    home.run(&format!("wb-dispatch events {run}")).ok().records()
}

fn kinds(events: &[Value]) -> Vec<&str> {
    events.iter().map(|event| text(&event["kind"])).collect()
}

#[track_caller]
fn first<'a>(events: &'a [Value], kind: &str) -> &'a Value {
    events.iter().find(|event| event["kind"] == kind).unwrap_or_else(|| panic!("no {kind} in {:?}", kinds(events)))
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

#[track_caller]
fn assert_mentions(value: &Value, words: &str) {
    assert!(text(value).contains(words), "{value} does not mention `{words}`");
}

/// Whether the process whose id a command wrote to this file is running.
fn is_running(home: &Home, pid_file: &str) -> bool {
    let pid = home.read(pid_file).trim().to_owned();
    // A container's first process may never collect its orphans.
    let is_zombie = fs_err::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "));
    !is_zombie && home.run(&format!("kill -0 {pid}")).status == 0
}

fn wait_for_file(home: &Home, path: &str) {
    eventually(path, || fs_err::read(home.path(path)).ok().filter(|bytes| !bytes.is_empty()));
}
