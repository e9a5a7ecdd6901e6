//! Zed's agent: one row for each thread, which holds all of it as JSON, mostly compressed.

use std::io::{self, Read};
use std::path::Path;

use serde_json::{Value, json};
use wb_core::history::{Kind, Role, Usage};
use wb_core::{Harness, Time};

use super::content::{text_of, tool_call, tool_result};
use super::editing::{edit_between, understood_as};
use super::{Format, Reader};
use crate::tool::{self, Outcome};
use crate::transcript::database::{self, Database, Sessions};
use crate::transcript::export::{self, Export};
use crate::transcript::json::{Json, Parser};
use crate::transcript::lines::DOCUMENT_LIMIT;
use crate::transcript::sink::{Block, Envelope, Sink, hash};
use crate::transcript::{Found, ResponseUsage, Root, Transcript};

/// Only the first two are in every version of the table.
const COLUMNS: &[&str] = &["id", "summary", "parent_id", "folder_paths", "created_at", "updated_at"];

#[derive(Debug)]
pub struct Zed;

impl Format for Zed {
    fn harness(&self) -> Harness {
        Harness::ZED
    }

    /// A root is the database, or its folder.
    fn discover(&self, root: &Root, found: &mut Found) {
        let path = if root.path.is_file() { root.path.clone() } else { root.path.join("threads.db") };
        found.add_database(root, &path, |database| {
            let mut sessions = Sessions::new();
            database.list("SELECT id, octet_length(data), rowid, updated_at, summary FROM threads", &mut sessions)?;
            Ok(sessions)
        });
    }

    fn reader(&self, _: &Transcript) -> Box<dyn Reader> {
        Box::new(ZedReader::default())
    }

    fn export(&self, transcript: &Transcript) -> io::Result<Box<dyn Read>> {
        let stored = Database::read(&transcript.path, |database| {
            let mut stored = None;
            database.each_row("SELECT * FROM threads WHERE id = ?", [&transcript.part], |row| {
                let is_compressed = database::bytes(row, "data_type") == Some(b"zstd");
                let data = database::bytes(row, "data").unwrap_or_default().to_vec();
                stored = Some((database::columns(row, COLUMNS), is_compressed, data));
                Ok(())
            })?;
            Ok(stored)
        })?;
        let mut export = Export::default();
        if let Some((row, is_compressed, data)) = stored {
            let json = if is_compressed { decompress(&data)? } else { data };
            add_thread(&row, export::document(&json, &mut Parser::default())?, &mut export)?;
        }
        export.finish()
    }
}

fn decompress(frame: &[u8]) -> io::Result<Vec<u8>> {
    let mut json = Vec::new();
    zstd::Decoder::with_buffer(frame)?.take(DOCUMENT_LIMIT as u64 + 1).read_to_end(&mut json)?;
    if json.len() > DOCUMENT_LIMIT { Err(export::too_large()) } else { Ok(json) }
}

/// Only the thread has times. Its last turn gets that of its last change, and the others that of its start.
fn add_thread(row: &Value, thread: Json<'_>, export: &mut Export) -> io::Result<()> {
    let worktrees = thread.get("initial_project_snapshot").get("worktree_snapshots");
    let snapshot_folders = worktrees.items().filter_map(|worktree| worktree.get("worktree_path").string());
    let mut folders: Vec<String> =
        row["folder_paths"].as_str().unwrap_or_default().lines().map(str::to_owned).collect();
    folders.extend(snapshot_folders);
    let updated = &row["updated_at"];
    let snapshot_time = thread.get("initial_project_snapshot").get("timestamp").to_value();
    let started = [&row["created_at"], &snapshot_time].into_iter().find(|time| time.is_string()).unwrap_or(updated);
    let branch = worktrees.items().find_map(|worktree| worktree.get("git_state").get("current_branch").string());
    let session = json!({
        "id": row["id"], "title": row["summary"], "parent": row["parent_id"], "folders": folders, "branch": branch, "time": started,
    });
    export.add("session", &session, None);

    let messages: Vec<Json<'_>> = export::messages(thread.get("messages"))?.collect();
    let is_prompt = |message: &Json<'_>| message.get("User").exists() || message.get("role").word() == "user";
    let last_turn = messages.iter().rposition(is_prompt).unwrap_or(0);
    for (place, message) in messages.iter().enumerate() {
        let time = if place < last_turn { started } else { updated };
        export.add("message", &json!({ "id": format!("m{place}"), "time": time }), Some(message.raw()));
    }
    let usage = export::pick(thread, &["model", "cumulative_token_usage", "request_token_usage"]);
    export.add("usage", &json!({ "id": row["id"], "time": updated }), Some(&usage));
    Ok(())
}

#[derive(Default)]
struct ZedReader {
    folders: Vec<String>,
}

impl Reader for ZedReader {
    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let row = line.get("row");
        let data = line.get("data");
        let time = row.get("time").time();
        match line.get("table").word() {
            "session" => {
                sink.facts().native_id = row.get("id").string();
                sink.facts().parent = row.get("parent").string();
                sink.name_session(row.get("title").string().filter(|title| title != "New Thread"));
                sink.branch(row.get("branch").text());
                sink.time(time);
                self.folders = row.get("folders").items().filter_map(Json::string).collect();
                self.folders.iter().for_each(|folder| sink.cwd(Some(folder.into())));
            }
            "usage" => count_usage(row.get("id").word(), time, data, sink),
            _ => self.message(data, &Envelope { id: row.get("id").id(), time, ..Envelope::default() }, sink),
        }
    }

    fn save(&self) -> Option<Vec<u8>> {
        None
    }
}

impl ZedReader {
    /// From version 0.3 a message is `{"User": …}`, `{"Agent": …}` or a bare mark. Before, it had a `role`.
    fn message(&self, tagged: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        sink.expect_message();
        let message = tagged.get("User").or(tagged.get("Agent")).or(tagged);
        let (role, kind) = match tagged.get("role").word() {
            "user" if message.get("is_hidden").is_true() => (Role::User, Kind::Injected),
            "user" => (Role::User, Kind::Text),
            "system" => (Role::System, Kind::Injected),
            _ if tagged.get("User").exists() => (Role::User, Kind::Text),
            _ => (Role::Assistant, Kind::Text),
        };
        let results: Vec<Json<'_>> = {
            let stored = message.get("tool_results");
            stored.members().map(|(_, result)| result).chain(stored.items()).collect()
        };

        let mut blocks = Vec::new();
        for part in message.get("content").or(message.get("segments")).items() {
            blocks.push(match part.get("type").word() {
                "thinking" => Block::new(role, Kind::Thinking, 0, text_of(part)),
                _ if part.get("Thinking").exists() => {
                    Block::new(role, Kind::Thinking, 0, text_of(part.get("Thinking")))
                }
                _ if part.get("ToolUse").exists() => self.call(part.get("ToolUse"), &results),
                _ if part.get("Mention").exists() => {
                    Block::new(role, Kind::Injected, 0, text_of(part.get("Mention").get("content")))
                }
                _ => Block::new(role, kind, 0, text_of(part.get("Text").or(part))),
            });
        }
        if role == Role::User {
            join_typed_pieces(&mut blocks);
        }
        blocks.extend(message.get("tool_uses").items().map(|call| self.call(call, &results)));
        blocks.push(Block::new(role, Kind::Injected, 0, text_of(message.get("context"))));
        blocks.push(Block::new(Role::System, Kind::Injected, 0, text_of(tagged.get("Compaction").get("Summary"))));
        for (index, block) in blocks.into_iter().enumerate() {
            sink.block(envelope, Block { index, ..block });
        }
        for (index, result) in results.iter().enumerate() {
            let call = result.get("tool_use_id").id();
            let content = result.get("content");
            let pieces = content.items().chain((!content.is_array()).then_some(content));
            let text = pieces.map(|piece| text_of(piece.get("Text").or(piece))).collect::<Vec<_>>().join("\n");
            let outcome = sink.state.is_command(call).then(|| command_outcome(&text, result.get("is_error").is_true()));
            let block = tool_result(RESULTS + index, call, text, result.get("is_error").is_true());
            sink.block(envelope, block.with_outcome(outcome));
        }
    }

    fn call<'a>(&self, call: Json<'a>, results: &[Json<'_>]) -> Block<'a> {
        let tool = call.get("name").word();
        let id = call.get("id").id();
        let input = call.get("input");
        let input =
            if matches!(input.get("type").word(), "json" | "text") { input.get("value").or(input) } else { input };
        let block = tool_call(0, tool, id, input);
        let Some(path) = input.get("path").text().filter(|_| !tool::is_shell(tool)) else { return block };
        let path = self.absolute(&path);

        // An edit is only described in the call. A second model makes it, and the result has the file before and after.
        let result = results.iter().find(|result| result.get("tool_use_id").id() == id);
        let output = result.map_or(Json::ABSENT, |result| result.get("output").get("Success").or(result.get("output")));
        if let (Some(before), Some(after)) = (output.get("old_text").text(), output.get("new_text").text()) {
            return understood_as(block, &edit_between(&path, &before, &after));
        }
        let mut input = input.to_value();
        input["path"] = path.into();
        understood_as(block, &input)
    }

    /// A tool's path starts with the name of one of the project's folders.
    fn absolute(&self, path: &str) -> String {
        let is_start = |folder: &&Path| folder.file_name().is_some_and(|name| Path::new(path).starts_with(name));
        let above = self.folders.iter().map(Path::new).find(is_start).and_then(Path::parent);
        above.map_or_else(|| path.to_owned(), |above| above.join(path).to_string_lossy().into_owned())
    }
}

/// A message's results are numbered from here, so that their ids stay while the message grows.
const RESULTS: usize = 1000;

/// A mention cuts the sentence that it stands in.
fn join_typed_pieces(blocks: &mut Vec<Block<'_>>) {
    let typed: String = blocks.extract_if(.., |block| block.kind == Kind::Text).map(|block| block.text).collect();
    blocks.insert(0, Block::new(Role::User, Kind::Text, 0, typed));
}

/// The terminal says so when a command fails, and otherwise gives its output in a block of code.
fn command_outcome(text: &str, is_error: bool) -> Outcome {
    let heading = text.split("\n\n```").next().filter(|_| text.starts_with("Command "));
    let status = heading.and_then(|heading| heading.rsplit_once("failed with exit code "));
    match status.and_then(|(_, status)| Outcome::from_exit_status(status.split('.').next()?)) {
        Some(exited) => exited,
        None if is_error => Outcome::Failed,
        None if text == "Command executed successfully." => Outcome::Exited(0),
        None => Outcome::Unknown,
    }
}

/// Some releases leave the total empty. Then there is only the last request of each turn.
fn count_usage(thread: &str, time: Option<Time>, data: Json<'_>, sink: &mut Sink<'_>) {
    let usage_of = |tokens: Json<'_>| {
        let count = |key| tokens.get(key).number().unwrap_or(0);
        Usage {
            input: count("input_tokens"),
            output: count("output_tokens"),
            cache_read: count("cache_read_input_tokens"),
            cache_write: count("cache_creation_input_tokens"),
        }
    };
    let mut usage = usage_of(data.get("cumulative_token_usage"));
    if usage.total() == 0 {
        let requests = data.get("request_token_usage");
        requests
            .members()
            .map(|(_, tokens)| tokens)
            .chain(requests.items())
            .for_each(|tokens| usage += usage_of(tokens));
    }
    let model = data.get("model").get("model").id();
    sink.count(ResponseUsage {
        is_sum: true,
        ..ResponseUsage::new(hash(&format!("zed {thread}")), time, model, usage)
    });
}
