use wb_test_support::Home;

use super::{REPORT, workflow_of};

fn set_hours_later(home: &mut Home, hours: u32) {
    home.set_env("WB_FAULT_CLOCK", (hours * 3600).to_string());
}

fn has_raw_events(home: &Home) -> bool {
    home.files_under(home.state().join("record/recordings")).keys().any(|path| path.ends_with("events.jsonl"))
}

#[test]
fn gc_takes_raw_events_after_two_days_and_leaves_the_rest() {
    let mut home = Home::new();
    let workflow = workflow_of(&home, REPORT);
    set_hours_later(&mut home, 47);
    assert_eq!(home.run("wb-record gc").ok().field("expired"), ["[]"]);
    assert!(has_raw_events(&home));

    set_hours_later(&mut home, 49);
    let id = home.run("wb-record gc").ok().field("expired/0").remove(0);
    assert!(!has_raw_events(&home));
    assert_eq!(home.run(&format!("wb-record show {id} --events")).exits(1).error()["code"], "no-events");
    assert_eq!(home.run("wb-record search save").ok().field("id"), [id.as_str()]);
    assert_eq!(home.run(&format!("wb-record workflow {id}")).ok().record()["gates"], workflow["gates"]);
    home.run(&format!("wb-record replay {} --dry-run --allow save", workflow["id"])).ok();
}

#[test]
fn search_covers_raw_events_while_they_last() {
    let mut home = Home::new();
    // A History leaves scrolling out.
    workflow_of(&home, &REPORT.replace(r#"{"type":"change""#, r#"{"type":"scroll"},{"type":"change""#));
    home.run("wb-record search scroll").ok();
    set_hours_later(&mut home, 49);
    home.run("wb-record search scroll").exits(1);
}

#[test]
fn raw_events_also_expire_in_passing() {
    let mut home = Home::new();
    workflow_of(&home, REPORT);
    set_hours_later(&mut home, 49);
    assert_eq!(home.run("wb-record list").ok().field("rawEvents"), ["false"]);
    assert!(!has_raw_events(&home));
}
