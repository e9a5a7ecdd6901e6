//! Search and read everything that coding agents ever did.
//!
//! A [`History`] is a view of all transcripts, brought up to date when it is opened. It answers a [`Search`], of words
//! or a question, with [`Hit`]s, lists sessions and streams messages, each narrowed by a [`Filter`]. Behind it is an index
//! that holds the words and the place of each message but none of its text, which is read again from the transcript for
//! every hit. The index is only a cache. The one thing stored for good is the opt-in [`archive`].

pub mod archive;
mod ask;
mod commands;
mod copy_sizes;
mod digest;
mod excerpt;
mod filter;
mod health;
mod history;
mod hits;
mod index;
pub mod mcp;
mod messages;
mod named;
mod portions;
mod problems;
mod provenance;
pub mod purge;
mod query;
mod rank;
mod scan;
mod search;
mod sent_note;
mod session_headings;
mod sessions;
mod shortcut;
mod timeline;
mod tool_calls;
mod touch;
mod touched;
mod usage;
mod view;
mod worktrees;

pub use ask::Answer;
pub use commands::TOOL;
pub use digest::{SessionDigest, digest_title};
pub use filter::Filter;
pub use health::{Health, IndexState, health};
pub use history::{Freshness, History};
pub use hits::Hit;
pub use index::IndexReport;
pub use portions::Portion;
pub use provenance::{Blame, Blamed, FileLines, FileState, ReliedFile, SessionCheck, tells_resumed_agent};
pub use rank::Order;
pub use search::Search;
pub use session_headings::session_headings;
pub use sessions::{LAST, Selection, SessionList};
pub use shortcut::texts_by_index;
pub use touch::{Access, Touch};
pub use usage::{Cost, Grouping, HarnessQuota, Prices, UsageReport, UsageTotal};
pub use worktrees::ProjectMarks;

/// For `tests/fuzz`. This is no part of the interface.
#[doc(hidden)]
pub mod fuzzing {
    pub use crate::excerpt::{choose, highlights};
    pub use crate::query::Query;
}
