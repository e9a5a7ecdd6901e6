//! Exports a session's rows, without the copies that Hermes makes of them.
//!
//! To compress a conversation, Hermes marks its rows `compacted` and writes the beginning and the end again, with new
//! ids and times. A branch starts with such copies of its parent's rows, and so does the new session in which older
//! releases went on after compressing.

use std::collections::HashSet;

use rusqlite::{Result, Row};
use serde_json::{Map, Value};

use super::prompt::is_summary;
use crate::transcript::database::{Database, Sessions, columns};
use crate::transcript::export::Export;
use crate::transcript::json::Parser;
use crate::transcript::sink::hash;

const TOKEN_COLUMNS: [&str; 4] = ["input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens"];
const MESSAGE_COLUMNS: &[&str] =
    &["role", "content", "reasoning", "tool_calls", "tool_call_id", "tool_name", "timestamp"];

/// Rows that are written in one go get times a microsecond apart. Any others are parted by a commit.
const BATCH_STEP_SECONDS: f64 = 0.000_02;

pub fn sessions(database: &Database) -> Result<Sessions> {
    let mut sessions = Sessions::new();
    let lasting = "title, parent_session_id, input_tokens, output_tokens";
    database.list(&format!("SELECT id, 0, {lasting} FROM sessions"), &mut sessions)?;
    // A row's text never changes and its id is never reused, so the index tells all. The size is an estimate.
    database.refine("SELECT session_id, count(*) * 2000, max(id) FROM messages GROUP BY 1", &mut sessions)?;
    if database.has_table("session_model_usage")? {
        database
            .refine("SELECT session_id, 0, total(output_tokens) FROM session_model_usage GROUP BY 1", &mut sessions)?;
    }
    Ok(sessions)
}

/// The session, its messages, and its usage.
pub fn export(database: &Database, id: &str) -> Result<Export> {
    let mut export = Export::default();
    let Some(session) = Session::read(database, id)? else { return Ok(export) };
    let parent_id = session.facts["parent_session_id"].as_str().unwrap_or_default();
    let parent = Session::read(database, parent_id)?;

    let mut facts = session.facts.clone();
    let mut inherited = HashSet::new();
    if let Some(parent) = parent {
        if session.is_subagent {
            facts["relation"] = "subagent".into();
        } else if session.is_branch || parent.was_continued {
            facts["relation"] = "fork".into();
            inherited.extend(messages(database, parent_id)?.iter().map(|message| message.identity));
        }
        // Neither kind of child records a folder.
        if facts["cwd"].is_null() && facts["relation"].is_string() {
            facts["cwd"] = folder_of(database, parent)?;
        }
    }
    export.add("session", &facts, None);

    let messages = messages(database, id)?;
    let is_inherited = |message: &&Message| inherited.contains(&message.identity) || message.is_summary;
    let copied_at_start = messages.iter().take_while(is_inherited).count();
    let mut compacted = Compacted::default();
    for (position, message) in messages.iter().enumerate() {
        let is_from_parent = position < copied_at_start && inherited.contains(&message.identity);
        if !is_from_parent && !compacted.has_original_of(&messages, position) {
            // `/retry` and `/undo` may write every row anew, so a position lasts longer than a row's id.
            let mut row = message.columns.clone();
            row["position"] = position.into();
            if let Some(paths) = edited_paths(&messages[position..]) {
                row["edited_paths"] = paths;
            }
            export.add("message", &row, None);
        }
        compacted.add(message);
    }
    add_usage(database, id, &session, &mut export)?;
    Ok(export)
}

struct Session {
    /// The columns that are exported. The others include the system prompt and the provider's address.
    facts: Value,
    /// Its model, and the tokens of its main loop.
    totals: Value,
    is_subagent: bool,
    is_branch: bool,
    /// It ended by being copied into a child.
    was_continued: bool,
}

impl Session {
    fn read(database: &Database, id: &str) -> Result<Option<Self>> {
        let mut session = None;
        database.each_row("SELECT * FROM sessions WHERE id = ?", [id], |row| {
            let marks = columns(row, &["source", "end_reason", "model_config"]);
            let settings: Value =
                serde_json::from_str(marks["model_config"].as_str().unwrap_or("")).unwrap_or_default();
            session = Some(Self {
                facts: columns(row, &["id", "parent_session_id", "title", "cwd", "git_branch", "started_at"]),
                totals: columns(row, &[&TOKEN_COLUMNS[..], &["model"]].concat()),
                is_subagent: marks["source"] == "subagent" || settings["_delegate_from"].is_string(),
                is_branch: settings["_branched_from"].is_string(),
                was_continued: marks["end_reason"] == "compression" || marks["end_reason"] == "branched",
            });
            Ok(())
        })?;
        Ok(session)
    }
}

/// The folder of a session, or of its nearest ancestor that has one.
fn folder_of(database: &Database, mut session: Session) -> Result<Value> {
    // A limit, because a damaged table may lead round in a circle.
    for _ in 0..100 {
        let parent_id = session.facts["parent_session_id"].as_str().filter(|_| session.facts["cwd"].is_null());
        match parent_id.map(|id| Session::read(database, id)).transpose()?.flatten() {
            Some(parent) => session = parent,
            None => break,
        }
    }
    Ok(session.facts["cwd"].clone())
}

struct Message {
    columns: Value,
    /// The same for a row and its copies. Those of calls and results may be shortened, so they go by the call's id.
    identity: u64,
    seconds: f64,
    is_compacted: bool,
    is_summary: bool,
}

impl Message {
    fn of(row: &Row<'_>) -> Self {
        let columns = columns(row, MESSAGE_COLUMNS);
        let content = columns["content"].as_str().unwrap_or_default();
        let calls: Value = serde_json::from_str(columns["tool_calls"].as_str().unwrap_or("")).unwrap_or_default();
        let call = columns["tool_call_id"].as_str().or(calls[0]["id"].as_str());
        Self {
            identity: hash(call.unwrap_or(content)) ^ hash(columns["role"].as_str().unwrap_or_default()).rotate_left(1),
            seconds: columns["timestamp"].as_f64().unwrap_or_default(),
            is_compacted: row.get("compacted").unwrap_or(false),
            is_summary: is_summary(content),
            columns,
        }
    }
}

fn messages(database: &Database, id: &str) -> Result<Vec<Message>> {
    let mut messages = Vec::new();
    database.each_row("SELECT * FROM messages WHERE session_id = ? ORDER BY id", [id], |row| {
        messages.push(Message::of(row));
        Ok(())
    })?;
    Ok(messages)
}

/// The file that each call of the first message changed, by the call's id. A relative path starts wherever the agent's
/// shell then is, so only the result, which follows, tells which file it means.
fn edited_paths(messages: &[Message]) -> Option<Value> {
    let (_, following) = messages.split_first().filter(|(reply, _)| reply.columns["tool_calls"].is_string())?;
    let results = following.iter().map(|message| &message.columns).take_while(|row| row["role"] == "tool");
    let mut parser = Parser::default();
    let path_in = |result: &Value| {
        let report = parser.prefix(result["content"].as_str()?.as_bytes()).ok()?;
        let path = report.get("resolved_path").or(report.get("files_modified").items().next()?).string()?;
        Some((result["tool_call_id"].as_str()?.to_owned(), Value::from(path)))
    };
    let paths: Map<_, _> = results.filter_map(path_in).collect();
    (!paths.is_empty()).then(|| paths.into())
}

/// The rows so far that a compression has replaced.
#[derive(Default)]
struct Compacted {
    identities: HashSet<u64>,
    with_times: HashSet<(u64, u64)>,
}

impl Compacted {
    fn add(&mut self, message: &Message) {
        if message.is_compacted {
            self.identities.insert(message.identity);
            self.with_times.insert((message.identity, message.seconds.to_bits()));
        }
    }

    /// A user may well say the same again. A copy either kept its original's time, or was written in a batch.
    fn has_original_of(&self, messages: &[Message], position: usize) -> bool {
        let message = &messages[position];
        let neighbours = [position.wrapping_sub(1), position + 1].map(|at| messages.get(at));
        let is_in_batch =
            neighbours.iter().flatten().any(|other| (other.seconds - message.seconds).abs() < BATCH_STEP_SECONDS);
        self.with_times.contains(&(message.identity, message.seconds.to_bits()))
            || (is_in_batch && self.identities.contains(&message.identity))
    }
}

/// One row for each model and task, such as the main loop or making a title. Older releases kept only the totals.
fn add_usage(database: &Database, id: &str, session: &Session, export: &mut Export) -> Result<()> {
    let mut has_main_loop = false;
    if database.has_table("session_model_usage")? {
        let taken = [&TOKEN_COLUMNS[..], &["model", "task", "billing_provider", "first_seen", "last_seen"]].concat();
        database.each_row("SELECT * FROM session_model_usage WHERE session_id = ? ORDER BY rowid", [id], |row| {
            let usage = columns(row, &taken);
            has_main_loop |= usage["task"].as_str().is_none_or(str::is_empty);
            export.add("usage", &usage, None);
            Ok(())
        })?;
    }
    if !has_main_loop {
        export.add("usage", &session.totals, None);
    }
    Ok(())
}
