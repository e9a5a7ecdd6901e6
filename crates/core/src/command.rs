//! How a command ended, and on which files.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Observed, Record, RecordPath};

/// A command's result. It is fingerprinted by the files that the command ran on, and goes stale when one changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CommandResult {
    pub id: String,
    pub title: String,
    /// As a shell would take it.
    pub command: String,
    /// 128 and up for a signal.
    pub exit: i32,
    /// Stdout and stderr together, with secrets masked. The middle of a long one is left out.
    pub output: String,
    /// Why it will never check as current, if that is so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// The command, its output and its exit status.
    pub text: String,
    pub root: RecordPath,
    pub observed: Observed,
}

impl Record for CommandResult {
    const TYPE: &'static str = "command";
}

impl CommandResult {
    pub fn passed(&self) -> bool {
        self.exit == 0
    }
}
