//! Where a diff is cut short or refused, whichever back end makes it.

use std::fmt::Display;

use wb_core::{Error, ErrorCode};

/// A larger file is shown as a binary one is: by its name and hash.
pub(super) const FILE_LIMIT: i64 = 16 << 20;
pub(super) const TEXT_LIMIT: usize = 64 << 20;

pub(super) fn bad_revision(rev: &str, why: impl Display) -> Error {
    Error::new(ErrorCode::BadRevision, format!("there is no diff for `{rev}`: {why}"))
        .with_hint("give a branch, a commit, A..B or A...B; a shallow clone may need `git fetch --unshallow`")
}

pub(super) fn too_large() -> Error {
    Error::new(ErrorCode::TooLarge, format!("the diff is over the limit of {} MiB", TEXT_LIMIT >> 20))
        .with_hint("compare with a nearer revision")
}
