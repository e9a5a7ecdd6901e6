//! What runs, hooks and tools report as it happens. Attention is derived from these events alone.

mod json;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Binding, Harness, Observed, Record, RecordPath, RunId, SessionId, Time};

/// One event in the activity log. The fields say who and where, and `kind` says what happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "json::Flat", into = "json::Flat")]
pub struct Activity {
    pub id: String,
    pub kind: ActivityKind,
    pub session: Option<SessionId>,
    pub run: Option<RunId>,
    pub time: Time,
    pub text: String,
    pub harness: Option<Harness>,
    /// The subagent that acted, by the harness's id for it.
    pub agent: Option<String>,
    /// The id of the packet that the run was sent.
    pub packet: Option<String>,
    /// What the run or session is about.
    pub title: Option<String>,
    pub binding: Option<Binding>,
    /// The run opens the harness's own interface. Only an event that may be the first of its run says so.
    pub interactive: bool,
    pub observed: Observed,
}

/// What happened, with the details that only that kind of event has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ActivityKind {
    HandoffDispatched {
        /// Relative to the state folder. The run's supervisor holds it for as long as it lives.
        lock: Option<String>,
    },
    HandoffAccepted,
    /// The receipt is `REJECTED` or `FAILED`.
    HandoffFailed,
    HandoffCancelled,
    SessionStarted,
    SessionEnded,
    TurnStarted,
    AgentResponse,
    ToolStarted(CallRef),
    ToolCompleted(CallRef),
    FileChange {
        tool: Option<String>,
        /// Absolute.
        paths: Vec<RecordPath>,
    },
    TurnCompleted,
    TurnError,
    /// A call waits to be allowed or denied.
    ApprovalRequired(CallRef),
    /// A call waits for an answer.
    NeedsUserInput(CallRef),
    /// The request was answered or withdrawn. If it has no name, all those of the event's agent were.
    RequestResolved(CallRef),
    HarnessError,
    ProcessCancelled,
    /// The run's supervisor has written its result.
    RunEnded,
    /// The run's supervisor died without a result.
    RunLost,
    /// A phone task is blocked or has an unknown outcome.
    PhoneBlocked(Stoppage),
    /// A replay stopped at a gate.
    ReplayStopped(Stoppage),
    RecordingStarted {
        recording: String,
        /// Relative to the state folder. The recorder holds it for as long as it lives.
        lock: Option<String>,
        /// The command that stops it.
        command: Option<String>,
    },
    RecordingStopped {
        recording: String,
    },
}

/// The call of a tool that an event is about, as far as the harness names it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CallRef {
    /// Ties an event that needs somebody to the later one that closes it.
    pub request: Option<String>,
    pub tool: Option<String>,
}

/// Work of our own that stands still until a person looks at it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stoppage {
    /// The id of the phone task or the Workflow. A `RequestResolved` with this name clears it.
    pub request: String,
    /// The command that deals with it.
    pub command: Option<String>,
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
            packet: None,
            title: None,
            binding: None,
            interactive: false,
            observed: observed.of_text(&text),
            text,
        }
    }
}

impl ActivityKind {
    pub fn tool_call(&self) -> Option<&CallRef> {
        match self {
            Self::ToolStarted(call)
            | Self::ToolCompleted(call)
            | Self::ApprovalRequired(call)
            | Self::NeedsUserInput(call)
            | Self::RequestResolved(call) => Some(call),
            _ => None,
        }
    }

    /// The name of the tool call that it is about.
    pub fn request(&self) -> Option<&str> {
        self.tool_call()?.request.as_deref()
    }

    pub fn tool(&self) -> Option<&str> {
        match self {
            Self::FileChange { tool, .. } => tool.as_deref(),
            other => other.tool_call()?.tool.as_deref(),
        }
    }
}

/// The kind's name in JSON, such as `turn-started`.
impl fmt::Display for ActivityKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        json::KindName::of(self).fmt(f)
    }
}
