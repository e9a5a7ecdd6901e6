//! WorkBuddy can't run on a scripted model. These sessions are made up, in the shape that others describe.

use serde_json::{Value, json};
use wb_harness::tool::Outcome;
use wb_test_support::Home;

use super::{assert_outlives, edits_of, fixture, jsonl, outcomes, speakers_of};

fn message(id: &str, role: &str, text: &str) -> Value {
    json!({ "id": id, "timestamp": 1_583_830_800_000_u64, "type": "message", "role": role, "content": [{ "text": text }] })
}

fn call(call: &str, name: &str, arguments: &Value) -> Value {
    let usage = json!({ "prompt_tokens": 100, "completion_tokens": 9, "prompt_cache_hit_tokens": 60, "cache_read_input_tokens": 0 });
    json!({
        "id": "r1", "type": "function_call", "callId": call, "name": name, "arguments": arguments.to_string(),
        "providerData": { "messageId": "r1", "model": "m", "rawUsage": usage },
    })
}

fn result(call: &str, output: &str) -> Value {
    json!({ "id": call, "type": "function_call_result", "callId": call, "status": "completed", "output": { "text": output } })
}

#[test]
fn a_session_is_read_with_its_speakers_edits_and_tokens() {
    let home = Home::new();
    let edit = |file: &str| json!({ "file_path": home.project().join(file), "old_string": "a", "new_string": "b" });
    let context = "<system-reminder data-role=\"user-context\">medlar <user_query></user_query></system-reminder>";
    let mut prompt = message("u1", "user", &format!("{context}\n<user_query>Mind <user_query> aardvark</user_query>"));
    prompt["cwd"] = json!(home.project());
    let mut interrupted = message("a2", "assistant", "Interrupted by user");
    interrupted["providerData"] = json!({ "skipRun": true });
    let lines = [
        prompt,
        json!({ "id": "r1", "type": "reasoning", "content": [], "rawContent": [{ "text": "quasar" }] }),
        message("r1", "assistant", "kumquat"),
        call("c1", "Edit", &edit("made")),
        call("c2", "Edit", &edit("failed")),
        call("c3", "Bash", &json!({ "command": "make" })),
        call("c4", "Edit", &edit("waiting")),
        result("c1", "Successfully edited"),
        result("c2", "Error: String to replace not found"),
        result("c3", "Command: make\nStdout: gooseberry\nExit Code: 2\nSignal: (none)"),
        interrupted,
        message("u2", "user", "<cb_summary>yuzu <user_query>earlier</user_query></cb_summary>"),
        message("u3", "user", "<user_query><task-notification>sloe</task-notification></user_query>"),
    ];
    home.write(".workbuddy/projects/p/s1.jsonl", jsonl(&lines));
    home.write(".workbuddy/projects/p/s1/subagents/agent-a1.jsonl", jsonl(&[message("u9", "user", "Count")]));

    assert_eq!(home.run("wb-history problems").stdout, "");
    let session = home.run("wb-history list").record();
    assert_eq!(session["title"], "Mind <user_query> aardvark");
    assert_eq!(session["usage"], json!({ "input": 40, "output": 9, "cacheRead": 60, "cacheWrite": 0 }));
    assert_eq!(home.run("wb-history list --session s1/a1").field("parent"), ["workbuddy:s1"]);
    for (words, speaker) in [
        ("medlar yuzu sloe", "user injected"),
        ("quasar", "assistant thinking"),
        ("kumquat", "assistant text"),
        ("interrupted", "system injected"),
    ] {
        words.split(' ').for_each(|word| assert_eq!(speakers_of(&home, word), [speaker], "{word}"));
    }
    assert_eq!(["made", "failed", "waiting"].map(|file| edits_of(&home, file)), [1, 0, 0]);
    assert_eq!(
        outcomes(&home, "workbuddy:s1"),
        [Outcome::Succeeded, Outcome::Failed, Outcome::Exited(2), Outcome::Unknown]
    );
    assert_outlives(&home, ".workbuddy");
}

#[test]
fn each_edition_has_its_own_link_and_a_name_from_the_sidebar_wins() {
    for edition in ["workbuddy", "workbuddy-ai"] {
        let home = Home::new();
        let lines = [message("u1", "user", "damson"), json!({ "type": "ai-title", "aiTitle": "Made up" })];
        home.write(format!(".{edition}/projects/p/s1.jsonl"), jsonl(&lines));
        let session = home.run("wb-history list").record();
        assert_eq!(session["title"], "Made up");
        assert!(session["resume"].as_str().unwrap().ends_with(&format!("open {edition}://chat/s1")), "{session}");

        let rename = "CREATE TABLE sessions(id, custom_title); INSERT INTO sessions VALUES ('s1', 'Plums')";
        fixture::database(&home.path(format!(".{edition}/workbuddy.db"))).execute_batch(rename).unwrap();
        assert_eq!(home.run("wb-history list").field("title"), ["Plums"]);
    }
}
