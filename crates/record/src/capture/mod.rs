//! Recording. A back end sends signals, which hold raw text; a [`Session`] turns them into redacted
//! steps; the recorder process writes those, and nothing else, to the disk.

pub mod control;
mod finished;
mod pending;
pub mod recorder;
mod session;
mod typing;
mod variables;

pub use session::Session;

use crate::model::FieldKind;
use crate::rules::{address, field};

/// Which typed text is stored. Secrets never are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeptText {
    Nothing,
    Searches,
    Values,
}

impl KeptText {
    /// What is stored of a value, as its variable's default.
    fn default_for(self, kind: FieldKind, typed: &str) -> Option<String> {
        let is_kept = match self {
            Self::Nothing => false,
            Self::Searches => kind == FieldKind::Search,
            Self::Values => !kind.is_secret(),
        };
        // An address box may hold a URL, which loses the same parts as any other.
        address::clean_typed(typed).filter(|_| is_kept && !typed.is_empty() && !field::looks_like_code(typed))
    }
}
