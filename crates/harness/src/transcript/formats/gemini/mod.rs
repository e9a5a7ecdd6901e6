//! Gemini CLI: one rewritten document, or a log whose later lines revise and rewind earlier ones.

mod log;
mod message;

use std::collections::HashSet;
use std::path::Path;

use wb_core::Harness;
use wb_core::history::Usage;
use wb_store::read;

use self::log::Log;
use super::{Format, Layout, Reader, header_id};
use crate::transcript::json::{Json, Parser};
use crate::transcript::sink::{Sink, hash};
use crate::transcript::{Found, Root, Stamp, Transcript};

/// Beside `chats`, this holds the project's path.
const PROJECT_ROOT: &str = ".project_root";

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
        Box::new(GeminiReader { transcript: transcript.clone(), log: Log::default() })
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
    log: Log,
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
            header.get("messages").items().for_each(|message| count(message, sink));
            self.log.replace_history(header.get("messages"), sink);
        }
    }
}

impl Reader for GeminiReader {
    fn layout(&self) -> Layout {
        if self.transcript.file_name().ends_with(".json") { Layout::Document } else { Layout::Lines }
    }

    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        if let Some(id) = line.get("$rewindTo").id() {
            self.log.rewind(id);
        } else if line.get("$patch").exists() {
            // Its other members only shorten or reorder what was said.
            self.log.remove(line.get("$patch").get("removeIds"));
        } else if line.get("type").exists() || (line.get("id").exists() && !line.get("sessionId").exists()) {
            count(line, sink);
            self.log.upsert(line, sink);
        } else {
            self.header(line.get("$set").or(line), sink);
        }
    }

    fn finish(&mut self, sink: &mut Sink<'_>) {
        sink.cwd(cwd_of(&self.transcript).map(Into::into));
        let (mut parser, mut parser_of_original) = (Parser::default(), Parser::default());
        let mut follows_summary = false;
        for (ordinal, stored) in (0..).zip(&self.log.messages) {
            sink.ordinal = ordinal;
            let Some(latest) = parser.whole(&stored.latest) else { continue };
            let envelope = &message::envelope_of(latest);
            let mut blocks = message::blocks(latest, follows_summary);
            if let Some(original) = stored.original.as_ref().and_then(|bytes| parser_of_original.whole(bytes)) {
                blocks = message::restore(blocks, message::blocks(original, follows_summary), envelope, sink);
            }
            if stored.is_copy {
                blocks.iter().for_each(|block| sink.formerly(envelope, block.index, &block.text));
            } else {
                message::emit(blocks, latest, sink);
            }
            follows_summary = message::is_summary(latest);
        }
    }

    fn save(&self) -> Option<Vec<u8>> {
        None
    }
}

/// Tokens were spent even if the message is rewound later.
fn count(message: Json<'_>, sink: &mut Sink<'_>) {
    sink.expect_message();
    let key = hash(message.get("id").word());
    sink.count_response(key, message.get("timestamp").time(), message.get("model").id(), usage_of(message));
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
