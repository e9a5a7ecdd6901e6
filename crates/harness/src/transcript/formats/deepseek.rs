//! DeepSeek Harness: a log of events for each session, usually in many zstd frames.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use wb_core::Harness;
use wb_core::history::{Kind, Role, Usage};

use super::content::{last_line, model_block, parts, text_of, tool_call, tool_result};
use super::{Format, Reader};
use crate::tool::Outcome;
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink, hash};
use crate::transcript::{Found, Root, Transcript};

#[derive(Debug)]
pub struct DeepSeek;

impl Format for DeepSeek {
    fn harness(&self) -> Harness {
        Harness::DEEPSEEK
    }

    /// A migration leaves the older generations beside the new one, and only the newest counts.
    fn discover(&self, root: &Root, found: &mut Found) {
        let logs = found.walk_apart(root, &[], &|name| generation(name).is_some());
        let mut newest = HashMap::new();
        for log in &logs {
            let best = newest.entry(log.name.parent()).or_default();
            *best = generation(&log.name).max(*best);
        }
        found
            .transcripts
            .extend(logs.iter().filter(|log| newest[&log.name.parent()] == generation(&log.name)).cloned());
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        let id = transcript.name.parent().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        Box::new(DeepSeekReader { id, state: State::default() })
    }
}

/// The number in `session.v4.jsonl`. Plain `session.jsonl` is generation 0.
fn generation(name: &Path) -> Option<u32> {
    match name.file_name()?.to_str()?.strip_prefix("session")?.strip_suffix(".jsonl")? {
        "" => Some(0),
        version => version.strip_prefix(".v")?.parse().ok(),
    }
}

struct DeepSeekReader {
    id: Option<String>,
    state: State,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    /// How many events a fork of the first generation inherited.
    seed_length: u64,
}

impl DeepSeekReader {
    fn header(&mut self, event: Json<'_>, sink: &mut Sink<'_>) {
        self.state.seed_length = event.get("seedLength").number().unwrap_or(0);
        let facts = sink.facts();
        let origin = event.get("parentSession").string();
        facts.native_id = event.get("id").string().or(self.id.clone());
        facts.has_copies = self.state.seed_length > 0 || event.get("isSeeded").is_true();
        let is_subagent = event.get("origin").word() == "subagent" || event.get("delegationDepth").number() > Some(0);
        if is_subagent {
            facts.parent = origin;
        } else {
            facts.forked_from = origin;
        }
        sink.time(event.get("createdAt").time());
        sink.cwd(event.get("cwd").text());
    }
}

impl Reader for DeepSeekReader {
    fn start(&mut self, sink: &mut Sink<'_>) {
        sink.id_if_none(self.id.clone());
    }

    fn record(&mut self, event: Json<'_>, sink: &mut Sink<'_>) {
        let data = event.get("data");
        let message = data.get("message").or(data);
        let id = message.get("id").id();
        let content = message.get("content");
        let inherited = event.get("seq").number().is_some_and(|seq| seq < self.state.seed_length);
        let envelope = &Envelope { id, time: event.get("time").time(), lineage: id, inherited };
        match event.get("type").word() {
            "session" => self.header(event, sink),
            // Only now do we learn that everything so far was inherited.
            "session/end-seed" if data.get("inherited").is_true() => sink.mark_all_inherited(),
            "session/title" => match data.get("source").get("kind").word() {
                "user" => sink.name_by_user(data.get("title").string()),
                // That is only the first words of the first prompt, whoever wrote those.
                "fallback" => {}
                _ => sink.name_session(data.get("title").string()),
            },
            "working-directory/change" => sink.cwd(data.get("cwd").text()),
            // The summary's text follows as a message.
            "compaction/summary" | "compact/summary" => count(event, data.get("model").id(), envelope, sink),
            "user/message" | "steering/message" => {
                sink.expect_message();
                let kind = if message.get("source").get("kind").word() == "user" { Kind::Text } else { Kind::Injected };
                parts(content).for_each(|(index, block)| {
                    sink.block(envelope, Block::new(Role::User, kind, index, text_of(block)))
                });
            }
            "assistant/message" => {
                parts(content).for_each(|(index, block)| sink.block(envelope, model_block(index, block)));
                sink.expect_message();
                count(event, message.get("source").get("model").id(), envelope, sink);
            }
            // A call that a script made, with its result.
            "tool/ptc-dispatch" | "tool/code-dispatch" => {
                let call = data.get("subCallId").id();
                sink.block(envelope, tool_call(0, data.get("name").word(), call, data.get("arguments")));
                emit_result(tool_result(1, call, text_of(content), data.get("isError").is_true()), envelope, sink);
            }
            "tool/result" => {
                // Up to version 3 the result is wrapped in a block of its own.
                let result = content.items().find(|block| block.get("type").word() == "tool-result").unwrap_or(message);
                let call = result.get("toolCallId").or(message.get("source").get("callId")).id();
                let result = tool_result(0, call, text_of(result.get("content")), result.get("isError").is_true());
                emit_result(result, envelope, sink);
            }
            "system/message" | "developer/message" => {}
            // There are dozens of kinds of bookkeeping, and plugins add their own.
            other if other.ends_with("/message") || other.is_empty() => sink.unknown_type(other),
            _ => {}
        }
    }

    fn save(&self) -> Option<Vec<u8>> {
        postcard::to_stdvec(&self.state).ok()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        postcard::from_bytes(saved).ok().map(|state| self.state = state)
    }
}

fn count(event: Json<'_>, model: Option<&str>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let tokens = |key| event.get("data").get("usage").get(key).number().unwrap_or(0);
    let usage = Usage {
        input: tokens("inputTokens"),
        output: tokens("outputTokens"),
        cache_read: tokens("cacheReadTokens"),
        cache_write: tokens("cacheWriteTokens"),
    };
    if !envelope.inherited {
        // A migration renumbers the events, but leaves their times.
        let by_content = || hash(&format!("{:?} {usage:?}", envelope.time));
        sink.count_response(envelope.id.map_or_else(by_content, hash), envelope.time, model, usage);
    }
}

fn emit_result(result: Block<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let outcome = sink.state.is_command(result.call).then(|| command_outcome(&result));
    sink.block(envelope, result.with_outcome(outcome));
}

/// A command that fails is no error of the tool. Lines in brackets after its output say what went wrong.
fn command_outcome(result: &Block<'_>) -> Outcome {
    const STOPPED: &[&str] = &["[killed by signal", "[timed out", "[stopped", "[shell killed", "[shell exited"];
    let status = last_line(&result.text).strip_prefix("[exit code: ").and_then(|rest| rest.strip_suffix(']'));
    if let Some(outcome) = status.and_then(Outcome::from_exit_status) {
        return outcome;
    }
    let has_marker = |marker: &&str| result.text.lines().rev().take(4).any(|line| line.starts_with(marker));
    if result.is_error || STOPPED.iter().any(has_marker) {
        Outcome::Failed
    } else if ["started background job", "[still running"].iter().any(has_marker) {
        Outcome::Unknown
    } else {
        Outcome::Exited(0)
    }
}
