//! One line of a working log, in HaL's envelope and key style.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::value::MapDeserializer;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wb_core::{Error, ErrorCode, Fingerprint, Result, RunId, SessionId};

use super::Held;
use crate::local_time::LocalTime;
use crate::{SessionName, Slug};

/// `t_0001` and upwards.
pub(crate) type TurnId = String;

/// The envelope. `refs` and `payload` stay as they were read, so that what we don't know is shown whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Event {
    #[serde(default)]
    pub v: u64,
    pub seq: u64,
    pub ts: LocalTime,
    #[serde(default)]
    pub session_id: String,
    pub turn_id: Option<TurnId>,
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub actor: String,
    #[serde(default)]
    pub refs: Value,
    #[serde(default)]
    pub payload: Value,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Refs {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub primary_thread: Option<Slug>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mounted_threads: Option<BTreeSet<Slug>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub recalled_threads: Vec<Slug>,
    /// The threads in whose folders a tool wrote.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub edited_threads: Vec<Slug>,
    /// The harness's conversation in which it happened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub harness_session: Option<SessionId>,
}

/// The events that we write or act on. Every other type is durable too, and is left alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload")]
pub(crate) enum Body {
    #[serde(rename = "session.created")]
    Created {
        #[serde(default)]
        status: String,
        channel: Option<String>,
        chat_id: Option<String>,
        /// `wb` in our sessions. HaL writes none.
        engine: Option<String>,
        title: Option<String>,
        /// Each brief as it was when its thread entered the session.
        #[serde(default)]
        briefs: BTreeMap<Slug, Option<Fingerprint>>,
    },
    #[serde(rename = "session.scope_updated")]
    ScopeUpdated {
        added_threads: Vec<Slug>,
        removed_threads: Vec<Slug>,
        #[serde(default)]
        briefs: BTreeMap<Slug, Option<Fingerprint>>,
    },
    #[serde(rename = "session.compacted")]
    Compacted {},
    #[serde(rename = "session.ended")]
    Ended { reason: String },
    /// A harness's conversation joins the session.
    #[serde(rename = "harness.bound")]
    Bound { cwd: Option<String> },
    #[serde(rename = "turn.started")]
    TurnStarted {
        #[serde(default)]
        status: String,
        #[serde(default)]
        trigger: String,
    },
    #[serde(rename = "user.message")]
    UserMessage {
        content: String,
        #[serde(default)]
        media_count: u32,
        #[serde(default)]
        origin: String,
    },
    #[serde(rename = "context.compiled")]
    Compiled {
        #[serde(default)]
        message_injects: u32,
        /// What the conversation holds once this turn's injection has reached it.
        working_set: Option<Held>,
    },
    #[serde(rename = "message.injected")]
    Injected { kind: String, source: String, content: String },
    /// A harness took the turn's prompt, and this run is working on it.
    #[serde(rename = "turn.dispatched")]
    Dispatched { run: RunId },
    #[serde(rename = "tool.call_completed")]
    ToolCall {
        tool: String,
        #[serde(default)]
        args: ToolArgs,
    },
    #[serde(rename = "assistant.message_completed")]
    Reply { content: String },
    #[serde(rename = "turn.completed")]
    TurnCompleted {
        #[serde(skip_serializing_if = "Option::is_none")]
        output_chars: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        command: Option<String>,
    },
    #[serde(rename = "turn.failed")]
    TurnFailed {
        error: String,
        /// The harness never took the prompt, so the turn's injection reached no model.
        #[serde(default, skip_serializing_if = "wb_core::is_false")]
        undelivered: bool,
    },
    #[serde(rename = "brief.started")]
    BriefStarted { user_prompt: Option<String> },
    #[serde(rename = "brief.completed")]
    BriefCompleted {
        #[serde(default)]
        files_modified: Vec<String>,
        #[serde(default)]
        threads_linked: Vec<Slug>,
        /// `digest`, `files`, or the harness whose model wrote it.
        written_by: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        run: Option<RunId>,
    },
}

/// What is kept of a tool's input. Its output never is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ToolArgs {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files_changed: Vec<String>,
}

impl Body {
    fn actor(&self) -> &'static str {
        match self {
            Self::ScopeUpdated { .. }
            | Self::TurnStarted { .. }
            | Self::UserMessage { .. }
            | Self::BriefStarted { .. } => "user",
            Self::ToolCall { .. } => "tool",
            Self::BriefCompleted { .. } => "worker",
            _ => "engine",
        }
    }

    /// Whether its refs name the primary and the mounted threads.
    pub fn carries_scope(&self) -> bool {
        matches!(
            self,
            Self::Created { .. }
                | Self::ScopeUpdated { .. }
                | Self::TurnStarted { .. }
                | Self::Compiled { .. }
                | Self::Injected { .. }
        )
    }
}

impl Event {
    pub const VERSION: u64 = 1;

    pub fn new(session: &SessionName, seq: u64, turn_id: Option<TurnId>, refs: &Refs, body: &Body) -> Result<Self> {
        let unwritable = |error| Error::new(ErrorCode::UnwritableRecord, error);
        let mut tagged = serde_json::to_value(body).map_err(unwritable)?;
        Ok(Self {
            v: Self::VERSION,
            seq,
            ts: LocalTime::now(),
            session_id: session.to_string(),
            turn_id,
            kind: tagged["type"].as_str().unwrap_or_default().to_owned(),
            actor: body.actor().to_owned(),
            refs: serde_json::to_value(refs).map_err(unwritable)?,
            payload: tagged["payload"].take(),
        })
    }

    /// `None` for a type, a shape or a version that we don't know.
    pub fn body(&self) -> Option<Body> {
        let kind = Value::from(self.kind.as_str());
        let tagged = MapDeserializer::new([("type", &kind), ("payload", &self.payload)].into_iter());
        Body::deserialize(tagged).ok().filter(|_| self.v <= Self::VERSION)
    }

    pub fn refs(&self) -> Refs {
        Refs::deserialize(&self.refs).unwrap_or_default()
    }
}
