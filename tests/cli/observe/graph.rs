use serde_json::json;
use wb_core::activity::ActivityKind;
use wb_core::{Grade, Observed};
use wb_test_support::Home;

use super::activity::{dispatch, kill, log};
use super::words;

/// Titles that would each mean something to one of the formats.
pub const AWKWARD: [&str; 7] = [
    r#"a"]; n1 --> n9["b \N \"#,
    "<img src=x> &lt; #35; <b>x</b>",
    "`c` **b** *i* __init__ a_b_c $$x^2$$ fa:fa-car",
    "1. direction TB %%{init}%% end",
    "- www.example.invalid a@b.example",
    "style n1 fill:#f00; 潮位 ﬂ°°60¶ß",
    "# [a](b) | {c} ~~d~~",
];

/// `first` answers, its reply goes into the packet `review`, and that is accepted by `second` but not by `third`.
pub fn story() -> Home {
    let home = Home::new();
    home.write("project/a", "a");
    let send = |run: &str, packet: &str, receipt| {
        let lock = dispatch(&home, run, "project", |event| event.packet = Some(packet.to_owned()));
        log(&home, run, receipt, |_| {});
        lock
    };
    let plan = home.run("wb-packet freeze plan a --task Plan").ok().field("id").remove(0);
    send("first", &plan, ActivityKind::HandoffAccepted);
    log(&home, "first", ActivityKind::RunEnded, |_| {});
    let observed =
        Observed::protocol(Grade::Verified, "run:first#reply".parse().unwrap(), wb_store::now()).of_text("Done");
    let reply = json!({ "id": "first#reply", "text": "Done", "observed": observed }).to_string();
    let review = home.run_with_input("wb-packet freeze review - --task Review", reply).ok().field("id").remove(0);
    kill(send("second", &review, ActivityKind::HandoffAccepted));
    send("third", &review, ActivityKind::HandoffFailed);
    home
}

#[test]
fn structure_is_drawn_apart_from_what_flowed() {
    insta::assert_snapshot!(story().run("wb-observe graph"), @r#"
    $ wb-observe graph
    flowchart LR
      n1["plan@1<br>Plan"]
      n2[("project<br>~/project")]
      n3["review@1<br>Review"]
      n4(["first<br>claude, ended"])
      n5(["second<br>claude, lost"])
      n6(["third<br>claude, not-accepted"])
      n2 -.- n1
      n2 -.- n3
      n2 -.- n4
      n2 -.- n5
      n2 -.- n6
      n4 -->|reply| n3
      n1 -->|accepted| n4
      n3 -->|accepted| n5
      n4 ==>|handoff| n5
      n3 -.-|offered| n6
    "#);
}

#[test]
fn a_handoff_needs_a_packet_that_was_accepted() {
    let run = story().run("wb-observe graph --format jsonl").ok();
    let handoffs = run.records().into_iter().filter(|edge| edge["kind"] == "handoff");
    assert_eq!(handoffs.map(|edge| words(&edge, &["from", "to"])).collect::<Vec<_>>(), ["run:first run:second"]);
}

#[test]
fn the_drawing_can_be_narrowed() {
    let home = story();
    let _live = dispatch(&home, "elsewhere", "tmp", |_| {});
    let draw = |flags: &str| home.run(&format!("wb-observe graph {flags}")).ok();
    assert!(draw("--format dot").stdout.contains(r"elsewhere\nclaude, running"));
    assert!(!draw("--here").stdout.contains("elsewhere"));
    let newest = draw("-n 1");
    assert!(!newest.stdout.contains("third") && newest.stderr.contains("3 older runs"), "{newest}");
    home.run("wb-observe graph --since 2999-01-01").exits(1);
}

#[test]
fn a_title_cannot_add_a_statement() {
    let home = Home::new();
    dispatch(&home, "r1", "project", |event| event.title = Some("a\"]\nn7 --> n8\x1b[2J".into()));
    let mermaid = home.run("wb-observe graph").ok().stdout;
    assert_eq!((mermaid.lines().count(), mermaid.matches('"').count()), (4, 4), "{mermaid}");
    let dot = home.run("wb-observe graph --format dot").ok().stdout;
    assert!(dot.contains(r#"a\"] n7 --> n8␛[2J"#), "{dot}");
}

#[test]
fn the_cache_follows_the_log_and_forgets_what_has_expired() {
    const LOG: &str = "~/.local/state/wb/activity";
    let home = Home::new();
    let states = || {
        let nodes = home.run("wb-observe graph --format jsonl").ok().records();
        let runs = nodes.iter().filter(|node| node["kind"] == "run");
        runs.map(|node| format!("{} {}", node["name"], node["state"]).replace('"', "")).collect::<Vec<_>>()
    };
    let old = dispatch(&home, "old", "project", |_| {});
    home.run(&format!("touch {LOG}/0000000002.jsonl")).ok();
    let _new = dispatch(&home, "new", "project", |_| {});
    (0..40).for_each(|_| log(&home, "new", ActivityKind::AgentResponse, |_| {}));
    assert_eq!(states(), ["old running", "new running"]);
    home.run("test -s ~/.cache/wb/observe/runs.json").ok();

    kill(old);
    log(&home, "new", ActivityKind::RunEnded, |_| {});
    assert_eq!(states(), ["old lost", "new ended"]);
    home.run(&format!("rm {LOG}/0000000001.jsonl")).ok();
    assert_eq!(states(), ["new ended"]);
}
