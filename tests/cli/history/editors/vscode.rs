use serde_json::{Value, json};
use wb_test_support::Home;

use super::super::found;
use super::{MORNING, edits, jsonl, outline, project, session, survives_in_the_archive, tokens};

const WINDOW: &str = ".config/Code/User/workspaceStorage/1f";

fn home_with_window() -> Home {
    let home = Home::new();
    let folder = format!("file://{}", project(&home).replace("project", "pr%6Fject"));
    home.write(format!("{WINDOW}/workspace.json"), json!({ "folder": folder }).to_string());
    home.write(".config/Code/User/workspaceStorage/.DS_Store", "");
    home
}

fn request(number: u64, prompt: &str, response: Value) -> Value {
    json!({ "requestId": format!("r{number}"), "timestamp": MORNING + number, "message": { "text": prompt }, "response": response })
}

#[test]
fn a_log_of_changes_is_replayed_and_what_was_taken_back_is_kept() {
    let home = home_with_window();
    let file = json!({ "kind": "inlineReference", "inlineReference": { "path": "/p/trees.txt" } });
    let log = jsonl(&[
        json!({ "kind": 0, "v": { "creationDate": MORNING, "requests": [], "inputState": { "inputText": "unsent" } } }),
        json!({ "kind": 2, "k": ["requests"], "v": [request(1, "Prune", json!([{ "value": "Draft" }])), request(2, "Undone", json!([]))] }),
        json!({ "kind": 2, "k": ["requests", 0, "response"], "i": 0, "v": [{ "value": "See " }, file, { "value": " now." }] }),
        json!({ "kind": 2, "k": ["requests"], "i": 1, "v": [request(3, "Instead", json!([]))] }),
        json!({ "kind": 1, "k": ["requests", 0, "result"], "v": { "metadata": { "promptTokens": 70, "outputTokens": 5 } } }),
        json!({ "kind": 1, "k": ["customTitle"], "v": "Pruning" }),
        json!({ "kind": 3, "k": ["inputState"] }),
    ]);
    home.write(format!("{WINDOW}/chatSessions/s1.jsonl"), format!("{log}{{\"kind\":1,\"k\":[\"cust"));
    home.write(
        format!("{WINDOW}/chatSessions/s1.json"),
        json!({ "requests": [request(9, "Stale", json!([]))] }).to_string(),
    );
    assert_eq!(
        outline(&home),
        ["user text: Prune", "assistant text: See trees.txt now.", "user text: Undone", "user text: Instead"]
    );
    assert_eq!(tokens(&session(&home, "copilot:s1", "Pruning", "code .")), [70, 5, 0, 0]);
    survives_in_the_archive(&home, ".config/Code");
}

#[test]
fn a_change_that_fits_nowhere_is_a_problem_and_the_rest_is_read() {
    let home = home_with_window();
    let log = jsonl(&[
        json!({ "kind": 0, "v": { "requests": [request(1, "Prune the quince", json!([]))] } }),
        json!({ "kind": 1, "k": ["requests", 4_000_000_000_u64, "result"], "v": 1 }),
    ]);
    home.write(format!("{WINDOW}/chatSessions/s1.jsonl"), log);
    assert_eq!(found(&home, "quince").len(), 1);
    assert!(home.run("wb-history problems").stdout.contains("s1.jsonl:2:"));
}

#[test]
fn each_call_is_given_once_and_only_an_edit_that_was_made_counts() {
    let home = home_with_window();
    let path = format!("{}/trees.txt", project(&home));
    let shown = |answer: u8| json!({ "kind": "toolInvocationSerialized", "toolId": "copilot_replaceString", "isConfirmed": { "type": answer } });
    let applied = |path: &str| json!({ "kind": "textEditGroup", "uri": { "path": path }, "edits": [[{ "text": "medlar" }]], "done": true });
    let fence = json!({ "value": "\n```\n" });
    let call = |id: &str, new: &str| {
        let arguments = json!({ "filePath": path, "oldString": "quince", "newString": new });
        json!({ "id": id, "name": "replace_string_in_file", "arguments": arguments.to_string() })
    };
    let result = |text: &str| json!({ "content": [{ "value": { "node": { "children": [{ "text": text }] } } }] });
    let mut agent =
        request(1, "Prune", json!([shown(0), shown(1), shown(1), fence, applied(&path), fence, { "value": "Done." }]));
    agent["result"]["metadata"] = json!({
        "toolCallRounds": [{ "response": "Done.", "toolCalls": [call("a", "denied"), call("b", "failed"), call("c", "medlar")] }],
        "toolCallResults": { "b": result("String replacement failed"), "c": result("Edited") },
    });
    let edit_mode = request(2, "Again", json!([applied(&format!("{}/other.txt", project(&home)))]));
    home.write(format!("{WINDOW}/chatSessions/s1.json"), json!({ "requests": [agent, edit_mode] }).to_string());
    assert_eq!(edits(&home, "trees.txt"), ["@@\n-quince\n+medlar\n"]);
    assert_eq!(edits(&home, "other.txt"), ["@@\n+medlar\n"]);
    assert_eq!(home.run("wb-history export --role assistant --kind text").field("text"), ["Done."]);
    assert_eq!(home.run("wb-history export --kind tool-call").records().len(), 4);
}

#[test]
fn the_agents_own_log_counts_only_where_the_editor_has_no_chat() {
    let home = home_with_window();
    let events = jsonl(&[json!({ "type": "user.message", "id": "e", "data": { "content": "Prune the quince" } })]);
    home.write(format!("{WINDOW}/GitHub.copilot-chat/transcripts/s1.jsonl"), events);
    session(&home, "copilot:s1", "Prune the quince", "code .");
    home.run("wb-history search quince | wb-packet freeze old -").ok();
    let chat = json!({ "requests": [request(1, "Prune the quince", json!([]))] });
    home.write(format!("{WINDOW}/chatSessions/s1.json"), chat.to_string());
    assert_eq!(home.run("wb-history search quince").field("id"), ["copilot:s1#r1.0"]);
    home.run("wb-packet check old").ok();
}
