//! Copilot CLI's hooks. Registered under Claude Code's names, they speak nearly its dialect.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use wb_core::{Harness, Result, Time};
use wb_store::Places;

use crate::hook::{
    COMMON, Dialect, Event, HookCall, HookPoint, McpNaming, Notice, Program, Prompt, Reply, StartCause, ToolOutcome,
    ToolUse, Trigger, payload, transcript_tail,
};
use crate::location::Location;

/// How much of the transcript's end is searched for the last reply.
const TAIL: u64 = 256 << 10;
/// The transcript is written a moment after the event. This is how often we look, and how long we wait in between.
const LOOKS: u32 = 40;
const PAUSE: Duration = Duration::from_millis(25);

/// `PermissionRequest` is left out, because it comes before the rules that allow most calls without asking.
pub const fn dialect(read: fn(&Harness, &[u8]) -> Result<HookCall>) -> Dialect {
    Dialect {
        points: POINTS,
        program: Some(Program::new("copilot")),
        mcp: McpNaming { prefix: "", separator: "-", wrapper: None },
        // A session starts only with its first prompt, and context given then is stored as the user's own message.
        takes_context_at_start: false,
        context_limit: None,
        read,
        write,
        ..COMMON
    }
}

const POINTS: &[HookPoint] = &[
    HookPoint::new(Trigger::SessionStart, "SessionStart"),
    HookPoint::new(Trigger::Compaction, "PreCompact"),
    HookPoint::new(Trigger::Prompt, "UserPromptSubmit"),
    HookPoint::new(Trigger::ToolStart, "PreToolUse"),
    HookPoint::new(Trigger::Notice, "Notification"),
    HookPoint::new(Trigger::ToolEnd, "PostToolUse"),
    HookPoint::new(Trigger::ToolFailure, "PostToolUseFailure"),
    // It comes for subagents too.
    HookPoint::new(Trigger::Stop, "Stop"),
    HookPoint::new(Trigger::TurnFailure, "ErrorOccurred"),
    HookPoint::new(Trigger::SessionEnd, "SessionEnd"),
];

#[derive(Debug, Deserialize)]
struct Payload {
    hook_event_name: String,
    /// Inside a subagent this is the subagent's own id. A `Notification` has the other spelling.
    #[serde(alias = "sessionId")]
    session_id: String,
    agent_id: Option<String>,
    /// The session, or else another subagent.
    parent_agent_id: Option<String>,
    cwd: Option<String>,
    /// A text, but in a `Notification` a number.
    #[serde(default)]
    timestamp: Value,
    transcript_path: Option<String>,
    source: Option<String>,
    prompt: Option<String>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    message: Option<String>,
    notification_type: Option<String>,
    /// An object with a `message` in `ErrorOccurred`, and a text in `PostToolUseFailure`.
    #[serde(default)]
    error: Value,
    error_context: Option<String>,
    reason: Option<String>,
}

/// `sessions` holds a folder for each session, and none for a subagent.
pub fn read(sessions: &Location, harness: &Harness, bytes: &[u8]) -> Result<HookCall> {
    let mut payload: Payload = payload::parse(bytes)?;
    let parent = payload.parent_agent_id.take();
    let session = payload::session(harness, parent.as_ref().unwrap_or(&payload.session_id))?;
    let is_session = |id: &String| Places::from_env().is_ok_and(|places| sessions.path(&places).join(id).is_dir());
    // Nothing in the call of a subagent's subagent names its session.
    let is_placed = parent.as_ref().is_none_or(is_session);
    let agent = payload.agent_id.take().filter(|_| parent.is_some());
    let cwd = payload.cwd.take();
    let event = if is_placed { payload.into_event(agent.as_deref()) } else { Event::Other };
    Ok(HookCall { session, agent, cwd, interrupt_log: None, event })
}

impl Payload {
    fn into_event(self, agent: Option<&str>) -> Event {
        let tool = ToolUse::new(self.tool_name, self.tool_input);
        let message = self.message.unwrap_or_default();
        match self.hook_event_name.as_str() {
            "SessionStart" => Event::SessionStarted { cause: StartCause::Opened, source: self.source },
            "PreCompact" => Event::Compacted,
            "UserPromptSubmit" => Event::Prompt(Prompt::classify(&self.prompt.unwrap_or_default(), agent)),
            "PreToolUse" => Event::ToolStarting(tool),
            "PostToolUse" => Event::ToolEnded(tool, ToolOutcome::Succeeded),
            "PostToolUseFailure" => Event::ToolEnded(tool, ToolOutcome::Failed),
            "Notification" => match self.notification_type.as_deref() {
                Some("permission_prompt") => Event::Notice(Notice::Approval(message)),
                Some("elicitation_dialog") => Event::Notice(Notice::Question(message)),
                _ => Event::Other,
            },
            "Stop" => {
                let stop = self.transcript_path.zip(time_of(&self.timestamp)).filter(|_| agent.is_none());
                let reply = stop.and_then(|(transcript, at)| reply_before(transcript.as_ref(), at));
                Event::Stopping { reply, awaits_subagents: false }
            }
            // It calls every such error `recoverable`, whether or not it will try again.
            "ErrorOccurred" if self.error_context.as_deref() == Some("model_call") => {
                Event::ModelFailed { message: error_message(&self.error) }
            }
            "SessionEnd" => Event::SessionEnded { reason: self.reason },
            _ => Event::Other,
        }
    }
}

/// The message may be the provider's own error, as JSON.
fn error_message(error: &Value) -> String {
    let message = error["message"].as_str().unwrap_or("a call of the model failed");
    let inner: Value = serde_json::from_str(message).unwrap_or_default();
    match (inner["type"].as_str(), inner["message"].as_str()) {
        (Some(kind), Some(cause)) => format!("{kind}: {cause}"),
        (_, cause) => cause.unwrap_or(message).to_owned(),
    }
}

fn time_of(timestamp: &Value) -> Option<Time> {
    Time::deserialize(timestamp).ok()
}

/// No hook has the reply. The transcript does once it has reached the stop: until then its last is an earlier turn's.
fn reply_before(transcript: &Path, stop: Time) -> Option<String> {
    for _ in 0..LOOKS {
        let tail = transcript_tail::read(transcript, TAIL)?;
        let lines = tail.rsplit(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<Value>(line).ok());
        let mut newest_first = lines.peekable();
        if newest_first.peek().is_some_and(|line| time_of(&line["timestamp"]) >= Some(stop)) {
            return closing_message(newest_first);
        }
        std::thread::sleep(PAUSE);
    }
    None
}

fn closing_message(mut newest_first: impl Iterator<Item = Value>) -> Option<String> {
    let is_message = |line: &Value| line["type"] == "assistant.message" || line["type"] == "user.message";
    let last = newest_first.find(|line| is_message(line) && line["agentId"].is_null())?;
    last["data"]["content"].as_str().filter(|_| last["type"] == "assistant.message").map(str::to_owned)
}

fn write(_: &Event, reply: Reply<'_>) -> Value {
    match reply {
        Reply::AddContext(text) => json!({ "additionalContext": text }),
        Reply::TellUser(text) => json!({ "systemMessage": text }),
        // The reason comes back as the next prompt, and the tag then shows that nobody typed it.
        Reply::KeepWorking(reason) => {
            json!({ "decision": "block", "reason": format!("<hook_prompt>{reason}</hook_prompt>") })
        }
        Reply::DenyTool(reason) => json!({ "permissionDecision": "deny", "permissionDecisionReason": reason }),
        Reply::ReplaceInput(input) => json!({ "modifiedArgs": input }),
    }
}
