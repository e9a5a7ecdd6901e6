//! From a sourceRef to its text and fingerprint, as they are now. This crate only reads, and knows no tool.
//!
//! A [`Project`] is the tree that relative refs start from. A [`Resolver`] reads a ref into its [`Content`], compares
//! one with a fingerprint, and turns the claims in a piped record into an [`Admitted`] text. [`git`] has the facts
//! about a repository, and [`secrets`] finds what must not be handed on.

mod admit;
pub mod file;
pub mod git;
mod glob;
mod history;
mod operand;
mod project;
mod resolver;
pub mod secrets;

pub use admit::Admitted;
pub use glob::Listing;
pub use operand::Selection;
pub use project::Project;
pub use resolver::{Body, Content, Resolver, Unavailable};
