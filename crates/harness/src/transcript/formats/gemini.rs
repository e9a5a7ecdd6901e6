//! Gemini CLI: one rewritten document, or a log whose later lines revise and rewind earlier ones.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use wb_core::history::{Kind, Role, Usage};
use wb_core::{Harness, ProblemKind};
use wb_store::read;

use super::content::{flatten, opening_tag, parts, text_of, tool_call, tool_result};
use super::{Format, Layout, Reader, header_id};
use crate::tool::Outcome;
use crate::transcript::json::{Json, Parser};
use crate::transcript::reading::DOCUMENT_LIMIT;
use crate::transcript::sink::{Block, Envelope, Sink, hash};
use crate::transcript::{Found, Root, Stamp, Transcript};

/// Beside `chats`, this holds the project's path.
const PROJECT_ROOT: &str = ".project_root";

/// All are held until the end, and each takes room beyond its bytes.
const MESSAGE_LIMIT: usize = 1_000_000;

#[derive(Debug)]
pub struct Gemini;

impl Format for Gemini {
    fn harness(&self) -> Harness {
        Harness::GEMINI
    }

    /// Resuming a `.json` writes a `.jsonl` beside it, which then counts alone.
    fn discover(&self, root: &Root, found: &mut Found) {
        let is_chat = |name: &Path| {
            name.iter().any(|folder| folder == "chats") && name.extension().is_some_and(|e| e == "json" || e == "jsonl")
        };
        let chats = found.walk_apart(root, &["bin", "checkpoints", "tool-outputs"], &is_chat);
        let names: HashSet<_> = chats.iter().map(|chat| chat.name.clone()).collect();
        let is_migrated = |name: &Path| {
            name.extension().is_some_and(|e| e == "json") && names.contains(&name.with_extension("jsonl"))
        };
        found.transcripts.extend(chats.into_iter().filter(|chat| !is_migrated(&chat.name)));
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        Box::new(GeminiReader {
            transcript: transcript.clone(),
            messages: Vec::new(),
            index_of_id: HashMap::new(),
            held_bytes: 0,
        })
    }

    /// A file's name has only the first eight characters of the id.
    fn part_of_id_in_name<'a>(&self, native_id: &'a str) -> &'a str {
        wb_core::text::head(native_id, 8)
    }

    fn is_named_for(&self, transcript: &Transcript, native_id: &str) -> bool {
        transcript.file_name().contains(self.part_of_id_in_name(native_id))
    }

    fn id_in_header(&self, transcript: &Transcript) -> Option<String> {
        header_id(transcript, |header| header.get("sessionId").string())
            .filter(|_| !transcript.file_name().starts_with("session-"))
    }

    fn side_files(&self, transcript: &Transcript) -> Vec<Transcript> {
        project_root_file(transcript).into_iter().collect()
    }
}

fn project_folder(file: &Path) -> Option<&Path> {
    file.ancestors().find(|folder| folder.ends_with("chats"))?.parent()
}

fn project_root_file(transcript: &Transcript) -> Option<Transcript> {
    let path = project_folder(&transcript.path)?.join(PROJECT_ROOT);
    let path = if transcript.archived { path.with_added_extension("zst") } else { path };
    let name = project_folder(&transcript.name)?.join(PROJECT_ROOT);
    let stamp = Stamp::of(&path.metadata().ok()?);
    Some(Transcript { path, name, stamp, ..transcript.clone() })
}

/// The project's path, from its own folder or else from the list of all projects.
fn cwd_of(transcript: &Transcript) -> Option<String> {
    if let Some(file) = project_root_file(transcript) {
        return Some(String::from_utf8_lossy(&read::stream(file.open_at(0).ok()?, 1 << 16).ok()?).trim().to_owned());
    }
    let folder = project_folder(&transcript.path)?;
    let list = read::bytes(&folder.parent()?.with_file_name("projects.json"), 1 << 24).ok()?;
    let mut parser = Parser::default();
    let (path, _) = parser.whole(&list)?.get("projects").members().find(|(_, slug)| folder.ends_with(slug.word()))?;
    path.string()
}

struct GeminiReader {
    transcript: Transcript,
    /// Each message as it was last written.
    messages: Vec<Vec<u8>>,
    /// Where in `messages` each id's message is.
    index_of_id: HashMap<String, usize>,
    /// The bytes in `messages`.
    held_bytes: usize,
}

impl GeminiReader {
    fn header(&mut self, header: Json<'_>, sink: &mut Sink<'_>) {
        let is_subagent = header.get("kind").word() == "subagent";
        let folder = self.transcript.name.parent().filter(|folder| is_subagent && !folder.ends_with("chats"));
        let facts = sink.facts();
        facts.native_id = facts.native_id.take().or(header.get("sessionId").string());
        facts.parent = facts.parent.take().or(folder.and_then(|folder| Some(folder.file_name()?.to_str()?.to_owned())));
        sink.time(header.get("startTime").time());
        // A subagent's summary is its whole answer.
        if sink.facts().parent.is_none() {
            sink.name_session(header.get("summary").string());
        }
        if header.get("messages").is_array() {
            self.rewind(0);
            header.get("messages").items().for_each(|message| self.upsert(message, sink));
        }
    }

    /// Adds a message, or replaces the earlier one with its id.
    fn upsert(&mut self, message: Json<'_>, sink: &mut Sink<'_>) {
        // Tokens were spent even if the message is rewound later.
        let id = message.get("id").word();
        sink.count_response(hash(id), message.get("timestamp").time(), message.get("model").id(), usage_of(message));

        let place = self.index_of_id.get(id).copied().filter(|_| !id.is_empty());
        let held = self.held_bytes + message.raw().len() - place.map_or(0, |place| self.messages[place].len());
        if held > DOCUMENT_LIMIT || (place.is_none() && self.messages.len() == MESSAGE_LIMIT) {
            let cause = format!("the session is over the limit of {} MiB or 1,000,000 messages", DOCUMENT_LIMIT >> 20);
            return sink.damage(ProblemKind::TooLarge, cause);
        }
        self.held_bytes = held;
        match place {
            Some(place) => self.messages[place] = message.raw().to_owned(),
            None => {
                self.index_of_id.insert(id.to_owned(), self.messages.len());
                self.messages.push(message.raw().to_owned());
            }
        }
    }

    /// Drops all but the first `length` messages.
    fn rewind(&mut self, length: usize) {
        self.held_bytes -= self.messages.drain(length..).map(|message| message.len()).sum::<usize>();
        self.index_of_id.retain(|_, place| *place < length);
    }
}

impl Reader for GeminiReader {
    fn layout(&self) -> Layout {
        if self.transcript.file_name().ends_with(".json") { Layout::Document } else { Layout::Lines }
    }

    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        if let Some(id) = line.get("$rewindTo").id() {
            self.rewind(self.index_of_id.get(id).copied().unwrap_or(self.messages.len()));
        } else if line.get("type").exists() {
            self.upsert(line, sink);
        } else {
            self.header(line.get("$set").or(line), sink);
        }
    }

    fn finish(&mut self, sink: &mut Sink<'_>) {
        sink.cwd(cwd_of(&self.transcript).map(Into::into));
        let mut parser = Parser::default();
        for (ordinal, bytes) in (0..).zip(&self.messages) {
            sink.ordinal = ordinal;
            parser.whole(bytes).into_iter().for_each(|message| blocks(message, sink));
        }
    }

    fn save(&self) -> Option<Vec<u8>> {
        None
    }
}

/// Gemini's input count includes the cache, and its output count leaves out the thoughts.
fn usage_of(message: Json<'_>) -> Usage {
    let tokens = |key| message.get("tokens").get(key).number().unwrap_or(0);
    Usage {
        input: tokens("input").saturating_sub(tokens("cached")).saturating_add(tokens("tool")),
        output: tokens("output").saturating_add(tokens("thoughts")),
        cache_read: tokens("cached"),
        cache_write: 0,
    }
}

/// Thoughts and calls are added to a message as it is revised, so each has its own range of indexes.
const THOUGHTS: usize = 100;
const CALLS: usize = 2000;

fn blocks(message: Json<'_>, sink: &mut Sink<'_>) {
    let id = message.get("id").id();
    let envelope = &Envelope { id, time: message.get("timestamp").time(), lineage: id, inherited: false };
    for (index, thought) in message.get("thoughts").items().enumerate() {
        let text = [thought.get("subject"), thought.get("description")].map(text_of).join("\n");
        sink.block(envelope, Block::new(Role::Assistant, Kind::Thinking, THOUGHTS + index, text.trim()));
    }
    for (index, part) in parts(message.get("content")) {
        let text = text_of(part);
        let (role, kind) = match message.get("type").word() {
            "user" if matches!(opening_tag(&text), Some("session_context" | "hook_context")) => {
                (Role::User, Kind::Injected)
            }
            "user" => (Role::User, Kind::Text),
            "gemini" if part.get("thought").is_true() => (Role::Assistant, Kind::Thinking),
            "gemini" => (Role::Assistant, Kind::Text),
            _ => (Role::System, Kind::Injected),
        };
        sink.block(envelope, Block::new(role, kind, index, text));
    }
    for (index, call) in message.get("toolCalls").items().enumerate() {
        call_and_result(CALLS + index * 2, call, envelope, sink);
    }
}

fn call_and_result(index: usize, call: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let id = call.get("id").id();
    sink.block(envelope, tool_call(index, call.get("name").word(), id, call.get("args")));

    let mut output = String::new();
    for (_, part) in parts(call.get("result")) {
        let response = part.get("functionResponse").get("response");
        let plain_text = if part.is_string() { part } else { part.get("text") };
        flatten(response.get("output").or(response).or(plain_text), &mut output);
    }
    let outcome = match call.get("status").word() {
        "error" | "cancelled" => Outcome::Failed,
        "success" if sink.state.is_command(id) => command_outcome(&output),
        "success" => Outcome::Succeeded,
        _ => Outcome::Unknown,
    };
    sink.block(envelope, Block { outcome, ..tool_result(index + 1, id, output, outcome == Outcome::Failed) });
}

/// A command that fails is a `success` too. Labelled lines after its output say how it ended: newer versions leave
/// out a status of 0, and older ones write `(none)` for what does not apply.
fn command_outcome(output: &str) -> Outcome {
    let footer = |label: &str| {
        output.lines().rev().take(6).find_map(|line| line.strip_prefix(label)).filter(|value| *value != "(none)")
    };
    if let Some(outcome) = footer("Exit Code: ").and_then(Outcome::from_exit_status) {
        outcome
    } else if footer("Signal: ").is_some() {
        Outcome::Failed
    } else if footer("Process Group PGID: ").is_some() {
        Outcome::Exited(0)
    } else {
        Outcome::Unknown
    }
}
