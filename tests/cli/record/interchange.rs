use serde_json::{Value, json};
use wb_test_support::Home;

use super::{REPORT, workflow_of};

fn export(home: &Home, flags: &str) -> Value {
    serde_json::from_str(&home.run(&format!("wb-record export workflow.json {flags}")).ok().stdout).unwrap()
}

#[test]
fn an_export_has_a_value_only_if_one_is_given() {
    let home = Home::new();
    workflow_of(&home, REPORT);
    let flow = export(&home, "");
    let kinds: Vec<_> = flow["steps"].as_array().unwrap().iter().map(|step| &step["type"]).collect();
    assert_eq!(kinds, ["navigate", "change", "click"]);
    assert_eq!(flow["steps"][0]["url"], "https://app.test/reports");
    assert_eq!(flow["steps"][1]["value"], "{{month}}");
    assert_eq!(flow["steps"][2]["selectors"], json!([["aria/Save[role=\"button\"]"]]));
    assert_eq!(export(&home, r#"--var 'month="三月"'"#)["steps"][1]["value"], "\"三月\"");
}

#[test]
fn a_query_is_imported_as_variables_and_exported_with_their_values() {
    let home = Home::new();
    let workflow = workflow_of(&home, &REPORT.replace("/reports", "/reports?year=2026&team=a+b#page=3"));
    let names: Vec<_> = workflow["variables"].as_array().unwrap().iter().map(|variable| &variable["name"]).collect();
    assert_eq!(names, ["year", "team", "page", "month"]);
    assert!(!workflow.to_string().contains("2026&"), "{workflow}");
    let flow = export(&home, "--var year=2027 --var 'team=R&D' --var page=1 --var month=May");
    assert_eq!(flow["steps"][0]["url"], "https://app.test/reports?year=2027&team=R%26D#page=1");
}

#[test]
fn a_step_that_lost_something_is_a_gap_and_is_not_exported() {
    let home = Home::new();
    let import = home
        .run_with_input("wb-record import -", REPORT.replace("https://app.test/reports", "https://me:pw@app.test/r"))
        .ok();
    assert!(import.stderr.contains("step 1 can't be replayed") && import.stderr.contains("a password"), "{import}");
    assert_eq!(import.field("gaps"), ["1"]);
    home.run_with_input("wb-record workflow - > workflow.json", import.stdout).ok();
    for format in ["recorder", "playwright"] {
        let refusal = home.run(&format!("wb-record export workflow.json --to {format}")).exits(1);
        assert_eq!((&refusal.error()["code"], refusal.stdout.as_str()), (&json!("not-exportable"), ""));
    }
    let plan =
        |flags: &str| home.run(&format!("wb-record replay workflow.json --dry-run --until 1 {flags}")).field("status");
    assert_eq!([plan(""), plan("--url https://me:pw@app.test/r")], [["not-recorded"], ["planned"]]);
}

#[test]
fn a_field_without_a_label_still_answers_to_its_old_name() {
    let home = Home::new();
    let workflow = workflow_of(&home, &REPORT.replace("aria/Month", "#dueDate"));
    assert_eq!(workflow["variables"][0]["name"], "due_date");
    assert_eq!(export(&home, "--var text=May")["steps"][1]["value"], "May");
}

#[test]
fn an_export_imports_as_the_same_gates() {
    let home = Home::new();
    let first = workflow_of(&home, REPORT);
    let second = workflow_of(&home, &export(&home, "--var month=April").to_string());
    assert_eq!(first["gates"], second["gates"]);
}

fn memmy(ending: &str) -> String {
    let click = |role, subrole, title| {
        let accessibility = json!({ "role": role, "subrole": subrole, "title": title, "value": "canary-value" });
        (
            "mouse_click",
            json!({ "x": 7351, "y": 12, "button": "left", "clickCount": 1, "accessibility": accessibility }),
        )
    };
    let events = [
        click("AXTextField", "", "Subject"),
        ("text_input", json!({ "text": "canary-subject", "redacted": false })),
        click("AXTextField", "AXSecureTextField", "Key"),
        ("text_input", json!({ "text": "[REDACTED]", "redacted": true })),
        click("AXButton", "", "发送"),
        ("recording_stopped", json!({ "reason": ending })),
    ];
    let lines = events.into_iter().zip(1..).map(|((kind, details), sequence)| {
        json!({
            "recordType": "human_event", "sequence": sequence, "timestamp": format!("2026-03-10T09:00:0{sequence}Z"),
            "eventType": kind, "application": { "name": "Mail" }, "details": details,
        })
    });
    let head = json!({ "recordType": "human_history_metadata", "schemaVersion": 1, "title": "Write a mail" });
    std::iter::once(head).chain(lines).map(|line| line.to_string() + "\n").collect()
}

#[test]
fn a_memmy_import_keeps_the_steps_and_no_values_or_coordinates() {
    let home = Home::new();
    let workflow = workflow_of(&home, &memmy("user_stop"));
    assert_eq!([&workflow["title"], &workflow["surface"]], ["Write a mail", "macos-desktop"]);
    let plan = home.run("wb-record replay workflow.json --dry-run").exits(1);
    assert_eq!(plan.field("guards"), ["[]", r#"["credentials"]"#, r#"["send"]"#]);
    for (path, bytes) in home.files_under("") {
        let text = String::from_utf8_lossy(&bytes);
        assert!(!text.contains("canary") && !text.contains(":7351"), "{}", path.display());
    }
    assert_eq!(home.run("wb-record export workflow.json").exits(1).error()["code"], "not-a-browser-workflow");
    assert_eq!(home.run("wb-record replay workflow.json --var subject=Hi").exits(1).error()["code"], "needs-step");
}

#[test]
fn a_memmy_file_that_ends_badly_yields_no_workflow() {
    let home = Home::new();
    let whole = memmy("user_stop");
    for (file, gaps) in [(&*memmy("helper_exit:9"), 0), (&whole[..whole.len() - 20], 1)] {
        let recording = home.run_with_input("wb-record import -", file).ok().record();
        assert_eq!((&recording["status"], &recording["gaps"]), (&json!("interrupted"), &json!(gaps)));
        let history = home.run_with_input("wb-record show -", recording.to_string()).ok().field("text").remove(0);
        let windows = history.lines().filter(|line| line.ends_with(" UTC"));
        assert_eq!(windows.collect::<Vec<_>>(), ["## 2026-03-10 09:00 to 09:10 UTC"]);
        home.run_with_input("wb-record workflow -", recording.to_string()).exits(1);
    }
}
