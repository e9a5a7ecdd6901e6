//! A packet raises an item only while it is meant for use.

use serde_json::json;
use wb_test_support::Home;

use super::watch::Watch;
use super::{Supervisor, listed, payload, status};

/// Freezes `a.txt`, and gives the packet's id.
fn freeze(home: &Home, arguments: &str) -> String {
    home.write("project/a.txt", "one");
    home.run(&format!("wb-packet freeze {arguments} a.txt")).ok().field("id").remove(0)
}

#[test]
fn list_checks_again_and_status_goes_by_the_last_check() {
    let home = Home::new();
    home.git_init();
    freeze(&home, "auth");
    home.write("project/a.txt", "two");
    assert_eq!(status(&home), "");
    let item = home.run("cd / && wb-attention list").record();
    assert_eq!([&item["kind"], &item["title"], &item["branch"]], ["packet-stale", "auth@1", "main"]);
    assert_eq!(status(&home), "1 stale packet");

    home.run(&format!("cd / && {}", item["command"].as_str().unwrap())).ok();
    assert_eq!(status(&home), "");
    assert!(listed(&home, "kind").is_empty());

    home.run("rm a.txt; wb-packet check auth").exits(3);
    assert_eq!(status(&home), "1 invalid packet");
    home.run("wb-packet rm auth@2 auth@1").ok();
    assert_eq!(status(&home), "");
}

#[test]
fn an_agent_editing_what_it_was_sent_is_no_alarm_unless_the_packet_is_kept() {
    let home = Home::new();
    let [sent, opened, kept, refused] = ["sent", "opened", "kept --keep", "refused"].map(|name| freeze(&home, name));
    for (name, packet) in [("r1", sent), ("r2", kept)] {
        let run = Supervisor::start(&home, name, json!({"packet": packet}));
        run.say("handoff-accepted", json!({"packet": packet}));
        run.end();
    }
    Supervisor::start(&home, "r3", json!({"packet": refused})).end();
    let _interactive = Supervisor::start(&home, "r4", json!({"packet": opened, "interactive": true}));
    let prompt = payload(&home, "s", "UserPromptSubmit", json!({"prompt": "…"}));
    home.run_with_input("WB_RUN=r4 wb-attention hook --harness claude", prompt).ok();

    home.write("project/a.txt", "two");
    home.run("wb-packet check --all").exits(1);
    assert_eq!(status(&home), "2 stale packets");
    let mut titles = listed(&home, "title");
    titles.sort();
    assert_eq!(titles, ["kept@1", "refused@1"]);
}

#[test]
fn a_dismissed_packet_comes_back_when_it_lapses_anew() {
    let home = Home::new();
    freeze(&home, "auth");
    home.run("echo two > a.txt; wb-attention list | wb-attention dismiss").ok();
    assert!(listed(&home, "kind").is_empty());
    home.run("printf one > a.txt; wb-attention list; echo two > a.txt").ok();
    assert_eq!(listed(&home, "kind"), ["packet-stale"]);
}

#[test]
fn a_check_that_cannot_be_recorded_still_counts() {
    let home = Home::new();
    freeze(&home, "auth");
    home.write("project/a.txt", "two");
    assert_eq!(home.run("WB_FAULT=full:1 wb-attention list").ok().field("kind"), ["packet-stale"]);
}

#[test]
fn watch_checks_again() {
    let home = Home::new();
    freeze(&home, "auth");
    super::hook(&home, "PermissionRequest", super::bash("make"));
    let watch = Watch::start(&home, &[]);
    watch.texts(1);
    home.write("project/a.txt", "two");
    assert_eq!(watch.texts(2)[1], "file:a.txt: it has changed");
}
