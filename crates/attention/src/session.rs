use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{AttentionState, Observed, Record, RuntimeState, Time};

use crate::{Gone, Place};

/// One dispatched run, or one session that somebody started, as it was last heard of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    /// The run's id, or else the session's.
    pub id: String,
    pub state: RuntimeState,
    pub attention: AttentionState,
    /// Nothing says that it has ended, and it has not gone silent.
    pub running: bool,
    /// It is known from hooks, and not from a protocol.
    pub interactive: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gone: Option<Gone>,
    #[serde(flatten)]
    pub place: Place,
    pub started_at: Time,
    pub updated_at: Time,
    pub observed: Observed,
}

impl Record for Session {
    const TYPE: &'static str = "attention.session";
}
