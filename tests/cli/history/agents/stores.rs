//! What becomes of the recorded sessions when their stores change.

use serde_json::{Value, json};
use wb_test_support::Home;

use super::super::found;
use super::{assert_outlives, edits_of, fixture, jsonl, speakers_of};

const OPENCLAW: &str = ".openclaw/agents/main/agent/openclaw-agent.sqlite";

fn event(id: &str, role: &str, text: &str) -> Value {
    let message = json!({ "role": role, "content": [{ "type": "text", "text": text }] });
    json!({ "type": "message", "id": id, "timestamp": "2020-03-10T09:00:00Z", "message": message })
}

fn the_file(home: &Home, folder: &str) -> std::path::PathBuf {
    home.files_under(folder).into_keys().next().unwrap()
}

#[test]
fn each_store_is_found_where_its_variable_says() {
    for (agent, folder, variable) in [
        ("qwen", ".qwen", "QWEN_HOME"),
        ("qwen", ".qwen", "QWEN_RUNTIME_DIR"),
        ("kimi", ".kimi-code", "KIMI_CODE_HOME"),
        ("hermes", ".hermes", "HERMES_HOME"),
        ("openclaw", ".openclaw", "OPENCLAW_STATE_DIR"),
    ] {
        let (home, _) = fixture::load(agent);
        home.run(&format!("mv ~/{folder} ~/moved")).ok();
        assert!(found(&home, "kumquat").is_empty());
        home.run(&format!("{variable}=~/moved wb-history search kumquat")).ok();
    }
}

#[test]
fn openclaw_is_followed_while_it_writes_and_its_credentials_stay_where_they_are() {
    let (home, _) = fixture::load("openclaw");
    let writer = fixture::database(&home.path(OPENCLAW));
    writer.execute("INSERT INTO auth_profile_store VALUES ('primary', '{\"key\":\"nightshade\"}', 1)", []).unwrap();
    assert_eq!(home.run("wb-history archive").field("action"), ["added"]);

    let append = "INSERT INTO transcript_events (session_id, seq, event_json, created_at) \
        SELECT session_id, 99, ?, 1 FROM session_windows";
    writer.execute(append, [event("e1", "user", "[Tue 2020-03-10 09:00 UTC] damson").to_string()]).unwrap();
    writer.execute("UPDATE session_nodes SET label = 'Plums'", []).unwrap();
    assert_eq!(found(&home, "damson"), ["damson"]);
    assert_eq!(home.run("wb-history list").field("title"), ["Plums"]);

    home.run("wb-history archive").ok();
    assert!(speakers_of(&home, "nightshade").is_empty());
    let copies = home.files_under(".local/state/wb/archive/openclaw");
    let copies: Vec<_> =
        copies.values().map(|copy| String::from_utf8(zstd::decode_all(&copy[..]).unwrap()).unwrap()).collect();
    assert!(
        copies.iter().any(|copy| copy.contains("damson")) && !copies.iter().any(|copy| copy.contains("nightshade"))
    );
}

#[test]
fn an_openclaw_session_is_one_through_its_migration_and_its_copies() {
    let (home, _) = fixture::load("openclaw-jsonl");
    let file = the_file(&home, ".openclaw");
    let id = file.file_stem().unwrap().to_str().unwrap();
    let totals = || home.run("wb-history list --all").field("usage");
    let before = totals();
    let hit = home.run("wb-history search kumquat").record();

    let (newer, _) = fixture::load("openclaw");
    let writer = fixture::database(&home.write(OPENCLAW, fs_err::read(newer.path(OPENCLAW)).unwrap()));
    writer.execute("DELETE FROM transcript_events", []).unwrap();
    for (seq, line) in (0_i64..).zip(fs_err::read_to_string(&file).unwrap().lines()) {
        let insert = "INSERT INTO transcript_events (session_id, seq, event_json, created_at) VALUES (?, ?, ?, 1)";
        writer.execute(insert, (id, seq, line)).unwrap();
    }
    for copy in ["jsonl.reset.2020-03-10T09-00-00.000Z", "checkpoint.c1.jsonl", "trajectory.jsonl"] {
        fs_err::copy(&file, file.with_extension(copy)).unwrap();
    }
    for _ in ["with the files", "without them"] {
        let again = home.run("wb-history search kumquat").record();
        assert_eq!((&again["id"], &again["observed"]["fingerprint"]), (&hit["id"], &hit["observed"]["fingerprint"]));
        assert_eq!(totals(), before);
        home.run("rm -rf ~/.openclaw/agents/main/sessions").ok();
    }
}

#[test]
fn openclaws_archived_sessions_are_read_and_a_missing_one_is_a_problem() {
    let (home, _) = fixture::load("openclaw");
    let writer = fixture::database(&home.path(OPENCLAW));
    let compress = |lines: &[Value]| zstd::encode_all(jsonl(lines).as_bytes(), 1).unwrap();
    let digest = "0".repeat(64);
    let deleted = compress(&[event("e1", "user", "damson"), event("e2", "assistant", "HEARTBEAT_OK")]);
    let insert = "INSERT INTO session_transcript_archives (session_id, generation, session_key, reason, encoding, \
        archive_blob, archive_sha256, archive_name, created_at) VALUES ('gone', 'g', 'k', 'deleted', 'zstd', ?, ?, 'n', 1)";
    writer.execute(insert, (deleted, &digest)).unwrap();
    let insert = "INSERT INTO session_transcript_cold_archives VALUES ('idle', 'g', 'c.jsonl.zst', ?, 1, 1, 1, 1, 1, 'file', NULL)";
    writer.execute(insert, [&digest]).unwrap();
    assert_eq!(found(&home, "damson"), ["damson"]);
    assert_eq!(speakers_of(&home, "HEARTBEAT_OK"), ["assistant injected"]);
    assert!(home.run("wb-history problems").stdout.contains("c.jsonl.zst"));

    let row = json!({ "kind": "event", "row": { "event_json": event("e1", "user", "sloe").to_string() } });
    home.write(".openclaw/agents/main/sessions/cold/c.jsonl.zst", compress(&[json!({ "kind": "header" }), row]));
    writer.execute("UPDATE session_transcript_cold_archives SET archive_sha256 = ?", ["1".repeat(64)]).unwrap();
    assert_eq!(home.run("wb-history search sloe").field("id"), ["openclaw:idle#e1.0"]);
}

#[test]
fn a_hermes_profile_is_read_and_resumed_in_that_profile() {
    let (home, _) = fixture::load("hermes");
    home.run("cd ~/.hermes && mkdir -p profiles/work && mv state.db profiles/work").ok();
    let commands = home.run("wb-history list").ok().field("resume");
    assert!(commands.iter().all(|command| command.contains("hermes --profile work --resume 20")), "{commands:?}");
}

#[test]
fn an_old_hermes_database_is_read_with_its_subagents_images_and_totals() {
    let home = Home::new();
    let writer = fixture::database(&home.write(".hermes/state.db", ""));
    let tables = "CREATE TABLE sessions(id, source, model, title, parent_session_id, started_at, input_tokens, output_tokens);
        CREATE TABLE messages(id INTEGER PRIMARY KEY, session_id, role, content, timestamp);
        INSERT INTO sessions VALUES ('s1', 'cli', 'm', NULL, NULL, 1583830800.5, 70, 9), ('s2', 'subagent', 'm', NULL, 's1', 1583830801, 0, 0);";
    writer.execute_batch(tables).unwrap();
    let with_image = format!("\0json:{}", json!([{ "type": "text", "text": "damson" }, { "type": "image_url" }]));
    let steered =
        "{\"output\": \"ok\"}\n\n[OUT-OF-BAND USER MESSAGE — direct]\nUse the sloe\n[/OUT-OF-BAND USER MESSAGE]";
    for row in [("s1", "user", with_image.as_str()), ("s1", "tool", steered), ("s2", "user", "Count")] {
        writer.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?, 1583830802)", row).unwrap();
    }
    let session = home.run("wb-history list").record();
    assert_eq!((&session["title"], &session["usage"]["input"]), (&json!("damson"), &json!(70)));
    assert_eq!(home.run("wb-history list --session s2").field("parent"), ["hermes:s1"]);
    assert_eq!(speakers_of(&home, "sloe"), ["user text"]);
}

#[test]
fn a_kimi_log_is_archived_as_it_grows_and_its_damage_is_named_by_line() {
    let home = Home::new();
    let folder = ".kimi-code/sessions/wd_p/session_1";
    let prompt =
        |text: &str| json!({ "type": "context.append_message", "message": { "role": "user", "content": text } });
    let log = format!("{folder}/agents/main/wire.jsonl");
    for (turns, action) in [(vec![prompt("damson")], "added"), (vec![prompt("damson"), prompt("sloe")], "extended")] {
        home.write(format!("{folder}/state.json"), json!({ "workDir": "/p", "updatedAt": turns.len() }).to_string());
        home.write(&log, jsonl(&turns));
        assert_eq!(home.run("wb-history archive").field("action"), [action]);
    }
    assert_eq!(found(&home, "damson"), ["damson"]);
    home.write(&log, home.read(&log) + "{\"torn\n");
    let place = home.run("wb-history problems").field("sourceRef").concat();
    assert!(place.ends_with("3"), "{place}");
}

#[test]
fn hermes_is_followed_to_the_file_that_it_meant_and_its_totals_count_once() {
    let (home, _) = fixture::load("hermes");
    let output = || home.run("wb-history usage --by model").record()["usage"]["output"].as_u64().unwrap();
    let before = output();
    home.run("wb-history archive").ok();

    let writer = fixture::database(&home.path(".hermes/state.db"));
    let calls = |name: &str, arguments: Value| json!([{ "id": name, "function": { "name": name, "arguments": arguments.to_string() } }]);
    let written = json!({ "bytes_written": 1, "files_modified": [home.path("project/sub/b.txt")] });
    let read = json!({ "content": "1|medlar\n2|", "total_lines": 1, "truncated": false });
    let insert = "INSERT INTO messages (session_id, role, content, tool_calls, tool_call_id, timestamp) \
        SELECT min(id), ?, ?, ?, ?, max(started_at) + 100 FROM sessions";
    for (name, file, report) in [("write_file", "b.txt", written), ("read_file", "notes.txt", read)] {
        writer
            .execute(insert, ("assistant", "", calls(name, json!({ "path": file })).to_string(), None::<&str>))
            .unwrap();
        writer.execute(insert, ("tool", report.to_string(), None::<&str>, name)).unwrap();
    }
    writer.execute("UPDATE session_model_usage SET output_tokens = output_tokens + 7 WHERE task != ''", []).unwrap();
    home.run("wb-history archive").ok();
    assert_eq!((edits_of(&home, "sub/b.txt"), edits_of(&home, "b.txt")), (1, 0));
    assert_eq!(found(&home, "medlar --kind tool-result"), ["1|medlar"]);
    assert_eq!(output(), before + 7);
}

#[test]
fn the_first_releases_of_qwen_are_read() {
    let home = Home::new();
    let messages = json!([
        { "id": "m1", "type": "user", "content": "damson" },
        { "id": "m2", "type": "qwen", "content": "kumquat", "tokens": { "input": 160, "output": 25, "cached": 40 } },
    ]);
    let chat = json!({ "sessionId": "a160ef3d-1", "messages": messages });
    home.write(".qwen/tmp/78a6/chats/session-2025-11-01T12-40-a160ef3d.json", format!("{chat:#}"));
    assert_eq!(speakers_of(&home, "kumquat"), ["assistant text"]);
    assert_eq!(home.run("wb-history show qwen:a160ef3d-1").field("text"), ["damson", "kumquat"]);
    assert_eq!(home.run("wb-history list").field("resume"), ["null"]);
    assert_outlives(&home, ".qwen");
}

#[test]
fn records_that_give_no_message_are_a_problem() {
    for (file, line) in [
        (".qwen/projects/p/chats/s.jsonl", json!({ "type": "user", "words": "Hi" })),
        (".kimi-code/sessions/w/s/agents/main/wire.jsonl", json!({ "type": "context.add", "text": "Hi" })),
        (".openclaw/agents/main/sessions/s.jsonl", json!({ "type": "message", "words": "Hi" })),
        (".workbuddy/projects/p/s.jsonl", json!({ "type": "message", "words": "Hi" })),
        (".gemini/antigravity/brain/s/.system_generated/logs/transcript.jsonl", json!({ "words": "Hi" })),
    ] {
        let home = Home::new();
        home.write(file, jsonl(&[line]));
        assert!(home.run("wb-history problems").stdout.contains(file), "{file}");
    }
}
