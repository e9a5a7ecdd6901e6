//! Recording. A back end sends signals, which hold raw text; a [`Session`] turns them into redacted
//! steps; the recorder process writes those, and nothing else, to the disk.

pub mod control;
mod finished;
mod pending;
pub mod recorder;
mod session;
mod typing;

pub use session::Session;

/// Which typed text is stored. Secrets never are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeptText {
    Nothing,
    Searches,
    Values,
}
