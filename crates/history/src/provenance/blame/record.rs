use serde::Serialize;
use wb_core::{MessageId, Observed, Record, RecordPath, SessionId, Time};

/// Lines of a file that follow one another, and come from one commit and one edit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Blame {
    pub id: String,
    /// From the root.
    pub path: RecordPath,
    pub start_line: usize,
    pub end_line: usize,
    /// The session that wrote them. Null if none is known, which does not say that a person did.
    pub session: Option<SessionId>,
    /// The tool call that wrote them, or that started the subagent which did.
    pub edit: Option<MessageId>,
    /// The start of the last thing that the user typed before the edit.
    pub prompt: Option<String>,
    pub prompt_id: Option<MessageId>,
    /// The start of the last thing that the model said between the prompt and the edit.
    pub reason: Option<String>,
    pub reason_id: Option<MessageId>,
    /// Of the edit.
    pub time: Option<Time>,
    /// Null if they are not committed.
    pub commit: Option<String>,
    /// When the commit was authored.
    pub commit_time: Option<Time>,
    /// The lines.
    pub text: String,
    pub root: RecordPath,
    /// Its source is the lines in the worktree. For a commit's lines it is the edit.
    pub observed: Observed,
}

impl Record for Blame {
    const TYPE: &'static str = "history.blame";
}
