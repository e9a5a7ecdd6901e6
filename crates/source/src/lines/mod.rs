//! Finding a cited range of lines again, after its file has been edited.
//!
//! A fingerprint says what the lines were, but a file may hold the same lines several times. So a citation also keeps
//! their [`Surroundings`]: a few landmarks, which are nearby lines that occur only once in the file. [`find`] looks for
//! the landmarks first, and then for the lines between them. All of this is pure.

mod blocks;
mod find;
mod index;
mod surroundings;

pub(crate) use find::{Cited, Whereabouts, find};
pub(crate) use index::LineIndex;
pub use index::Probe;
pub use surroundings::Surroundings;
