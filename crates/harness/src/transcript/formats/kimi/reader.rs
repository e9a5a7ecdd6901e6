//! Reads an agent's log. It tells most things two or three times, so only the `context.` events give messages.

use serde::{Deserialize, Serialize};
use wb_core::Time;
use wb_core::history::{Kind, Role, Usage};

use super::STATE;
use crate::tool::Outcome;
use crate::transcript::formats::Reader;
use crate::transcript::formats::content::{
    after_elements, attached, inside, last_line, opening_tag, parts, text_of, tool_call, tool_call_with, tool_result,
};
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink, hash};

/// Events whose names begin with these words repeat a message, or keep the harness's books.
const BOOKKEEPING: &str = "agent config cron file_history forked full_compaction goal interaction llm mcp metadata \
    micro_compaction permission plan plan_mode plugin profile prompt runtime subagent swarm_mode task token_counting \
    tools tower_mode turn";

/// The first index for the calls of a whole message, whose content has those below.
const CALLS: usize = 100;

pub(super) struct KimiReader {
    native_id: String,
    state: State,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    /// The model of the latest request. A record of usage has only the user's alias for it.
    model: Option<String>,
    /// When the session was forked, in milliseconds. Earlier events are copies.
    forked_at: Option<i64>,
}

impl Reader for KimiReader {
    fn start(&mut self, sink: &mut Sink<'_>) {
        sink.facts().native_id = Some(self.native_id.clone());
        sink.facts().parent = self.native_id.split_once('/').map(|(session, _)| session.to_owned());
    }

    fn record(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let time = line.get("time").time();
        let event = line.get("event");
        // A fork keeps the times, and parallel calls end in the same millisecond.
        let lineage = format!("{:?} {}", time.map(Time::millis), event.get("toolCallId").word());
        let inherited = time.is_some_and(|time| Some(time.millis()) < self.state.forked_at);
        let envelope = Envelope { id: None, time, lineage: time.is_some().then_some(&lineage), inherited };
        match line.get("type").word() {
            STATE => self.session(line, sink),
            "context.append_message" => {
                let message = line.get("message");
                whole_message(message, &Envelope { id: message.get("id").id(), ..envelope }, sink);
            }
            "context.append_loop_event" => {
                // Older releases put the model's own id for a call here, and it need not be unique.
                let id = event.get("uuid").or(event.get("parentUuid")).id().filter(|id| id.len() >= 32);
                loop_event(event, &Envelope { id, ..envelope }, sink);
            }
            "context.apply_compaction" => {
                let summary = line.get("summary").or(line.get("contextSummary"));
                let text = text_of(summary.get("content").or(summary));
                sink.block(&envelope, Block::new(Role::System, Kind::Injected, 0, text));
            }
            "context.clear" | "context.undo" | "context.undone" | "context.update_token_count" => {}
            "profile.bind" => sink.cwd(line.get("environmentDisclosure").get("cwd").text()),
            "config.update" => sink.cwd(line.get("cwd").text()),
            "llm.request" => {
                sink.expect_message();
                self.state.model = line.get("model").string();
            }
            "usage.record" if inherited => {}
            "usage.record" => {
                let usage = usage_of(line.get("usage"));
                let model = self.state.model.as_deref().or(line.get("model").id());
                sink.count_response(hash(&format!("{} {lineage} {usage:?}", self.native_id)), time, model, usage);
            }
            other if BOOKKEEPING.split(' ').any(|family| other.split('.').next() == Some(family)) => {}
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

impl KimiReader {
    pub fn new(native_id: String) -> Self {
        Self { native_id, state: State::default() }
    }

    fn session(&mut self, state: Json<'_>, sink: &mut Sink<'_>) {
        sink.cwd(state.get("cwd").text());
        let origin = state.get("forkedFrom").string();
        self.state.forked_at = origin.as_ref().and(state.get("createdAt").time()).map(Time::millis);
        sink.facts().has_copies = origin.is_some();
        if sink.facts().parent.is_none() {
            sink.facts().forked_from = origin;
            sink.time(state.get("createdAt").time());
            sink.name_session(state.get("generatedTitle").string());
            sink.name_by_user(state.get("customTitle").string());
        }
    }
}

fn usage_of(counts: Json<'_>) -> Usage {
    let tokens = |key| counts.get(key).number().unwrap_or(0);
    Usage {
        input: tokens("inputOther"),
        output: tokens("output"),
        cache_read: tokens("inputCacheRead"),
        cache_write: tokens("inputCacheCreation"),
    }
}

/// A piece of the model's turn.
fn loop_event(event: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    sink.expect_message();
    let call = event.get("toolCallId").id();
    match event.get("type").word() {
        "content.part" => sink.block(envelope, reply_part(0, event.get("part"))),
        "tool.call" => sink.block(envelope, tool_call(0, event.get("name").word(), call, event.get("args"))),
        "tool.result" => {
            let result = event.get("result");
            call_result(call, result.get("output"), result.get("isError").is_true(), envelope, sink);
        }
        "step.begin" | "step.end" => {}
        other => sink.unknown_type(other),
    }
}

/// Mostly a prompt. Replies and results come whole only in sessions that were imported from the older `kimi-cli`.
fn whole_message(message: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    sink.expect_message();
    let content = message.get("content");
    let is_made_by_harness = message.get("origin").exists();
    match message.get("role").word() {
        "user" => prompt(content, message.get("origin"), envelope, sink),
        "assistant" if !is_made_by_harness => {
            parts(content).for_each(|(index, part)| sink.block(envelope, reply_part(index, part)));
            for (index, call) in message.get("toolCalls").items().enumerate() {
                let function = call.get("function").or(call);
                let name = function.get("name").word();
                sink.block(envelope, tool_call(CALLS + index, name, call.get("id").id(), function.get("arguments")));
            }
        }
        "tool" => {
            let is_error = message.get("isError").is_true() || text_of(content).starts_with("<system>ERROR");
            call_result(message.get("toolCallId").id(), content, is_error, envelope, sink);
        }
        _ => sink.block(envelope, Block::new(Role::System, Kind::Injected, 0, text_of(content))),
    }
}

fn reply_part(index: usize, part: Json<'_>) -> Block<'_> {
    match part.get("think").text() {
        Some(thought) => Block::new(Role::Assistant, Kind::Thinking, index, thought),
        None => Block::new(Role::Assistant, Kind::Text, index, text_of(part)),
    }
}

fn call_result(call: Option<&str>, output: Json<'_>, is_error: bool, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let result = tool_result(1, call, text_of(output), is_error);
    let outcome = sink.state.is_command(call).then(|| command_outcome(&result));
    sink.block(envelope, result.with_outcome(outcome));
}

fn command_outcome(result: &Block<'_>) -> Outcome {
    if result.is_error {
        let status = last_line(&result.text).rsplit_once("Command failed with exit code: ");
        return status
            .and_then(|(_, rest)| Outcome::from_exit_status(rest.split('.').next()?))
            .unwrap_or(Outcome::Failed);
    }
    let runs_in_background = result.text.lines().any(|line| line == "automatic_notification: true");
    if runs_in_background { Outcome::Unknown } else { Outcome::Exited(0) }
}

/// Whatever the harness tells the model has the role `user`. Its origin says who wrote it.
fn prompt(content: Json<'_>, origin: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let word = |key| origin.get(key).word();
    let command = |name: &str, arguments| format!("/{name} {}", text_of(origin.get(arguments)));
    match word("kind") {
        "" | "user" => {
            // Each skill that the prompt names comes before it, as one part.
            let skills = origin.get("skillActivations").items().count();
            for (index, part) in parts(content) {
                let text = text_of(part);
                let is_context = index < skills || matches!(opening_tag(&text), Some("system" | "system-reminder"));
                let kind = if is_context { Kind::Injected } else { Kind::Text };
                sink.block(envelope, Block::new(Role::User, kind, index, text));
            }
        }
        "skill_activation" if word("trigger") == "user-slash" => {
            attached(envelope, 0, &text_of(content), command(word("skillName"), "skillArgs").trim_end(), sink);
        }
        "plugin_command" => {
            let name = format!("{}:{}", word("pluginId"), word("commandName"));
            attached(envelope, 0, &text_of(content), command(&name, "commandArgs").trim_end(), sink);
        }
        "system_trigger" if word("name") == "subagent" => {
            let text = text_of(content);
            let task = after_elements(&text, &["git-context"]);
            attached(envelope, 0, text[..text.len() - task.len()].trim(), task, sink);
        }
        "shell_command" => shell_command(&text_of(content), origin, envelope, sink),
        kind => {
            let text = text_of(content);
            if matches!(kind, "cron_job" | "system_trigger") {
                sink.offer_title(&text);
            }
            sink.block(envelope, Block::new(Role::User, Kind::Injected, 0, text));
        }
    }
}

/// A command that the user ran with `!`, or its output, which follows at once.
fn shell_command(text: &str, origin: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let call = Some("shell_command");
    let part = |tag| {
        let escaped = inside(text, tag).unwrap_or_default().trim();
        escaped.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
    };
    if origin.get("phase").word() == "input" {
        let command = part("bash-input");
        sink.offer_title(&format!("!{command}"));
        sink.block(
            envelope,
            Block { role: Role::User, ..tool_call_with(0, "Bash", call, command.into_bytes().into()) },
        );
    } else {
        let output = [part("bash-stdout"), part("bash-stderr")].join("\n");
        sink.block(envelope, tool_result(0, call, output.trim(), origin.get("isError").is_true()));
    }
}
