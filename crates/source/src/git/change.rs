//! One line of `git status`.

use std::fmt;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::RecordPath;

use super::lossy;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Change {
    pub path: RecordPath,
    /// The path before a rename.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<RecordPath>,
    /// From HEAD to the index.
    pub staged: Option<ChangeKind>,
    /// From the index to the worktree.
    pub unstaged: Option<ChangeKind>,
    #[serde(skip)]
    pub(super) letters: [u8; 2],
    /// `path` exactly, since a name need not be UTF-8.
    #[serde(skip)]
    pub(super) file: PathBuf,
}

wb_core::string_enum! {
    pub enum ChangeKind {
        Added = "added",
        Modified = "modified",
        Deleted = "deleted",
        Renamed = "renamed",
        TypeChanged = "type-changed",
        Untracked = "untracked",
        Conflicted = "conflicted",
    }
}

impl Change {
    /// From the two letters of `git status --short`.
    pub(super) fn new(letters: [u8; 2], file: &Path, from: Option<String>) -> Self {
        let kind = |letter| match letter {
            b'A' => Some(ChangeKind::Added),
            b'M' => Some(ChangeKind::Modified),
            b'D' => Some(ChangeKind::Deleted),
            b'R' => Some(ChangeKind::Renamed),
            b'T' => Some(ChangeKind::TypeChanged),
            _ => None,
        };
        let (staged, unstaged) = match &letters {
            b"??" => (None, Some(ChangeKind::Untracked)),
            b"AA" | b"DD" | [b'U', _] | [_, b'U'] => (None, Some(ChangeKind::Conflicted)),
            [staged, unstaged] => (kind(*staged), kind(*unstaged)),
        };
        Self {
            path: RecordPath::lossy(file),
            from: from.map(RecordPath::from),
            staged,
            unstaged,
            letters,
            file: file.to_owned(),
        }
    }

    /// The two letters of `git status --short`.
    pub fn letters(&self) -> String {
        lossy(&self.letters)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let from = self.from.as_ref().map(|from| format!("{from} -> ")).unwrap_or_default();
        // A name with a newline in it must not pass for two changes.
        write!(f, "{} {}", self.letters(), format!("{from}{}", self.path).replace('\n', "\\n"))
    }
}
