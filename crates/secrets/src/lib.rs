//! All that wb knows of secrets. It lies below the crates that read and write, so that they mask for their callers.
//!
//! There are two kinds. The scan knows a credential by its shape ([`find`]) or its label ([`find_all`]). A secret that
//! the user has purged is known by a salted hash of each of its spellings: a [`Secret`] gives those, and [`purged`] holds
//! the hashes. [`mask`] and its relatives take both kinds out of what goes to a model, a log or a page.

mod door;
mod gaps;
pub mod purged;
mod record_text;
mod scan;
mod spellings;

pub use door::{MASK_START, Prompt, mask, mask_part, mask_record, replace_findings, summary};
pub use purged::Blocklist;
pub use scan::{Certainty, Finding, confirm_keys, find, find_all, find_in_part, findings_within};
pub use spellings::{Secret, Sightings, Spelling, Syntax};
