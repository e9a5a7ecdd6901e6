//! Other programs' recordings, other programs' parsers, and other callers than a script.

use serde_json::{Value, json};
use wb_test_support::Home;
use wb_test_support::terminal::Terminal;

use super::Desk;
use super::site::Site;
use crate::record::{FLOW, workflow_of};
use crate::suite::mcp::Client;

const ORDERS: &str = r#"
<label>Month <input id=month></label>
<select id=size><option value=s>Small<option value=l>Large</select>
<table><tr><td>Ada<td><button onclick=pick('Ada')>Open</button><tr><td>Bo<td><button id=it onclick=pick('Bo')>Open</button></table>
<div><p>Alpha</p><button onclick=did('Alpha')>View</button></div><div><p>Beta</p><button id=view onclick=did('Beta')>View</button></div>
<button id=save onclick=did('saved')>Save</button>
<script>
const pick = (who) => did(`${who}-${month.value}-${size.value}`);
month.onkeydown = ({ key }) => { if (key == "Enter") did("entered"); };
</script>"#;

/// As Chrome's Recorder writes it.
fn flow(url: &str) -> String {
    let month = json!([["aria/Month"], ["#month"], ["xpath///*[@id=\"month\"]"], ["pierce/#month"]]);
    let steps = json!([
        { "type": "setViewport", "width": 1280, "height": 720 },
        { "type": "navigate", "url": url, "assertedEvents": [{ "type": "navigation", "url": url, "title": "Desk" }] },
        { "type": "click", "target": "main", "selectors": month, "offsetX": 9, "offsetY": 9 },
        { "type": "change", "target": "main", "selectors": month, "value": "March" },
        { "type": "keyDown", "target": "main", "key": "Enter" },
        { "type": "keyUp", "target": "main", "key": "Enter" },
        { "type": "change", "target": "main", "selectors": [["#size"]], "value": "l" },
        { "type": "click", "selectors": [["aria/Bo Open", "aria/Open"], ["#it"]], "offsetX": 9, "offsetY": 9 },
        { "type": "click", "selectors": [["#save"]], "offsetX": 9, "offsetY": 9 },
    ]);
    json!({ "title": "Monthly order", "steps": steps }).to_string()
}

#[test]
#[ignore = "rig"]
fn an_agent_replays_an_import_up_to_the_step_that_needs_a_person() {
    let (desk, site) = (Desk::new(), Site::showing(ORDERS));
    desk.home.run_with_input("wb-record import - --keep-values", flow(&site.url)).ok();
    let mut agent = Client::start(&desk.home, &["--with", "record"]);
    let record = |text: String| serde_json::from_str::<Value>(&text).unwrap();
    let hit = record(agent.text("record_search", json!({ "query": "monthly order" })));
    let workflow = record(agent.text("record_workflow", json!({ "id": hit["id"], "request": "April" })))["id"].take();

    let mut arguments = json!({ "workflow": workflow, "variables": { "month": "April" } });
    let result = agent.call("record_replay", arguments.clone());
    let last = record(result["content"][0]["text"].as_str().unwrap().lines().last().unwrap().to_owned());
    // Only the live page can tell that `#save` is a Save button.
    assert_eq!((&result["isError"], &last["found"]), (&json!(true), &json!("it needs --allow save")), "{result}");
    assert_eq!(site.deeds(), ["entered", "Bo-April-l"]);

    site.show(ORDERS);
    arguments["allow"] = json!(["save"]);
    assert!(agent.failure("record_replay", arguments)["message"].as_str().unwrap().contains("allow"));
    assert!(site.deeds().is_empty());

    // An import does not say what shows that the save has worked.
    let checked = format!("wb-record edit {workflow} --expect DoneDoneDone");
    desk.home.run(&format!("{checked} | wb-record replay - --allow save --timeout 60s")).ok();
    assert_eq!(site.deeds(), ["entered", "Bo-March-l", "saved"]);
}

#[test]
#[ignore = "rig"]
fn a_terminal_is_asked_for_a_variable_and_a_secret_is_not_echoed() {
    let home = Home::new();
    let name = r#"{"type":"change","selectors":[["aria/Name"]],"value":"Ada"},{"type":"change""#;
    workflow_of(&home, &FLOW.replace(r#"{"type":"change""#, name));
    let terminal = Terminal::open(&home, 120, 30);
    terminal.enter("wb-record replay workflow.json --step --allow credentials; echo status $?");
    for (question, answer) in [("token:", "hjyqueryfq"), ("name:", "Imogen"), ("password:", "kwpsecretvb")] {
        terminal.wait_for(question);
        terminal.enter(answer);
    }
    let screen = terminal.wait_for("status 0");
    assert!(screen.contains("name: Imogen") && screen.contains("1/4 open"), "{screen}");
    assert!(!screen.contains("kwpsecretvb"), "{screen}");
}
