//! The dialect that Claude Code began and that other harnesses follow, each with a few differences.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use wb_core::{Harness, Result};

use super::dialect::{Dialect, Reply, Trigger};
use super::event::{Event, HookCall, Notice, StartCause, ToolOutcome};
use super::mcp::McpNaming;
use super::payload;
use super::prompt::Prompt;
use super::tool_use::ToolUse;

/// It has no points, since each harness has other events.
pub const COMMON: Dialect = Dialect {
    points: &[],
    program: None,
    assumed_release: None,
    timeout_units_per_second: 1,
    mcp: McpNaming { prefix: "mcp__", separator: "__", wrapper: None },
    takes_context_at_start: true,
    // Past 10,000 characters Claude Code, and past about 10,000 bytes Codex, gives the model a preview instead.
    context_limit: Some(10_000),
    keep_working_limit: None,
    read: |harness, bytes| payload::parse::<Payload>(bytes)?.into_call(harness),
    write,
    starting_tool,
};

#[derive(Debug, Deserialize)]
pub struct Payload {
    hook_event_name: String,
    session_id: String,
    agent_id: Option<String>,
    cwd: Option<String>,
    pub transcript_path: Option<String>,
    pub turn_id: Option<String>,
    /// Of `SessionStart`: `startup`, `resume`, `fork`, `clear` or `compact`.
    source: Option<String>,
    prompt: Option<String>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    /// Of `PostToolUseFailure`.
    is_interrupt: Option<bool>,
    last_assistant_message: Option<String>,
    #[serde(default)]
    background_tasks: Vec<BackgroundTask>,
    /// Of `Notification`.
    message: Option<String>,
    notification_type: Option<String>,
    /// Of `StopFailure`.
    error: Option<String>,
    /// Of `SessionEnd` and `FinalStop`.
    #[serde(alias = "final_stop_reason")]
    reason: Option<String>,
}

/// Work that goes on after a turn has stopped.
#[derive(Debug, Deserialize)]
struct BackgroundTask {
    #[serde(rename = "type")]
    kind: Option<String>,
}

impl Payload {
    pub fn into_call(mut self, harness: &Harness) -> Result<HookCall> {
        let session = payload::session(harness, &self.session_id)?;
        let agent = self.agent_id.take().filter(|agent| !agent.is_empty());
        let cwd = self.cwd.take();
        let event = self.into_event(agent.as_deref());
        Ok(HookCall { session, agent, cwd, interrupt_log: None, event })
    }

    fn into_event(self, agent: Option<&str>) -> Event {
        let tool = ToolUse::new(self.tool_name, self.tool_input);
        match self.hook_event_name.as_str() {
            "SessionStart" => match self.source.as_deref() {
                Some("compact") => Event::Compacted,
                Some("clear") => Event::SessionStarted { cause: StartCause::Cleared, source: self.source },
                _ => Event::SessionStarted { cause: StartCause::Opened, source: self.source },
            },
            "UserPromptSubmit" => Event::Prompt(Prompt::classify(&self.prompt.unwrap_or_default(), agent)),
            "PreToolUse" => Event::ToolStarting(tool),
            "PermissionRequest" => Event::ApprovalRequested(tool),
            "PermissionReplied" => Event::ApprovalAnswered(tool),
            "PostToolUse" => Event::ToolEnded(tool, ToolOutcome::Succeeded),
            "PostToolUseFailure" if self.is_interrupt == Some(true) => Event::ToolEnded(tool, ToolOutcome::Interrupted),
            "PostToolUseFailure" => Event::ToolEnded(tool, ToolOutcome::Failed),
            "PostToolBatch" => Event::BatchEnded,
            "Notification" => match self.notification_type.as_deref() {
                Some("permission_prompt") => Event::Notice(Notice::Approval(self.message.unwrap_or_default())),
                Some("elicitation_dialog") => Event::Notice(Notice::Question(self.message.unwrap_or_default())),
                Some("idle_prompt") => Event::Notice(Notice::Idle),
                _ => Event::Other,
            },
            "Stop" => {
                // A background shell does not count: it may be a server, which never ends.
                let is_subagent = |task: &BackgroundTask| matches!(task.kind.as_deref(), Some("subagent" | "workflow"));
                let awaits_subagents = self.background_tasks.iter().any(is_subagent);
                Event::Stopping { reply: self.last_assistant_message, awaits_subagents }
            }
            "SubagentStop" if agent.is_some() => Event::Stopping { reply: None, awaits_subagents: false },
            "FinalStop" if self.reason.as_deref() == Some("interrupted") => Event::Interrupted,
            "FinalStop" => Event::Stopped,
            "StopFailure" => Event::TurnFailed { error: self.error, message: self.last_assistant_message },
            "Interrupt" => Event::Interrupted,
            "SessionEnd" => Event::SessionEnded { reason: self.reason },
            _ => Event::Other,
        }
    }
}

pub fn write(event: &Event, reply: Reply<'_>) -> Value {
    match reply {
        Reply::AddContext(text) => {
            let name = if matches!(event, Event::Prompt(_)) { "UserPromptSubmit" } else { "SessionStart" };
            json!({ "hookSpecificOutput": { "hookEventName": name, "additionalContext": text } })
        }
        Reply::TellUser(text) => json!({ "systemMessage": text }),
        Reply::KeepWorking(reason) => json!({ "decision": "block", "reason": reason }),
        Reply::DenyTool(reason) => json!({ "hookSpecificOutput": {
            "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason,
        } }),
        // With a decision of "allow", Claude Code would skip the user's approval.
        Reply::ReplaceInput(input) => {
            json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "updatedInput": input } })
        }
    }
}

/// The arguments are passed over, since their size may be why the payload was refused.
fn starting_tool(dialect: &Dialect, bytes: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Outline<'a> {
        hook_event_name: String,
        tool_name: String,
        #[serde(borrow)]
        tool_input: Option<&'a RawValue>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct WrapperInput {
        tool_name: String,
    }
    let call: Outline<'_> = serde_json::from_slice(bytes).ok()?;
    dialect.points.iter().find(|point| point.trigger == Trigger::ToolStart && point.name == call.hook_event_name)?;
    if dialect.mcp.wrapper != Some(&call.tool_name) {
        return Some(call.tool_name);
    }
    serde_json::from_str::<WrapperInput>(call.tool_input?.get()).ok().map(|input| input.tool_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn event_of(json: &str) -> Event {
        COMMON.read(&Harness::CLAUDE, json.as_bytes()).unwrap().event
    }

    #[test]
    fn a_cut_emoji_and_an_unknown_event_cost_nothing() {
        let cut = r#"{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"\ud83d\ude00 \\ud83d \ud83d"}"#;
        assert!(matches!(event_of(cut), Event::Prompt(Prompt::Typed(text)) if text == "😀 \\ud83d \u{fffd}"));
        assert!(matches!(event_of(r#"{"hook_event_name":"Later","session_id":"s"}"#), Event::Other));
    }
}
