//! What transcripts hold.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Harness, MessageId, Observed, Record, RecordPath, SessionId, Time, is_false};

crate::string_enum! {
    pub enum Role {
        User = "user",
        Assistant = "assistant",
        Tool = "tool",
        System = "system",
    }
}

crate::string_enum! {
    pub enum Kind {
        /// What a person typed or the model replied.
        Text = "text",
        Thinking = "thinking",
        ToolCall = "tool-call",
        ToolResult = "tool-result",
        /// What the harness, a hook or another agent put into the conversation.
        Injected = "injected",
    }
}

/// Tokens. The four counts don't overlap: `input` excludes the cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_write: u64,
}

impl Usage {
    pub fn total(self) -> u64 {
        [self.output, self.cache_read, self.cache_write].into_iter().fold(self.input, u64::saturating_add)
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.output = self.output.saturating_add(other.output);
        self.cache_read = self.cache_read.saturating_add(other.cache_read);
        self.cache_write = self.cache_write.saturating_add(other.cache_write);
    }
}

/// One conversation with a harness.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    pub id: SessionId,
    pub harness: Harness,
    pub native_id: String,
    pub title: Option<String>,
    pub cwd: Option<String>,
    /// The last Git branch that the transcript names.
    pub branch: Option<String>,
    pub started_at: Option<Time>,
    pub updated_at: Option<Time>,
    /// The session that started this subagent.
    pub parent: Option<SessionId>,
    pub forked_from: Option<SessionId>,
    pub messages: u64,
    /// What this session spent itself, without inherited history or subagents.
    pub usage: Usage,
    /// The harness's file is gone, and this comes from `wb-history archive`'s copy.
    pub archived: bool,
    /// The transcript file.
    pub path: RecordPath,
    /// The shell command that reopens it in its harness.
    pub resume: Option<String>,
    pub observed: Observed,
}

impl Record for Session {
    const TYPE: &'static str = "history.session";
}

/// One content block of a conversation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub id: MessageId,
    pub session: SessionId,
    pub role: Role,
    pub kind: Kind,
    /// The tool that was called, or that answered.
    pub tool: Option<String>,
    pub time: Option<Time>,
    pub text: String,
    /// `text` is an excerpt. The fingerprint is still that of the whole.
    pub truncated: bool,
    /// How well a search hit matches. It orders the hits of one search, and means nothing beyond that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f32>,
    /// The harness's file is gone, and this comes from `wb-history archive`'s copy.
    #[serde(default, skip_serializing_if = "is_false")]
    pub archived: bool,
    #[serde(flatten)]
    pub answered: Option<Answered>,
    pub observed: Observed,
}

/// What `wb-history ask` adds to each of its hits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Answered {
    /// The question's words that the whole message lacks in any form, as they were typed. Stop words don't count.
    pub missing: Vec<String>,
    /// Each of the question's words that was not found, with the word that was taken for it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub corrected: BTreeMap<String, String>,
    /// The folder in which the session began.
    pub project: Option<String>,
    /// The session's title.
    pub title: Option<String>,
    /// The last Git branch that the session's transcript names.
    pub branch: Option<String>,
}

impl Record for Message {
    const TYPE: &'static str = "history.message";
}
