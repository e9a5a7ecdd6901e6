use serde::Serialize;
use wb_core::{MessageId, Observed, Record, RecordPath, SessionId, Time};

wb_core::string_enum! {
    pub enum Access {
        Edit = "edit",
        Read = "read",
        /// A shell command named the path. Whether it changed the file is not known.
        Command = "command",
    }
}

/// A tool call that concerned a file. Its source is that call, so it can go into a packet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Touch {
    /// The tool call.
    pub id: MessageId,
    pub session: SessionId,
    pub access: Access,
    /// The file, in the worktree where the session ran.
    pub path: RecordPath,
    pub tool: String,
    pub time: Option<Time>,
    /// The patch of an edit, or else the call.
    pub text: String,
    /// The start of the last thing that the user typed before it.
    pub prompt: Option<String>,
    pub prompt_id: Option<MessageId>,
    pub observed: Observed,
}

impl Record for Touch {
    const TYPE: &'static str = "history.touch";
}
