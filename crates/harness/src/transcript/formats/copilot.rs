//! Copilot CLI: a log of events for each session, with its subagents' events inline.

use wb_core::Harness;
use wb_core::history::{Kind, Role, Usage};

use super::content::{last_line, text_of, tool_call, tool_result};
use super::{Format, Reader};
use crate::tool::Outcome;
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink, hash};
use crate::transcript::{Found, Root, Transcript};

#[derive(Debug)]
pub struct Copilot;

impl Format for Copilot {
    fn harness(&self) -> Harness {
        Harness::COPILOT
    }

    fn discover(&self, root: &Root, found: &mut Found) {
        found.walk(root, &["files", "checkpoints"], &|name| {
            name.ends_with("events.jsonl")
                || (name.components().count() == 1 && name.extension().is_some_and(|e| e == "jsonl"))
        });
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        let folder = transcript.name.parent().filter(|_| transcript.file_name() == "events.jsonl");
        let id = folder.unwrap_or(&transcript.name).file_stem().map(|name| name.to_string_lossy().into_owned());
        Box::new(CopilotReader { id, state: State::default() })
    }
}

struct CopilotReader {
    id: Option<String>,
    state: State,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct State {
    model: Option<String>,
    /// Output tokens counted from messages since the last shutdown, for each model.
    counted: std::collections::BTreeMap<String, u64>,
}

impl CopilotReader {
    fn reply(&mut self, data: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        sink.block(envelope, Block::new(Role::Assistant, Kind::Thinking, 0, text_of(data.get("reasoningText"))));
        sink.block(envelope, Block::new(Role::Assistant, Kind::Text, 1, text_of(data.get("content"))));
        for (index, request) in data.get("toolRequests").items().enumerate() {
            sink.block(
                envelope,
                tool_call(
                    2 + index,
                    request.get("name").word(),
                    request.get("toolCallId").id(),
                    request.get("arguments"),
                ),
            );
        }
        // Input tokens come only with the shutdown, so these are all that a crash leaves.
        let model = data.get("model").string().or(self.state.model.clone());
        let output = data.get("outputTokens").number().unwrap_or(0);
        let counted = self.state.counted.entry(model.clone().unwrap_or_default()).or_default();
        *counted = counted.saturating_add(output);
        sink.count_response(
            hash(envelope.id.unwrap_or_default()),
            envelope.time,
            model.as_deref(),
            Usage { output, ..Usage::default() },
        );
    }

    fn shutdown(&mut self, data: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        let mut counted = std::mem::take(&mut self.state.counted);
        for (model, metrics) in data.get("modelMetrics").members() {
            let model = model.word();
            let tokens = |key| metrics.get("usage").get(key).number().unwrap_or(0);
            let cache_read = tokens("cacheReadTokens");
            let cache_write = tokens("cacheWriteTokens");
            let input = tokens("inputTokens").saturating_sub(cache_read).saturating_sub(cache_write);
            let output = tokens("outputTokens")
                .saturating_sub(counted.remove(model).or_else(|| counted.remove("")).unwrap_or(0));
            let key = hash(&format!("{} {model}", envelope.id.unwrap_or_default()));
            sink.count_response(key, envelope.time, Some(model), Usage { input, output, cache_read, cache_write });
        }
    }
}

impl Reader for CopilotReader {
    fn start(&mut self, sink: &mut Sink<'_>) {
        sink.facts().native_id = sink.facts().native_id.take().or(self.id.clone());
    }

    fn record(&mut self, event: Json<'_>, sink: &mut Sink<'_>) {
        let data = event.get("data");
        let id = event.get("id").id();
        let envelope = &Envelope { id, time: event.get("timestamp").time(), lineage: id, inherited: false };
        match event.get("type").word() {
            kind @ ("session.start" | "session.resume" | "session.context_changed") => {
                if kind == "session.start" {
                    sink.facts().native_id = data.get("sessionId").string().or(self.id.clone());
                }
                let context = data.get("context").or(data);
                sink.time(envelope.time);
                sink.cwd(context.get("cwd").text());
                sink.branch(context.get("branch").text());
            }
            "session.model_change" => self.state.model = data.get("newModel").string().filter(|model| model != "auto"),
            "session.title_changed" => sink.name_session(data.get("title").string()),
            "session.compaction_complete" => {
                sink.block(envelope, Block::new(Role::System, Kind::Injected, 0, text_of(data.get("summaryContent"))));
            }
            "session.shutdown" => self.shutdown(data, envelope, sink),
            "user.message" => {
                let kind = if event.get("agentId").exists() { Kind::Injected } else { Kind::Text };
                sink.block(envelope, Block::new(Role::User, kind, 0, text_of(data.get("content"))));
            }
            "assistant.message" => self.reply(data, envelope, sink),
            "tool.execution_complete" => {
                let text = text_of(data.get("result").get("content").or(data.get("error").get("message")));
                let call = data.get("toolCallId").id();
                let result = tool_result(0, call, text, data.get("success").raw() == b"false");
                let outcome = sink.state.is_command(call).then(|| command_outcome(&result));
                sink.block(envelope, result.with_outcome(outcome));
            }
            other => match other.split('.').next() {
                Some("session" | "assistant" | "tool" | "subagent" | "system" | "hook" | "permission" | "abort") => {}
                _ => sink.unknown_type(other),
            },
        }
    }

    fn save(&self) -> Option<Vec<u8>> {
        postcard::to_stdvec(&self.state).ok()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        postcard::from_bytes(saved).ok().map(|state| self.state = state)
    }
}

/// `success` only says that the command was started. One that has ended adds a line such as `<exited with exit code 1>`.
fn command_outcome(result: &Block<'_>) -> Outcome {
    let footer = last_line(&result.text).strip_suffix('>').and_then(|line| line.rsplit_once(" with exit code "));
    let otherwise = if result.is_error { Outcome::Failed } else { Outcome::Unknown };
    footer.and_then(|(_, status)| Outcome::from_exit_status(status)).unwrap_or(otherwise)
}
