use std::{fmt, io};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ErrorCode, Record};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How a command ends. Ordered from best to worst, so `max` gives the status of several outcomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    #[default]
    Yes,
    /// A clean no: no match, stale, not accepted, or refused by a guard.
    No,
    Invalid,
    /// The outcome is unknown, or not known yet.
    Unknown,
    Error,
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Yes => 0,
            Self::No => 1,
            Self::Error => 2,
            Self::Invalid => 3,
            Self::Unknown => 4,
        }
    }

    pub fn yes_if(condition: bool) -> Self {
        if condition { Self::Yes } else { Self::No }
    }
}

/// Why a command stopped. It goes to stderr when stdout is JSONL.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Error {
    /// A stable name for the cause, in kebab case.
    pub code: ErrorCode,
    pub message: String,
    /// What to do next.
    pub hint: Option<String>,
    #[serde(skip, default = "error_exit")]
    pub exit: Exit,
}

fn error_exit() -> Exit {
    Exit::Error
}

impl Record for Error {
    const TYPE: &'static str = "error";
}

impl Error {
    /// A failure: exit 2.
    pub fn new(code: ErrorCode, message: impl fmt::Display) -> Self {
        Self { code, message: message.to_string(), hint: None, exit: Exit::Error }
    }

    /// A clean no: exit 1.
    pub fn refused(code: ErrorCode, message: impl fmt::Display) -> Self {
        Self::new(code, message).with_exit(Exit::No)
    }

    #[must_use]
    pub fn with_hint(self, hint: impl fmt::Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    /// Gives it this hint unless it has one.
    #[must_use]
    pub fn or_hint(self, hint: impl fmt::Display) -> Self {
        if self.hint.is_some() { self } else { self.with_hint(hint) }
    }

    #[must_use]
    pub fn with_exit(self, exit: Exit) -> Self {
        Self { exit, ..self }
    }

    /// Puts the place or the task before the message.
    #[must_use]
    pub fn within(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Refuses a format version that this release does not know.
    pub fn too_new(what: impl fmt::Display, found: u64, known: u32) -> Self {
        Self::new(
            ErrorCode::VersionTooNew,
            format!("{what} has version {found}, and this wb reads up to version {known}"),
        )
        .with_hint("upgrade wb")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// File operations go through `fs_err`, whose messages already name the path.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{NotFound, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        let (code, hint) = match error.kind() {
            NotFound => (ErrorCode::NotFound, "check the path"),
            PermissionDenied => (ErrorCode::PermissionDenied, "check who owns the path, and its mode"),
            StorageFull | QuotaExceeded => (ErrorCode::DiskFull, "free some space, then run the command again"),
            ReadOnlyFilesystem => (ErrorCode::ReadOnly, "use a writable folder; WB_STATE_DIR moves the state"),
            io::ErrorKind::FileTooLarge => (ErrorCode::TooLarge, "leave the file out, or move it away"),
            _ => (ErrorCode::Io, "check the path, then run the command again"),
        };
        Self::new(code, error).with_hint(hint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worst_exit_wins_in_the_documented_order() {
        let mut all = [Exit::Invalid, Exit::Yes, Exit::Error, Exit::No, Exit::Unknown];
        all.sort_by(|a, b| b.cmp(a));
        assert_eq!(all.map(Exit::code), [2, 4, 3, 1, 0]);
    }
}
