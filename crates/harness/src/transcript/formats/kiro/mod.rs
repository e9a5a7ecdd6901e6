//! Kiro has changed its store three times, and leaves the older ones behind.

mod reader;

use std::io::{self, Read};
use std::path::Path;

use serde_json::{Value, json};
use wb_core::Harness;

use super::{Format, Reader};
use crate::transcript::database::{self, Database, Sessions};
use crate::transcript::export::{self, Export, pick, pick_from_file};
use crate::transcript::json::Parser;
use crate::transcript::stores::SessionCopy;
use crate::transcript::{Found, Root, Transcript};

/// What is exported of the file that describes a session, under the names of any generation.
const DESCRIPTION: &[&str] =
    &["title", "cwd", "workspacePaths", "workspaceDirectory", "created_at", "createdAt", "parent_session_id"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kiro {
    /// `cli/<id>.jsonl`, beside `<id>.json`.
    Cli,
    /// `<hash>/sess_<id>/messages.jsonl`, beside `session.json`.
    Editor,
    /// A whole conversation in each row of `data.sqlite3`, which has the account's token too.
    OlderCli,
    /// `workspace-sessions/<folder>/<id>.json`.
    OlderEditor,
}

impl Kiro {
    fn description_file(self, transcript: &Path) -> std::path::PathBuf {
        if self == Self::Editor { transcript.with_file_name("session.json") } else { transcript.with_extension("json") }
    }

    /// The session in the file of this name, if it is one of this store's.
    fn session_in(self, name: &Path) -> Option<&str> {
        let file = name.file_name()?.to_str()?;
        let folder = name.parent().and_then(Path::file_name).and_then(|folder| folder.to_str());
        match self {
            Self::Cli => file.strip_suffix(".jsonl").filter(|_| folder.is_none_or(|folder| folder == "cli")),
            Self::Editor => folder.filter(|_| file == "messages.jsonl"),
            Self::OlderEditor => file.strip_suffix(".json").filter(|id| *id != "sessions"),
            Self::OlderCli => None,
        }
    }
}

impl Format for Kiro {
    fn harness(&self) -> Harness {
        Harness::KIRO
    }

    fn store(&self) -> Option<&'static str> {
        match self {
            Self::Cli => None,
            Self::Editor => Some("editor"),
            Self::OlderCli => Some("database"),
            Self::OlderEditor => Some("older-editor"),
        }
    }

    fn discover(&self, root: &Root, found: &mut Found) {
        let path = match self {
            Self::OlderCli => {
                let path = if root.path.is_file() { root.path.clone() } else { root.path.join("data.sqlite3") };
                found.add_database(root, &path, conversations);
                return;
            }
            _ if root.path.is_file() => return,
            Self::Cli if root.path.ends_with("sessions") => root.path.join("cli"),
            Self::OlderEditor => root.path.join("workspace-sessions"),
            _ => root.path.clone(),
        };
        let skipped = ["snapshots", "checkpoints"];
        for file in found.walk_apart(&Root { path, ..root.clone() }, &skipped, &|name| self.session_in(name).is_some())
        {
            let id = self.session_in(&file.name).unwrap_or_default().to_owned();
            let stamp = file.stamp.with_file(&self.description_file(&file.path));
            found.transcripts.push(Transcript::exported(root, &file.path, id, stamp));
        }
    }

    fn reader(&self, _: &Transcript) -> Box<dyn Reader> {
        Box::new(reader::KiroReader::default())
    }

    /// A conversation that is resumed after an upgrade moves to the newer store.
    fn session_copy(&self, transcript: &Transcript) -> Option<SessionCopy> {
        SessionCopy::by_file_name(transcript, matches!(self, Self::Cli | Self::Editor).into())
    }

    fn export(&self, transcript: &Transcript) -> io::Result<Box<dyn Read>> {
        let id = transcript.part.as_deref().unwrap_or_default();
        let mut export = Export::default();
        if *self == Self::OlderCli {
            let Some((row, json)) = Database::read(&transcript.path, |database| conversation(database, id))? else {
                return export.finish();
            };
            export.add("session", &json!({ "id": id }), Some(row.to_string().as_bytes()));
            for exchange in export::messages(export::document(&json, &mut Parser::default())?.get("history"))? {
                export.add("exchange", &Value::Null, Some(exchange.raw()));
            }
            return export.finish();
        }

        let description = pick_from_file(&self.description_file(&transcript.path), DESCRIPTION);
        let bytes = export::read_file(&transcript.path)?;
        if *self == Self::OlderEditor {
            export.add("session", &json!({ "id": id, "time": time_in_list(&transcript.path, id) }), Some(&description));
            for item in export::messages(export::document(&bytes, &mut Parser::default())?.get("history"))? {
                export.add("history", &Value::Null, Some(&pick(item, &["message"])));
            }
        } else {
            export.add("session", &json!({ "id": id }), Some(&description));
            export::finished_lines(&bytes).for_each(|line| export.add("event", &Value::Null, Some(line)));
        }
        export.finish()
    }
}

/// The first table had one conversation for each folder, with the id only inside it.
const FIRST_TABLE: &str =
    "(SELECT *, iif(json_valid(value), value ->> 'conversation_id', NULL) AS conversation_id FROM conversations)";

fn conversations(database: &Database) -> rusqlite::Result<Sessions> {
    let mut sessions = Sessions::new();
    if database.has_table("conversations")? {
        database.list(&format!("SELECT conversation_id, octet_length(value) FROM {FIRST_TABLE}"), &mut sessions)?;
    }
    if database.has_table("conversations_v2")? {
        database
            .list("SELECT conversation_id, octet_length(value), updated_at FROM conversations_v2", &mut sessions)?;
    }
    Ok(sessions)
}

/// Its description, and its JSON.
fn conversation(database: &Database, id: &str) -> rusqlite::Result<Option<(Value, Vec<u8>)>> {
    let mut latest = None;
    for (table, rows, order) in
        [("conversations_v2", "conversations_v2", "updated_at"), ("conversations", FIRST_TABLE, "key")]
    {
        if latest.is_none() && database.has_table(table)? {
            let query =
                format!("SELECT key AS cwd, * FROM {rows} WHERE conversation_id = ? ORDER BY {order} DESC LIMIT 1");
            database.each_row(&query, [id], |row| {
                let json = database::bytes(row, "value").unwrap_or_default().to_vec();
                latest = Some((database::columns(row, &["cwd", "created_at"]), json));
                Ok(())
            })?;
        }
    }
    Ok(latest)
}

/// The older editor has a session's only time in the list beside it, as milliseconds in a string.
fn time_in_list(session_file: &Path, id: &str) -> Option<u64> {
    let bytes = export::read_file(&session_file.with_file_name("sessions.json")).ok()?;
    let mut parser = Parser::default();
    let created = parser.whole(&bytes)?.items().find(|it| it.get("sessionId").word() == id)?.get("dateCreated");
    created.number().or(created.word().parse().ok())
}
