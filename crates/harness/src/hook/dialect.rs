//! How one harness speaks to hooks.

use serde_json::Value;
use wb_core::{Harness, Result};

use super::caller::Program;
use super::event::{Event, HookCall};
use super::mcp::McpNaming;
use super::release::Release;

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// The events that we register for, under the harness's names.
    pub points: &'static [HookPoint],
    /// What runs in the user's terminal. A desktop app has none.
    pub program: Option<Program>,
    /// The release that set-up takes the harness for when it can't be asked. See [`HookPoint::since`].
    pub assumed_release: Option<Release>,
    /// How many of the units in which it takes a timeout make a second.
    pub timeout_units_per_second: u32,
    pub mcp: McpNaming,
    /// The model gets the context in a reply to a session's start or compaction. It always gets that to a prompt.
    pub takes_context_at_start: bool,
    /// The most bytes of context that reach the model whole.
    pub context_limit: Option<usize>,
    /// How often in a row an agent can be told to keep working, before the harness stops it all the same.
    pub keep_working_limit: Option<u32>,
    pub(crate) read: fn(&Harness, &[u8]) -> Result<HookCall>,
    pub(crate) write: fn(&Event, Reply<'_>) -> Value,
    /// The tool that an unreadable payload is about to run, if that much can be told.
    pub(crate) starting_tool: fn(&Self, &[u8]) -> Option<String>,
}

impl Dialect {
    pub fn read(&self, harness: &Harness, payload: &[u8]) -> Result<HookCall> {
        (self.read)(harness, payload)
    }

    /// What the hook must print, to give `reply` to `event`.
    pub fn write(&self, event: &Event, reply: Reply<'_>) -> Value {
        (self.write)(event, reply)
    }

    pub fn has(&self, trigger: Trigger) -> bool {
        self.points.iter().any(|point| point.trigger == trigger)
    }

    /// Whether a hook tells when the user interrupts a turn, in every release.
    pub fn reports_interrupts(&self) -> bool {
        let mut in_every_release = self.points.iter().filter(|point| point.since.is_none());
        in_every_release.any(|point| matches!(point.trigger, Trigger::Interrupt | Trigger::Stopped))
    }

    /// Whether its hooks tell enough to follow a session from its start through each tool call.
    pub fn reports_sessions(&self) -> bool {
        self.has(Trigger::SessionStart) && self.has(Trigger::ToolEnd)
    }

    /// The tool of our MCP server that a payload is about to run, where [`Self::read`] has refused the payload.
    pub fn our_tool_in_unreadable(&self, payload: &[u8]) -> Option<String> {
        let name = (self.starting_tool)(self, payload)?;
        self.mcp.our_tool(&name).map(str::to_owned)
    }
}

/// A moment at which a harness can call a hook. A harness has only some, and may report several events at one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    SessionStart,
    /// Only where `SessionStart` does not tell of it.
    Compaction,
    Prompt,
    ToolStart,
    ApprovalRequest,
    ApprovalAnswer,
    ToolEnd,
    /// Only where `ToolEnd` does not tell of it.
    ToolFailure,
    BatchEnd,
    Notice,
    SubagentStop,
    Stop,
    Stopped,
    TurnFailure,
    Interrupt,
    SessionEnd,
}

/// A [`Trigger`] as one harness's settings name it.
#[derive(Clone, Copy, Debug)]
pub struct HookPoint {
    pub trigger: Trigger,
    pub name: &'static str,
    /// Narrows the harness's event to the trigger.
    pub matcher: Option<&'static str>,
    pub timeout_seconds: u32,
    /// The oldest release that is known to have the event, for a harness that objects to one that it does not know.
    pub since: Option<Release>,
}

impl HookPoint {
    pub(crate) const fn new(trigger: Trigger, name: &'static str) -> Self {
        Self { trigger, name, matcher: None, timeout_seconds: 10, since: None }
    }

    pub(crate) const fn since(self, release: Release) -> Self {
        Self { since: Some(release), ..self }
    }
}

/// The calls that one of our tools wants.
#[derive(Clone, Copy, Debug)]
pub struct Subscription {
    /// The harness runs `wb TOOL hook`.
    pub tool: &'static str,
    pub triggers: &'static [Trigger],
    /// The tool is of no use unless the dialect [reports sessions](Dialect::reports_sessions).
    pub follows_sessions: bool,
    /// Narrows [`Trigger::ToolStart`] to the tools of our MCP server whose names start with this.
    pub tool_prefix: Option<&'static str>,
}

impl Subscription {
    pub fn suits(&self, dialect: &Dialect) -> bool {
        !self.follows_sessions || dialect.reports_sessions()
    }

    /// Where to register the hook in a dialect, each with its matcher.
    pub fn points(&self, dialect: &Dialect) -> Vec<(&'static HookPoint, Option<String>)> {
        let matcher = |point: &HookPoint| match (point.trigger, self.tool_prefix) {
            (Trigger::ToolStart, Some(prefix)) => Some(dialect.mcp.matcher(prefix)),
            _ => point.matcher.map(str::to_owned),
        };
        let wanted =
            dialect.points.iter().filter(|point| self.suits(dialect) && self.triggers.contains(&point.trigger));
        wanted.map(|point| (point, matcher(point))).collect()
    }
}

#[derive(Clone, Debug)]
pub enum Reply<'a> {
    /// Puts this text before the model, at a prompt or where the dialect [takes it](Dialect::takes_context_at_start).
    AddContext(&'a str),
    /// Shows this to the user, and not to the model.
    TellUser(&'a str),
    /// Sends a stopping agent back to work, for this reason.
    KeepWorking(&'a str),
    /// Refuses a starting tool, for this reason.
    DenyTool(&'a str),
    /// Gives a starting tool this input instead, and leaves the user's approval in force.
    ReplaceInput(Value),
}
