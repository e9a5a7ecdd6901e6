//! Cline's sessions: one JSON file of messages, which is written anew at each step, beside one that describes it.
//!
//! Its older releases, and the extensions that were forked from them, keep `tasks` in another form.

mod task_reader;
mod task_tools;
mod tasks;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
pub use tasks::Tasks;
use wb_core::Harness;
use wb_core::history::{Kind, Role, Usage};

use super::content::{model_block, opening_tag, parts, text_of, tool_result};
use super::editing::{readable, understood_as};
use super::{Format, Reader};
use crate::tool::Outcome;
use crate::transcript::export::{self, Export};
use crate::transcript::json::{Json, Parser};
use crate::transcript::sink::{Block, Envelope, Sink, hash};
use crate::transcript::stores::SessionCopy;
use crate::transcript::{Found, Root, Transcript};

const SUFFIX: &str = ".messages.json";

#[derive(Debug)]
pub struct Cline;

impl Format for Cline {
    fn harness(&self) -> Harness {
        Harness::CLINE
    }

    fn discover(&self, root: &Root, found: &mut Found) {
        for file in found.walk_apart(root, &["checkpoints"], &|name| name.to_string_lossy().ends_with(SUFFIX)) {
            let session = folder_name(&file.path);
            // A subagent's file lies in its session's folder.
            let id = match file.file_name().trim_end_matches(SUFFIX) {
                own if own == session => session,
                agent => format!("{session}__{agent}"),
            };
            let stamp = file.stamp.with_file(&description_file(&file.path));
            found.transcripts.push(Transcript::exported(root, &file.path, id, stamp));
        }
    }

    fn reader(&self, _: &Transcript) -> Box<dyn Reader> {
        Box::new(ClineReader)
    }

    /// A task that is resumed after an upgrade becomes a session.
    fn session_copy(&self, transcript: &Transcript) -> Option<SessionCopy> {
        SessionCopy::by_file_name(transcript, 1)
    }

    fn export(&self, transcript: &Transcript) -> io::Result<Box<dyn Read>> {
        let description = export::read_file(&description_file(&transcript.path)).unwrap_or_default();
        let mut parser = Parser::default();
        let description = parser.whole(&description).unwrap_or(Json::ABSENT);
        let parent = Some(folder_name(&transcript.path)).filter(|session| Some(session) != transcript.part.as_ref());
        let title = description.get("metadata").get("title").string().filter(|_| parent.is_none());
        let branch = description.get("metadata").get("git").get("branch").string();
        let row = json!({ "id": transcript.part, "parent": parent, "title": title, "branch": branch });

        let mut export = Export::default();
        export.add("session", &row, Some(&export::pick(description, &["cwd", "started_at"])));
        let bytes = export::read_file(&transcript.path)?;
        let document = export::document(&bytes, &mut parser)?;
        for message in export::messages(document.get("messages").or(document))? {
            export.add("message", &Value::Null, Some(message.raw()));
        }
        export.finish()
    }
}

fn folder_name(file: &Path) -> String {
    file.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned()
}

fn description_file(messages: &Path) -> PathBuf {
    messages.with_file_name(format!("{}.json", folder_name(messages)))
}

struct ClineReader;

impl Reader for ClineReader {
    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let row = line.get("row");
        let data = line.get("data");
        if line.get("table").word() == "message" {
            return message(data, sink);
        }
        sink.facts().native_id = row.get("id").string();
        sink.facts().parent = row.get("parent").string();
        sink.name_session(row.get("title").string());
        sink.branch(row.get("branch").text());
        sink.cwd(data.get("cwd").text());
        sink.time(data.get("started_at").time());
    }
}

fn message(message: Json<'_>, sink: &mut Sink<'_>) {
    sink.expect_message();
    let id = message.get("id").id();
    let time = message.get("ts").time();
    // A fork copies messages with their ids and times.
    let lineage = id.zip(time).map(|(id, time)| format!("{id} {time}"));
    let envelope = &Envelope { id, time, lineage: lineage.as_deref(), inherited: false };
    for (index, part) in parts(message.get("content")) {
        let block = match (message.get("role").word(), part.get("type").word()) {
            (_, "tool_result") => result(index, part, sink),
            ("user", _) => prompt(index, part, message.get("metadata")),
            (_, "tool_use") => call(index, part),
            _ => model_block(index, part),
        };
        sink.block(envelope, block);
    }

    let tokens = |key| message.get("metrics").get(key).number().unwrap_or(0);
    let cache_read = tokens("cacheReadTokens");
    let cache_write = tokens("cacheWriteTokens");
    let input = tokens("inputTokens").saturating_sub(cache_read).saturating_sub(cache_write);
    let usage = Usage { input, output: tokens("outputTokens"), cache_read, cache_write };
    let key = lineage.clone().unwrap_or_else(|| format!("{} {:?}", sink.ordinal, sink.state.facts.native_id));
    sink.count_response(hash(&key), time, message.get("modelInfo").get("id").id(), usage);
}

/// What was typed is inside `<user_input mode="…">`. Reminders and summaries are marked in the metadata.
fn prompt<'a>(index: usize, part: Json<'a>, metadata: Json<'_>) -> Block<'a> {
    let text = text_of(part.get("content").or(part));
    let wrapper = opening_tag(&text).filter(|tag| matches!(*tag, "user_input" | "user_command"));
    let typed = wrapper.and_then(|tag| text.split_once('>')?.1.trim_end().strip_suffix(&format!("</{tag}>")));
    if let Some(typed) = typed {
        return Block::new(Role::User, Kind::Text, index, typed.trim().to_owned());
    }
    let is_marked = metadata.get("userRunSpan").number() == Some(0) || metadata.get("kind").exists();
    let is_injected = is_marked || text.starts_with("[SYSTEM]") || part.get("type").word() == "file";
    Block::new(Role::User, if is_injected { Kind::Injected } else { Kind::Text }, index, text)
}

fn call(index: usize, part: Json<'_>) -> Block<'_> {
    let input = part.get("input");
    let block = model_block(index, part);
    match part.get("name").word() {
        // This is how a run without a terminal gives its answer.
        "submit_and_exit" => Block::new(Role::Assistant, Kind::Text, index, text_of(input.get("summary"))),
        "read_files" => {
            understood_as(block, &input.get("files").items().next().map(Json::to_value).unwrap_or_default())
        }
        "run_commands" => {
            let commands: Vec<_> = input.get("commands").items().map(text_of).collect();
            understood_as(block, &json!({ "command": commands.join("\n") }))
        }
        "editor" if !input.get("old_text").exists() && !input.get("insert_line").exists() => {
            let path = input.get("path").text();
            understood_as(block, &json!({ "command": "create", "path": path, "content": input.get("new_text").text() }))
        }
        _ => block,
    }
}

/// The content is `{result, error, success}`: a list with one for each file or command, or one in a string.
fn result<'a>(index: usize, part: Json<'a>, sink: &Sink<'_>) -> Block<'a> {
    let call = part.get("tool_use_id").id();
    let content = part.get("content");
    if part.get("name").word() == "submit_and_exit" {
        return tool_result(index, call, "", false);
    }
    let embedded = content.text().unwrap_or_default();
    let mut parser = Parser::default();
    let reports = parser.whole(embedded.as_bytes()).into_iter().chain(content.items());
    let reports: Vec<_> = reports.filter(|report| report.get("success").or(report.get("error")).exists()).collect();

    let failure = reports.iter().find(|report| !report.get("success").is_true());
    let is_error = failure.is_some() || part.get("is_error").is_true();
    let text_in = |report: &Json<'_>| Some(readable(report.get("result"))).filter(|text| !text.is_empty());
    let texts: Vec<_> = reports.iter().map(|it| text_in(it).unwrap_or_else(|| readable(it.get("error")))).collect();
    let text = if reports.is_empty() { text_of(content) } else { texts.join("\n").into() };
    let status = failure.and_then(|report| report.get("error").word().strip_prefix("Command exited with code "));
    let outcome = match status {
        Some(status) => Outcome::from_exit_status(status),
        None if is_error || !sink.state.is_command(call) => None,
        None => Some(if reports.is_empty() { Outcome::Unknown } else { Outcome::Exited(0) }),
    };
    tool_result(index, call, text, is_error).with_outcome(outcome)
}
