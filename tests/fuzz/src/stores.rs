//! What is put together from a database or from several files, before a transcript's reader sees it. An input is the
//! content of one file of such a store, or of one column.

use rusqlite::Connection;
use serde_json::json;
use wb_harness::transcript::{self, Archive};
use wb_store::Config;

use crate::scratch::Scratch;
use crate::{fixtures, pick, picking};

#[derive(Clone, Copy, PartialEq)]
enum Store {
    /// The file, and others that it needs beside it with their content.
    File(&'static str, &'static [(&'static str, &'static str)]),
    /// The database, and statements in which `?1` is the input.
    Database(&'static str, &'static str),
}

const ANTIGRAVITY: Store = Store::Database(
    ".gemini/antigravity-cli/conversations/c1.db",
    "CREATE TABLE steps (idx, metadata, step_payload); INSERT INTO steps VALUES (0, ?1, ?1);
     CREATE TABLE gen_metadata (data); INSERT INTO gen_metadata VALUES (?1);
     CREATE TABLE trajectory_metadata_blob (data); INSERT INTO trajectory_metadata_blob VALUES (?1)",
);
const CLINE: Store = Store::File(".cline/data/sessions/1/1.messages.json", &[("1.json", "{}")]);
const CLINE_TASK: Store = Store::File(
    ".config/Code/User/globalStorage/saoudrizwan.claude-dev/tasks/17/api_conversation_history.json",
    &[("ui_messages.json", "[]")],
);
const CLINE_PANEL: Store = Store::File(
    ".config/Code/User/globalStorage/saoudrizwan.claude-dev/tasks/17/ui_messages.json",
    &[("api_conversation_history.json", r#"[{"role":"user","content":"Fix it"}]"#)],
);
const CURSOR_CLI: Store = Store::Database(
    ".cursor/chats/9e/a1/store.db",
    "CREATE TABLE meta (key, value); INSERT INTO meta VALUES ('0', ?1);
     CREATE TABLE blobs (id, data); INSERT INTO blobs VALUES ('b', ?1)",
);
const CURSOR_EDITOR: Store = Store::Database(
    ".config/Cursor/User/globalStorage/state.vscdb",
    "CREATE TABLE ItemTable (key, value); CREATE TABLE cursorDiskKV (key, value);
     INSERT INTO cursorDiskKV VALUES ('composerData:c', CAST(?1 AS TEXT)), ('bubbleId:c:b', CAST(?1 AS TEXT))",
);
const HERMES: Store = Store::Database(
    ".hermes/state.db",
    "CREATE TABLE sessions (id, source, model, title, parent_session_id, started_at, input_tokens, output_tokens);
     INSERT INTO sessions VALUES ('s', 'cli', 'm', ?1, NULL, ?1, ?1, 9);
     CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content, timestamp);
     INSERT INTO messages VALUES (1, 's', 'user', CAST(?1 AS TEXT), 1583830802)",
);
const KIMI: Store =
    Store::File(".kimi-code/sessions/wd/session_1/agents/main/wire.jsonl", &[("../../state.json", "{}")]);
const KIRO_CLI: Store = Store::Database(
    ".local/share/kiro-cli/data.sqlite3",
    "CREATE TABLE conversations_v2 (key, conversation_id, value, created_at, updated_at);
     INSERT INTO conversations_v2 VALUES ('/p', 'k', CAST(?1 AS TEXT), 1, 2)",
);
const KIRO_EDITOR: Store = Store::File(".kiro/sessions/9e/sess_1/messages.jsonl", &[("session.json", "{}")]);
const VS_CODE: Store = Store::File(".config/Code/User/workspaceStorage/1f/chatSessions/s1.jsonl", &[]);
const ZED: Store = Store::Database(
    ".local/share/zed/threads/threads.db",
    "CREATE TABLE threads (id, summary, updated_at, data_type, data);
     INSERT INTO threads VALUES ('plain', '', '', 'json', ?1), ('packed', '', '', 'zstd', ?1)",
);

const STORES: &[Store] = &[
    ANTIGRAVITY,
    CLINE,
    CLINE_TASK,
    CLINE_PANEL,
    CURSOR_CLI,
    CURSOR_EDITOR,
    HERMES,
    KIMI,
    KIRO_CLI,
    KIRO_EDITOR,
    VS_CODE,
    ZED,
];

impl Store {
    fn write(self, scratch: &Scratch, bytes: &[u8]) {
        match self {
            Self::File(path, others) => {
                let file = scratch.write(path, bytes);
                for (name, content) in others {
                    scratch.write(file.with_file_name(name), content);
                }
            }
            Self::Database(path, statements) => {
                let database = Connection::open(scratch.write(path, "")).unwrap();
                for statement in statements.split(';') {
                    let parameters = statement.contains("?1").then_some(bytes);
                    database.execute(statement, rusqlite::params_from_iter(parameters)).unwrap();
                }
            }
        }
    }
}

pub fn check(input: &[u8]) {
    count_messages(input);
}

/// A store may be refused. What is read of it must be found again by its positions.
fn count_messages(input: &[u8]) -> usize {
    let Some((store, bytes)) = pick(STORES, input) else { return 0 };
    let scratch = Scratch::new();
    store.write(&scratch, bytes);
    let roots = transcript::roots(&scratch.places, &Config::default()).unwrap();
    let found = transcript::discover(&roots, &Archive::new(&scratch.places)).transcripts;
    found.iter().filter(|found| found.open_at(0).is_ok()).map(crate::transcripts::check_whole).sum()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let prompt = json!({ "role": "user", "content": [{ "type": "text", "text": "<task>Fix it</task>" }] });
    let call = json!({ "role": "assistant", "content": "<read_file>\n<path>a</path>\n</read_file>", "ts": 2 });
    let request = json!({ "type": "say", "say": "api_req_started", "ts": 1, "text": r#"{"tokensIn":9}"# });
    let chat = json!({ "fullConversationHeadersOnly": [{ "bubbleId": "b" }], "type": 1, "text": "Fix it" });
    let turn = json!({ "user": { "content": { "Prompt": { "prompt": "Fix it" } } }, "assistant": { "Response": { "content": "Yes" } } });
    let asked = |id: &str| json!({ "requestId": id, "timestamp": 1, "message": { "text": "Fix it" }, "response": [] });
    let changes = [
        json!({ "kind": 0, "v": { "requests": [asked("a")] } }),
        json!({ "kind": 2, "k": ["requests"], "i": 0, "v": [asked("b")] }),
        json!({ "kind": 1, "k": ["requests", 0, "response", 0], "v": { "value": "Fixed" } }),
        json!({ "kind": 3, "k": ["inputState"] }),
    ];
    let wire = fixtures::files_below(&fixtures::path("history/agents/kimi"));
    let wire = fs_err::read(wire.iter().find(|file| file.ends_with("main/wire.jsonl")).unwrap()).unwrap();
    let texts = [
        (CLINE, json!({ "messages": [prompt] }).to_string()),
        (CLINE_TASK, json!([prompt, call]).to_string()),
        (CLINE_PANEL, json!([request]).to_string()),
        (CURSOR_CLI, prompt.to_string()),
        (CURSOR_EDITOR, chat.to_string()),
        (HERMES, format!("\0json:{}", prompt["content"])),
        (KIRO_CLI, json!({ "conversation_id": "k", "history": [turn] }).to_string()),
        (KIRO_EDITOR, format!("{}\n", json!({ "id": "1", "payload": { "type": "user", "content": "Fix it" } }))),
        (VS_CODE, changes.map(|change| format!("{change}\n")).concat()),
        (ZED, json!({ "messages": [{ "User": { "id": "u", "content": [{ "Text": "Fix it" }] } }] }).to_string()),
    ];
    let mut seeds: Vec<_> = texts.into_iter().map(|(store, text)| picking(STORES, store, text)).collect();
    // Step 14 is a prompt. It is from the user, used 100 tokens, and says "Fix it".
    seeds.push(picking(STORES, ANTIGRAVITY, b"\x08\x0e\x18\x04\x4a\x02\x10\x64\x9a\x01\x08\x12\x06Fix it"));
    seeds.extend(fixtures::pieces(&wire).into_iter().take(2).map(|piece| picking(STORES, KIMI, piece)));
    seeds
}

#[test]
fn every_store_has_a_seed_that_gives_a_message() {
    let read: Vec<_> = seeds().into_iter().filter(|seed| count_messages(seed) > 0).map(|seed| seed[0]).collect();
    let unread: Vec<_> = (0..STORES.len() as u8).filter(|store| !read.contains(store)).collect();
    assert_eq!(unread, [0; 0]);
}
