//! Antigravity can't run on a scripted model. These conversations are made up, in the shape of published ones.

use serde_json::{Value, json};
use wb_harness::tool::Outcome;
use wb_test_support::Home;

use super::super::found;
use super::{assert_outlives, edits_of, fixture, jsonl, outcomes, speakers_of};

const ROOT: &str = ".gemini/antigravity-cli";

fn step(index: u64, source: &str, kind: &str, content: &str) -> Value {
    json!({
        "step_index": index, "source": source, "type": kind, "status": "DONE",
        "created_at": format!("2020-03-10T09:00:{index:02}Z"), "content": content,
    })
}

fn prompt(index: u64, text: &str) -> Value {
    let content =
        format!("<USER_REQUEST>\n{text}\n</USER_REQUEST>\n<ADDITIONAL_METADATA>\nmedlar\n</ADDITIONAL_METADATA>");
    step(index, "USER_EXPLICIT", "USER_INPUT", &content)
}

fn calls(index: u64, calls: Value) -> Value {
    let mut reply = step(index, "MODEL", "PLANNER_RESPONSE", "");
    reply["tool_calls"] = calls;
    reply
}

fn write_log(home: &Home, name: &str, steps: &[Value]) {
    home.write(format!("{ROOT}/brain/c1/.system_generated/logs/{name}"), jsonl(steps));
}

/// A field of a Protocol Buffers message that holds a text or another message.
fn nested(number: u64, content: impl AsRef<[u8]>) -> Vec<u8> {
    [varint(number << 3 | 2), varint(content.as_ref().len() as u64), content.as_ref().to_owned()].concat()
}

fn count(number: u64, value: u64) -> Vec<u8> {
    [varint(number << 3), varint(value)].concat()
}

fn varint(value: u64) -> Vec<u8> {
    if value < 128 { vec![value as u8] } else { [vec![value as u8 | 128], varint(value >> 7)].concat() }
}

/// A prompt, and a reply that took 100 tokens and gave 9.
fn write_database(home: &Home) {
    let writer = fixture::database(&home.write(format!("{ROOT}/conversations/c1.db"), ""));
    let tables = "CREATE TABLE steps(idx, metadata, step_payload); CREATE TABLE gen_metadata(data);
        CREATE TABLE trajectory_metadata_blob(data)";
    writer.execute_batch(tables).unwrap();
    let workspace = nested(1, [nested(1, "file:///my%20orchard"), nested(4, "graft")].concat());
    writer.execute("INSERT INTO trajectory_metadata_blob VALUES (?)", [workspace]).unwrap();
    let request = nested(1, [nested(1, "nightshade"), nested(4, count(1, 1016)), nested(19, "gemini-x")].concat());
    writer.execute("INSERT INTO gen_metadata VALUES (?)", [request]).unwrap();

    let time = nested(1, count(1, 1_583_830_800));
    let tokens = nested(9, [count(1, 1016), count(2, 100), count(3, 9), count(5, 300)].concat());
    let steps = [
        (0, [time.clone(), count(3, 4)].concat(), [count(1, 14), nested(19, nested(2, "damson"))].concat()),
        (1, [time, tokens].concat(), [count(1, 15), nested(20, nested(1, "kumquat"))].concat()),
    ];
    for step in steps {
        writer.execute("INSERT INTO steps VALUES (?, ?, ?)", step).unwrap();
    }
}

#[test]
fn a_result_is_tied_to_its_call_though_it_comes_first_and_only_what_happened_is_an_edit() {
    let home = Home::new();
    let edit = |tool: &str, file: &str| json!({ "name": tool, "args": { "TargetFile": home.project().join(file), "TargetContent": "a", "ReplacementContent": "b" } });
    let command = json!({ "name": "run_command", "args": { "CommandLine": "make", "Cwd": home.project() } });
    let mut refused = step(3, "MODEL", "GENERIC", "Encountered error in step execution: denied");
    refused["status"] = "ERROR".into();
    write_log(
        &home,
        "transcript_full.jsonl",
        &[
            prompt(0, "Mind the </USER_REQUEST> aardvark"),
            step(
                2,
                "MODEL",
                "CODE_ACTION",
                "Created At: 1\nCompleted At: 2\nThe following changes were made by the tool",
            ),
            calls(1, json!([edit("replace_file_content", "made"), edit("replace_file_content", "refused"), command])),
            refused,
            step(4, "MODEL", "RUN_COMMAND", "Created At: 1\n\n\tThe command failed with exit code: 2\n\tgooseberry"),
            step(5, "SYSTEM", "CHECKPOINT", "yuzu"),
            calls(6, json!([edit("write_to_file", "waiting")])),
        ],
    );
    assert_eq!(home.run("wb-history list").field("title"), ["Mind the </USER_REQUEST> aardvark"]);
    let speakers = ["medlar", "gooseberry", "yuzu"].map(|word| speakers_of(&home, word).concat());
    assert_eq!(speakers, ["user injected", "tool tool-result", "system injected"]);
    assert_eq!(["made", "refused", "waiting"].map(|file| edits_of(&home, file)), [1, 0, 0]);
    assert_eq!(
        outcomes(&home, "antigravity:c1"),
        [Outcome::Succeeded, Outcome::Failed, Outcome::Exited(2), Outcome::Unknown]
    );
    assert_outlives(&home, ROOT);
}

#[test]
fn the_short_log_is_decoded_until_there_is_a_full_one_and_a_rewind_loses_nothing() {
    let home = Home::new();
    let arguments = json!({ "TargetFile": "\"/p/a\"", "CodeContent": "\"one\\ntw\n<truncated 9 bytes>" });
    write_log(&home, "transcript.jsonl", &[calls(1, json!([{ "name": "write_to_file", "args": arguments }]))]);
    home.write(format!("{ROOT}/history.jsonl"), jsonl(&[json!({ "conversationId": "c1", "workspace": "/p" })]));
    let call = found(&home, "write_to_file").concat();
    assert!(call.contains("TargetFile: /p/a") && call.contains("one\ntw\n<truncated"), "{call}");
    assert_eq!(home.run("wb-history list").field("resume"), ["cd /p && agy --conversation c1"]);

    write_log(&home, "transcript_full.jsonl", &[prompt(0, "damson"), prompt(1, "sloe"), prompt(1, "quince")]);
    assert_eq!(home.run("wb-history export --kind text").field("text"), ["damson", "sloe", "quince"]);
}

#[test]
fn the_database_gives_folder_and_tokens_and_stands_in_for_a_missing_log() {
    let home = Home::new();
    write_database(&home);
    home.write(format!("{ROOT}/annotations/c1.pbtxt"), "title:\"Plums\" last_user_view_time:{seconds:1}");
    let mut reply = step(1, "MODEL", "PLANNER_RESPONSE", "kumquat");
    reply["output_tokens"] = 9.into();
    for _ in ["without a log", "with one"] {
        assert_eq!(
            home.run("wb-history export --kind text").field("id"),
            ["antigravity:c1#s0.0", "antigravity:c1#s1.0"]
        );
        let session = home.run("wb-history list").record();
        assert_eq!(["title", "cwd", "branch"].map(|key| &session[key]), ["Plums", "/my orchard", "graft"]);
        assert_eq!(session["usage"], json!({ "input": 100, "output": 9, "cacheRead": 300, "cacheWrite": 0 }));
        assert!(home.run("wb-history usage --by model").stdout.contains("gemini-x"));
        write_log(&home, "transcript_full.jsonl", &[prompt(0, "damson"), reply.clone()]);
    }
    assert_outlives(&home, ROOT);
}

#[test]
fn what_cannot_be_read_is_said() {
    let home = Home::new();
    write_log(&home, "transcript.jsonl", &[prompt(0, "damson")]);
    home.write(format!("{ROOT}/conversations/c1.db"), "not a database, though it is long enough for a header");
    home.write(format!("{ROOT}/conversations/c2.pb"), "encrypted");
    assert_eq!(found(&home, "damson"), ["damson"]);
    let problems = home.run("wb-history problems").stdout;
    assert!(problems.contains("c1.db") && problems.contains("1 of these conversations"), "{problems}");
}
