//! Hooks: the calls that a harness makes to us as its session goes on, and our replies.
//!
//! Each harness speaks a [`Dialect`], which its description names. The dialect reads a payload into a [`HookCall`],
//! whose [`Event`] is the same for every harness, and writes a neutral [`Reply`] in the form that the harness
//! understands. A tool asks for calls by [`Trigger`], and set-up registers those under the dialect's own names.

mod caller;
pub(crate) mod common;
mod dialect;
mod event;
mod mcp;
pub(crate) mod payload;
mod prompt;
mod release;
pub(crate) mod reviewer;
mod tool_use;
pub(crate) mod transcript_tail;

pub use caller::{Program, SharedServer};
pub use common::COMMON;
pub use dialect::{Dialect, HookPoint, Reply, Subscription, Trigger};
pub use event::{Event, HookCall, Notice, StartCause, ToolOutcome};
pub use mcp::{McpCall, McpNaming, SERVER_NAME};
pub use prompt::Prompt;
pub use release::Release;
pub use tool_use::ToolUse;
