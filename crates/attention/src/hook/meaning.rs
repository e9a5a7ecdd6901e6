//! What a hook call means as activity. Only a short excerpt of a prompt, a reply or a request is kept.

use wb_core::activity::{ActivityKind as Did, ToolCall};
use wb_harness::hook::{Event, Payload};
use wb_source::secrets;

use super::call::Call;
use crate::board::{TEXT_LIMIT, TITLE_LIMIT};

#[derive(Debug)]
pub struct Meaning {
    pub kind: Did,
    pub text: String,
    pub title: Option<String>,
}

impl Meaning {
    fn new(kind: Did, text: Option<&str>) -> Self {
        let text = secrets::summary(text.unwrap_or_default(), TEXT_LIMIT);
        Self { kind, text, title: None }
    }
}

pub fn of(payload: &Payload) -> Vec<Meaning> {
    let call = Call::of(payload);
    let tool = || payload.tool_name.clone();
    let unnamed = || ToolCall { request: None, tool: tool() };
    let about_call = |kind: fn(ToolCall) -> Did, text: &str| {
        Meaning::new(kind(ToolCall { request: Some(call.name()), tool: tool() }), Some(text))
    };
    let reply = payload.last_assistant_message.as_deref();
    let meaning = match payload.event {
        // Compaction happens in the middle of a turn.
        Event::SessionStart if payload.source.as_deref() == Some("compact") => return Vec::new(),
        Event::SessionStart => Meaning::new(Did::SessionStarted, payload.source.as_deref()),
        Event::SessionEnd => Meaning::new(Did::SessionEnded, payload.reason.as_deref()),
        Event::UserPromptSubmit => Meaning { title: title(payload), ..Meaning::new(Did::TurnStarted, None) },
        Event::PreToolUse | Event::PermissionRequest if call.asks_user() => {
            about_call(Did::NeedsUserInput, &call.questions())
        }
        Event::PreToolUse => about_call(Did::ToolStarted, call.tool),
        Event::PermissionRequest => about_call(Did::ApprovalRequired, &call.describe()),
        Event::PostToolUse | Event::PostToolUseFailure => {
            let paths = if payload.event == Event::PostToolUse { call.written_paths() } else { Vec::new() };
            let change =
                (!paths.is_empty()).then(|| Meaning::new(Did::FileChange { tool: tool(), paths }, Some(call.tool)));
            return std::iter::once(about_call(Did::ToolCompleted, call.tool)).chain(change).collect();
        }
        Event::PostToolBatch => Meaning::new(Did::RequestResolved(unnamed()), None),
        Event::Notification => match payload.notification_type.as_deref() {
            Some("permission_prompt") => Meaning::new(Did::ApprovalRequired(unnamed()), payload.message.as_deref()),
            Some("elicitation_dialog") => Meaning::new(Did::NeedsUserInput(unnamed()), payload.message.as_deref()),
            Some("idle_prompt") => Meaning::new(Did::TurnCompleted, None),
            _ => return Vec::new(),
        },
        Event::Stop if subagents_work_on(payload) => Meaning::new(Did::AgentResponse, reply),
        Event::Stop => Meaning::new(Did::TurnCompleted, reply),
        // A subagent's reply is the output of a tool.
        Event::SubagentStop if payload.agent_id.is_some() => Meaning::new(Did::TurnCompleted, None),
        Event::StopFailure => Meaning::new(Did::TurnError, reply.or(payload.error.as_deref())),
        Event::Interrupt => Meaning::new(Did::ProcessCancelled, Some("interrupted")),
        _ => return Vec::new(),
    };
    vec![meaning]
}

/// The start of a prompt that somebody typed. Claude Code also submits its own notices as prompts.
fn title(payload: &Payload) -> Option<String> {
    let typed = |prompt: &&str| payload.agent_id.is_none() && !prompt.starts_with("<task-notification>");
    let title = secrets::summary(payload.prompt.as_deref().filter(typed)?, TITLE_LIMIT);
    (!title.is_empty()).then_some(title)
}

/// The session wakes by itself when a subagent ends. A background shell, such as a server, may never end.
fn subagents_work_on(payload: &Payload) -> bool {
    payload.background_tasks.iter().any(|task| task.kind.as_deref() == Some("subagent"))
}
