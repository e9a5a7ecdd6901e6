mod agent;
mod chores;
mod desktop;
mod edit;
mod expiry;
mod histories;
mod interchange;
mod rig;
mod rows;
mod step;

use wb_test_support::Home;

const FLOW: &str = r#"{"title":"导出报表 report","steps":[
  {"type":"navigate","url":"https://app.test/login?token=canary-query"},
  {"type":"change","selectors":[["aria/Password"]],"value":"canary-secret"},
  {"type":"click","selectors":[["aria/Sign in[role=\"button\"]"]]}]}"#;

const REPORT: &str = r#"{"title":"Report","steps":[
  {"type":"navigate","url":"https://app.test/reports"},
  {"type":"change","selectors":[["aria/Month"]],"value":"March"},
  {"type":"click","selectors":[["aria/Save[role=\"button\"]"]],
   "assertedEvents":[{"type":"navigation","url":"https://app.test/saved"}]}]}"#;

/// Imports a file, and leaves its Workflow in workflow.json.
#[track_caller]
fn workflow_of(home: &Home, file: &str) -> serde_json::Value {
    home.run_with_input("wb-record import - | wb-record workflow - | tee workflow.json", file).ok().record()
}

#[test]
fn schemas_are_current() {
    wb_test_support::schemas::assert_current(&(wb_record::TOOL.schemas)());
}

#[test]
fn a_recording_whose_lock_cannot_be_read_is_not_interrupted() {
    let home = Home::new();
    let id = home.run_with_input("wb-record import -", REPORT).ok().field("id").remove(0);
    let folder = home.state().join("record/recordings").join(id);
    let manifest = folder.join("recording.json");
    home.write(&manifest, home.read(&manifest).replace("\"completed\"", "\"incomplete\""));
    // A link to itself can't be opened, even by root.
    fs_err::remove_file(folder.join("lock")).unwrap();
    std::os::unix::fs::symlink("lock", folder.join("lock")).unwrap();
    assert_eq!(home.run("wb-record status").ok().field("status"), ["incomplete"]);

    fs_err::remove_file(folder.join("lock")).unwrap();
    assert_eq!(home.run("wb-record list").ok().field("status"), ["interrupted"]);
}

#[test]
fn an_import_keeps_no_secret_and_its_login_is_guarded() {
    let home = Home::new();
    home.run_with_input("wb-record import - --keep-values", FLOW).ok();
    home.run("wb-record search invoice").exits(1);
    let plan =
        home.run("wb-record search 报表 | wb-record workflow - | wb-record replay - --dry-run --allow credentials");
    assert_eq!(plan.exits(1).field("status"), ["planned", "planned", "needs-allow"]);
    for (path, bytes) in home.files_under(".local") {
        assert!(!String::from_utf8_lossy(&bytes).contains("canary"), "{}", path.display());
    }
    assert_eq!(
        home.run("CLAUDECODE=1 wb-record replay w --allow login").exits(1).error()["code"],
        "agent-may-not-grant"
    );
}
