use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::RecordPath;

/// Where one run took place. A conversation may have many runs, so this is never an identity.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Binding {
    pub machine: String,
    pub cwd: RecordPath,
    /// The root of the Git worktree round `cwd`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worktree: Option<RecordPath>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub head: Option<String>,
    /// The tmux pane, such as `%3`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pane: Option<String>,
}
