//! What a hook call means as activity. Only a short excerpt of a prompt, a reply or a request is kept.

use wb_core::activity::{ActivityKind as Did, CallRef};
use wb_harness::hook::{Dialect, Event, HookCall, Notice, ToolOutcome};
use wb_source::secrets;

use super::call::Call;
use crate::board::{TEXT_LIMIT, TITLE_LIMIT};
use crate::rate_limit;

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

    fn about(call: &Call<'_>, kind: fn(CallRef) -> Did, text: &str) -> Self {
        let named = CallRef { request: Some(call.request_name()), tool: Some(call.tool.name.clone()) };
        Self::new(kind(named), Some(text))
    }
}

pub fn of(dialect: &Dialect, hook: &HookCall) -> Vec<Meaning> {
    let unnamed = CallRef { request: None, tool: None };
    let meaning = match &hook.event {
        Event::SessionStarted { source, .. } => Meaning::new(Did::SessionStarted, source.as_deref()),
        Event::SessionEnded { reason } => Meaning::new(Did::SessionEnded, reason.as_deref()),
        Event::Prompt(prompt) => {
            let title =
                prompt.typed().map(|text| secrets::summary(text, TITLE_LIMIT)).filter(|title| !title.is_empty());
            Meaning { title, ..Meaning::new(Did::TurnStarted, None) }
        }
        Event::ToolStarting(tool) | Event::ApprovalRequested(tool) => {
            let call = Call::new(dialect, hook, tool);
            match (call.question(), &hook.event) {
                (Some(question), _) => Meaning::about(&call, Did::NeedsUserInput, &question),
                (None, Event::ToolStarting(_)) => Meaning::about(&call, Did::ToolStarted, &tool.name),
                (None, _) => Meaning::about(&call, Did::ApprovalRequired, &call.describe()),
            }
        }
        Event::ApprovalAnswered(tool) => Meaning::about(&Call::new(dialect, hook, tool), Did::RequestResolved, ""),
        Event::ToolEnded(tool, outcome) => return of_ended_call(&Call::new(dialect, hook, tool), *outcome),
        Event::BatchEnded => Meaning::new(Did::RequestResolved(unnamed), None),
        Event::Notice(Notice::Approval(text)) => Meaning::new(Did::ApprovalRequired(unnamed), Some(text)),
        Event::Notice(Notice::Question(text)) => Meaning::new(Did::NeedsUserInput(unnamed), Some(text)),
        Event::Notice(Notice::Idle) => Meaning::new(Did::TurnCompleted, None),
        Event::Stopping { reply, awaits_subagents: true } => Meaning::new(Did::AgentResponse, reply.as_deref()),
        Event::Stopping { reply, awaits_subagents: false } => Meaning::new(Did::TurnCompleted, reply.as_deref()),
        Event::TurnFailed { error: Some(error), message: Some(message) }
            if rate_limit::is_reported_by(error) && !rate_limit::is_reported_by(message) =>
        {
            Meaning::new(Did::TurnError, Some(&format!("rate limited: {message}")))
        }
        Event::TurnFailed { error, message } => Meaning::new(Did::TurnError, message.as_deref().or(error.as_deref())),
        Event::ModelFailed { message } => Meaning::new(Did::HarnessError, Some(message)),
        Event::Interrupted => Meaning::new(Did::ProcessCancelled, Some("interrupted")),
        Event::Compacted | Event::Stopped | Event::Other => return Vec::new(),
    };
    vec![meaning]
}

fn of_ended_call(call: &Call<'_>, outcome: ToolOutcome) -> Vec<Meaning> {
    let mut meanings = vec![Meaning::about(call, Did::ToolCompleted, &call.tool.name)];
    let paths = call.edited_paths();
    if outcome == ToolOutcome::Succeeded && !paths.is_empty() {
        let change = Did::FileChange { tool: Some(call.tool.name.clone()), paths };
        meanings.push(Meaning::new(change, Some(&call.tool.name)));
    }
    meanings
}
