//! What an agent can and can't do. Its unattended replays are in `rig::joining`.

use serde_json::{Value, json};
use wb_test_support::Home;

use super::{REPORT, workflow_of};
use crate::suite::mcp::Client;

#[test]
fn an_agent_can_neither_start_a_recording_nor_allow_a_step() {
    let home = Home::new();
    let id = workflow_of(&home, REPORT)["id"].take();
    for line in ["start --title Task --browser http://127.0.0.1:9/", "capture", "replay workflow.json --allow save"] {
        let refusal = home.run(&format!("WB_RUN=r1 wb-record {line}")).exits(1).error();
        assert_eq!(refusal["code"], "agent-may-not-grant", "{line}");
    }

    let mut agent = Client::start(&home, &["--with", "record"]);
    let tools = agent.request("tools/list", json!({}))["result"]["tools"].take();
    let mut names: Vec<_> = tools.as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    names.retain(|name| name.starts_with("record_"));
    assert_eq!(names, ["record_search", "record_workflow", "record_replay", "record_step"]);
    assert_eq!(agent.failure("record_replay", json!({ "workflow": id }))["code"], "missing-variable");

    let mut step = |mut arguments: Value| {
        arguments["variables"] = json!({ "month": "May" });
        let result = agent.call("record_step", arguments);
        serde_json::from_str::<Value>(result["content"][0]["text"].as_str().unwrap().lines().last().unwrap()).unwrap()
    };
    let replay = step(json!({ "id": id }))["replay"].take();
    step(json!({ "id": replay, "gate": 1, "evidence": "https://app.test/reports" }));
    assert_eq!(step(json!({ "id": replay, "gate": 2, "evidence": "May" }))["status"], "needs-allow");
    assert_eq!(step(json!({ "id": replay, "allow": ["save"] }))["type"], "error");
    assert_eq!(step(json!({ "id": replay, "gate": 3, "evidence": "https://app.test/saved" }))["status"], "needs-allow");
}
