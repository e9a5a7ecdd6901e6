//! From a sourceRef to its text and fingerprint, as they are now. This crate changes no source, and knows no tool.
//!
//! A [`Project`] is the tree that relative refs start from. A [`Resolver`] reads a ref into its [`Content`], checks
//! one against what is [`Wanted`] of it, and turns the claims in a piped record into an [`Admitted`] text. It also expands what a user
//! types into a [`Selection`] of files. [`git`] and [`overlay`] read their sources into [`Fact`]s, [`roots`] keeps where
//! this user has put the overlay's projects, [`threads`] says which threads there are, and [`secrets`] finds what must not
//! be handed on.

mod abridge;
mod admit;
mod batch;
mod cache;
pub mod command;
mod content;
pub mod digest;
mod fact;
pub mod file;
mod file_state;
pub mod git;
mod glob;
mod history;
mod lines;
pub mod noted_facts;
mod operand;
pub mod overlay;
mod project;
mod resolver;
pub mod roots;
pub mod secrets;
pub mod shell;
mod sparse;
mod text_file;
pub mod threads;
mod tree;
mod walk;
mod wanted;

use std::sync::Arc;

pub use abridge::Abridger;
pub use admit::Admitted;
pub use cache::ReadCache;
pub use content::{Body, Content, Unavailable};
pub use fact::{Detail, Fact};
pub use glob::{Listing, matcher as glob_matcher};
pub use history::MessageShortcut;
pub use lines::{Probe, Surroundings};
pub use operand::Selection;
pub use project::Project;
pub use tree::Scope;
pub use wanted::Wanted;
use wb_store::{Config, Places};

/// Reads and checks sourceRefs for one tree.
#[derive(Clone, Debug)]
pub struct Resolver<'a> {
    pub places: &'a Places,
    pub config: &'a Config,
    pub project: Project,
    /// This user allowed files outside the project.
    pub outside: bool,
    /// Without one, every call reads its sources anew.
    pub shared_cache: Option<Arc<ReadCache>>,
    /// Without one, a message is found by reading its whole transcript.
    pub message_shortcut: Option<MessageShortcut>,
    /// The facts whose evidence this resolver is checking, outermost first. Facts may cite each other in a circle.
    pub facts_being_read: Vec<String>,
}
