//! Pi: a header, then entries that form a tree. Every branch is read.

use std::path::Path;

use wb_core::Harness;
use wb_core::history::{Kind, Role, Usage};

use super::content::{attached, last_line, model_block, parts, text_of, tool_call, tool_result};
use super::{Format, Reader, header_id};
use crate::tool::Outcome;
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink, hash};
use crate::transcript::{Found, ResponseUsage, Root, Transcript};

#[derive(Debug)]
pub struct Pi;

impl Format for Pi {
    fn harness(&self) -> Harness {
        Harness::PI
    }

    fn discover(&self, root: &Root, found: &mut Found) {
        found.walk(root, &[], &|name| name.extension().is_some_and(|extension| extension == "jsonl"));
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        Box::new(PiReader { id: id_in_name(&transcript.name), model: None })
    }

    fn id_in_header(&self, transcript: &Transcript) -> Option<String> {
        header_id(transcript, |header| header.get("id").string())
    }
}

/// Files are named `<time>_<id>.jsonl`.
fn id_in_name(file: &Path) -> Option<String> {
    file.file_stem()?.to_str()?.rsplit_once('_').map(|(_, id)| id.to_owned())
}

struct PiReader {
    id: Option<String>,
    /// The model in use, which also writes the summaries.
    model: Option<String>,
}

impl Reader for PiReader {
    fn start(&mut self, sink: &mut Sink<'_>) {
        sink.id_if_none(self.id.clone());
    }

    fn record(&mut self, entry: Json<'_>, sink: &mut Sink<'_>) {
        let id = entry.get("id").id();
        let time = entry.get("timestamp").time();
        // Ids have only eight digits, and version 1 has none. A fork keeps both id and time.
        let lineage = format!("{} {}", id.unwrap_or_default(), entry.get("timestamp").word());
        let inherited = sink.facts().has_copies && time < sink.facts().started;
        let envelope = &Envelope { id, time, lineage: Some(&lineage), inherited };
        match entry.get("type").word() {
            "session" => {
                let origin = entry.get("parentSession").or(entry.get("branchedFrom")).string();
                let facts = sink.facts();
                facts.native_id = entry.get("id").string().or(self.id.clone());
                facts.has_copies = origin.is_some();
                facts.forked_from = origin.and_then(|file| id_in_name(Path::new(&file)));
                sink.time(time);
                sink.cwd(entry.get("cwd").text());
            }
            "message" => {
                if entry.get("message").get("role").word() == "assistant" {
                    self.model = entry.get("message").get("model").string();
                }
                message(entry.get("message"), envelope, sink);
            }
            "model_change" => self.model = entry.get("modelId").string(),
            "usage" => count(entry, None, envelope, sink),
            "session_info" => sink.name_by_user(entry.get("name").string()),
            "compaction" | "branch_summary" | "custom_message" => {
                let text = text_of(entry.get("summary").or(entry.get("content")));
                sink.block(envelope, Block::new(Role::System, Kind::Injected, 0, text));
                count(entry, self.model.as_deref(), envelope, sink);
            }
            "context_edit" | "custom" | "label" | "thinking_level_change" => {}
            other => sink.unknown_type(other),
        }
    }

    fn save(&self) -> Option<Vec<u8>> {
        postcard::to_stdvec(&self.model).ok()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        postcard::from_bytes(saved).ok().map(|model| self.model = model)
    }
}

fn message(message: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let content = message.get("content");
    sink.expect_message();
    count(message, None, envelope, sink);
    match message.get("role").word() {
        "user" => parts(content).for_each(|(index, block)| prompt(&text_of(block), index, envelope, sink)),
        "assistant" => parts(content).for_each(|(index, block)| sink.block(envelope, model_block(index, block))),
        "toolResult" => {
            let call = message.get("toolCallId").id();
            let is_error = message.get("isError").is_true();
            let result = tool_result(0, call, text_of(content), is_error);
            let outcome = sink.state.is_command(call).then(|| command_outcome(&result));
            sink.block(envelope, Block { tool: message.get("toolName").id(), ..result.with_outcome(outcome) });
        }
        // A command that the user ran with `!`. It has no call id, but its result follows at once.
        role @ "bashExecution" => {
            let call = Some(role);
            sink.offer_title(&format!("!{}", text_of(message.get("command"))));
            sink.block(envelope, Block { role: Role::User, ..tool_call(0, "bash", call, message.get("command")) });
            let outcome = match message.get("exitCode").integer() {
                _ if message.get("cancelled").is_true() => Outcome::Failed,
                status => status.map_or(Outcome::Unknown, Outcome::Exited),
            };
            let result = tool_result(1, call, text_of(message.get("output")), false);
            sink.block(envelope, Block { tool: Some("bash"), outcome, ..result });
        }
        _ => sink
            .block(envelope, Block::new(Role::System, Kind::Injected, 0, text_of(content.or(message.get("summary"))))),
    }
}

/// Pi writes a skill, or the files from its command line, before what was typed.
fn prompt(text: &str, index: usize, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let skill = text.strip_prefix("<skill name=\"").and_then(|rest| rest.split('"').next());
    let closing = match skill {
        Some(_) => Some("\n</skill>"),
        None => text.starts_with("<file name=\"").then_some("</file>"),
    };
    let Some(end) = closing.and_then(|closing| Some(text.rfind(closing)? + closing.len())) else {
        return sink.block(envelope, Block::new(Role::User, Kind::Text, index, text));
    };
    let (context, typed) = (&text[..end], text[end..].trim());
    match skill {
        Some(skill) if !envelope.inherited => sink.prompt(&format!("/skill:{skill} {typed}")),
        Some(_) => {}
        None => sink.offer_title(context.split('"').nth(1).unwrap_or_default()),
    }
    sink.formerly(envelope, index, text);
    attached(envelope, index, context, typed, sink);
}

/// Counts the usage of a reply, a summary, a tool that ran a model, or an errand such as warming the cache.
fn count(holder: Json<'_>, usual_model: Option<&str>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let counts = holder.get("usage");
    if envelope.inherited || !counts.exists() {
        return;
    }
    let tokens = |key| counts.get(key).number().unwrap_or(0);
    let usage = Usage {
        input: tokens("input"),
        output: tokens("output"),
        cache_read: tokens("cacheRead"),
        cache_write: tokens("cacheWrite"),
    };
    let key = hash(&format!("{} {usage:?}", envelope.lineage.unwrap_or_default()));
    sink.count(ResponseUsage {
        cache_write_hour: tokens("cacheWrite1h"),
        is_sum: holder.get("role").word() == "toolResult",
        ..ResponseUsage::new(key, envelope.time, holder.get("model").id().or(usual_model), usage)
    });
}

fn command_outcome(result: &Block<'_>) -> Outcome {
    if !result.is_error {
        return Outcome::Exited(0);
    }
    let status = last_line(&result.text).strip_prefix("Command exited with code ");
    status.and_then(Outcome::from_exit_status).unwrap_or(Outcome::Failed)
}
