//! Ties sessions to a project's files as they are now, from the reads and edits that transcripts hold.
//!
//! [`check`] goes from a session to its files: is what it saw still so? Transcripts may come from another machine or a
//! worktree that is gone, so [`paths`] works out which of our files a path in one means.

mod check;
mod paths;
mod shell;

pub use check::{FileState, ReliedFile, SessionCheck, tells_resumed_agent};
