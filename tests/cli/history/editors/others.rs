use serde_json::{Value, json};
use wb_test_support::Home;

use super::super::{Transcript, found};
use super::{MORNING, TOKEN, database, edits, jsonl, outline, project, session, survives_in_the_archive, tokens};

#[test]
fn a_cowork_session_has_its_title_and_the_users_folder_and_is_read_once() {
    let home = Home::new();
    let mut transcript = Transcript::new(&home, "s1");
    transcript.cwd = "/sessions/calm-cray".to_owned();
    transcript.user("Prune the quince");
    let folder = ".config/Claude/local-agent-mode-sessions/org/account/local_1";
    let lines = home.read(".claude/projects/p/s1.jsonl");
    home.run("rm -r ~/.claude").ok();
    home.write(format!("{folder}/.claude/projects/-sessions/s1.jsonl"), &lines);
    home.write(format!("{folder}/audit.jsonl"), lines.replace("s1", "audit"));
    home.write(format!("{folder}/uploads/data.jsonl"), lines.replace("s1", "upload"));
    for title in ["Pruning", "Renamed"] {
        let description = json!({ "title": title, "userSelectedFolders": [project(&home)], "key": TOKEN });
        home.write(format!("{folder}.json"), description.to_string());
        session(&home, "claude:s1", title, "open -a Claude");
    }
    assert_eq!(found(&home, "quince").len(), 1);
    survives_in_the_archive(&home, ".config/Claude");
}

#[test]
fn the_agents_that_xcode_runs_are_read() {
    let home = Home::new();
    Transcript::new(&home, "s1").user("Prune the quince");
    home.run("cd ~ && mkdir -p Library/Developer/Xcode/CodingAssistant && mv .claude $_/ClaudeAgentConfig").ok();
    session(&home, "claude:s1", "Prune the quince", "xed .");
    let prompt =
        json!({ "type": "message", "role": "user", "content": [{ "type": "input_text", "text": "And the sloe" }] });
    let rollout = [
        json!({ "type": "session_meta", "payload": { "id": "x1" } }),
        json!({ "type": "response_item", "payload": prompt }),
    ];
    home.write("Library/Developer/Xcode/CodingAssistant/codex/sessions/2026/rollout-x1.jsonl", jsonl(&rollout));
    assert_eq!(home.run("wb-history search sloe").field("session"), ["codex:x1"]);
    survives_in_the_archive(&home, "Library");
}

#[test]
fn zed_is_read_in_both_versions_and_its_paths_start_above_the_project() {
    let home = Home::new();
    let table = "CREATE TABLE threads (id, summary, updated_at, data_type, data, folder_paths, created_at)";
    let threads = database(&home, ".local/share/zed/threads/threads.db", table);
    let add = |id: &str, data_type: &str, data: Vec<u8>, folders: Option<String>| {
        let insert = "INSERT INTO threads VALUES (?, 'Pruning', '2026-03-11T09:00:00+00:00', ?, ?, ?, '2026-03-10T09:00:00+00:00')";
        threads.execute(insert, rusqlite::params![id, data_type, data, folders]).unwrap();
    };
    let call = json!({ "id": "c", "name": "edit_file", "input": { "path": "project/trees.txt", "mode": "edit" } });
    let result = json!({ "tool_use_id": "c", "content": { "Text": "Edited" }, "output": { "old_text": "quince\n", "new_text": "medlar\n" } });
    let thread = json!({
        "messages": [
            { "User": { "content": [{ "Text": "Prune " }, { "Mention": { "content": "quince" } }, { "Text": "now" }] } },
            { "Agent": { "content": [{ "Thinking": { "text": "Damson" } }, { "ToolUse": call }], "tool_results": { "c": result } } },
            "Resume",
        ],
        "cumulative_token_usage": { "input_tokens": 7, "output_tokens": 5, "cache_read_input_tokens": 40 },
    });
    add("z1", "zstd", zstd::encode_all(thread.to_string().as_bytes(), 3).unwrap(), Some(project(&home)));
    assert_eq!(
        outline(&home),
        [
            "user text: Prune now",
            "user injected: quince",
            "assistant thinking: Damson",
            "assistant tool-call: edit_file",
            "tool tool-result: Edited"
        ]
    );
    assert_eq!(tokens(&session(&home, "zed:z1", "Pruning", "zed .")), [7, 5, 40, 0]);
    assert_eq!(edits(&home, "trees.txt"), ["@@\n-quince\n+medlar\n"]);

    let older = json!({ "messages": [{ "role": "user", "segments": [{ "type": "text", "text": "And the sloe" }] }] });
    add("z2", "json", older.to_string().into_bytes(), None);
    add("z3", "zstd", b"torn".to_vec(), None);
    assert_eq!(found(&home, "sloe --role user"), ["And the sloe"]);
    assert_eq!(home.run("wb-history problems").records().len(), 1);
    threads.execute("DELETE FROM threads WHERE id = 'z3'", []).unwrap();
    drop(threads);
    survives_in_the_archive(&home, ".local/share/zed");
}

#[test]
fn kiros_cli_is_read_and_a_conversation_that_moved_out_of_its_database_counts_once() {
    let home = Home::new();
    let event = |kind: &str, id: &str, part: &str, data: Value| {
        let meta = (kind == "Prompt").then(|| json!({ "timestamp": MORNING / 1000 }));
        json!({ "kind": kind, "data": { "message_id": id, "content": [{ "kind": part, "data": data }], "meta": meta } })
    };
    let edit = json!({ "command": "strReplace", "path": "trees.txt", "oldStr": "quince", "newStr": "medlar" });
    let events = [
        event("Prompt", "m1", "text", json!("Prune the tree")),
        event("AssistantMessage", "m2", "toolUse", json!({ "toolUseId": "c", "name": "write", "input": edit })),
        event(
            "ToolResults",
            "m3",
            "toolResult",
            json!({ "toolUseId": "c", "status": "success", "content": [{ "kind": "text", "data": "Replaced" }] }),
        ),
    ];
    home.write(".kiro/sessions/cli/k1.jsonl", jsonl(&events));
    home.write(".kiro/sessions/cli/k1.json", json!({ "cwd": project(&home), "title": "Pruning" }).to_string());
    let tables = format!(
        "CREATE TABLE conversations_v2 (key, conversation_id, value, created_at, updated_at);
        CREATE TABLE conversations (key, value); CREATE TABLE auth_kv (value); INSERT INTO auth_kv VALUES ('{TOKEN}');"
    );
    let older = database(&home, ".local/share/kiro-cli/data.sqlite3", &tables);
    let conversation = |id: &str, prompt: &str| {
        let exchange = json!({ "user": { "content": { "Prompt": { "prompt": prompt } } }, "assistant": { "Response": { "content": "Yes" } } });
        json!({ "conversation_id": id, "history": [exchange] }).to_string()
    };
    for (id, prompt) in [("k1", "Prune the tree"), ("k2", "And the sloe")] {
        older
            .execute("INSERT INTO conversations_v2 VALUES ('/p', ?, ?, 1, 2)", [id, &conversation(id, prompt)])
            .unwrap();
    }
    older.execute("INSERT INTO conversations VALUES ('/q', ?)", [conversation("k3", "And the fig")]).unwrap();

    session(&home, "kiro:k1", "Pruning", "kiro-cli chat --resume-id k1");
    assert_eq!(edits(&home, "trees.txt"), ["@@\n-quince\n+medlar\n"]);
    assert_eq!(found(&home, "replaced --since 2026-03-10 --until 2026-03-10"), ["Replaced"]);
    assert_eq!(["tree", "sloe", "fig"].map(|word| found(&home, &format!("{word} --role user")).len()), [1, 1, 1]);
    drop(older);
    survives_in_the_archive(&home, ".kiro .local/share/kiro-cli");
}

#[test]
fn kiros_editor_is_read_in_both_generations() {
    let home = Home::new();
    let event = |id: &str, payload: Value| json!({ "id": id, "timestamp": "2026-03-10T09:00:00Z", "payload": payload });
    let events = [
        event("1", json!({ "type": "session_start", "content": "You are Kiro." })),
        event("2", json!({ "type": "user", "content": "Prune" })),
        event("3", json!({ "type": "assistant", "operationType": "Reasoning", "content": "Damson" })),
        event("4", json!({ "type": "assistant", "operationType": "Say", "content": "Pruned." })),
    ];
    home.write(".kiro/sessions/9e/sess_1/messages.jsonl", jsonl(&events));
    home.write(".kiro/sessions/9e/sess_1/session.json", json!({ "workspacePaths": [project(&home)] }).to_string());
    assert_eq!(outline(&home), ["user text: Prune", "assistant thinking: Damson", "assistant text: Pruned."]);
    session(&home, "kiro:sess_1", "Prune", "kiro .");

    let folder = ".config/Kiro/User/globalStorage/kiro.kiroagent/workspace-sessions/L3A";
    home.write(
        format!("{folder}/sessions.json"),
        json!([{ "sessionId": "k0", "dateCreated": MORNING.to_string() }]).to_string(),
    );
    home.write(
        format!("{folder}/k0.json"),
        json!({ "history": [{ "message": { "role": "user", "content": "The sloe" } }] }).to_string(),
    );
    assert_eq!(found(&home, "sloe --since 2026-03-10"), ["The sloe"]);
}

#[test]
fn opencodes_summaries_are_no_replies_and_every_step_counts_once() {
    let home = Home::new();
    let storage = ".local/share/opencode/storage";
    let put = |path: &str, object: Value| drop(home.write(format!("{storage}/{path}.json"), object.to_string()));
    let used = |input: u64| json!({ "input": input, "output": 5, "reasoning": 2, "total": input + 5 });
    put("session/global/ses_1", json!({ "title": "New session - 2026", "directory": project(&home) }));
    put("message/ses_1/msg_1", json!({ "role": "user" }));
    put("part/msg_1/prt_1", json!({ "type": "subtask", "command": "review", "prompt": "You are a reviewer." }));
    put("message/ses_1/msg_2", json!({ "role": "assistant", "summary": true, "tokens": used(20) }));
    put("part/msg_2/prt_2", json!({ "type": "step-finish", "tokens": used(10) }));
    put("part/msg_2/prt_3", json!({ "type": "text", "text": "So far, pruning." }));
    put("part/msg_2/prt_4", json!({ "type": "step-finish", "tokens": used(20) }));
    assert_eq!(outline(&home), ["user injected: You are a reviewer.", "system injected: So far, pruning."]);
    assert_eq!(tokens(&session(&home, "opencode:ses_1", "/review", "opencode --session ses_1")), [30, 10, 0, 0]);
}

#[test]
fn messages_of_opencodes_second_version_may_belong_to_a_session_of_its_first() {
    let home = Home::new();
    let rows = r#"CREATE TABLE session (id, title, time_updated); INSERT INTO session VALUES ('s', 'Pruning', 1);
        CREATE TABLE session_message (id, session_id, type, time_created, time_updated, data);
        INSERT INTO session_message VALUES ('m', 's', 'user', 1, 1, '{"text":"Prune"}');"#;
    database(&home, ".local/share/kilo/kilo.db", rows);
    assert_eq!(outline(&home), ["user text: Prune"]);
}

#[test]
fn a_root_in_the_config_file_may_be_any_store_of_its_harness() {
    let home = Home::new();
    let chat = json!({ "requests": [{ "message": { "text": "Prune the quince" } }] });
    home.write("laptop/User/globalStorage/emptyWindowChatSessions/s1.json", chat.to_string());
    home.write_config("[history.roots]\ncopilot = [\"~/laptop/User\", \"~/typo\"]\n");
    assert_eq!(home.run("wb-history search quince").field("session"), ["copilot:s1"]);
    assert_eq!(home.run("wb-history problems").records().len(), 1);
}
