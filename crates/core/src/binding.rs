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
    /// The first process in that pane, with which the pane ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pane_process: Option<ProcessRef>,
    /// The harness's process, where a hook could tell it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub process: Option<ProcessRef>,
}

/// A process, with what tells it from a later one that has the same id. Only Linux gives more than `pid`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ProcessRef {
    pub pid: u32,
    /// In clock ticks since the machine started.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub started: Option<u64>,
    /// Changes when the machine restarts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub boot: Option<String>,
    /// The container or sandbox in which `pid` counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<u64>,
}
