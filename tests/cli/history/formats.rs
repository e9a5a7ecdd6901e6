//! What each harness's reader makes of its files.

use serde_json::{Value, json};
use wb_test_support::Home;

use super::{Transcript, captured, found};

/// Every message as `role kind: text`.
fn messages(home: &Home) -> Vec<String> {
    assert_eq!(home.run("wb-history problems").stdout, "");
    let describe = |message: &Value| ["role", "kind", "text"].map(|key| message[key].as_str().unwrap()).join(" ");
    home.run("wb-history export").ok().records().iter().map(describe).collect()
}

fn jsonl(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

#[test]
fn each_word_of_the_real_harnesses_is_found_once_under_its_speaker() {
    let home = captured();
    for (words, speaker) in [
        (
            "aardvark ferret capybara gazelle manatee albatross flamingo gibbon raccoon iguana urchin wombat",
            "user text",
        ),
        ("kumquat eucalyptus lavender papaya basil kohlrabi lychee zucchini ugli walnut", "assistant text"),
        ("quasar pulsar magnetar", "assistant thinking"),
        ("gooseberry", "tool tool-result"),
    ] {
        for word in words.split(' ') {
            let hit = home.run(&format!("wb-history search {word}")).record();
            assert_eq!(
                format!("{} {}", hit["role"].as_str().unwrap(), hit["kind"].as_str().unwrap()),
                speaker,
                "{word}"
            );
        }
    }
    for word in ["dulcimer", "didgeridoo", "persimmon", "yuzu"] {
        assert_eq!(found(&home, &format!("{word} --kind tool-result")).len(), 1, "{word}");
    }
    assert_eq!(home.run("wb-history problems").stdout, "");
}

#[test]
fn sessions_know_their_parents_forks_and_names() {
    let home = captured();
    let session = |id: &str| home.run(&format!("wb-history list --session {id}")).record();
    let parent = "claude:c1a0de00-0000-4000-8000-000000000011";
    assert_eq!(session(&format!("{parent}/a33"))["parent"], parent);
    assert_eq!(session("01a2ab7a-b8ce")["parent"], "codex:01a2ab7a-b7ff-7381-9fad-26711b0cab1a");
    assert_eq!(session("01a2ab75-befa")["forkedFrom"], "codex:01a2ab75-778a-7a71-862c-ed7a4ce2a04e");
    let names: Value = serde_json::from_str(home.read(".codex/session_index.jsonl").lines().last().unwrap()).unwrap();
    assert_eq!(session("01a2ab75-befa")["title"], names["thread_name"]);
    assert_eq!(home.run("wb-history list --all").records().len(), home.run("wb-history list").records().len() + 2);
}

#[test]
fn a_prompt_absorbed_during_a_turn_counts_once_and_large_output_is_read_whole() {
    let home = Home::new();
    let queue = |operation: Value| format!("{operation}\n");
    home.write(".claude/projects/p/s1/tool-results/b1.txt", "preview and the deep damson");
    Transcript::new(&home, "s1")
        .raw(queue(json!({ "type": "queue-operation", "operation": "enqueue", "content": "Also the sloe." })))
        .raw(queue(json!({ "type": "queue-operation", "operation": "remove", "reason": "absorbed_mid_turn" })))
        .shell(
            "make",
            "<persisted-output>\nOutput too large. Full output saved to: /old/place/b1.txt\n\nPreview:\npreview",
        );
    assert_eq!(found(&home, "sloe"), ["Also the sloe."]);
    assert_eq!(found(&home, "damson"), ["preview and the deep damson"]);
}

#[test]
fn the_first_codex_generation_and_editor_prompts_are_read() {
    let home = Home::new();
    let prompt = "# Context from my IDE setup:\nopen: a.rs\n## My request for Codex:\nFix it";
    let items = json!([
        { "type": "message", "role": "user", "content": [{ "type": "input_text", "text": prompt }] },
        { "type": "message", "role": "assistant", "content": [{ "type": "output_text", "text": "Fixed" }] },
    ]);
    home.write(
        ".codex/sessions/rollout-old.json",
        format!("{:#}", json!({ "session": { "id": "first" }, "items": items })),
    );
    assert_eq!(messages(&home)[1..], ["user text Fix it", "assistant text Fixed"]);
    assert_eq!(home.run("wb-history search fixed").field("id"), ["codex:first#2.0"]);
}

#[test]
fn gemini_revises_and_what_it_rewinds_stays() {
    let home = Home::new();
    let result = json!([{ "functionResponse": { "response": { "output": "a.rs" } } }]);
    let log = jsonl(&[
        json!({ "sessionId": "b30c5c96-1", "startTime": "2020-03-10T09:00:00Z" }),
        json!({ "id": "1", "type": "user", "content": [{ "text": "<session_context>x</session_context>" }, { "text": "List" }] }),
        json!({ "id": "2", "type": "gemini", "content": "Draft" }),
        json!({ "id": "2", "type": "gemini", "content": "Here", "toolCalls": [{ "id": "c", "name": "ls", "args": { "dir": "." }, "result": result }] }),
        json!({ "id": "3", "type": "user", "content": "Undone" }),
        json!({ "$rewindTo": "3" }),
    ]);
    home.write(".gemini/tmp/orchard/chats/session-2020-03-10T09-00-b30c5c96.jsonl", log);
    home.write(".gemini/projects.json", r#"{"projects":{"/proj/orchard":"orchard"}}"#);
    assert_eq!(
        messages(&home)[1..],
        [
            "user text List",
            "assistant text Here",
            "assistant tool-call ls\ndir: .",
            "tool tool-result a.rs",
            "user text Undone"
        ]
    );
    assert_eq!(home.run("wb-history list").field("cwd"), ["/proj/orchard"]);
    assert_eq!(found(&home, "a.rs"), ["a.rs"]);
}

#[test]
fn cursor_is_read_in_both_its_forms() {
    let home = Home::new();
    let query = json!([{ "type": "text", "text": "<user_query>\nNew form\n</user_query>" }]);
    home.write(
        ".cursor/projects/p/agent-transcripts/a/a.jsonl",
        jsonl(&[json!({ "role": "user", "message": { "content": query } })]),
    );
    home.write(
        ".cursor/projects/p/agent-transcripts/b.txt",
        "user:\n<user_query>\nOld form\n</user_query>\n\nassistant:\nYes\n",
    );
    let mut all = messages(&home);
    all.sort();
    assert_eq!(all, ["assistant text Yes", "user text New form", "user text Old form"]);
    assert_eq!(home.run("wb-history search yes").field("id"), ["cursor:b#1.0"]);
}

#[test]
fn opencode_is_followed_through_its_write_ahead_log_and_its_oldest_layout_is_read() {
    let home = Home::new();
    home.copy_fixture("history/cases/opencode-two-schemas/home", "");
    let database = rusqlite::Connection::open(home.path(".local/share/opencode/opencode.db")).unwrap();
    database.pragma_update(None, "journal_mode", "wal").unwrap();
    assert_eq!(found(&home, "quince").len(), 1);
    let tool = json!({ "type": "tool", "tool": "bash", "callID": "c", "state": { "input": { "command": "ls" }, "output": "greengage" } });
    database
        .execute(
            "UPDATE part SET data = ?, time_updated = time_updated + 1 WHERE id = 'prt_ses_old'",
            [tool.to_string()],
        )
        .unwrap();
    assert_eq!((found(&home, "quince").len(), found(&home, "greengage --tool bash").len()), (0, 1));

    let storage = ".local/share/opencode/storage";
    home.write(format!("{storage}/session/global/ses_file.json"), "{\n \"title\": \"Files\", \"directory\": \"/p\"\n}");
    home.write(format!("{storage}/message/ses_file/msg_1.json"), r#"{"role":"user"}"#);
    home.write(format!("{storage}/part/msg_1/prt_1.json"), r#"{"type":"text","text":"A sloe."}"#);
    assert_eq!(home.run("wb-history search sloe").field("id"), ["opencode:ses_file#prt_1.0"]);
}

#[test]
fn roots_come_from_variables_and_from_the_config_file() {
    let mut home = Home::new();
    Transcript::new(&home, "s1").user("quince");
    home.run("mv ~/.claude ~/moved && cp -r ~/moved/projects ~/laptop && sed -i s/quince/medlar/ ~/laptop/p/* && mv ~/laptop/p/s{1,2}.jsonl").ok();
    assert!(found(&home, "quince").is_empty());
    let moved = home.path("moved");
    home.set_env("CLAUDE_CONFIG_DIR", moved).write_config("[history.roots]\nclaude = [\"~/laptop\"]\n");
    assert_eq!(home.run("wb-history list").records().len(), 2);
    home.write_config("[history.roots]\nclaude = [\"~/typo\"]\n");
    assert!(home.run("wb-history list").ok().stderr.contains("typo: the config file names this root"));
    home.write_config("[history.roots]\nclod = [\"~/laptop\"]\n");
    assert_eq!(home.run("wb-history list").exits(2).error()["code"], "bad-config");
}
