//! Work that carries on across sessions and harnesses, from plain files and not from old chats.
//!
//! A [`Workspace`] is a folder in HaL's layout, and its methods are the operations. A thread, named by a [`Slug`], has
//! a goal, a brief and episodes. A session, named by a [`SessionName`], is one stretch of work on some threads; its
//! working log is the truth about it, and everything else is folded from that. [`context()`] compiles the threads'
//! present files into a [`WorkingSet`]. A harness's conversation gets that, and later only what changed in it, through
//! [`Workspace::turn`] or [`Workspace::hook`]. [`Workspace::brief`] ends a session and writes back what it learned.

mod binding;
mod brief;
mod commands;
mod context;
mod digest;
mod hook;
mod local_time;
mod log;
pub mod mcp;
mod names;
mod session;
mod settings;
mod summary;
mod thread;
mod turn;
mod workspace;

pub use brief::{Author, Briefed, Change, ChangeKind, Supplied};
pub use context::{ContextItem, ContextKind, WorkingSet, context};
pub use hook::{HOOKS, HookRequest};
pub use log::{Entries, LogEntry};
pub use names::{Channel, SessionName, Slug};
pub use session::{NewSession, Restored, Role, SessionStatus, SessionSummary};
pub use summary::{EpisodeSummary, ThreadPage, ThreadSummary, list};
pub use thread::NewThread;
pub use turn::{Agent, Turn};
use wb_core::{ProblemKind, Schema};
use wb_store::Places;
pub use workspace::Workspace;

pub const TOOL: wb_cli::Tool = wb_cli::Tool {
    name: "thread",
    command: commands::command,
    run: commands::run,
    schemas,
    check_settings: |config| settings::Settings::load(config, None).map(drop),
};

impl Workspace {
    /// Creates nothing. If a process died while writing a brief, its work is first undone or completed.
    pub fn open(places: &Places) -> Self {
        let workspace = Self::unrecovered(places);
        if let Err(error) = brief::journal::recover(&workspace) {
            let message = format!("an interrupted brief can't be cleared up: {error}");
            workspace.report(ProblemKind::Conflict, &brief::journal::file(&workspace), message);
        }
        workspace
    }
}

fn schemas() -> Vec<Schema> {
    vec![
        Schema::of::<ThreadSummary>(),
        Schema::of::<EpisodeSummary>(),
        Schema::of::<SessionSummary>(),
        Schema::of::<ContextItem>(),
        Schema::of::<LogEntry>(),
        Schema::of::<Change>(),
        Schema::of::<Restored>(),
        Schema::of::<binding::Binding>(),
        Schema::of::<brief::journal::Journal>(),
        Schema::of::<session::Checkpoint>(),
    ]
}

/// For `tests/fuzz`. This is no part of the interface.
#[doc(hidden)]
pub mod fuzzing {
    pub use crate::thread::markdown::{escape, fenced, titles, with_episode, with_note};
}
