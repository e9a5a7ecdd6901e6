//! The record that describes a session.

use serde::Serialize;
use wb_core::{Observed, Record, Scheme, SessionId, SourceRef, Time};

use super::{Role, Session, SessionStatus};
use crate::local_time::LocalTime;
use crate::{Channel, SessionName, Slug};

/// One stretch of work, from `start` to `brief` or `drop`.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SessionSummary {
    pub id: SessionName,
    pub status: SessionStatus,
    /// HaL has it open.
    pub read_only: bool,
    pub archived: bool,
    /// The title that it was given, or else its first request.
    pub title: Option<String>,
    pub primary: Option<Slug>,
    pub mounted: Vec<Slug>,
    pub touched: Vec<Slug>,
    /// What the thread that `show` was asked for is to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    pub channel: Option<Channel>,
    /// The harnesses' conversations that took part.
    pub conversations: Vec<SessionId>,
    /// The requests that were made. Ending the session is none.
    pub turns: u64,
    pub started_at: Option<Time>,
    pub updated_at: Option<Time>,
    pub ended_at: Option<Time>,
    pub observed: Observed,
}

impl Record for SessionSummary {
    const TYPE: &'static str = "thread.session";
}

impl SessionSummary {
    pub(crate) fn of(session: &Session) -> Self {
        let state = &session.state;
        let source = SourceRef::new(Scheme::Event, format!("thread/{}/{}", session.name, state.last_seq));
        Self {
            id: session.name.clone(),
            status: state.status,
            read_only: session.is_open_in_hal(),
            archived: session.is_archived(),
            title: state.title.clone().or_else(|| state.first_request.clone()),
            primary: state.primary.clone(),
            mounted: state.mounted.iter().cloned().collect(),
            touched: state.touched.iter().cloned().collect(),
            role: None,
            channel: state.channel.clone().zip(state.chat_id.clone()).map(|(name, chat)| Channel { name, chat }),
            conversations: state.conversations.keys().cloned().collect(),
            turns: state.turn_count.saturating_sub(state.command_count),
            started_at: state.created_at.map(LocalTime::instant),
            updated_at: state.updated_at.map(LocalTime::instant),
            ended_at: state.ended_at.map(LocalTime::instant),
            observed: Observed::file(source, wb_store::now()),
        }
    }
}
