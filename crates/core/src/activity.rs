//! What runs, hooks and tools report as it happens. Attention is derived from these events alone.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Binding, Harness, Observed, Record, RunId, SessionId, Time, is_false};

crate::words! {
    pub enum ActivityKind {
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    pub id: String,
    pub kind: ActivityKind,
    pub session: Option<SessionId>,
    pub run: Option<RunId>,
    pub time: Time,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harness: Option<Harness>,
    /// The subagent that acted, by the harness's id for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// Ties an event that needs somebody to the `request-resolved` that closes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// Absolute paths.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    /// The id of the packet that was handed over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub packet: Option<String>,
    /// What the run or session is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub binding: Option<Binding>,
    /// The lock, relative to the state folder, that is held for as long as the work begun by this event lives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lock: Option<String>,
    /// The command that deals with it, where the event's kind does not tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// Of `handoff-dispatched`: the run opens the harness's own interface, so only hooks can tell what it does.
    #[serde(default, skip_serializing_if = "is_false")]
    pub interactive: bool,
    pub observed: Observed,
}

impl Record for Activity {
    const TYPE: &'static str = "activity";
}

impl Activity {
    /// An event at the time of its observation, with nothing optional set.
    pub fn new(id: String, kind: ActivityKind, text: impl Into<String>, observed: Observed) -> Self {
        let text = text.into();
        Self {
            id,
            kind,
            session: None,
            run: None,
            time: observed.observed_at,
            harness: None,
            agent: None,
            request: None,
            tool: None,
            paths: Vec::new(),
            packet: None,
            title: None,
            binding: None,
            lock: None,
            command: None,
            interactive: false,
            observed: observed.of_text(&text),
            text,
        }
    }
}
