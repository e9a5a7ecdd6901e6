//! What we know of each harness. This crate only reads, and knows nothing of indexes or packets.
//!
//! Each harness has one [`Description`], in `harnesses/`. Other crates name no harness: they ask [`describe`] about
//! one, or derive their lists from [`ALL`]. The other modules hold the parts of a description and what acts on them:
//! [`transcript`] finds session files and turns them into messages, [`launch`] says how a harness is started,
//! [`hook`] reads what it sends to hooks and writes the replies, and [`installation`] says which files set-up edits.

mod description;
mod harnesses;
pub mod hook;
pub mod installation;
pub mod launch;
mod location;
pub mod overlay;
mod surrogates;
pub mod tool;
pub mod transcript;

pub use description::{CommandLine, Description, Expiry, Store, Transcripts};
pub use harnesses::{
    ALL, EXAMPLE, claude_flags, describe, folders, has_hook, hook_dialect, last_interrupt, launchable,
    location_variables, names_suiting, names_where, resume_command, resume_command_in, serving_harness, shell_session,
    shell_variables,
};
pub use location::Location;
pub use surrogates::without_lone_surrogates;
