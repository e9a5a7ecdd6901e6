//! What we make of the sessions in `record`.

use serde_json::Value;
use wb_harness::tool::Outcome;
use wb_test_support::Home;
use wb_test_support::model::{CACHED_TOKENS, INPUT_TOKENS, OUTPUT_TOKENS};

use super::{assert_outlives, edits_of, fixture, outcomes, record, speakers_of};

#[test]
#[ignore = "rig"]
fn the_real_programs_are_read_rightly() {
    let agents = std::env::var("WB_AGENTS").unwrap_or_else(|_| "qwen kimi".to_owned());
    for agent in agents.split_whitespace() {
        let (home, requests) = record::record(agent);
        if std::env::var_os("UPDATE_FIXTURES").is_some() {
            fixture::save(agent, &home, requests);
        }
        check(agent, &home, requests);
    }
}

fn check_fixture(agent: &str) {
    let (home, requests) = fixture::load(agent);
    check(agent, &home, requests);
}

#[test]
fn qwen() {
    check_fixture("qwen");
}

#[test]
fn kimi() {
    check_fixture("kimi");
}

#[test]
fn hermes() {
    check_fixture("hermes");
}

#[test]
fn openclaw() {
    check_fixture("openclaw");
}

#[test]
fn openclaw_before_its_database() {
    check_fixture("openclaw-jsonl");
}

fn check(agent: &str, home: &Home, requests: usize) {
    assert_eq!(home.run("wb-history problems").stdout, "");
    let session = check_common_work(home);
    let native_id = session["nativeId"].as_str().unwrap();
    let (folder, resume) = match agent {
        "qwen" => (".qwen", "qwen --resume"),
        "kimi" => (".kimi-code", "kimi --session"),
        "hermes" => (".hermes", "hermes --resume"),
        _ => (".openclaw", "openclaw resume"),
    };
    assert_eq!(session["resume"], format!("cd {} && {resume} {native_id}", home.project().display()));

    if agent.starts_with("openclaw") {
        assert_eq!(session["title"], "Plant the aardvark");
    } else {
        check_commands_and_fork(home, &session);
    }
    if matches!(agent, "qwen" | "hermes") {
        assert_eq!(home.run("wb-history search medlar --kind text").stdout, "");
        assert_eq!(speakers_of(home, "medlar").last().unwrap(), "user injected");
    }
    if matches!(agent, "qwen" | "kimi") {
        let subagent = session_of(home, "gibbons --role user");
        assert_eq!((&subagent["parent"], &subagent["resume"]), (&session["id"], &session["resume"]));
    }
    if agent == "hermes" {
        // It was typed before the compression and again after it, and copied twice.
        assert_eq!(speakers_of(home, "encore"), ["user text"; 2]);
    }
    check_tokens(home, requests as u64);
    assert_outlives(home, folder);
}

/// The session that has the one hit of a search.
#[track_caller]
fn session_of(home: &Home, query: &str) -> Value {
    let hit = home.run(&format!("wb-history search {query}")).record();
    let sessions = home.run("wb-history list --all").records();
    sessions.into_iter().find(|session| session["id"] == hit["session"]).unwrap()
}

fn check_common_work(home: &Home) -> Value {
    for (words, speaker) in [("aardvark ferret", "user"), ("kumquat papaya", "assistant")] {
        for word in words.split(' ') {
            assert_eq!(home.run(&format!("wb-history search {word} --kind text")).field("role"), [speaker], "{word}");
        }
    }
    assert_eq!(speakers_of(home, "gooseberry"), ["tool tool-result"]);
    assert_eq!((edits_of(home, "a.txt"), edits_of(home, "notes.txt")), (1, 0));

    let session = session_of(home, "aardvark");
    assert_eq!(session["cwd"], home.project().to_str().unwrap());
    assert!(session["startedAt"].as_str().unwrap() < session["updatedAt"].as_str().unwrap());
    let expected = [Outcome::Succeeded, Outcome::Failed, Outcome::Exited(3), Outcome::Exited(0)];
    assert_eq!(outcomes(home, session["id"].as_str().unwrap())[..4], expected);
    session
}

/// A skill, a compression, a new name and a fork.
fn check_commands_and_fork(home: &Home, session: &Value) {
    assert_eq!(home.run("wb-history search wombat --kind text").field("text"), ["/greet wombat"]);
    // A summary may quote the skill.
    assert!(speakers_of(home, "tamarind").ends_with(&["user injected".to_owned()]));
    assert_eq!(home.run("wb-history search tamarind --kind text").stdout, "");
    assert_eq!(speakers_of(home, "yuzu"), ["system injected"]);
    assert_eq!(session["title"], "Orchard work");
    assert_eq!(session_of(home, "iguana --role user")["forkedFrom"], session["id"]);
}

/// Every request counts once, whether a subagent or a compression made it, and however often it is written down.
fn check_tokens(home: &Home, requests: u64) {
    let usage = home.run("wb-history usage --by model").record();
    let counts = ["input", "cacheRead", "output"].map(|key| usage["usage"][key].as_u64().unwrap());
    assert_eq!(counts, [INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS].map(|tokens| tokens * requests));
    assert!(usage.to_string().contains("\"mock-model\""), "{usage}");
}
