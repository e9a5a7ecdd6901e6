//! What a harness writes to a hook's stdin, and the replies that it understands.

use serde::Deserialize;
use serde_json::{Value, json};
use wb_core::{Error, ErrorCode, Harness, Result, SessionId};

use crate::tool::ToolCall;

/// Its texts are copied several times, and a hook that ran out of memory could not exit 0.
const PAYLOAD_LIMIT: usize = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, serde::Serialize)]
pub enum Event {
    SessionStart,
    SessionEnd,
    UserPromptSubmit,
    PreToolUse,
    PostToolUse,
    /// Claude Code sends this in place of `PostToolUse` when the tool failed.
    PostToolUseFailure,
    /// Claude Code only: every call of one reply is over, the denied ones too.
    PostToolBatch,
    PermissionRequest,
    /// Claude Code only.
    Notification,
    /// Not sent after an interrupt or an API error.
    Stop,
    /// Claude Code and WorkBuddy: the turn ended in an error.
    StopFailure,
    /// WorkBuddy only.
    FinalStop,
    /// Codex only.
    Interrupt,
    SubagentStart,
    SubagentStop,
    PreCompact,
    PostCompact,
    #[serde(other)]
    Other,
}

/// One hook call. Tool output is passed over unread: no hook of ours needs it, and none may store it.
#[derive(Clone, Debug, Deserialize)]
pub struct Payload {
    #[serde(rename = "hook_event_name")]
    pub event: Event,
    /// Inside a subagent this is still the parent's.
    pub session_id: String,
    pub agent_id: Option<String>,
    pub cwd: Option<String>,
    pub transcript_path: Option<String>,
    /// Claude Code calls it `prompt_id`.
    #[serde(alias = "prompt_id")]
    pub turn_id: Option<String>,
    /// Of `SessionStart`: `startup`, `resume`, `fork`, `clear` or `compact`.
    pub source: Option<String>,
    pub prompt: Option<String>,
    pub tool_name: Option<String>,
    /// Each tool has its own shape, and a rewritten input must keep all of it.
    #[serde(default)]
    pub tool_input: Value,
    /// `PermissionRequest` has none.
    pub tool_use_id: Option<String>,
    #[serde(default)]
    pub stop_hook_active: bool,
    pub last_assistant_message: Option<String>,
    #[serde(default)]
    pub background_tasks: Vec<BackgroundTask>,
    /// Of `Notification`.
    pub message: Option<String>,
    pub notification_type: Option<String>,
    /// Of `StopFailure` and `PostToolUseFailure`.
    pub error: Option<String>,
    /// Of `SessionEnd` and `FinalStop`.
    #[serde(alias = "final_stop_reason")]
    pub reason: Option<String>,
}

/// Work that goes on after Claude Code's turn has stopped.
#[derive(Clone, Debug, Deserialize)]
pub struct BackgroundTask {
    /// Such as `subagent`.
    #[serde(rename = "type")]
    pub kind: Option<String>,
}

impl Payload {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let bad =
            |cause: String| Error::new(ErrorCode::BadHookPayload, format!("the hook's payload can't be read: {cause}"));
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if bytes.len() > PAYLOAD_LIMIT {
            let message = format!("the hook's payload is over the limit of {} MiB", PAYLOAD_LIMIT >> 20);
            return Err(Error::new(ErrorCode::TooLarge, message));
        }
        wb_store::read::check_json_size(bytes).map_err(|error| error.within("the hook's payload"))?;
        let payload: Self = serde_json::from_slice(bytes)
            .or_else(|_| serde_json::from_slice(&without_lone_surrogates(bytes)))
            .map_err(|error| bad(error.to_string()))?;
        if payload.session_id.is_empty() {
            return Err(bad("its session_id is empty".to_owned()));
        }
        Ok(payload)
    }

    /// What the tool call that this hook is about does.
    pub fn tool_call(&self) -> ToolCall {
        ToolCall::new(self.tool_name.as_deref().unwrap_or_default(), &self.tool_input)
    }

    pub fn session(&self, harness: &Harness) -> SessionId {
        SessionId::new(harness.clone(), &self.session_id)
    }
}

/// Rewrites the escapes of unpaired surrogates as U+FFFD. JavaScript leaves them when it cuts a string, and
/// `serde_json` refuses them.
pub fn without_lone_surrogates(json: &[u8]) -> Vec<u8> {
    let unit_at = |at: usize| match json.get(at..at + 6)? {
        [b'\\', b'u', digits @ ..] => u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok(),
        _ => None,
    };
    let (mut mended, mut at) = (json.to_vec(), 0);
    while let Some(found) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        at += match (unit_at(at), unit_at(at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 12,
            (Some(0xd800..=0xdfff), _) => {
                mended[at + 2..at + 6].copy_from_slice(b"fffd");
                6
            }
            _ => 2,
        };
    }
    mended
}

/// The reply that puts `text` before the model, to `SessionStart` or `UserPromptSubmit`.
pub fn add_context(event: Event, text: &str) -> Value {
    json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } })
}

/// The reply to `Stop` or `SubagentStop` that sends the agent back to work.
pub fn block(reason: &str) -> Value {
    json!({ "decision": "block", "reason": reason })
}

/// The reply to `PreToolUse` that refuses the call.
pub fn deny_tool(reason: &str) -> Value {
    json!({ "hookSpecificOutput": {
        "hookEventName": Event::PreToolUse, "permissionDecision": "deny", "permissionDecisionReason": reason,
    } })
}

/// The reply to `PreToolUse` that replaces the call's input and leaves the user's approval in force.
pub fn replace_input(harness: &Harness, input: Value) -> Value {
    let event = Event::PreToolUse;
    let output = if *harness == Harness::CODEX {
        // Codex discards the input without "allow", and still asks the user with it.
        json!({ "hookEventName": event, "permissionDecision": "allow", "updatedInput": input })
    } else if *harness == Harness::WORKBUDDY {
        json!({ "hookEventName": event, "modifiedInput": input })
    } else {
        // For Claude Code, "allow" would skip the user's approval.
        json!({ "hookEventName": event, "updatedInput": input })
    };
    json!({ "hookSpecificOutput": output })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_emoji_and_an_unknown_event_cost_nothing() {
        let json = br#"{"hook_event_name":"Later","session_id":"s","prompt":"\ud83d\ude00 \\ud83d \ud83d"}"#;
        let payload = Payload::parse(json).unwrap();
        assert_eq!((payload.event, payload.prompt.as_deref()), (Event::Other, Some("😀 \\ud83d \u{fffd}")));
    }
}
