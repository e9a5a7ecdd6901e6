//! Qwen Code: one JSONL file for each session or subagent, whose messages are made of Gemini's parts.

use std::path::Path;

use serde::{Deserialize, Serialize};
use wb_core::Harness;
use wb_core::history::{Kind, Role, Usage};

use super::content::{attached, flatten, labelled_exit_status, opening_tag, text_of, tool_call, tool_result};
use super::{Format, GEMINI, Reader, header_id};
use crate::tool::Outcome;
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink, hash};
use crate::transcript::{Found, Root, Transcript};

/// The parts of a prompt from this one on are the files that it names with `@`.
const ATTACHMENTS: &str = "--- Content from referenced files ---";

#[derive(Debug)]
pub struct Qwen;

impl Format for Qwen {
    fn harness(&self) -> Harness {
        Harness::QWEN
    }

    fn discover(&self, root: &Root, found: &mut Found) {
        found.walk(root, &["memory", "workflows"], &|name| native_id(name).is_some());
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        Box::new(QwenReader { native_id: native_id(&transcript.name), state: State::default() })
    }

    fn part_of_id_in_name<'a>(&self, native_id: &'a str) -> &'a str {
        native_id.split_once('/').map_or(native_id, |(_, agent)| agent)
    }

    fn is_named_for(&self, transcript: &Transcript, id: &str) -> bool {
        native_id(&transcript.name).is_some_and(|named| named == id)
    }
}

/// The first releases kept Gemini CLI's documents, with `qwen` as the type of a reply.
#[derive(Debug)]
pub struct EarlyQwen;

impl Format for EarlyQwen {
    fn harness(&self) -> Harness {
        Harness::QWEN
    }

    fn store(&self) -> Option<&'static str> {
        Some("early")
    }

    fn discover(&self, root: &Root, found: &mut Found) {
        let is_chat = |name: &Path| {
            name.parent().is_some_and(|folder| folder.ends_with("chats"))
                && name.file_name().and_then(|file| file.to_str()).is_some_and(|file| file.starts_with("session-"))
        };
        found.walk(root, &["checkpoints", "tool-outputs"], &is_chat);
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        GEMINI.reader(transcript)
    }

    fn part_of_id_in_name<'a>(&self, native_id: &'a str) -> &'a str {
        Qwen.part_of_id_in_name(native_id)
    }

    /// Its name has too little of the id.
    fn id_in_header(&self, transcript: &Transcript) -> Option<String> {
        header_id(transcript, |header| header.get("sessionId").string())
    }
}

/// From `chats/<id>.jsonl`, `chats/archive/<id>.jsonl` or `subagents/<id>/agent-<agent>.jsonl`.
fn native_id(name: &Path) -> Option<String> {
    let stem = name.file_name()?.to_str()?.strip_suffix(".jsonl")?;
    let folder = name.parent()?;
    if folder.parent().is_some_and(|above| above.ends_with("subagents")) {
        return Some(format!("{}/{}", folder.file_name()?.to_str()?, stem.strip_prefix("agent-")?));
    }
    // A session's other logs are named `<id>.<kind>.jsonl`.
    let is_chat = (folder.ends_with("chats") || folder.ends_with("chats/archive")) && !stem.contains('.');
    is_chat.then(|| stem.to_owned())
}

struct QwenReader {
    native_id: Option<String>,
    state: State,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    /// The file reports every request as telemetry, also those of compression and subagents, which have no reply here.
    has_telemetry: bool,
    /// The next prompt is what a slash command stands for.
    awaits_expansion: bool,
}

impl Reader for QwenReader {
    fn start(&mut self, sink: &mut Sink<'_>) {
        let facts = sink.facts();
        facts.native_id.clone_from(&self.native_id);
        if let Some((parent, _)) = self.native_id.as_deref().and_then(|id| id.split_once('/')) {
            facts.parent = Some(parent.to_owned());
        }
    }

    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let id = line.get("uuid").id();
        let origin = line.get("forkedFrom").get("sessionId").string();
        let envelope = &Envelope { id, time: line.get("timestamp").time(), lineage: id, inherited: origin.is_some() };
        if origin.is_some() {
            sink.facts().has_copies = true;
            sink.facts().forked_from = origin;
        }
        sink.cwd(line.get("cwd").text());
        sink.branch(line.get("gitBranch").text());
        match line.get("type").word() {
            "user" => self.prompt(line, envelope, sink),
            "assistant" => self.reply(line, envelope, sink),
            "tool_result" => results(line, envelope, sink),
            "system" => self.event(line, envelope, sink),
            other => sink.unknown_type(other),
        }
    }

    fn save(&self) -> Option<Vec<u8>> {
        postcard::to_stdvec(&self.state).ok()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        postcard::from_bytes(saved).ok().map(|state| self.state = state)
    }
}

impl QwenReader {
    fn prompt(&mut self, line: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        sink.expect_message();
        let parts = line.get("message").get("parts");
        let shown = line.get("systemPayload").get("displayText").text();
        let is_expansion = std::mem::take(&mut self.state.awaits_expansion);
        let is_from_person = matches!(line.get("provenance").word(), "" | "real_user")
            && matches!(line.get("subtype").word(), "" | "mid_turn_user_message" | "realtime_message")
            && line.get("externalInputKind").word() != "notification";
        if is_expansion || !is_from_person {
            let text = text_of(parts);
            sink.offer_title(shown.as_deref().unwrap_or(&text));
            return sink.block(envelope, Block::new(Role::User, Kind::Injected, 0, text));
        }

        let mut typed = Vec::new();
        let mut context = Vec::new();
        let mut in_attachments = false;
        for text in parts.items().map(text_of) {
            in_attachments |= text.trim() == ATTACHMENTS;
            if in_attachments || matches!(opening_tag(&text), Some("system-reminder" | "qwen")) {
                context.push(text);
            } else {
                typed.push(text);
            }
        }
        let mut typed = typed.join("\n");
        // What the screen showed is what was typed. The model may have got it with a preamble, or expanded.
        if let Some(shown) = shown.filter(|shown| !shown.is_empty()) {
            context.push(typed.replacen(shown.as_ref(), "", 1).into());
            typed = shown.into_owned();
        }
        attached(envelope, 0, context.join("\n").trim(), &typed, sink);
    }

    fn reply(&mut self, line: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        sink.expect_message();
        self.state.awaits_expansion = false;
        for (index, part) in line.get("message").get("parts").items().enumerate() {
            let call = part.get("functionCall");
            let block = if call.exists() {
                tool_call(index, call.get("name").word(), call.get("id").id(), call.get("args"))
            } else {
                let kind = if part.get("thought").is_true() { Kind::Thinking } else { Kind::Text };
                Block::new(Role::Assistant, kind, index, text_of(part))
            };
            sink.block(envelope, block);
        }
        // A subagent's requests are in its parent's telemetry.
        if !self.state.has_telemetry && !line.get("isSidechain").is_true() {
            count(usage_of(line.get("usageMetadata"), &REPLY_COUNTS), line.get("model").id(), envelope, sink);
        }
    }

    /// Most kinds of event are the harness's bookkeeping. A rewind is too: what it took back stays findable.
    fn event(&mut self, line: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        let payload = line.get("systemPayload");
        let telemetry = payload.get("uiEvent");
        match line.get("subtype").word() {
            "ui_telemetry" if telemetry.get("event.name").word().ends_with(".api_response") => {
                self.state.has_telemetry = true;
                count(usage_of(telemetry, &TELEMETRY_COUNTS), telemetry.get("model").id(), envelope, sink);
            }
            "slash_command" if payload.get("phase").word() == "invocation" => {
                let command = text_of(payload.get("rawCommand"));
                self.state.awaits_expansion = payload.get("sentToModel").is_true();
                let kind = if self.state.awaits_expansion { Kind::Text } else { Kind::Injected };
                sink.offer_title(&command);
                sink.block(envelope, Block::new(Role::User, kind, 0, command));
            }
            "chat_compression" => {
                // The rest of the new history is copies. So is all of it where only old results were dropped.
                let texts = payload.get("compressedHistory").items().take(3).map(|turn| text_of(turn.get("parts")));
                let is_summary = |text: &str| text.contains("</state_snapshot>") || text.contains("the summary above.");
                if let Some(summary) = texts.into_iter().find(|text| is_summary(text)) {
                    sink.block(envelope, Block::new(Role::System, Kind::Injected, 0, summary));
                }
            }
            "agent_launch_prompt" => {
                sink.block(envelope, Block::new(Role::User, Kind::Text, 0, text_of(payload.get("displayText"))));
            }
            "custom_title" if envelope.inherited => {}
            "custom_title" if payload.get("titleSource").word() == "auto" => {
                sink.name_session(payload.get("customTitle").string());
            }
            "custom_title" => sink.name_by_user(payload.get("customTitle").string()),
            "parent_session" if !envelope.inherited => sink.facts().parent = payload.get("parentSessionId").string(),
            _ => {}
        }
    }
}

fn results(line: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let report = line.get("toolCallResult");
    for (index, part) in line.get("message").get("parts").items().enumerate() {
        let result = part.get("functionResponse");
        if !result.exists() {
            sink.block(envelope, Block::new(Role::System, Kind::Injected, index, text_of(part)));
            continue;
        }
        let call = result.get("id").or(report.get("callId")).id();
        let response = result.get("response");
        let mut output = String::new();
        flatten(response.get("output").or(response.get("error")).or(response), &mut output);

        let is_error = response.get("error").exists() || matches!(report.get("status").word(), "error" | "cancelled");
        let outcome = sink.state.is_command(call).then(|| {
            let status = report.get("resultDisplay").get("exitCode").integer().map(Outcome::Exited);
            match status.or_else(|| labelled_exit_status(&output)) {
                None | Some(Outcome::Exited(0)) if is_error => Outcome::Failed,
                // A command that goes on in the background has no status.
                outcome => outcome.unwrap_or_default(),
            }
        });
        let block = tool_result(index, call, output, is_error).with_outcome(outcome);
        sink.block(envelope, Block { tool: result.get("name").id(), ..block });
    }
}

/// The keys under which one kind of record gives its token counts.
struct CountKeys {
    prompt: &'static str,
    cached: &'static str,
    output: &'static str,
    thoughts: &'static str,
    total: &'static str,
}

const REPLY_COUNTS: CountKeys = CountKeys {
    prompt: "promptTokenCount",
    cached: "cachedContentTokenCount",
    output: "candidatesTokenCount",
    thoughts: "thoughtsTokenCount",
    total: "totalTokenCount",
};

const TELEMETRY_COUNTS: CountKeys = CountKeys {
    prompt: "input_token_count",
    cached: "cached_content_token_count",
    output: "output_token_count",
    thoughts: "thoughts_token_count",
    total: "total_token_count",
};

fn usage_of(counts: Json<'_>, keys: &CountKeys) -> Usage {
    let tokens = |key| counts.get(key).number().unwrap_or(0);
    // Some providers count the thoughts in the output and some apart from it. The total tells which.
    let beyond_output = tokens(keys.total).saturating_sub(tokens(keys.prompt)).saturating_sub(tokens(keys.output));
    Usage {
        input: tokens(keys.prompt).saturating_sub(tokens(keys.cached)),
        output: tokens(keys.output).saturating_add(tokens(keys.thoughts).min(beyond_output)),
        cache_read: tokens(keys.cached),
        cache_write: 0,
    }
}

fn count(usage: Usage, model: Option<&str>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    if let Some(id) = envelope.id.filter(|_| !envelope.inherited) {
        sink.count_response(hash(id), envelope.time, model, usage);
    }
}
