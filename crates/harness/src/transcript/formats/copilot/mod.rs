//! Copilot CLI: a log of events for each session, with its subagents' events inline.

mod usage;

use serde::{Deserialize, Serialize};
use wb_core::Harness;
use wb_core::history::{Kind, Role};

use self::usage::{UsageCounter, count_compaction};
use super::content::{last_line, opening_tag, text_of, tool_call, tool_result};
use super::{Format, Reader};
use crate::tool::Outcome;
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink};
use crate::transcript::{Found, Root, Stamp, Transcript};

const EVENTS: &str = "events.jsonl";

/// Beside the events, this holds the session's name.
const WORKSPACE: &str = "workspace.yaml";

/// What an event's type may begin with. Those that we don't read hold nothing of the conversation, or a second copy.
const EVENT_FAMILIES: &[&str] = &[
    "abort",
    "assistant",
    "auto_mode_switch",
    "capabilities",
    "command",
    "commands",
    "elicitation",
    "exit_plan_mode",
    "external_tool",
    "hook",
    "human_response",
    "mcp",
    "mcp_app",
    "model",
    "pending_messages",
    "permission",
    "sampling",
    "session",
    "session_limits_exhausted",
    "skill",
    "subagent",
    "system",
    "tool",
    "tool_search",
    "ui",
    "user_input",
    "workflow",
];

#[derive(Debug)]
pub struct Copilot;

impl Format for Copilot {
    fn harness(&self) -> Harness {
        Harness::COPILOT
    }

    fn discover(&self, root: &Root, found: &mut Found) {
        let logs = found.walk_apart(root, &["files", "checkpoints"], &|name| {
            name.ends_with(EVENTS) || (name.components().count() == 1 && name.extension().is_some_and(|e| e == "jsonl"))
        });
        // Renaming a session changes only the workspace file.
        let with_name = |log: Transcript| match workspace_file(&log) {
            Some(file) => {
                Transcript { stamp: Stamp { version: log.stamp.version ^ file.stamp.version, ..log.stamp }, ..log }
            }
            None => log,
        };
        found.transcripts.extend(logs.into_iter().map(with_name));
    }

    fn reader(&self, transcript: &Transcript) -> Box<dyn Reader> {
        let folder = transcript.name.parent().filter(|_| transcript.file_name() == EVENTS);
        let id = folder.unwrap_or(&transcript.name).file_stem().map(|name| name.to_string_lossy().into_owned());
        Box::new(CopilotReader { id, transcript: transcript.clone(), state: State::default() })
    }

    fn side_files(&self, transcript: &Transcript) -> Vec<Transcript> {
        workspace_file(transcript).into_iter().collect()
    }
}

/// Its archived copy has a hidden name, so that it is not taken for a transcript.
fn workspace_file(log: &Transcript) -> Option<Transcript> {
    let hidden = format!(".{WORKSPACE}");
    let path = log.path.with_file_name(if log.archived { format!("{hidden}.zst") } else { WORKSPACE.to_owned() });
    let stamp = Stamp::of(&path.metadata().ok().filter(|_| log.file_name() == EVENTS)?);
    Some(Transcript { path, name: log.name.with_file_name(hidden), stamp, ..log.clone() })
}

/// The name from `/rename` or `--name`. Newer versions put the first prompt there too, and say so.
fn name_by_user(log: &Transcript) -> Option<String> {
    #[derive(Deserialize)]
    struct Workspace {
        name: Option<String>,
        user_named: Option<bool>,
    }
    let bytes = wb_store::read::stream(workspace_file(log)?.open_at(0).ok()?, 1 << 20).ok()?;
    let workspace: Workspace = serde_saphyr::from_str(&String::from_utf8_lossy(&bytes)).ok()?;
    workspace.name.filter(|_| workspace.user_named != Some(false))
}

struct CopilotReader {
    id: Option<String>,
    transcript: Transcript,
    state: State,
}

#[derive(Default, Serialize, Deserialize)]
struct State {
    model: Option<String>,
    usage: UsageCounter,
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
        sink.expect_message();
        self.state.usage.reply(data, self.state.model.as_deref(), envelope, sink);
    }
}

fn user_message(event: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let data = event.get("data");
    let text = text_of(data.get("content"));
    let source = data.get("source").word();
    let by_machine = event.get("agentId").exists()
        || data.get("isAutopilotContinuation").is_true()
        || !matches!(source, "" | "user")
        || matches!(opening_tag(&text), Some("skill-context" | "system_notification" | "system_reminder"));
    match source.strip_prefix("skill-") {
        Some(skill) => sink.offer_title(&format!("/{skill}")),
        None if opening_tag(&text).is_none() => sink.offer_title(&text),
        None => {}
    }
    sink.expect_message();
    sink.block(envelope, Block::new(Role::User, if by_machine { Kind::Injected } else { Kind::Text }, 0, text));
}

impl Reader for CopilotReader {
    fn start(&mut self, sink: &mut Sink<'_>) {
        sink.id_if_none(self.id.clone());
    }

    fn record(&mut self, event: Json<'_>, sink: &mut Sink<'_>) {
        let data = event.get("data");
        let id = event.get("id").id();
        let envelope = &Envelope { id, time: event.get("timestamp").time(), lineage: id, inherited: false };
        let model = self.state.model.as_deref();
        match event.get("type").word() {
            kind @ ("session.start" | "session.resume" | "session.context_changed") => {
                if kind == "session.start" {
                    sink.facts().native_id = data.get("sessionId").string().or(self.id.clone());
                }
                if kind != "session.context_changed" {
                    self.state.usage.begin_run();
                    self.state.model = data.get("selectedModel").string().or(self.state.model.take());
                }
                let context = data.get("context").or(data);
                sink.time(envelope.time);
                sink.cwd(context.get("cwd").text());
                sink.branch(context.get("branch").text());
            }
            "session.model_change" if !event.get("agentId").exists() => {
                self.state.model = data.get("newModel").string().filter(|model| model != "auto");
            }
            "session.title_changed" => sink.name_session(data.get("title").string()),
            "session.compaction_complete" => {
                sink.block(envelope, Block::new(Role::System, Kind::Injected, 0, text_of(data.get("summaryContent"))));
                count_compaction(data.get("compactionTokensUsed"), model, envelope, sink);
            }
            "session.usage_record" => self.state.usage.record(data.get("usage"), model, envelope, sink),
            "session.shutdown" => self.state.usage.shutdown(data.get("modelMetrics"), envelope, sink),
            "skill.invoked" => sink.offer_title(&format!("/{}", data.get("name").word())),
            "user.message" => user_message(event, envelope, sink),
            "tool.user_requested" => {
                let call =
                    tool_call(0, data.get("toolName").word(), data.get("toolCallId").id(), data.get("arguments"));
                sink.block(envelope, Block { role: Role::User, ..call });
            }
            "assistant.message" => self.reply(data, envelope, sink),
            "tool.execution_complete" => {
                let text = text_of(data.get("result").get("content").or(data.get("error").get("message")));
                let call = data.get("toolCallId").id();
                let result = tool_result(0, call, text, data.get("success").raw() == b"false");
                let outcome = sink.state.is_command(call).then(|| command_outcome(&result));
                sink.block(envelope, result.with_outcome(outcome));
            }
            other if other.split('.').next().is_some_and(|family| EVENT_FAMILIES.contains(&family)) => {}
            other => sink.unknown_type(other),
        }
    }

    fn finish(&mut self, sink: &mut Sink<'_>) {
        sink.name_by_user(name_by_user(&self.transcript));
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
