//! What a hook call says, in terms that fit every harness.

use std::path::PathBuf;

use wb_core::SessionId;

use super::prompt::Prompt;
use super::tool_use::ToolUse;

/// One call of a hook. It never holds a tool's output: no hook of ours needs that, and none may store it.
#[derive(Clone, Debug)]
pub struct HookCall {
    /// Inside a subagent this is still the parent's.
    pub session: SessionId,
    /// The subagent that it concerns, where the harness tells. `None` is the main agent.
    pub agent: Option<String>,
    pub cwd: Option<String>,
    /// The file in which this agent's interrupts are noted, if no hook tells of them. See
    /// [`last_interrupt`](crate::last_interrupt).
    pub interrupt_log: Option<PathBuf>,
    pub event: Event,
}

#[derive(Clone, Debug)]
pub enum Event {
    SessionStarted {
        cause: StartCause,
        /// The harness's own word for the cause.
        source: Option<String>,
    },
    /// The conversation is being replaced by a summary, perhaps in the middle of a turn.
    Compacted,
    Prompt(Prompt),
    /// A tool is about to run, or to be put to the user for approval.
    ToolStarting(ToolUse),
    ApprovalRequested(ToolUse),
    /// The user has allowed or denied the call. Few harnesses tell of that.
    ApprovalAnswered(ToolUse),
    ToolEnded(ToolUse, ToolOutcome),
    /// Every call of one reply is over, the denied ones too.
    BatchEnded,
    Notice(Notice),
    /// The agent has finished its turn. [`Reply::KeepWorking`](super::Reply::KeepWorking) can still send it back.
    Stopping {
        /// The main agent's last message. A subagent's is the output of a tool, and is left out.
        reply: Option<String>,
        /// Subagents work on, and the session will wake by itself when they end.
        awaits_subagents: bool,
    },
    /// The turn is over, and no reply can prolong it.
    Stopped,
    TurnFailed {
        /// The kind of failure.
        error: Option<String>,
        /// What the user was shown.
        message: Option<String>,
    },
    /// A call of the model failed, and nothing tells whether the harness will try again.
    ModelFailed {
        message: String,
    },
    Interrupted,
    SessionEnded {
        reason: Option<String>,
    },
    /// Nothing that we act on.
    Other,
}

impl Event {
    pub fn tool(&self) -> Option<&ToolUse> {
        match self {
            Self::ToolStarting(tool)
            | Self::ApprovalRequested(tool)
            | Self::ApprovalAnswered(tool)
            | Self::ToolEnded(tool, _) => Some(tool),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartCause {
    /// A conversation is new, resumed or forked.
    Opened,
    /// The user cleared the conversation, so the model holds nothing from before.
    Cleared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolOutcome {
    Succeeded,
    Failed,
    Interrupted,
}

/// The harness says that it waits for the user, without naming a call.
#[derive(Clone, Debug)]
pub enum Notice {
    Approval(String),
    Question(String),
    Idle,
}
