//! The contracts that every tool shares. This crate is pure: no files, clock, processes or environment.
//!
//! A [`Record`] is one line of output. It carries an [`Observed`], which names its source by a [`SourceRef`], grades
//! the evidence with a [`Grade`] and pins the text with a [`Fingerprint`]. Comparing that fingerprint with the source
//! as it is now gives a [`Validity`]. A record read back from a pipe is an [`Incoming`]: a claim, until it is resolved
//! again. [`handoff`] holds the intent and receipt machine, [`activity`] what runs report, and [`history`] what
//! transcripts hold. Every failure is an [`Error`], which knows its [`Exit`] status.

pub mod activity;
mod binding;
mod command;
mod error;
mod error_code;
mod evidence;
mod fingerprint;
pub mod handoff;
pub mod history;
mod ids;
mod incoming;
mod macros;
mod partial;
mod problem;
mod record;
mod record_path;
mod source_ref;
mod state;
pub mod text;
mod time;
mod validity;
pub mod words;

pub use binding::{Binding, ProcessRef};
pub use command::CommandResult;
pub use error::{Error, Exit, Result};
pub use error_code::ErrorCode;
pub use evidence::{Grade, Observed, Origin};
pub use fingerprint::Fingerprint;
pub use ids::{Harness, MessageId, RunId, SessionId, by_prefix};
pub use incoming::Incoming;
pub use partial::Partial;
pub use problem::{Problem, ProblemKind};
pub use record::{Record, Schema, Tagged, is_false};
pub use record_path::RecordPath;
pub use source_ref::{LineRange, Scheme, SourceRef};
pub use state::{AttentionState, RuntimeState, TaskState};
pub use time::Time;
pub use validity::{Check, Reason, UncheckedSource, Validity};

/// The schemas of the records defined in this crate.
pub fn schemas() -> Vec<Schema> {
    vec![
        Schema::of::<activity::Activity>(),
        Schema::of::<Check>(),
        Schema::of::<CommandResult>(),
        Schema::of::<Error>(),
        Schema::of::<handoff::Receipt>(),
        Schema::of::<handoff::RunResult>(),
        Schema::of::<history::Message>(),
        Schema::of::<history::Session>(),
        Schema::of::<Problem>(),
    ]
}
