//! The stores of editors and their extensions. Cline's and Kilo Code's fixtures were written by the real programs. The
//! rest is made up, in the shapes that doc/harnesses.md says they rest on.

mod cline;
mod cursor;
mod others;
mod vscode;

use rusqlite::Connection;
use serde_json::{Value, json};
use wb_test_support::Home;

/// 2026-03-10T09:00:00Z.
const MORNING: u64 = 1_773_133_200_000;

/// Stands for a credential that lies beside the chats.
const TOKEN: &str = "tamarillo";

fn jsonl(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn database(home: &Home, path: &str, schema: &str) -> Connection {
    let connection = Connection::open(home.write(path, "")).unwrap();
    connection.pragma_update(None, "journal_mode", "wal").unwrap();
    connection.execute_batch(schema).unwrap();
    connection
}

fn project(home: &Home) -> String {
    home.project().display().to_string()
}

/// Every message as `role kind: its first line`, with no problem reported.
#[track_caller]
fn outline(home: &Home) -> Vec<String> {
    assert_eq!(home.run("wb-history problems").stdout, "");
    let describe = |message: &Value| {
        let [role, kind, text] = ["role", "kind", "text"].map(|key| message[key].as_str().unwrap());
        format!("{role} {kind}: {}", text.lines().next().unwrap_or_default())
    };
    home.run("wb-history export").ok().records().iter().map(describe).collect()
}

/// The one session, once its id, title and resume command have been checked, and that it worked in the project.
#[track_caller]
fn session(home: &Home, id: &str, title: &str, resume: &str) -> Value {
    let session = home.run("wb-history list --here").record();
    let resume = format!("cd {} && {resume}", project(home));
    assert_eq!(json!([session["id"], session["title"], session["resume"]]), json!([id, title, resume]));
    session
}

/// Input, output, cache reads and cache writes.
fn tokens(session: &Value) -> [u64; 4] {
    ["input", "output", "cacheRead", "cacheWrite"].map(|key| session["usage"][key].as_u64().unwrap())
}

/// The patch of each edit of a file that is known to have happened.
fn edits(home: &Home, file: &str) -> Vec<String> {
    let touches = home.run(&format!("wb-history touched {file}")).records();
    let certain = touches.iter().filter(|touch| touch["observed"]["verification"] == "OBSERVED");
    certain.map(|touch| touch["text"].as_str().unwrap().to_owned()).collect()
}

/// Archives everything and deletes `folders`. Then the same messages are there, a packet of one is still current, and
/// the archive has no credential.
#[track_caller]
fn survives_in_the_archive(home: &Home, folders: &str) {
    let before = outline(home);
    home.run("wb-history export --role user --kind text | wb-packet freeze kept - && wb-history archive").ok();
    home.run(&format!("cd ~ && rm -r {folders}")).ok();
    assert_eq!(outline(home), before);
    home.run("wb-packet check kept").ok();
    let copies = home.files_under(".local/state/wb/archive");
    let texts: Vec<_> = copies.values().filter_map(|bytes| zstd::decode_all(&bytes[..]).ok()).collect();
    assert!(texts.iter().any(|text| !text.is_empty()));
    assert!(!texts.iter().any(|text| String::from_utf8_lossy(text).contains(TOKEN)));
}
