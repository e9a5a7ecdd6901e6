//! An [`Activity`] as the log holds it: one flat object, in which each kind uses a few of the optional fields.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use super::{Activity, ActivityKind, CallRef, Stoppage};
use crate::{Binding, Harness, Observed, RecordPath, RunId, SessionId, Time, is_false};

crate::string_enum! {
    #[schemars(rename = "ActivityKind")]
    pub(super) enum KindName {
        HandoffDispatched = "handoff-dispatched",
        HandoffAccepted = "handoff-accepted",
        /// The receipt is `REJECTED` or `FAILED`.
        HandoffFailed = "handoff-failed",
        HandoffCancelled = "handoff-cancelled",
        SessionStarted = "session-started",
        SessionEnded = "session-ended",
        TurnStarted = "turn-started",
        AgentResponse = "agent-response",
        ToolStarted = "tool-started",
        ToolCompleted = "tool-completed",
        /// `paths` were written.
        FileChange = "file-change",
        TurnCompleted = "turn-completed",
        TurnError = "turn-error",
        /// `request` waits to be allowed or denied.
        ApprovalRequired = "approval-required",
        /// `request` waits for an answer.
        NeedsUserInput = "needs-user-input",
        /// `request` was answered or withdrawn. Without a `request`, all those of `agent` were.
        RequestResolved = "request-resolved",
        HarnessError = "harness-error",
        ProcessCancelled = "process-cancelled",
        /// The run's supervisor has written its result.
        RunEnded = "run-ended",
        /// The run's supervisor died without a result.
        RunLost = "run-lost",
        /// A phone task, named by `request`, is blocked or has an unknown outcome.
        PhoneBlocked = "phone-blocked",
        /// A replay, named by `request`, stopped at a gate.
        ReplayStopped = "replay-stopped",
        /// A recording, named by `request`, has begun. Its recorder holds `lock`.
        RecordingStarted = "recording-started",
        RecordingStopped = "recording-stopped",
    }
}

/// One event in the activity log.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Flat {
    id: String,
    kind: KindName,
    session: Option<SessionId>,
    run: Option<RunId>,
    time: Time,
    text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    harness: Option<Harness>,
    /// The subagent that acted, by the harness's id for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    agent: Option<String>,
    /// Ties an event that needs somebody to the `request-resolved` that closes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    request: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tool: Option<String>,
    /// Absolute paths.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    paths: Vec<RecordPath>,
    /// The id of the packet that was handed over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    packet: Option<String>,
    /// What the run or session is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    binding: Option<Binding>,
    /// The lock, relative to the state folder, that is held for as long as the work begun by this event lives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lock: Option<String>,
    /// The command that deals with it, where the event's kind does not tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    /// Of `handoff-dispatched`: the run opens the harness's own interface, so only hooks can tell what it does.
    #[serde(default, skip_serializing_if = "is_false")]
    interactive: bool,
    observed: Observed,
}

impl JsonSchema for Activity {
    fn schema_name() -> Cow<'static, str> {
        "Activity".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Flat::json_schema(generator)
    }
}

impl KindName {
    pub(super) fn of(kind: &ActivityKind) -> Self {
        match kind {
            ActivityKind::HandoffDispatched { .. } => Self::HandoffDispatched,
            ActivityKind::HandoffAccepted => Self::HandoffAccepted,
            ActivityKind::HandoffFailed => Self::HandoffFailed,
            ActivityKind::HandoffCancelled => Self::HandoffCancelled,
            ActivityKind::SessionStarted => Self::SessionStarted,
            ActivityKind::SessionEnded => Self::SessionEnded,
            ActivityKind::TurnStarted => Self::TurnStarted,
            ActivityKind::AgentResponse => Self::AgentResponse,
            ActivityKind::ToolStarted(_) => Self::ToolStarted,
            ActivityKind::ToolCompleted(_) => Self::ToolCompleted,
            ActivityKind::FileChange { .. } => Self::FileChange,
            ActivityKind::TurnCompleted => Self::TurnCompleted,
            ActivityKind::TurnError => Self::TurnError,
            ActivityKind::ApprovalRequired(_) => Self::ApprovalRequired,
            ActivityKind::NeedsUserInput(_) => Self::NeedsUserInput,
            ActivityKind::RequestResolved(_) => Self::RequestResolved,
            ActivityKind::HarnessError => Self::HarnessError,
            ActivityKind::ProcessCancelled => Self::ProcessCancelled,
            ActivityKind::RunEnded => Self::RunEnded,
            ActivityKind::RunLost => Self::RunLost,
            ActivityKind::PhoneBlocked(_) => Self::PhoneBlocked,
            ActivityKind::ReplayStopped(_) => Self::ReplayStopped,
            ActivityKind::RecordingStarted { .. } => Self::RecordingStarted,
            ActivityKind::RecordingStopped { .. } => Self::RecordingStopped,
        }
    }
}

impl From<Flat> for Activity {
    fn from(flat: Flat) -> Self {
        let Flat { request, tool, paths, lock, command, .. } = flat;
        let name_or_id = |name: Option<String>| name.unwrap_or_else(|| flat.id.clone());
        let kind = match flat.kind {
            KindName::HandoffDispatched => ActivityKind::HandoffDispatched { lock },
            KindName::HandoffAccepted => ActivityKind::HandoffAccepted,
            KindName::HandoffFailed => ActivityKind::HandoffFailed,
            KindName::HandoffCancelled => ActivityKind::HandoffCancelled,
            KindName::SessionStarted => ActivityKind::SessionStarted,
            KindName::SessionEnded => ActivityKind::SessionEnded,
            KindName::TurnStarted => ActivityKind::TurnStarted,
            KindName::AgentResponse => ActivityKind::AgentResponse,
            KindName::ToolStarted => ActivityKind::ToolStarted(CallRef { request, tool }),
            KindName::ToolCompleted => ActivityKind::ToolCompleted(CallRef { request, tool }),
            KindName::FileChange => ActivityKind::FileChange { tool, paths },
            KindName::TurnCompleted => ActivityKind::TurnCompleted,
            KindName::TurnError => ActivityKind::TurnError,
            KindName::ApprovalRequired => ActivityKind::ApprovalRequired(CallRef { request, tool }),
            KindName::NeedsUserInput => ActivityKind::NeedsUserInput(CallRef { request, tool }),
            KindName::RequestResolved => ActivityKind::RequestResolved(CallRef { request, tool }),
            KindName::HarnessError => ActivityKind::HarnessError,
            KindName::ProcessCancelled => ActivityKind::ProcessCancelled,
            KindName::RunEnded => ActivityKind::RunEnded,
            KindName::RunLost => ActivityKind::RunLost,
            KindName::PhoneBlocked => ActivityKind::PhoneBlocked(Stoppage { request: name_or_id(request), command }),
            KindName::ReplayStopped => ActivityKind::ReplayStopped(Stoppage { request: name_or_id(request), command }),
            KindName::RecordingStarted => {
                ActivityKind::RecordingStarted { recording: name_or_id(request), lock, command }
            }
            KindName::RecordingStopped => ActivityKind::RecordingStopped { recording: name_or_id(request) },
        };
        Self {
            kind,
            id: flat.id,
            session: flat.session,
            run: flat.run,
            time: flat.time,
            text: flat.text,
            harness: flat.harness,
            agent: flat.agent,
            packet: flat.packet,
            title: flat.title,
            binding: flat.binding,
            interactive: flat.interactive,
            observed: flat.observed,
        }
    }
}

impl From<Activity> for Flat {
    fn from(event: Activity) -> Self {
        let bare = Self {
            kind: KindName::of(&event.kind),
            id: event.id,
            session: event.session,
            run: event.run,
            time: event.time,
            text: event.text,
            harness: event.harness,
            agent: event.agent,
            packet: event.packet,
            title: event.title,
            binding: event.binding,
            interactive: event.interactive,
            observed: event.observed,
            request: None,
            tool: None,
            paths: Vec::new(),
            lock: None,
            command: None,
        };
        match event.kind {
            ActivityKind::HandoffDispatched { lock } => Self { lock, ..bare },
            ActivityKind::ToolStarted(call)
            | ActivityKind::ToolCompleted(call)
            | ActivityKind::ApprovalRequired(call)
            | ActivityKind::NeedsUserInput(call)
            | ActivityKind::RequestResolved(call) => Self { request: call.request, tool: call.tool, ..bare },
            ActivityKind::FileChange { tool, paths } => Self { tool, paths, ..bare },
            ActivityKind::PhoneBlocked(stoppage) | ActivityKind::ReplayStopped(stoppage) => {
                Self { request: Some(stoppage.request), command: stoppage.command, ..bare }
            }
            ActivityKind::RecordingStarted { recording, lock, command } => {
                Self { request: Some(recording), lock, command, ..bare }
            }
            ActivityKind::RecordingStopped { recording } => Self { request: Some(recording), ..bare },
            _ => bare,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_kind_keeps_its_name_and_its_own_fields() {
        let offered = json!({ "request": "r", "tool": "t", "paths": ["/a"], "lock": "l", "command": "c" });
        for name in KindName::ALL {
            let own_fields: &[&str] = match name.as_str() {
                "handoff-dispatched" => &["lock"],
                "tool-started" | "tool-completed" | "request-resolved" => &["request", "tool"],
                "approval-required" | "needs-user-input" => &["request", "tool"],
                "file-change" => &["tool", "paths"],
                "phone-blocked" | "replay-stopped" => &["request", "command"],
                "recording-started" => &["request", "lock", "command"],
                "recording-stopped" => &["request"],
                _ => &[],
            };
            let observed = Observed::unchecked("", Time::EPOCH);
            let mut written = json!(Activity::new("a".into(), ActivityKind::TurnStarted, "", observed));
            written["kind"] = json!(name);
            for field in own_fields {
                written[field] = offered[field].clone();
            }
            let read: Activity = serde_json::from_value(written.clone()).unwrap();
            assert_eq!(json!(read), written);
        }
    }
}
