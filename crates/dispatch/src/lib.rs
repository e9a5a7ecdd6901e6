//! Hands a prompt to a coding agent, and supervises the run.
//!
//! [`send`] checks a [`SendRequest`], stores it as a [`Run`] and starts a detached supervisor, which holds the run's lock
//! and speaks the harness's protocol. It returns at the receipt. From then on any process can open the run, to read
//! its [`Events`], answer a [`Request`], cancel it, or wait for its result. They share only the run's folder and the
//! activity log. [`capabilities`] says what each harness can do.

mod agents;
mod capabilities;
mod commands;
mod comparison;
mod events;
mod leftovers;
mod proposed_edit;
mod protocol;
mod runs;
mod send;
mod send_request;
mod settings;
mod supervisor;
mod trust;
mod worktree;

pub use agents::built_in_command;
pub use capabilities::{Capabilities, capabilities};
pub use commands::{Destination, SendFlags};
pub use events::Events;
pub use runs::{Answer, Decision, FileDiff, Question, Request, RequestKind, Run, Summary};
pub use send::{Sent, check_request, send};
pub use send_request::{Content, OnApproval, RenderedPacket, SendRequest, Verify};
pub use settings::default_harness;
use wb_core::Schema;
pub use wb_harness::launch::{Abilities, ProtocolKind, Start, Support};
pub use worktree::worktrees_folder;

pub const TOOL: wb_cli::Tool = wb_cli::Tool {
    name: "dispatch",
    command: commands::command,
    run: commands::run,
    schemas,
    check_settings: |config| settings::Settings::load(config).map(drop),
};

fn schemas() -> Vec<Schema> {
    vec![
        Schema::of::<Summary>(),
        Schema::of::<Capabilities>(),
        Schema::of::<Answer>(),
        Schema::of::<Request>(),
        Schema::of::<runs::Plan>(),
        Schema::of::<runs::Removed>(),
        Schema::of::<runs::Dispatch>(),
        Schema::of::<send::KeyUse>(),
        Schema::of::<FileDiff>(),
        Schema::of::<runs::StoredPatch>(),
        Schema::of::<runs::Applied>(),
        Schema::of::<comparison::Comparison>(),
        Schema::of::<worktree::State>(),
    ]
}
