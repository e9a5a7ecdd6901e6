//! Ties sessions to a project's files as they are now, from the reads and edits that transcripts hold.
//!
//! [`check`] goes from a session to its files: is what it saw still so? [`blame`] goes from a line to its session.
//! Transcripts may come from another machine or a worktree that is gone, so [`paths`] works out which of our
//! files a path in one means.

mod blame;
mod check;
mod paths;

pub use blame::{Blame, Blamed, FileLines, agent_trace};
pub use check::{FileState, ReliedFile, SessionCheck, tells_resumed_agent};
