use wb_test_support::Home;

use super::{REPORT, workflow_of};

#[test]
fn each_gate_opens_only_on_evidence_of_the_last() {
    let mut home = Home::new();
    workflow_of(&home, REPORT);
    assert_eq!(home.run("wb-record replay workflow.json --step").error()["code"], "missing-variable");
    home.set_env("WB_VAR_MONTH", "canary-month");
    let first = home.run("wb-record replay workflow.json --step").ok();
    assert_eq!(first.field("status"), ["open"]);
    let step = |flags: &str| home.run(&format!("wb-record replay {} --step {flags}", first.field("replay")[0]));

    assert_eq!(step("--gate 2 --evidence canary-month").exits(1).error()["code"], "wrong-gate");
    assert_eq!(step("--gate 1 --evidence done").exits(1).field("status"), ["no-effect"]);
    assert_eq!(step("").ok().field("gate"), ["1"]);
    assert_eq!(step("--gate 1 --evidence https://app.test/reports").ok().field("status"), ["passed", "open"]);
    assert_eq!(step("--gate 2 --evidence 'Month: May'").exits(1).field("status"), ["no-effect"]);
    assert_eq!(step("--gate 2 --evidence 'Month: canary-month'").exits(1).field("status"), ["passed", "needs-allow"]);

    let saved = "--gate 3 --evidence https://app.test/saved";
    assert_eq!(step(saved).exits(1).field("status"), ["needs-allow"]);
    assert_eq!(step("--allow save").ok().field("status"), ["open"]);
    assert_eq!(step(saved).ok().field("status"), ["passed"]);
    assert_eq!(step(saved).exits(1).error()["code"], "replay-finished");
    for (path, bytes) in home.files_under("") {
        assert!(!String::from_utf8_lossy(&bytes).contains("canary"), "{}", path.display());
    }
}
