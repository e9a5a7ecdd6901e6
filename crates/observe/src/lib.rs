//! `wb-observe`: graded, fingerprinted facts about a project, and whether they still hold. It changes no source.
//!
//! Git and the overlay are read by `wb_source`, and a [`File`] here. [`check`] compares any record with its source, and
//! a [`Watch`] goes on doing so, giving a [`Change`] for each difference. [`collisions`] and [`Graph`] read the
//! activity log, which is all that this crate knows of runs.

mod check;
mod collisions;
mod commands;
mod files;
mod graph;
mod watch;

use check::check;
use collisions::{Collision, CollisionKind, Scope, collisions};
use files::{File, FileList};
use graph::{Edge, Extent, Graph, Node};
use watch::{Change, Watch};
use wb_core::Schema;
use wb_source::{Fact, git, overlay, roots};

pub const TOOL: wb_cli::Tool = wb_cli::Tool {
    name: "observe",
    command: commands::command,
    run: commands::run,
    schemas,
    check_settings: wb_source::overlay::check_settings,
};

fn schemas() -> Vec<Schema> {
    vec![
        Schema::of::<Change>(),
        Schema::of::<Collision>(),
        Schema::of::<Edge>(),
        Schema::of::<File>(),
        Schema::of::<FileList>(),
        Schema::of::<Node>(),
        Schema::of::<graph::SavedRuns>(),
        Schema::of::<collisions::SavedWorkers>(),
        Schema::of::<Fact<git::Commit>>(),
        Schema::of::<Fact<git::Diff>>(),
        Schema::of::<Fact<git::Status>>(),
        Schema::of::<Fact<overlay::CanonicalSource>>(),
        Schema::of::<Fact<overlay::Dialogue>>(),
        Schema::of::<Fact<overlay::Gate>>(),
        Schema::of::<Fact<overlay::HarnessSetup>>(),
        Schema::of::<Fact<overlay::InboxItem>>(),
        Schema::of::<Fact<overlay::Machine>>(),
        Schema::of::<Fact<overlay::MemoryEntry>>(),
        Schema::of::<Fact<overlay::ProjectEntry>>(),
        Schema::of::<Fact<overlay::Summary>>(),
        Schema::of::<roots::ProjectRoot>(),
    ]
}
