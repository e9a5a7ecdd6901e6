//! Reads the entries in which OpenClaw differs from Pi, and hands the others to Pi's reader.

use std::path::Path;

use wb_core::history::{Kind, Role};

use super::id_in_name;
use super::prompt::Prompt;
use crate::tool::Outcome;
use crate::transcript::Transcript;
use crate::transcript::formats::content::{attached, parts, text_of, tool_result};
use crate::transcript::formats::{PI, Reader};
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink};

/// The model answers with one of these when it has nothing to say.
const SILENCES: &[&str] = &["ANNOUNCE_SKIP", "HEARTBEAT_OK", "NO_REPLY", "REPLY_SKIP"];

pub(super) struct OpenClawReader {
    pi: Box<dyn Reader>,
    id_in_name: Option<String>,
    /// A copy from before a compaction, whose header may make it out to be a fork.
    is_checkpoint: bool,
}

impl OpenClawReader {
    pub fn new(transcript: &Transcript) -> Self {
        Self {
            pi: PI.reader(transcript),
            id_in_name: id_in_name(&transcript.name).map(str::to_owned),
            is_checkpoint: transcript.file_name().contains(".checkpoint."),
        }
    }

    fn header(&self, header: Json<'_>, sink: &mut Sink<'_>) {
        sink.cwd(header.get("cwd").text());
        if self.is_checkpoint {
            return;
        }
        sink.time(header.get("timestamp").time());
        let facts = sink.facts();
        facts.native_id = header.get("id").string().or(facts.native_id.take());
        // A path in older releases, and a session's id in newer ones.
        let origin = header.get("parentSession").string();
        let origin = origin.map(|origin| id_in_name(Path::new(&origin)).map_or(origin.clone(), str::to_owned));
        facts.forked_from = origin.filter(|origin| Some(origin) != facts.native_id.as_ref());
        facts.has_copies = facts.forked_from.is_some();
    }
}

impl Reader for OpenClawReader {
    fn start(&mut self, sink: &mut Sink<'_>) {
        sink.id_if_none(self.id_in_name.clone());
    }

    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        if line.get("table").word() == "window" {
            sink.facts().parent = line.get("row").get("parent").string();
            return sink.name_by_user(line.get("row").get("label").string());
        }
        let entry = if line.get("table").exists() { line.get("data") } else { line };
        match entry.get("type").word() {
            "session" => self.header(entry, sink),
            "leaf" | "reset" => {}
            "message" if read_own_message(entry, sink) => {}
            _ => self.pi.record(entry, sink),
        }
    }

    fn save(&self) -> Option<Vec<u8>> {
        self.pi.save()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        self.pi.restore(saved)
    }
}

/// Reads a message if OpenClaw has its own way with it, and says whether that is all there is to read.
fn read_own_message(entry: Json<'_>, sink: &mut Sink<'_>) -> bool {
    let id = entry.get("id").id();
    let time = entry.get("timestamp").time();
    let lineage = format!("{} {}", id.unwrap_or_default(), entry.get("timestamp").word());
    let inherited = sink.facts().has_copies && time < sink.facts().started;
    let envelope = &Envelope { id, time, lineage: Some(&lineage), inherited };

    let message = entry.get("message");
    let content = message.get("content");
    sink.expect_message();
    match message.get("role").word() {
        "user" => {
            let is_internal =
                matches!(message.get("provenance").get("kind").word(), "inter_session" | "internal_system");
            for (index, part) in parts(content) {
                let text = text_of(part);
                let prompt = Prompt::of(&text, is_internal);
                sink.offer_title(prompt.errand);
                attached(envelope, index, &prompt.context, prompt.typed, sink);
            }
        }
        "toolResult" => {
            let outcome = outcome_of(message);
            let result = tool_result(0, message.get("toolCallId").id(), text_of(content), outcome.failed());
            sink.block(envelope, Block { tool: message.get("toolName").id(), outcome, ..result });
        }
        // No model wrote it: it is a notice, or a copy of what was delivered to a chat.
        "assistant" if message.get("provider").word() == "openclaw" => {
            sink.block(envelope, Block::new(Role::System, Kind::Injected, 0, text_of(content)));
        }
        "assistant" => {
            let only_part = parts(content).last().filter(|(index, _)| *index == 0).map(|(_, part)| text_of(part));
            if let Some(silence) = only_part.filter(|text| SILENCES.contains(&text.trim())) {
                // Pi's reader then counts the tokens, and the sink drops its block as a repeat of this one.
                sink.block(envelope, Block::new(Role::Assistant, Kind::Injected, 0, silence));
            }
            return false;
        }
        _ => return false,
    }
    true
}

/// `isError` is false for a command that failed, and in older releases for any tool that did.
fn outcome_of(result: Json<'_>) -> Outcome {
    let details = result.get("details");
    match (details.get("status").word(), details.get("exitCode").integer()) {
        ("running" | "approval-pending", _) => Outcome::Unknown,
        (_, Some(status)) if status != 0 => Outcome::Exited(status),
        ("error" | "failed" | "blocked" | "forbidden" | "approval-unavailable", _) => Outcome::Failed,
        _ if result.get("isError").is_true() => Outcome::Failed,
        (_, status) => status.map_or(Outcome::Succeeded, Outcome::Exited),
    }
}
