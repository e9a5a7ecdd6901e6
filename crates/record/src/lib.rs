//! Show a task once, keep no secrets, replay it with every step verified.
//!
//! A back end (the browser, a desktop, or an import) sends raw signals to a capture session, which
//! redacts them into [`model::Event`]s before anything is written. The [`Library`] keeps each [`Recording`] with its
//! History and its [`Candidate`], and makes a [`Workflow`] of a completed one. [`replay`] takes a Workflow through its
//! [`replay::Gate`]s, by itself or one at a time with an agent. [`mcp`] and [`doctor`] hold what `wb` offers of this.

mod backend;
mod browser;
mod capture;
mod commands;
mod desktop;
pub mod doctor;
pub mod interchange;
mod library;
pub mod mcp;
pub mod model;
pub mod replay;
mod rules;
mod settings;

pub use library::{Candidate, Edit, Library, Provenance, Recording, Status, Workflow};
pub use model::Variable;
use wb_core::Schema;

pub const TOOL: wb_cli::Tool = wb_cli::Tool {
    name: "record",
    command: commands::command,
    run: commands::run,
    schemas,
    check_settings: settings::Settings::check,
};

/// Compiles one of our own regular expressions.
fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("our patterns are tested")
}

fn schemas() -> Vec<Schema> {
    vec![
        Schema::of::<Recording>(),
        Schema::of::<library::Manifest>(),
        Schema::of::<model::Event>(),
        Schema::of::<Candidate>(),
        Schema::of::<Workflow>(),
        Schema::of::<replay::Gate>(),
        Schema::of::<replay::Progress>(),
        Schema::of::<replay::each::RowResult>(),
        Schema::of::<replay::each::LedgerEntry>(),
        Schema::of::<library::GcReport>(),
        Schema::of::<browser::Logins>(),
    ]
}
