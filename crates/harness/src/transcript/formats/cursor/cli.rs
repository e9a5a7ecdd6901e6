//! The chats of Cursor's CLI: one database for each, whose JSON blobs are its messages.

use std::io::{self, Read};
use std::path::Path;

use serde_json::json;
use wb_core::Harness;
use wb_core::history::{Kind, Role};

use super::missing_turns::{self, KnownTexts};
use super::project;
use super::reader::{Turn, parent_of, split_prompt};
use crate::tool::Outcome;
use crate::transcript::database::{self, Database};
use crate::transcript::export::{Export, pick, pick_from_file};
use crate::transcript::formats::content::{parts, text_of, tool_call, tool_result};
use crate::transcript::formats::editing::readable;
use crate::transcript::formats::{Format, Reader};
use crate::transcript::json::{Json, Parser};
use crate::transcript::sink::{Block, Envelope, Sink};
use crate::transcript::stores::SessionCopy;
use crate::transcript::{Found, Root, Transcript};

/// Lies beside the database in later releases.
const DESCRIPTION_FILE: &str = "meta.json";

#[derive(Debug)]
pub struct CursorCli;

impl Format for CursorCli {
    fn harness(&self) -> Harness {
        Harness::CURSOR
    }

    fn store(&self) -> Option<&'static str> {
        Some("cli")
    }

    /// No database is opened: its folder is named for its one session. The `part` is the path of the agent's
    /// transcript of that session, or empty.
    fn discover(&self, root: &Root, found: &mut Found) {
        if root.path.is_file() {
            return;
        }
        let agent_transcripts = missing_turns::transcripts_in(found);
        for file in found.walk_apart(root, &[], &|name| name.ends_with("store.db")) {
            let Some(id) = session_of(&file.path) else { continue };
            let other_copy = agent_transcripts.get(&id);
            let beside = ["store.db-wal", DESCRIPTION_FILE].map(|name| file.path.with_file_name(name));
            let stamp = beside.iter().chain(other_copy).fold(file.stamp, |stamp, path| stamp.with_file(path));
            let part = Some(other_copy.map(|path| path.to_string_lossy().into_owned()).unwrap_or_default());
            found.transcripts.push(Transcript { part, ..Transcript::exported(root, &file.path, id, stamp) });
        }
    }

    fn reader(&self, _: &Transcript) -> Box<dyn Reader> {
        Box::new(CliReader::default())
    }

    fn session_copy(&self, transcript: &Transcript) -> Option<SessionCopy> {
        SessionCopy::by_file_name(transcript, 2)
    }

    fn export(&self, transcript: &Transcript) -> io::Result<Box<dyn Read>> {
        let other_copy = Path::new(transcript.part.as_deref().unwrap_or_default());
        let (mut export, known) = Database::read(&transcript.path, |database| {
            let mut export = Export::default();
            let id = session_of(&transcript.path);
            let row = json!({ "id": id, "slug": project::slug_in(other_copy), "parent": parent_of(other_copy) });
            export.add("session", &row, Some(&description(database)?));
            let beside = pick_from_file(&transcript.path.with_file_name(DESCRIPTION_FILE), &["cwd", "title"]);
            export.add("description", &json!({}), Some(&beside));
            let known = add_messages(database, &mut export)?;
            Ok((export, known))
        })?;
        known.export_others(other_copy, &mut export);
        export.finish()
    }
}

fn session_of(database: &Path) -> Option<String> {
    Some(database.parent()?.file_name()?.to_str()?.to_owned())
}

/// The row also has the key that blobs are encrypted with for the server.
fn description(database: &Database) -> rusqlite::Result<Vec<u8>> {
    let mut json = Vec::new();
    if database.has_table("meta")? {
        database.each_row("SELECT value FROM meta WHERE key = '0'", [], |row| {
            let value = database::bytes(row, 0).unwrap_or_default();
            json = from_hexadecimal(value).unwrap_or_else(|| value.to_vec());
            Ok(())
        })?;
    }
    Ok(pick(Parser::default().whole(&json).unwrap_or(Json::ABSENT), &["name", "createdAt"]))
}

fn from_hexadecimal(digits: &[u8]) -> Option<Vec<u8>> {
    digits.chunks(2).map(|pair| u8::from_str_radix(std::str::from_utf8(pair).ok()?, 16).ok()).collect()
}

fn add_messages(database: &Database, export: &mut Export) -> rusqlite::Result<KnownTexts> {
    let mut known = KnownTexts::default();
    let mut parser = Parser::default();
    database.each_row("SELECT id, data FROM blobs ORDER BY rowid", [], |row| {
        // The other blobs are protobuf, and the text of files.
        let message = database::bytes(row, 1).and_then(|blob| parser.whole(blob)).unwrap_or(Json::ABSENT);
        if matches!(message.get("role").word(), "user" | "assistant" | "tool") {
            for (_, block) in parts(message.get("content")) {
                let text = text_of(block);
                known.add(split_prompt(&text).1.unwrap_or(&text));
            }
            let id: String = database::text(row, 0).unwrap_or_default().chars().take(16).collect();
            export.add("message", &json!({ "id": id }), Some(&pick(message, &["role", "content", "providerOptions"])));
        }
        Ok(())
    })?;
    Ok(known)
}

#[derive(Default)]
struct CliReader {
    turn: Turn,
}

impl Reader for CliReader {
    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let row = line.get("row");
        let data = line.get("data");
        match line.get("table").word() {
            "session" => {
                sink.facts().native_id = row.get("id").string();
                sink.facts().parent = row.get("parent").string();
                sink.name_session(data.get("name").string().filter(|name| name != "New Agent"));
                self.turn = Turn { time: data.get("createdAt").time(), slug: row.get("slug").string() };
            }
            "description" => {
                sink.cwd(data.get("cwd").text());
                sink.name_session(data.get("title").string().filter(|name| name != "New Agent"));
            }
            missing_turns::TABLE => missing_turns::read(line, &mut self.turn, sink),
            _ => self.message(row.get("id").id(), data, sink),
        }
    }

    fn finish(&mut self, sink: &mut Sink<'_>) {
        self.turn.find_folder_on_disk(sink);
    }

    fn save(&self) -> Option<Vec<u8>> {
        None
    }
}

impl CliReader {
    fn message(&mut self, id: Option<&str>, message: Json<'_>, sink: &mut Sink<'_>) {
        sink.expect_message();
        let role = message.get("role").word();
        let notes = message.get("providerOptions").get("cursor");
        for (index, block) in parts(message.get("content")) {
            let envelope = &Envelope { id, time: self.turn.time, ..Envelope::default() };
            let call = block.get("toolCallId").id();
            match block.get("type").word() {
                "tool-call" => {
                    let input = block.get("args").or(block.get("input"));
                    sink.block(envelope, tool_call(index, block.get("toolName").word(), call, input));
                }
                "tool-result" => {
                    let text = readable(block.get("result").or(block.get("output")));
                    let outcome = outcome_of(&text, notes.get("highLevelToolCallResult"), sink.state.is_command(call));
                    sink.block(
                        envelope,
                        Block { outcome, ..tool_result(index, call, text, outcome == Outcome::Failed) },
                    );
                }
                _ if notes.get("isSummary").is_true() => {
                    sink.block(envelope, Block::new(Role::System, Kind::Injected, index, text_of(block)));
                }
                _ => {
                    if role == "user" && sink.facts().cwds.is_empty() {
                        sink.cwd(workspace_in(&text_of(block)).map(Into::into));
                    }
                    self.turn.block(id, role, index, block, sink);
                }
            }
        }
    }
}

/// The first message tells the model where it is.
fn workspace_in(text: &str) -> Option<&str> {
    let about_user = text.trim_start().strip_prefix("<user_info>")?;
    about_user.lines().find_map(|line| line.strip_prefix("Workspace Path: ")).filter(|path| path.starts_with('/'))
}

/// `summary` is Cursor's own account of the result, which older releases lack.
fn outcome_of(text: &str, summary: Json<'_>, is_command: bool) -> Outcome {
    let exit_status = text.lines().next().and_then(|line| line.strip_prefix("Exit code: "));
    if let Some(exited) = exit_status.filter(|_| is_command).and_then(Outcome::from_exit_status) {
        return exited;
    }
    let output = summary.get("output");
    let is_marked = summary.get("isError").is_true() || output.get("error").or(output.get("rejected")).exists();
    let has_succeeded = output.get("success").exists();
    if is_marked || (!has_succeeded && (text.starts_with("Error") || text.starts_with("Rejected"))) {
        Outcome::Failed
    } else if is_command {
        Outcome::Unknown
    } else {
        Outcome::Succeeded
    }
}
