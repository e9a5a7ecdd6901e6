//! Keeps what a real program wrote as a fixture, and puts it back into a home.
//!
//! A fixture has a fixed home folder, no system prompt, and long texts cut short. A database is kept as SQL.

use std::path::{Path, PathBuf};

use rusqlite::Connection;
use rusqlite::types::ValueRef;
use serde_json::Value;
use wb_test_support::{Home, repo_path};

const HOME: &str = "/home/dev";
const REQUESTS: &str = "requests";

/// The members and columns that hold a program's own prompts, the mock's address, or bulk that we never read.
const LEFT_OUT: &[&str] = &[
    "activeToolNames",
    "contextSummary",
    "snapshot",
    "snapshots",
    "systemPromptHash",
    "toolsHash",
    "api_content",
    "billing_base_url",
    "entry_json",
    "systemPrompt",
    "system_prompt",
    "tools",
];

const TABLES: &[&str] = &[
    "auth_profile_store",
    "messages",
    "session_model_usage",
    "session_nodes",
    "session_transcript_archives",
    "session_transcript_cold_archives",
    "session_windows",
    "sessions",
    "transcript_events",
    "transcript_rewrite_watermarks",
];

/// A home with an agent's fixture, and how many requests it should have on record.
pub fn load(agent: &str) -> (Home, usize) {
    let home = Home::new();
    home.copy_fixture(&format!("history/agents/{agent}"), "");
    for (path, bytes) in home.files_under("") {
        let text = String::from_utf8(bytes).unwrap().replace(HOME, home.root().to_str().unwrap());
        if path.extension().is_some_and(|extension| extension == "sql") {
            fs_err::remove_file(&path).unwrap();
            database(&path.with_extension("")).execute_batch(&text).unwrap();
        } else {
            fs_err::write(path, text).unwrap();
        }
    }
    let requests = home.read(REQUESTS).trim().parse().unwrap();
    (home, requests)
}

/// Opened as its program would, but for the foreign keys: a fixture has only some of the tables.
pub fn database(path: &Path) -> Connection {
    let connection = Connection::open(path).unwrap();
    connection.pragma_update(None, "foreign_keys", false).unwrap();
    connection.pragma_update(None, "journal_mode", "wal").unwrap();
    connection
}

pub fn save(agent: &str, home: &Home, requests: usize) {
    let folder = repo_path("fixtures/history/agents").join(agent);
    if folder.exists() {
        fs_err::remove_dir_all(&folder).unwrap();
    }
    let root = home.root().to_str().unwrap();
    let slug = |path: &str| path.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let write = |name: &Path, text: String| {
        let path = folder.join(name.to_str().unwrap().replace(&slug(root), &slug(HOME)));
        fs_err::create_dir_all(path.parent().unwrap()).unwrap();
        fs_err::write(path, text.replace(root, HOME).replace(&slug(root), &slug(HOME))).unwrap();
    };
    write(REQUESTS.as_ref(), format!("{requests}\n"));
    let stores = [".qwen/projects", ".kimi-code/sessions", ".hermes", ".openclaw/agents"];
    for (path, bytes) in stores.into_iter().flat_map(|store| home.files_under(store)) {
        let name: PathBuf = path.strip_prefix(root).unwrap().into();
        let file = name.file_name().unwrap().to_str().unwrap();
        if file == "state.db" || file == "openclaw-agent.sqlite" {
            write(&name.with_added_extension("sql"), dump(&path));
        } else if (file.ends_with(".jsonl") && !file.contains(".trajectory") && agent != "hermes")
            || (file == "state.json" && path.with_file_name("agents").exists())
        {
            let lines = serde_json::Deserializer::from_slice(&bytes).into_iter::<Value>();
            write(&name, lines.map(|line| format!("{}\n", trimmed(line.unwrap()))).collect());
        }
    }
}

fn trimmed(value: Value) -> Value {
    match value {
        Value::Object(members) => {
            let kept = members.into_iter().filter(|(key, _)| !LEFT_OUT.contains(&key.as_str()));
            kept.map(|(key, member)| (key, trimmed(member))).collect()
        }
        Value::Array(items) => items.into_iter().map(trimmed).collect(),
        Value::String(text) if text.starts_with("<system-reminder>") => "<system-reminder>…</system-reminder>".into(),
        Value::String(text) => shortened(&text).into(),
        other => other,
    }
}

/// Keeps both ends of a long text, where a program's marks are, and the scenario's own words. JSON stays whole.
fn shortened(text: &str) -> String {
    const END: usize = 150;
    let characters: Vec<char> = text.chars().collect();
    if characters.len() <= 3 * END || serde_json::from_str::<Value>(text).is_ok() {
        return text.to_owned();
    }
    let start = String::from_iter(&characters[..END]);
    let end = String::from_iter(&characters[characters.len() - END..]);
    let lost =
        ["tamarind", "yuzu"].into_iter().filter(|word| text.contains(word) && !(start.clone() + &end).contains(word));
    format!("{start} … {} … {end}", lost.collect::<Vec<_>>().join(" "))
}

fn dump(path: &Path) -> String {
    let connection = Connection::open(path).unwrap();
    let mut sql = String::new();
    for table in TABLES.iter().filter(|table| connection.table_exists(None, **table).unwrap()) {
        let schema: String =
            connection.query_row("SELECT sql FROM sqlite_master WHERE name = ?", [table], |row| row.get(0)).unwrap();
        sql += &format!(
            "{};\n",
            schema.lines().map(|line| line.split("--").next().unwrap().trim()).collect::<Vec<_>>().join(" ")
        );
        let mut statement = connection.prepare(&format!("SELECT * FROM {table}")).unwrap();
        let columns: Vec<String> = statement.column_names().map(str::to_owned).collect();
        let mut rows = statement.query([]).unwrap();
        while let Some(row) = rows.next().unwrap() {
            let values: Vec<_> =
                columns.iter().map(|column| literal(column, row.get_ref_unwrap(column.as_str()))).collect();
            sql += &format!("INSERT INTO {table} VALUES ({});\n", values.join(", "));
        }
    }
    sql
}

fn literal(column: &str, value: ValueRef<'_>) -> String {
    match value {
        ValueRef::Null => "NULL".to_owned(),
        _ if LEFT_OUT.contains(&column) => "''".to_owned(),
        ValueRef::Integer(number) => number.to_string(),
        ValueRef::Real(number) => format!("{number:?}"),
        ValueRef::Text(text) => format!("'{}'", shortened(str::from_utf8(text).unwrap()).replace('\'', "''")),
        ValueRef::Blob(bytes) => format!("x'{}'", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>()),
    }
}
