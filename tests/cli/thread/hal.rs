//! A workspace that HaL wrote.

use super::*;

const BRIEFED: &str = "s_20260302091500_3fa81c07";
const ARCHIVED: &str = "s_20260303184210_b02e77d9";
const OPEN: &str = "s_20260304080005_91cc4e5a";

fn hal() -> Home {
    let home = empty_workspace();
    home.copy_fixture("thread/hal-workspace", "hal");
    home
}

#[test]
fn it_opens_as_it_is_and_nothing_is_written() {
    let home = hal();
    let before = work_files(&home);
    assert_eq!(home.run("wb-thread list").ok().field("id"), ["learn-harmonics", "tide-tables", "boat-shed"]);
    assert_eq!(home.run("wb-thread list --sessions").ok().field("id"), [OPEN, BRIEFED]);
    assert_eq!(home.run("wb-thread list --archived --channel telegram:4200117").ok().field("id"), [ARCHIVED]);
    assert_eq!(home.run("wb-thread show learn").ok().field("role"), ["null", "mounted"]);
    assert_eq!(
        home.run(&format!("wb-thread context {OPEN}")).ok().field("kind"),
        ["goal", "brief", "memory", "episode", "latest-episode", "digest"]
    );
    assert_eq!(home.run("wb-thread context boat-shed").ok().field("kind"), ["goal", "memory"]);
    assert_eq!(home.run("wb-thread rebuild").ok().stdout, "");
    assert_eq!(work_files(&home), before);
}

#[test]
fn its_pages_read_well() {
    let home = hal();
    insta::assert_snapshot!(home.run("wb-thread show tide-tables --format text").ok());
    insta::assert_snapshot!(home.run("wb-thread log s_20260302 --format text").ok());
    insta::assert_snapshot!(home.run("wb-thread context tide-tables --format text").ok());
}

#[test]
fn local_times_become_instants() {
    let run = hal().run(&format!("TZ=CST-8 wb-thread log {BRIEFED}")).ok();
    assert_eq!(run.field("time")[0], "2026-03-02T01:15:02.122Z");
}

#[test]
fn a_session_that_hal_has_open_is_read_only() {
    let home = hal();
    let before = work_files(&home);
    for command in ["mount ID boat-shed", "unmount ID learn-harmonics", "brief ID", "drop ID"] {
        let run = home.run(&format!("wb-thread {}", command.replace("ID", OPEN))).exits(1);
        assert_eq!(run.error()["code"], "session-read-only");
    }
    assert_eq!(call_hook(&home, &format!("WB_THREAD={OPEN}"), "SessionStart", json!({})), None);
    assert!(hook_failures(&home).contains("session-read-only"));
    assert_eq!(work_files(&home), before);

    call_hook(&home, "WB_THREAD=tide-tables", "SessionStart", json!({})).unwrap();
    assert_eq!(home.run("wb-thread list --open").ok().field("readOnly"), ["false", "true"]);
}

#[test]
fn manifests_and_refs_come_back_from_the_logs() {
    let home = hal();
    let logged = |session| {
        let mut manifest = manifest(&home, session);
        manifest
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !["title", "channel", "chat_id"].contains(&key.as_str()) && !key.ends_with("_at"));
        manifest
    };
    let rows = || {
        let files = ["tide-tables", "learn-harmonics"]
            .map(|slug| home.read(format!("{WORK}/threads/{slug}/refs/sessions.jsonl")));
        let row = |line: &str| {
            serde_json::from_str::<Value>(line).map(|row| (row["session_id"].clone(), row["role"].clone())).unwrap()
        };
        files.map(|text| text.lines().map(row).collect::<Vec<_>>())
    };
    let before = ([BRIEFED, ARCHIVED, OPEN].map(logged), rows());
    home.run("rm ~/hal/work/sessions/*/manifest.json && rm -r ~/hal/work/threads/*/refs && wb-thread rebuild").ok();
    assert_eq!(([BRIEFED, ARCHIVED, OPEN].map(logged), rows()), before);
}

#[test]
fn rebuilding_keeps_what_only_a_manifest_holds() {
    let home = hal();
    let file = |session| format!("{WORK}/sessions/{session}/manifest.json");
    let mut expected = manifest(&home, ARCHIVED);
    (expected["title"], expected["later"]) = (json!("Tides"), json!({ "key": [1] }));
    let mut behind = expected.clone();
    (behind["status"], behind["turn_count"], behind["last_event_seq"]) = (json!("active"), json!(0), json!(2));
    home.write(file(ARCHIVED), behind.to_string());
    home.write(file(BRIEFED), "{\"title\": \"cut");
    home.write(file(OPEN), r#"{"session_id": "in HaL's hands"}"#);

    let written = home.run("wb-thread rebuild").ok().field("path");
    assert_eq!((manifest(&home, ARCHIVED), &manifest(&home, BRIEFED)["status"]), (expected, &json!("ended")));
    assert_eq!(home.read(&written[0]), "{\"title\": \"cut");
    assert_eq!(manifest(&home, OPEN), json!({ "session_id": "in HaL's hands" }));
}
