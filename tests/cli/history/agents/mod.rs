//! Qwen Code, Kimi Code, Hermes, OpenClaw, Antigravity and WorkBuddy.
//!
//! The first four run on a scripted model: `record` has each do the same work, and `real` checks what we make of it,
//! both fresh and as the fixtures that it left. To write the fixtures anew:
//!
//! ```text
//! UPDATE_FIXTURES=1 WB_AGENTS='qwen kimi hermes openclaw openclaw-jsonl' tests/rig/run history::agents
//! ```

mod antigravity;
mod fixture;
mod real;
mod record;
mod stores;
mod workbuddy;

use serde_json::Value;
use wb_test_support::Home;

fn jsonl(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// The role and kind of each message that holds a word, whatever its kind.
#[track_caller]
fn speakers_of(home: &Home, word: &str) -> Vec<String> {
    let kinds = "--kind text --kind thinking --kind tool-call --kind tool-result --kind injected";
    let hits = home.run(&format!("wb-history search {word} {kinds}")).records();
    let mut speakers: Vec<_> =
        hits.iter().map(|hit| ["role", "kind"].map(|key| hit[key].as_str().unwrap()).join(" ")).collect();
    speakers.sort();
    speakers
}

/// How many edits of a file `touched` knows to have happened.
#[track_caller]
fn edits_of(home: &Home, file: &str) -> usize {
    let touches = home.run(&format!("wb-history touched {file}")).records();
    touches.iter().filter(|touch| touch["access"] == "edit" && touch["observed"]["verification"] == "OBSERVED").count()
}

/// How each tool call of a session ended.
#[track_caller]
fn outcomes(home: &Home, session: &str) -> Vec<wb_harness::tool::Outcome> {
    use wb_harness::transcript;

    let places = wb_store::Places::in_home(home.root());
    let found = transcript::transcripts_of(&places, &wb_store::Config::default(), &session.parse().unwrap()).unwrap();
    let mut calls = Vec::new();
    let outcomes =
        transcript::read_session(&found, &mut |_, entry| calls.extend(entry.tool_call().map(|_| entry.dedup_key)));
    let outcomes = outcomes.unwrap();
    calls.into_iter().map(|call| outcomes.of(call)).collect()
}

/// Checks that every message reads the same from the archive, once the harness's own folder is gone.
#[track_caller]
fn assert_outlives(home: &Home, folder: &str) {
    let messages = || {
        let run = home.run("wb-history export").ok();
        let mut all: Vec<_> = run.field("id").into_iter().zip(run.field("text")).collect();
        all.sort();
        all
    };
    let sessions = || {
        let run = home.run("wb-history list --all").ok();
        let mut all: Vec<_> =
            run.records().iter().map(|one| format!("{} {} {}", one["id"], one["cwd"], one["usage"])).collect();
        all.sort();
        all
    };
    let before = (messages(), sessions());
    assert!(!before.0.is_empty());
    home.run(&format!("wb-history archive && rm -r ~/{folder}")).ok();
    assert_eq!((messages(), sessions()), before);
}
