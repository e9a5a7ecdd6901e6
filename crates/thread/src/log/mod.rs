//! working-log.jsonl, the truth about a session. It is only ever appended to.

mod entry;
mod event;
mod local_time;
mod reader;

pub use entry::{Entries, LogEntry};
pub(crate) use event::{Body, Event, Refs, ToolArgs, TurnId};
pub(crate) use local_time::LocalTime;
pub(crate) use reader::Reader;
