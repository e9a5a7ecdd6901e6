use rusqlite::Connection;
use serde_json::{Value, json};
use wb_test_support::Home;

use super::super::found;
use super::{MORNING, TOKEN, database, edits, jsonl, outline, project, session, survives_in_the_archive};

const TABLES: &str = "CREATE TABLE ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);
    CREATE TABLE cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB);";

struct Editor(Connection);

impl Editor {
    fn new(home: &Home, folder: &str) -> Self {
        let editor = Self(database(home, &format!("{folder}/state.vscdb"), TABLES));
        editor.0.execute("INSERT INTO ItemTable VALUES ('cursorAuth/accessToken', ?)", [TOKEN]).unwrap();
        editor
    }

    fn put(&self, table: &str, key: &str, value: impl ToString) {
        self.0.execute(&format!("INSERT INTO {table} VALUES (?, ?)"), [key, &value.to_string()]).unwrap();
    }

    /// The bubbles' ids count down, so that only the chat's list can give their order. A null has no row.
    fn chat(&self, id: &str, bubbles: &[Value]) {
        let ids: Vec<_> = (0..bubbles.len()).map(|place| format!("b{}", 99 - place)).collect();
        let headers: Vec<_> = ids.iter().map(|id| json!({ "bubbleId": id })).collect();
        let description = json!({
            "name": "Pruning", "createdAt": MORNING, "fullConversationHeadersOnly": headers, "blobEncryptionKey": TOKEN,
        });
        self.put("cursorDiskKV", &format!("composerData:{id}"), description);
        for (bubble_id, bubble) in ids.iter().zip(bubbles).filter(|(_, bubble)| !bubble.is_null()) {
            self.put("cursorDiskKV", &format!("bubbleId:{id}:{bubble_id}"), bubble);
        }
    }
}

fn said(kind: u8, text: &str) -> Value {
    json!({ "type": kind, "text": text })
}

fn tool(name: &str, status: &str, parameters: Value, result: Value) -> Value {
    let call =
        json!({ "name": name, "status": status, "params": parameters.to_string(), "result": result.to_string() });
    json!({ "type": 2, "toolFormerData": call })
}

fn slug(path: &str) -> String {
    path.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

fn agent_transcript(home: &Home, folder: &str, id: &str, turns: &[(&str, &str)]) {
    let line =
        |role, text: String| json!({ "role": role, "message": { "content": [{ "type": "text", "text": text }] } });
    let turn = |(prompt, reply): &(&str, &str)| {
        [line("user", format!("<user_query>\n{prompt}\n</user_query>")), line("assistant", (*reply).to_owned())]
    };
    let lines: Vec<_> = turns.iter().flat_map(turn).collect();
    home.write(format!(".cursor/projects/{}/agent-transcripts/{id}/{id}.jsonl", slug(folder)), jsonl(&lines));
}

#[test]
fn a_chat_in_the_editor_is_read_while_it_is_written_and_its_keys_are_not() {
    let home = Home::new();
    let editor = Editor::new(&home, "Library/Application Support/Cursor/User/globalStorage");
    let header = json!({ "composerId": "c1", "workspaceIdentifier": { "uri": { "fsPath": project(&home) } } });
    editor.put("ItemTable", "composer.composerHeaders", json!({ "allComposers": [header, { "composerId": "draft" }] }));
    editor.put("cursorDiskKV", "composer.content.1", "quince\n");
    editor.put("cursorDiskKV", "composer.content.2", "medlar\n");
    editor.chat("draft", &[]);
    let file = json!({ "relativeWorkspacePath": "trees.txt" });
    let contents = json!({ "beforeContentId": "composer.content.1", "afterContentId": "composer.content.2" });
    editor.chat(
        "c1",
        &[
            said(1, "Prune the tree"),
            json!({ "type": 2, "thinking": { "text": "The damson may matter." }, "createdAt": "2026-03-10T09:05:00Z" }),
            tool("edit_file_v2", "completed", file.clone(), contents),
            tool("edit_file_v2", "cancelled", file, Value::Null),
            tool(
                "run_terminal_command_v2",
                "completed",
                json!({ "command": "make" }),
                json!({ "output": "sloe", "exitCode": 2 }),
            ),
            said(2, "Pruned."),
        ],
    );
    assert_eq!(
        outline(&home),
        [
            "user text: Prune the tree",
            "assistant thinking: The damson may matter.",
            "assistant tool-call: edit_file_v2",
            "assistant tool-call: edit_file_v2",
            "tool tool-result: ",
            "assistant tool-call: run_terminal_command_v2",
            "tool tool-result: sloe",
            "assistant text: Pruned."
        ]
    );
    let listed = session(&home, "cursor:c1", "Pruning", "cursor .");
    assert!(listed["updatedAt"].as_str().unwrap().starts_with("2026-03-10T09:05"));
    assert_eq!(edits(&home, "trees.txt"), ["@@\n-quince\n+medlar\n"]);
    assert!(home.run("wb-history show c1 --format html").stdout.contains("exit 2"));
    assert!(found(&home, TOKEN).is_empty());
    drop(editor);
    survives_in_the_archive(&home, "Library");
}

#[test]
fn only_the_chat_that_changed_is_read_again_in_a_small_database_and_in_a_large_one() {
    for padding in [0, 40 << 20] {
        let home = Home::new();
        let editor = Editor::new(&home, ".config/Cursor/User/globalStorage");
        editor.0.execute("INSERT INTO cursorDiskKV VALUES ('agentKv:blob:1', zeroblob(?))", [padding]).unwrap();
        ["c1", "c2", "c3"].iter().for_each(|id| editor.chat(id, &[said(1, "Prune"), said(2, &format!("quince {id}"))]));
        let files_read = || home.run("wb-history index").record()["filesRead"].clone();
        assert_eq!(files_read(), 3);
        editor.put("ItemTable", "workbench.colorTheme", "dark");
        assert_eq!(files_read(), 0);
        let in_place =
            "UPDATE cursorDiskKV SET value = replace(value, 'quince', 'medlar') WHERE key LIKE 'bubbleId:c2:%'";
        editor.0.execute(in_place, []).unwrap();
        assert_eq!(files_read(), 1);
        assert_eq!(found(&home, "medlar"), ["medlar c2"]);
    }
}

#[test]
fn a_session_in_two_stores_is_one_with_all_its_text_and_its_packets() {
    let home = Home::new();
    let turns = [("Prune the quince", "[REDACTED]"), ("And the sloe", "The sloe is done.")];
    agent_transcript(&home, &project(&home), "c1", &turns);
    home.run("wb-history search quince | wb-packet freeze old -").ok();
    let old_id = home.run("wb-history search quince").field("id").remove(0);

    let editor = Editor::new(&home, ".config/Cursor/User/globalStorage");
    editor.chat("c1", &[said(1, "Prune the quince"), said(2, "It is pruned."), Value::Null, Value::Null]);
    assert_eq!(
        outline(&home),
        [
            "user text: Prune the quince",
            "assistant text: It is pruned.",
            "user text: And the sloe",
            "assistant text: The sloe is done."
        ]
    );
    session(&home, "cursor:c1", "Pruning", "cursor .");
    home.run("wb-packet check old").ok();
    assert_eq!(home.run(&format!("wb-history show '{old_id}'")).ok().field("text"), ["Prune the quince"]);
    drop(editor);
    survives_in_the_archive(&home, ".config/Cursor");
    survives_in_the_archive(&home, ".cursor");
    home.run("wb-packet check old").ok();
}

#[test]
fn older_releases_list_a_chat_under_its_window_and_damage_stays_local() {
    let home = Home::new();
    let window = ".config/Cursor/User/workspaceStorage/1f";
    home.write(
        format!("{window}/workspace.json"),
        json!({ "folder": format!("file://{}", project(&home)) }).to_string(),
    );
    Editor::new(&home, window).put(
        "ItemTable",
        "composer.composerData",
        json!({ "allComposers": [{ "composerId": "c1" }] }),
    );
    let editor = Editor::new(&home, ".config/Cursor/User/globalStorage");
    let inline = json!({ "conversation": [said(1, "Prune the quince")], "subagentComposerIds": ["c2"] });
    editor.put("cursorDiskKV", "composerData:c1", inline);
    editor.chat("c2", &[said(1, "Count the trees"), said(2, "Four")]);
    editor.put("cursorDiskKV", "bubbleId:c2:b98", "{ torn");
    session(&home, "cursor:c1", "Prune the quince", "cursor .");
    assert_eq!(home.run("wb-history list --session c2").record()["parent"], "cursor:c1");
    assert!(home.run("wb-history problems").record()["message"].as_str().unwrap().contains("state.vscdb, session c2"));
}

#[test]
fn the_clis_store_adds_results_to_its_transcript() {
    let home = Home::new();
    agent_transcript(&home, "/elsewhere", "a1", &[("Prune the quince", "Pruned.")]);
    let store = database(
        &home,
        ".cursor/chats/9e/a1/store.db",
        "CREATE TABLE meta (key, value); CREATE TABLE blobs (id, data);",
    );
    let about = json!({ "name": "New Agent", "createdAt": MORNING, "blobEncryptionKey": TOKEN });
    store.execute("INSERT INTO meta VALUES ('0', hex(?))", [about.to_string()]).unwrap();
    store.execute("INSERT INTO blobs VALUES ('root', x'0a20ff')", []).unwrap();
    let edit = json!({ "path": "trees.txt", "old_string": "quince", "new_string": "medlar" });
    let messages = [
        json!({ "role": "system", "content": "You are an agent." }),
        json!({ "role": "user", "content": format!("<user_info>\nWorkspace Path: {}\n</user_info>", project(&home)) }),
        json!({ "role": "user", "content": [{ "type": "text", "text": "<user_query>\nPrune the quince\n</user_query>" }] }),
        json!({ "role": "assistant", "content": [{ "type": "tool-call", "toolCallId": "t", "toolName": "StrReplace", "args": edit }] }),
        json!({ "role": "tool", "content": [{ "type": "tool-result", "toolCallId": "t", "result": "It has been updated." }] }),
        json!({ "role": "assistant", "content": [{ "type": "text", "text": "Pruned." }] }),
    ];
    for (id, message) in messages.iter().enumerate() {
        store
            .execute("INSERT INTO blobs VALUES (?, CAST(? AS BLOB))", [format!("f{id}"), message.to_string()])
            .unwrap();
    }
    assert_eq!(
        outline(&home),
        [
            "user injected: <user_info>",
            "user text: Prune the quince",
            "assistant tool-call: StrReplace",
            "tool tool-result: It has been updated.",
            "assistant text: Pruned."
        ]
    );
    session(&home, "cursor:a1", "Prune the quince", "cursor-agent --resume a1");
    assert_eq!(edits(&home, "trees.txt").len(), 1);
    drop(store);
    survives_in_the_archive(&home, ".cursor");
}

#[test]
fn the_agents_transcript_has_times_and_whole_prompts_and_no_placeholders() {
    let home = Home::new();
    let prompt = "<timestamp>Tuesday, Mar 10, 2026, 9:05 AM (UTC-7)</timestamp>\n<user_query>\nIs </user_query> safe?\n</user_query>";
    let replies = ["Yes.\n\n[REDACTED]", "[REDACTED]", "The log says [REDACTED]"];
    let mut lines = vec![json!({ "role": "user", "message": { "content": prompt } })];
    lines.extend(replies.map(|text| json!({ "role": "assistant", "message": { "content": text } })));
    home.write(".cursor/projects/p/agent-transcripts/a/a.jsonl", jsonl(&lines));
    let said = home.run("wb-history export --kind text --since 2026-03-10T16:05:00Z --until 2026-03-10T16:06:00Z");
    assert_eq!(said.field("text"), ["Is </user_query> safe?", "Yes.", "The log says [REDACTED]"]);
}

#[test]
fn a_transcript_in_a_shape_that_is_not_known_is_a_problem() {
    let home = Home::new();
    home.write(".config/Code/User/globalStorage/emptyWindowChatSessions/b.json", r#"{"turns":["Prune"]}"#);
    home.write(".config/Cursor/User/globalStorage/state.vscdb", "This is no database, though it is named like one.");
    assert_eq!(home.run("wb-history problems").records().len(), 2);
}

#[test]
fn the_text_form_has_thinking_calls_and_results() {
    let home = Home::new();
    let text = "user:\nPrune\n\nassistant:\nI will.\n[Thinking] Damson\n[Tool call] Shell\n  command: ls\n[Tool result]\n  a.rs\n\nDone.\n";
    home.write(".cursor/projects/p/agent-transcripts/a.txt", text);
    assert_eq!(
        outline(&home)[1..],
        [
            "assistant text: I will.",
            "assistant thinking: Damson",
            "assistant tool-call: Shell",
            "tool tool-result: a.rs",
            "assistant text: Done."
        ]
    );
}

#[test]
fn a_project_is_known_by_its_slug_whether_or_not_it_exists() {
    let home = Home::new();
    home.write("project/sub.dir/file", "");
    agent_transcript(&home, &format!("{}/sub.dir", project(&home)), "below", &[("quince", "Yes")]);
    agent_transcript(&home, &format!("{}-two", project(&home)), "beside", &[("quince", "Yes")]);
    assert_eq!(home.run("wb-history list --here").field("id"), ["cursor:below"]);
    assert_eq!(home.run("wb-history list --project ~/project-two").field("id"), ["cursor:beside"]);
}
