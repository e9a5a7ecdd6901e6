use serde::{Deserialize, Serialize};
use wb_core::history::Usage;
use wb_core::{ProblemKind, Time};

/// What a transcript says about its session, as far as it has been read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub native_id: Option<String>,
    /// The native id of the session that started this subagent.
    pub parent: Option<String>,
    pub forked_from: Option<String>,
    /// It is known to begin with lines copied from another session, even if that one is not named.
    pub has_copies: bool,
    /// The name that the user or the harness gave it.
    pub name: Option<String>,
    pub first_prompt: Option<String>,
    /// Every working directory, the first first.
    pub cwds: Vec<String>,
    /// Every Git branch, the latest last.
    pub branches: Vec<String>,
    pub started: Option<Time>,
    pub updated: Option<Time>,
    pub messages: u64,
    /// Line types that this release has never heard of. They are no damage, but may hold text that we miss.
    pub unknown_types: Vec<String>,
}

impl Facts {
    pub fn title(&self) -> Option<&str> {
        self.name.as_deref().or(self.first_prompt.as_deref())
    }
}

/// The tokens of one model response.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResponseUsage {
    /// The same wherever this response is repeated, also in other files.
    pub key: u64,
    /// Milliseconds since the epoch.
    pub time: Option<i64>,
    pub model: Option<String>,
    pub usage: Usage,
}

/// Something in a transcript that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Damage {
    pub kind: ProblemKind,
    /// Counted from 1. `None` if it concerns the whole file.
    pub line: Option<u64>,
    pub cause: String,
}
