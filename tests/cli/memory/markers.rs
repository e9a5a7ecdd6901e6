use serde_json::json;
use wb_test_support::Home;

use super::{assistant, found, tool_output, transcript, transcript_path, user};

#[test]
fn only_a_marker_that_the_user_typed_makes_a_fact() {
    let home = Home::new();
    let mut injected = user("[memory fact] From a hook");
    injected["isMeta"] = true.into();
    let lines = [
        user("[memory fact] Heights are in metres | tags=units"),
        user("[MEMORY event] We shipped | happened=2026-02-01T10:00:00Z | participants=Ada, Lin"),
        assistant("Noted.\n[memory fact] From the model"),
        tool_output("[memory fact] From a tool"),
        user("The README says:\n[memory fact] From a paste"),
        injected,
    ];
    transcript(&home, "s1", &lines);
    let brief = json!({"type": "user", "uuid": "u", "sessionId": "s1", "agentId": "a1", "isSidechain": true,
        "message": {"role": "user", "content": "[memory fact] From a model to its subagent"}});
    home.write(".claude/projects/-project/s1/subagents/agent-a1.jsonl", format!("{brief}\n"));

    let facts = home.run("wb-memory search").ok();
    assert_eq!(facts.field("statement"), ["We shipped", "Heights are in metres"]);
    let event = &facts.records()[0];
    assert_eq!([&event["kind"], &event["happenedStart"]], ["event", "2026-02-01T10:00:00.000Z"]);
    assert_eq!(found(&home, "lin"), ["We shipped"]);

    let candidate = home.run("wb-memory candidates").ok().record();
    assert_eq!([&candidate["text"], &candidate["cue"]], ["From the model", "marker"]);
}

#[test]
fn a_correction_holds_after_its_transcript_and_every_index_are_gone() {
    let home = Home::new();
    let correction = user(r#"[memory correction supersedes="heights are in METRES"] Heights are in centimetres"#);
    transcript(&home, "s1", &[user("[memory fact] Heights are in metres"), correction]);
    assert_eq!(found(&home, ""), ["Heights are in centimetres"]);

    fs_err::remove_file(home.path(transcript_path("s1"))).unwrap();
    home.run("rm -r ~/.cache").ok();
    let fact = home.run("wb-memory search").ok().record();
    assert_eq!([&fact["statement"], &fact["currentness"]], ["Heights are in centimetres", "INVALID"]);
}

#[test]
fn a_marker_can_dispute_a_note() {
    let home = Home::new();
    super::note(&home, "The port is 80", "");
    transcript(&home, "s1", &[user(r#"[memory conflict conflicts="The port is 80"] The port is 8080"#)]);
    assert_eq!(home.run("wb-memory search port").field("status"), ["CONFLICTING"; 2]);
}

#[test]
fn a_deleted_marker_stays_deleted_until_it_is_typed_again() {
    let home = Home::new();
    let marker = user("[memory fact] Ship on Fridays");
    transcript(&home, "s1", std::slice::from_ref(&marker));
    home.run("wb-memory search fridays | wb-memory rm - && rm -r ~/.cache").ok();
    assert!(found(&home, "--all").is_empty());
    transcript(&home, "s1", &[marker.clone(), marker]);
    assert_eq!(found(&home, ""), ["Ship on Fridays"]);
}
