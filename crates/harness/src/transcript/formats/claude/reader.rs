use std::borrow::Cow;
use std::collections::{HashSet, VecDeque};
use std::path::Path;

use serde::{Deserialize, Serialize};
use wb_core::history::{Kind, Role};

use super::prompt::{UserText, classify, is_notice, without_context};
use super::usage::{SideCalls, count_reply};
use super::{enclosing_session, tool_results_of};
use crate::tool::Outcome;
use crate::transcript::formats::content::{PREAMBLE, flatten, model_block, parts, text_of, tool_result};
use crate::transcript::formats::{Aside, Reader};
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink, hash};
use crate::transcript::{LINE_LIMIT, Transcript};

/// Line types that hold nothing of the conversation, or only a second copy of it.
const BOOKKEEPING: &[&str] = &[
    "agent-color",
    "agent-name",
    "agent-setting",
    "api-request",
    "api-request-blob",
    "api-request-route",
    "api-request-shape",
    "atis-latch",
    "attribution-snapshot",
    "call-started",
    "content-replacement",
    "declined-call",
    "file-history-delta",
    "file-history-snapshot",
    "fork-context-ref",
    "last-prompt",
    "mode",
    "permission-mode",
    "pr-link",
    "progress",
    "relocated",
    "tag",
    "tools-used",
    "worktree-state",
];

/// Attachments that are the same boilerplate in every session, or repeat another.
const BOILERPLATE: &[&str] = &[
    "agent_listing_delta",
    "date",
    "deferred_tools_delta",
    "environment",
    "hook_permission_decision",
    "hook_success",
    "model",
    "prompt_snapshot",
    "remote_session_change",
    "silent_turn_reminder",
    "skill_listing",
];

/// The values of `origin.kind` behind which there is no person.
const MACHINE_ORIGINS: &[&str] =
    &["auto-continuation", "coordinator", "observer", "observer-activity", "peer", "plugin", "task-notification"];

/// How Claude Code begins a new session with a plan that the user has approved.
const APPROVED_PLAN: &str = "Implement the following plan:";

const QUEUE_LIMIT: usize = 32;
const SUMMARY_LIMIT: usize = 256;

pub struct ClaudeReader {
    transcript: Transcript,
    state: State,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    ai_title: Option<String>,
    /// Each summary with the hash of the line that it describes. Most describe another file.
    summaries: Vec<(u32, String)>,
    uuids: HashSet<u32>,
    /// Prompts typed during a turn that have not appeared as messages yet.
    queue: VecDeque<String>,
    /// The hash of a prompt that was taken from the queue, whose line may still follow.
    absorbed: Option<u64>,
    /// The hash of the last prompt that appeared as a line.
    delivered: Option<u64>,
    /// The latest slash command before any prompt. If the model answers it, it is what the session is about.
    command: Option<String>,
    side_calls: SideCalls,
}

impl ClaudeReader {
    pub fn new(transcript: &Transcript) -> Self {
        Self { transcript: transcript.clone(), state: State::default() }
    }

    fn stem(&self) -> &str {
        self.transcript.file_name().strip_suffix(".jsonl").unwrap_or_default()
    }

    fn agent(&self) -> Option<&str> {
        self.stem().strip_prefix("agent-")
    }

    fn identify_subagent(&self, parent: Option<&str>, sink: &mut Sink<'_>) {
        if let (Some(agent), Some(parent), None) = (self.agent(), parent, &sink.facts().parent) {
            sink.facts().native_id = Some(format!("{parent}/{agent}"));
            sink.facts().parent = Some(parent.to_owned());
        }
    }

    /// The session that a line was copied from, if it says so.
    fn origin_of<'a>(&self, line: Json<'a>) -> Option<&'a str> {
        // A file that somebody renamed differs from all its lines, and is no copy for that.
        let is_uuid = self.stem().len() == 36 && self.agent().is_none();
        let named = [line.get("forkedFrom").get("sessionId"), line.get("requestSessionId"), line.get("sessionId")];
        named.into_iter().filter_map(Json::id).find(|id| is_uuid && *id != self.stem())
    }

    /// A line that is part of the conversation, as against bookkeeping.
    fn conversation(&mut self, kind: &str, line: Json<'_>, sink: &mut Sink<'_>) {
        self.identify_subagent(line.get("sessionId").id(), sink);
        sink.cwd(line.get("cwd").text());
        sink.branch(line.get("gitBranch").text());
        let id = line.get("uuid").id();
        let origin = self.origin_of(line);
        self.state.uuids.extend(id.map(|id| hash(id) as u32));
        sink.facts().has_copies |= origin.is_some() || line.get("sessionKind").word() == "bg";
        if let Some(origin) = origin.filter(|origin| sink.facts().forked_from.as_deref() != Some(origin)) {
            sink.facts().forked_from = Some(origin.to_owned());
        }
        let envelope = Envelope { id, time: line.get("timestamp").time(), lineage: id, inherited: origin.is_some() };
        if matches!(kind, "user" | "assistant") {
            sink.expect_message();
        }
        self.state.side_calls.begins_midway |=
            line.get("subtype").word() == "compact_boundary" && sink.state.responses.is_empty();
        match kind {
            "user" => self.user(line, &envelope, sink),
            "assistant" => self.assistant(line, &envelope, sink),
            "attachment" => self.attachment(line, &envelope, sink),
            _ => {
                let text = line.get("content").or(line.get("error").get("message")).text().unwrap_or_default();
                sink.block(&envelope, Block::new(Role::System, Kind::Injected, 0, text));
            }
        }
    }

    fn user(&mut self, line: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        let from_agent = line.get("isSidechain").is_true();
        let by_machine = line.get("isMeta").is_true()
            || line.get("isCompactSummary").is_true()
            || line.get("origin").get("kind").word() == "task-notification";
        // The search is a call of its own, which has no line.
        let searches = line.get("toolUseResult").get("searchCount").number().filter(|_| !envelope.inherited);
        if let Some((searches, reply)) = searches.zip(sink.state.responses.last_mut()) {
            reply.web_searches = reply.web_searches.saturating_add(searches);
        }
        for (index, block) in parts(line.get("message").get("content")) {
            if block.get("type").word() == "tool_result" {
                let call = block.get("tool_use_id").id();
                let text = self.with_persisted_output(text_of(block.get("content")));
                let result = tool_result(index, call, text, block.get("is_error").is_true());
                let outcome = sink.state.is_command(call).then(|| command_outcome(&result, line.get("toolUseResult")));
                sink.block(envelope, result.with_outcome(outcome));
                continue;
            }
            let is_text_document = block.get("source").get("type").word() == "text";
            let text = text_of(if is_text_document { block.get("source").get("data") } else { block });
            if from_agent && !by_machine && self.agent().is_some() {
                sink.prompt(&text);
            }
            if from_agent || by_machine || is_text_document {
                sink.block(envelope, Block::new(Role::User, Kind::Injected, index, text));
            } else if self.is_first_copy(&text) {
                self.user_text(&text, kind_of_prompt(line), index, envelope, sink);
            }
        }
    }

    fn attachment(&mut self, line: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        let attachment = line.get("attachment");
        let text = match attachment.get("type").word() {
            "queued_command" if matches!(attachment.get("commandMode").word(), "prompt" | "") => {
                let text = text_of(attachment.get("prompt"));
                if self.is_first_copy(&text) {
                    self.user_text(&text, kind_of_prompt(attachment), 0, envelope, sink);
                }
                return;
            }
            kind if BOILERPLATE.contains(&kind) => return,
            _ => attachment_text(line),
        };
        sink.block(envelope, Block::new(Role::System, Kind::Injected, 0, text));
    }

    /// A prompt typed during a turn is queued, and then becomes a line of its own or is only marked as absorbed.
    fn queue_operation(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let content = Some(text_of(line.get("content"))).filter(|text| !text.is_empty());
        let queue = &mut self.state.queue;
        match (line.get("operation").word(), content) {
            ("enqueue", content) => {
                queue.drain(..queue.len().saturating_sub(QUEUE_LIMIT));
                queue.push_back(content.unwrap_or_default().into_owned());
                self.state.delivered = None;
            }
            ("dequeue" | "remove", content) => {
                let place = content.as_ref().map_or(Some(0), |text| queue.iter().position(|queued| queued == text));
                let queued = place.and_then(|place| queue.remove(place));
                if let Some(text) = content.or(queued.map(Cow::Owned))
                    && line.get("reason").word() == "absorbed_mid_turn"
                    && self.state.delivered != Some(hash(&text))
                {
                    self.state.absorbed = Some(hash(&text));
                    let time = line.get("timestamp").time();
                    let stamp = line.get("timestamp").id();
                    self.user_text(
                        &text,
                        Kind::Text,
                        0,
                        &Envelope { time, lineage: stamp, ..Envelope::default() },
                        sink,
                    );
                }
            }
            ("popAll", _) => queue.clear(),
            _ => {}
        }
    }

    fn user_text(&mut self, text: &str, kind: Kind, index: usize, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        match classify(text) {
            UserText::Injected => sink.block(envelope, Block::new(Role::User, Kind::Injected, index, text)),
            UserText::Command(command) => {
                // `/clear` or `/model` says nothing of what a session is about, so it is a title only for want of any.
                let title = sink.facts().first_prompt.take();
                sink.offer_title(&command);
                sink.block(envelope, Block::new(Role::User, kind, index, &command));
                self.state.command = Some(command).filter(|_| title.is_none() && !envelope.inherited);
                sink.facts().first_prompt = title;
            }
            UserText::Typed { preamble, prompt } => {
                let mut typed = prompt;
                sink.block(envelope, Block::new(Role::User, Kind::Injected, PREAMBLE + index, preamble));
                if let Some((context, rest)) = without_context(prompt) {
                    sink.formerly(envelope, index, prompt);
                    sink.block(envelope, Block::new(Role::User, Kind::Injected, 2 * PREAMBLE + index, context));
                    typed = rest;
                }
                if let Some(plan) = typed.strip_prefix(APPROVED_PLAN).filter(|_| !envelope.inherited) {
                    sink.prompt(plan.trim_start_matches(['\n', '#', ' ']).lines().next().unwrap_or_default());
                }
                let kind = if is_notice(typed) { Kind::Injected } else { kind };
                sink.block(envelope, Block::new(Role::User, kind, index, typed));
            }
        }
    }

    fn assistant(&mut self, line: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        let message = line.get("message");
        let made_locally = message.get("model").word() == "<synthetic>" || line.get("isApiErrorMessage").is_true();
        for (index, block) in parts(message.get("content")) {
            let block = match block.get("type").word() {
                _ if made_locally => Block::new(Role::System, Kind::Injected, index, text_of(block)),
                kind if kind.ends_with("tool_result") => tool_result(
                    index,
                    block.get("tool_use_id").id(),
                    text_of(block.get("content")),
                    block.get("is_error").is_true(),
                ),
                _ => model_block(index, block),
            };
            sink.block(envelope, block);
        }
        if made_locally || envelope.inherited {
            return;
        }
        if let Some(command) = self.state.command.take() {
            sink.prompt(&command);
        }
        if let Some(id) = message.get("id").id().or(envelope.id) {
            count_reply(id, message, envelope.time, sink);
        }
    }

    /// Notes a prompt's line, and says whether the prompt is new: one absorbed from the queue is a message already.
    fn is_first_copy(&mut self, prompt: &str) -> bool {
        self.state.delivered = Some(hash(prompt));
        self.state.absorbed.take() != self.state.delivered
    }

    /// Large output is stored beside the transcript, which holds only a preview of it.
    fn with_persisted_output<'a>(&self, text: Cow<'a, str>) -> Cow<'a, str> {
        let whole = || {
            let (_, path) = text.strip_prefix("<persisted-output>")?.split_once("saved to: ")?;
            // Only the name is used: the folder may have moved, and a transcript must not point us at other files.
            let file = tool_results_of(&self.transcript.path).join(Path::new(path.lines().next()?.trim()).file_name()?);
            let path = if self.transcript.archived { file.with_added_extension("zst") } else { file };
            let stream = Transcript { path, ..self.transcript.clone() }.open_at(0).ok()?;
            Some(String::from_utf8_lossy(&wb_store::read::stream(stream, LINE_LIMIT as u64).ok()?).into_owned())
        };
        whole().map_or(text, Cow::Owned)
    }
}

impl Reader for ClaudeReader {
    fn start(&mut self, sink: &mut Sink<'_>) {
        sink.facts().native_id.get_or_insert_with(|| self.stem().to_owned());
        let parent = enclosing_session(&self.transcript.name).and_then(|folder| folder.file_name()?.to_str());
        self.identify_subagent(parent, sink);
    }

    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let state = &mut self.state;
        match line.get("type").word() {
            kind @ ("user" | "assistant" | "system" | "attachment") => self.conversation(kind, line, sink),
            "queue-operation" => self.queue_operation(line, sink),
            "custom-title" => sink.name_by_user(line.get("customTitle").string()),
            "cost-state" => state.side_calls.count(line, sink),
            "ai-title" => state.ai_title = line.get("aiTitle").string(),
            "summary" => {
                state.summaries.drain(..state.summaries.len().saturating_sub(SUMMARY_LIMIT));
                let leaf = hash(line.get("leafUuid").word()) as u32;
                state.summaries.extend(line.get("summary").string().map(|summary| (leaf, summary)));
            }
            other if BOOKKEEPING.contains(&other) || is_note_on_session(line) => {}
            other => sink.unknown_type(other),
        }
    }

    fn aside<'a>(&self, line: Json<'a>) -> Option<(&'a str, Aside<'a>)> {
        if line.get("data").get("type").word() == "agent_progress" {
            return Some((line.get("parentToolUseID").id()?, Aside::SubagentRecord(line.get("data").get("message"))));
        }
        let before = Some(line.get("toolUseResult").get("originalFile")).filter(|text| text.is_string())?;
        let call = line.get("message").get("content").items().find_map(|block| block.get("tool_use_id").id())?;
        Some((call, Aside::FileBefore(before)))
    }

    fn finish(&mut self, sink: &mut Sink<'_>) {
        let state = &self.state;
        let summary =
            || state.summaries.iter().rev().find(|(leaf, _)| state.uuids.contains(leaf)).map(|(_, text)| text);
        sink.name_session(state.ai_title.as_ref().or_else(summary).cloned());
    }

    fn save(&self) -> Option<Vec<u8>> {
        postcard::to_stdvec(&self.state).ok()
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        postcard::from_bytes(saved).ok().map(|state| self.state = state)
    }
}

/// `source` is a user's line, or a queued prompt.
fn kind_of_prompt(source: Json<'_>) -> Kind {
    let by_machine = source.get("isMeta").is_true()
        || source.get("promptSource").word() == "system"
        || MACHINE_ORIGINS.contains(&source.get("origin").get("kind").word());
    if by_machine { Kind::Injected } else { Kind::Text }
}

/// Nearly every release adds a type of bookkeeping. Each names its session, and has no place in the conversation.
fn is_note_on_session(line: Json<'_>) -> bool {
    let conversational = ["parentUuid", "message", "content", "text", "prompt"];
    line.get("type").exists()
        && line.get("sessionId").exists()
        && !line.members().any(|(key, _)| conversational.contains(&key.word()))
}

/// Each of the many kinds of attachment keeps its text in one of a few members, or only in its rendered form.
fn attachment_text(line: Json<'_>) -> String {
    let attachment = line.get("attachment");
    let mut text = String::new();
    let fields = ["prompt", "filename", "content", "text", "snippet", "blockingError"].map(|key| attachment.get(key));
    if attachment.get("content").get("type").word() != "image" {
        fields.into_iter().for_each(|field| flatten(field, &mut text));
    }
    if text.is_empty() {
        line.get("rendered").items().for_each(|part| flatten(part.get("content"), &mut text));
    }
    text
}

/// Only a failure states its exit status. `details` is the line's `toolUseResult`, which a subagent's lines may lack.
fn command_outcome(result: &Block<'_>, details: Json<'_>) -> Outcome {
    let first_line = result.text.lines().next().unwrap_or_default();
    if result.is_error {
        first_line.strip_prefix("Exit code ").and_then(Outcome::from_exit_status).unwrap_or(Outcome::Failed)
    } else if details.get("interrupted").is_true() {
        Outcome::Failed
    } else if details.get("backgroundTaskId").exists() || first_line.starts_with("Command running in background") {
        Outcome::Unknown
    } else if details.is_object() && !details.get("returnCodeInterpretation").exists() {
        Outcome::Exited(0)
    } else {
        // Some other statuses are no error either, such as grep's when nothing matches.
        Outcome::Succeeded
    }
}
