//! No session vanishes, and what can't be read is said.

use serde_json::json;
use wb_test_support::Home;

use super::readers::{codex, jsonl, side_calls};
use super::{Transcript, captured, found};

#[test]
fn records_that_yield_no_message_are_a_problem_and_every_answer_says_so() {
    let home = Home::new();
    Transcript::new(&home, "s1").user("quince");
    codex(&home, json!({ "id": "empty" }), &[("turn_context", json!({ "model": "m" }))]);
    assert_eq!(home.run("wb-history search quince").stderr, "");

    codex(&home, json!({}), &[("response_item", json!({ "speaker": "user", "words": "medlar" }))]);
    for command in ["search quince", "search medlar --no-refresh", "ask medlar", "list"] {
        let stderr = home.run(&format!("wb-history {command}")).stderr;
        assert!(stderr.contains("1 transcript could not be read"), "{command}: {stderr}");
    }
    let problems = home.run("wb-history problems");
    assert_eq!((problems.field("kind"), problems.stderr.as_str()), (vec!["invalid-structure".to_owned()], ""));
}

#[test]
fn a_torn_line_is_mentioned_only_where_it_may_hide_the_answer() {
    let home = Home::new();
    Transcript::new(&home, "s1").user("quince").raw("{\"type\":\"user\",\"message\":\"medl\n");
    assert!(
        home.run("wb-history search medlar --format text").exits(1).stderr.contains("damaged lines in 1 transcript")
    );
    assert_eq!(home.run("wb-history search quince --format text").stderr, "");
    assert_eq!(home.run("wb-history search medlar --harness codex --format text").stderr, "");
}

#[test]
fn the_doctor_warns_only_of_lines_that_may_hold_a_message() {
    let status = |home: &Home| {
        let findings = home.run("wb-history index > /dev/null; wb doctor").records();
        findings.into_iter().find(|finding| finding["id"] == "history.lines").unwrap()["status"].clone()
    };
    assert_eq!(status(&captured()), "PASS");
    let home = side_calls();
    let mut transcript = Transcript::new(&home, "s1");
    transcript.user("quince").raw(jsonl(&[json!({ "type": "next-years-latch", "sessionId": "s1", "on": true })]));
    assert_eq!(status(&home), "PASS");
    transcript.raw(jsonl(&[json!({ "type": "speech", "sessionId": "s1", "text": "medlar" })]));
    assert_eq!(status(&home), "WARN");
}

#[test]
fn a_session_is_found_by_its_name() {
    let home = Home::new();
    let name = |name: &str| jsonl(&[json!({ "type": "custom-title", "customTitle": name })]);
    let mut transcript = Transcript::new(&home, "s1");
    transcript.user("Prune the quince").reply("Done").raw(name("Espalier quince rota"));
    assert_eq!(found(&home, "rota espalier"), ["Prune the quince"]);
    assert_eq!(found(&home, "quince").len(), 1);
    for arguments in ["espalier medlar", "espalier --kind tool-call", "espalier --harness codex", "espalier --since 1d"]
    {
        assert!(found(&home, arguments).is_empty(), "{arguments}");
    }
    transcript.raw(name("Cordon"));
    assert_eq!([found(&home, "espalier").len(), found(&home, "cordon").len()], [0, 1]);
}

#[test]
fn a_transcript_that_was_emptied_or_cut_short_does_not_hide_its_copy() {
    for cut in [": >", "sed -i 2d", "rm -r ~/.cache; sed -i 2d"] {
        let home = Home::new();
        let mut transcript = Transcript::new(&home, "s1");
        transcript.user("quince").reply("medlar");
        home.run("wb-history archive").ok();
        transcript.reply("More");
        assert_eq!(home.run("wb-history index").field("files"), ["1"], "a copy of what has only grown is not indexed");
        home.run(&format!("sed -i 3d ~/.claude/projects/p/s1.jsonl; {cut} ~/.claude/projects/p/s1.jsonl")).ok();
        for _ in ["before the next copying", "after it"] {
            assert_eq!([found(&home, "quince").len(), found(&home, "medlar").len()], [1, 1], "{cut}");
            home.run("wb-history archive").ok();
        }
    }
}

#[test]
fn forgetting_a_session_forgets_its_subagents() {
    let home = side_calls();
    home.run("wb-history archive && rm -r ~/.claude ~/.codex").ok();
    for session in ["51ff20cf", "01a2cbe7-614a"] {
        assert_eq!(home.run(&format!("wb-history archive --forget {session}")).ok().records().len(), 2);
    }
}

#[test]
fn two_accounts_keep_their_indexes_and_check_each_others_packets() {
    let home = Home::new();
    Transcript::new(&home, "s1").user("quince at work");
    home.run("mv ~/.claude ~/work").ok();
    Transcript::new(&home, "s2").user("quince at home");
    let accounts = [("work", "export CLAUDE_CONFIG_DIR=~/work;"), ("home", "")];
    for (name, account) in accounts {
        assert_eq!(
            home.run(&format!("{account} wb-history search quince")).field("text"),
            [format!("quince at {name}")]
        );
        home.run(&format!("{account} wb-history search quince | wb-packet freeze {name} -")).ok();
    }
    for (_, account) in accounts {
        assert_eq!(home.run(&format!("{account} wb-history index")).field("filesRead"), ["0"]);
        home.run(&format!("{account} wb-packet check work && wb-packet check home")).ok();
    }
    home.run("rm -r ~/work; wb-packet check work").exits(3);
}
