//! `wb` itself. It sees every tool, and nothing sees it.
//!
//! [`main`] hands a command line to one of the [`TOOLS`], to a `wb-foo` on the PATH, or to one of `wb`'s own commands:
//! `handoff` carries a session's work to another harness, [`setup`] edits the harnesses' settings,
//! [`mcp`] serves the tools' operations to agents, [`doctor`] checks an
//! installation, [`profile`] carries a user's own data to another machine, [`purge`] takes a secret out of every store,
//! and [`schemas`] checks records. Set-up and profiles change files through one journalled `transaction`.

mod commands;
mod doctor;
mod entry;
mod foreign_file;
mod handoff;
mod mcp;
mod profile;
mod purge;
pub mod schemas;
mod setup;
mod stores;
mod tools;
mod transaction;

pub use entry::main;
pub use tools::TOOLS;
use wb_cli::Tool;
use wb_core::{Grade, Observed, Schema, Scheme, SourceRef};

pub const TOOL: Tool = Tool {
    name: "wb",
    command: commands::command,
    run: commands::run,
    schemas: own_schemas,
    check_settings: wb_cli::grant::check_settings,
};

fn own_schemas() -> Vec<Schema> {
    vec![
        Schema::of::<doctor::Finding>(),
        Schema::of::<profile::Bundle>(),
        Schema::of::<profile::Exported>(),
        Schema::of::<profile::Preview>(),
        Schema::of::<profile::Rebound>(),
        Schema::of::<profile::Waiting>(),
        Schema::of::<purge::Place>(),
        Schema::of::<wb_source::secrets::Blocklist>(),
        Schema::of::<wb_source::secrets::MaskedMessages>(),
        Schema::of::<schemas::RecordType>(),
        Schema::of::<schemas::Violation>(),
        Schema::of::<setup::Created>(),
        Schema::of::<setup::Step>(),
        Schema::of::<transaction::Journal>(),
    ]
}

/// For a record of what this process has just seen or done.
fn observed_now(id: &str) -> Observed {
    Observed::process(Grade::Observed, SourceRef::new(Scheme::Event, id), wb_store::now())
}

/// For `tests/fuzz`. This is no part of the interface.
#[doc(hidden)]
pub mod fuzzing {
    pub use crate::profile::Bundle;
    pub use crate::setup::json_text::{JsonText, Step};
}
