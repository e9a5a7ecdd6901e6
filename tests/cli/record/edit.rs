use serde_json::json;
use wb_test_support::Home;

use super::{REPORT, workflow_of};

#[test]
fn an_edit_is_a_new_version_and_the_old_one_stays() {
    let home = Home::new();
    let first = workflow_of(&home, REPORT);
    let flags =
        "--rename month=period --default period=May --optional 2 --expect 'Saved {{period}}' --read '3:No. {{number}}'";
    let second = home.run(&format!("wb-record edit workflow.json {flags}")).ok().record();
    assert_eq!(second["parent"], first["id"]);
    assert_eq!(second["variables"], json!([{ "name": "period", "field": "text", "default": "May" }]));
    let steps = second["text"].as_str().unwrap();
    assert!(steps.contains("2. Type {{period}} into the element “Month”, if it is there."), "{steps}");
    assert!(steps.contains("the page shows “Saved {{period}}”; read “No. {{number}}”."), "{steps}");

    let third = home.run(&format!("wb-record edit {} --drop 2", second["id"])).ok().record();
    assert_eq!(third["gates"].as_array().unwrap().len(), 2);
    assert_eq!(home.run(&format!("wb-record show {}", first["id"])).ok().record()["gates"], first["gates"]);
    assert_eq!(home.run("wb-record list --workflows").ok().records().len(), 3);
}

#[test]
fn a_wrong_edit_stores_nothing() {
    let home = Home::new();
    workflow_of(&home, &REPORT.replace("Month", "Password"));
    for (flags, code) in [
        ("--drop 4", "usage"),
        ("--drop 1,2,3", "no-steps"),
        ("--optional 1", "usage"),
        ("--rename month=day", "unknown-variable"),
        ("--rename 'password=a b'", "usage"),
        ("--default password=hunter2", "usage"),
        ("--expect 'Saved {{nothing}}'", "unknown-variable"),
        ("--expect '{{*}}'", "usage"),
        ("--read Total", "usage"),
        ("--guard delete", "usage"),
    ] {
        assert_eq!(home.run(&format!("wb-record edit workflow.json {flags}")).error()["code"], code, "{flags}");
    }
    assert_eq!(home.run("wb-record list --workflows").ok().records().len(), 1);
}

#[test]
fn only_a_person_can_lower_a_guard() {
    let home = Home::new();
    workflow_of(&home, REPORT);
    let last_status =
        |workflow: &str| home.run(&format!("{workflow} | wb-record replay - --dry-run")).field("status").pop().unwrap();
    let refusal = home.run("CLAUDECODE=1 wb-record edit workflow.json --unguard 3:save").exits(1);
    assert_eq!(refusal.error()["code"], "agent-may-not-grant");
    assert_eq!(last_status("wb-record edit workflow.json --unguard 3:save"), "planned");

    let forged = r#"sed 's/"guards":\["save"\]/"waived":["save"]/' workflow.json"#;
    assert_eq!(last_status(forged), "needs-allow");
    assert_eq!(last_status(&format!("{forged} | CLAUDECODE=1 wb-record edit - --optional 2")), "needs-allow");
    assert_eq!(last_status("CLAUDECODE=1 wb-record edit workflow.json --drop 3 --guard 2:send"), "needs-allow");
}
