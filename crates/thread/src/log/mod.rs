//! working-log.jsonl, the truth about a session. It is only ever appended to.

mod entry;
mod event;
mod held;
mod reader;

pub use entry::{Entries, LogEntry};
pub(crate) use event::{Body, Event, Refs, ToolArgs, TurnId};
pub(crate) use held::{Held, HeldPart};
pub(crate) use reader::Reader;
