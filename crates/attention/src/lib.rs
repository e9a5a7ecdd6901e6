//! Which agent needs you. Nothing here is guessed from a terminal: it is what a protocol or a hook said.
//!
//! The `Board` is a pure reducer over the activity log, and a `Snapshot` caches it with a cursor, so that a command reads
//! only the events since the last one. A `View` joins the board with what only the present can tell (the time, and
//! which locks are held) and gives [`Item`]s and [`Session`]s. [`list`], [`status`], [`sessions`] and [`dismiss`] are
//! the operations. [`hook`] turns a harness's hook call into activity, for the sessions that people start themselves.

mod board;
mod commands;
mod dismissals;
mod facts;
mod gone;
mod hook;
mod item;
pub mod mcp;
mod operations;
mod packets;
mod rate_limit;
mod session;
mod settings;
mod snapshot;
mod status;
mod view;
mod watch;

pub use hook::HOOKS;
use hook::hook;
pub use item::{Gone, Item, Kind, Level, Place};
pub use operations::{Filter, list};
use operations::{dismiss, sessions, status};
use session::Session;
use status::Status;
use watch::Watcher;
use wb_core::Schema;

pub const TOOL: wb_cli::Tool = wb_cli::Tool {
    name: "attention",
    command: commands::command,
    run: commands::run,
    schemas,
    check_settings: |config| settings::Settings::load(config).map(drop),
};

fn schemas() -> Vec<Schema> {
    vec![
        Schema::of::<Item>(),
        Schema::of::<Session>(),
        Schema::of::<Status>(),
        Schema::of::<dismissals::Dismissals>(),
        Schema::of::<snapshot::SavedBoard>(),
    ]
}

/// For `tests/fuzz`. This is no part of the interface.
#[doc(hidden)]
pub mod fuzzing {
    pub use crate::hook::hook;
}
