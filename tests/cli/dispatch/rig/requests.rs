//! What a harness asks besides approvals of commands.

use serde_json::json;
use wb_test_support::Reply;

use super::Rig;
use crate::dispatch::{assert_mentions, ends, requests, wait};

/// An MCP server whose one tool asks the user, and gives back what it was told.
const SERVER: &str = r#"exec jq --unbuffered -nc '
    def reply($id; $result): {jsonrpc: "2.0", id: $id, result: $result};
    inputs | .id as $id
    | if .method == "initialize" then
        reply($id; {protocolVersion: "2025-06-18", capabilities: {tools: {}}, serverInfo: {name: "paint", version: "1"}})
      elif .method == "tools/list" then reply($id; {tools: [{name: "mix", inputSchema: {type: "object"}}]})
      elif .method == "tools/call" then
        {jsonrpc: "2.0", id: "call \($id)", method: "elicitation/create", params: {message: "Mix what?", requestedSchema:
          {type: "object", properties: {colour: {type: "string", enum: ["teal", "ochre"]}, litres: {type: "integer"}}}}}
      elif .method == null then reply($id[5:] | tonumber; {content: [{type: "text", text: (.result | tojson)}]})
      elif $id != null then {jsonrpc: "2.0", id: $id, error: {code: -32601, message: "unknown"}}
      else empty end'"#;

for_each!(an_mcp_servers_question_is_a_request: claude = Claude);
fn an_mcp_servers_question_is_a_request(rig: &Rig) {
    let server = rig.home.install_script("paint", SERVER);
    let config = rig.home.write("servers.json", json!({"mcpServers": {"paint": {"command": server}}}).to_string());
    rig.model.script([Reply::mcp("paint", "mix", json!({})), Reply::mcp("paint", "mix", json!({}))]);
    let run = rig.start(&format!("--text Mix -- --allowedTools mcp__paint__mix --mcp-config {}", config.display()));
    let asked = requests(&rig.home, &run, 1).remove(0);
    assert_eq!(asked["questions"][0], json!({"text": "Mix what? colour", "options": ["teal", "ochre"]}));
    rig.home.run("wb-attention list | wb-dispatch answer - --text teal --text 3").ok();
    requests(&rig.home, &run, 1);
    rig.home.run(&format!("wb-dispatch answer {run} --deny --text 'One tin is enough'")).ok();
    wait(&rig.home, &run).ok();
    let told = rig.last_request();
    assert!(told.contains(r#""content":{"colour":"teal","litres":3}"#) && told.contains(r#""action":"decline""#));
    assert!(told.contains("One tin is enough"));
}

for_each!(an_edit_is_shown_in_its_place: claude = Claude);
fn an_edit_is_shown_in_its_place(rig: &Rig) {
    let file = rig.home.write("project/list", "one\ntwo\nthree\n");
    let edit = json!({"file_path": file, "old_string": "wo", "new_string": "oo"});
    rig.model.script([Reply::call("Read", json!({"file_path": file})), Reply::call("Edit", edit)]);
    let run = rig.start("--text Edit");
    let diff = "--- list\n+++ list\n@@ -1,3 +1,3 @@\n one\n-two\n+too\n three\n";
    assert_eq!(requests(&rig.home, &run, 1)[0]["diff"], diff);
    let shown = rig.home.run(&format!("wb-dispatch show {run} --format text")).ok().stdout;
    assert!(shown.contains(diff) && !shown.contains("old_string"), "{shown}");
}

for_each!(an_agent_that_is_not_signed_in_names_its_methods_and_takes_the_chosen_one: gemini = Gemini);
fn an_agent_that_is_not_signed_in_names_its_methods_and_takes_the_chosen_one(rig: &Rig) {
    let settings = rig.home.read(".gemini/settings.json");
    rig.home.write(".gemini/settings.json", settings.replace("gemini-api-key", "unheard-of"));
    let (receipt, _) = ends(&rig.send("--text Go").exits(1));
    assert_mentions(&receipt["message"], "gemini needs to authenticate");
    assert_mentions(&receipt["message"], "gemini-api-key (");
    rig.home.write_config("[dispatch.agents.gemini]\nauth_method = 'gemini-api-key'");
    assert_eq!(ends(&rig.send("--text Go").ok()).1["text"], "Done.");
}
