//! Digests of sessions, as records. `wb_source::digest` makes them, so that any tool can check one.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use wb_core::history::Session;
use wb_core::{Harness, Observed, Record, Result, SessionId, Time};
use wb_harness::transcript::Finder;
use wb_source::digest::{self, Digest, Section, Timeline};

use crate::History;

/// What one session was asked, what it did, and where it stopped.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SessionDigest {
    /// The session's id.
    pub id: SessionId,
    pub session: SessionId,
    pub harness: Harness,
    pub title: String,
    pub cwd: Option<String>,
    pub branch: Option<String>,
    pub started_at: Option<Time>,
    pub updated_at: Option<Time>,
    /// All the parts, for a person or a model to read.
    pub text: String,
    #[serde(flatten)]
    pub parts: Digest,
    #[serde(skip)]
    pub sections: Vec<Section>,
    pub observed: Observed,
}

impl Record for SessionDigest {
    const TYPE: &'static str = "history.digest";
}

impl SessionDigest {
    pub fn of(session: &Session, timeline: &Timeline) -> Self {
        let parts = Digest::of(timeline);
        let text = parts.text(timeline);
        Self {
            id: session.id.clone(),
            session: session.id.clone(),
            harness: session.harness.clone(),
            title: digest_title(session.title.as_deref()),
            cwd: session.cwd.clone(),
            branch: session.branch.clone(),
            started_at: session.started_at,
            updated_at: session.updated_at,
            observed: Observed::file(digest::source_ref(&session.id), wb_store::now()).of_text(&text),
            sections: parts.sections(timeline),
            text,
            parts,
        }
    }
}

/// What the digest of a session with this title is called.
pub fn digest_title(session_title: Option<&str>) -> String {
    format!("Digest: {}", session_title.unwrap_or("an untitled session"))
}

impl History<'_> {
    /// The digest of each session, in order. They are read in parallel.
    pub fn digests(&self, sessions: &[Session]) -> Vec<Result<SessionDigest>> {
        let ids: Vec<SessionId> = sessions.iter().map(|session| session.id.clone()).collect();
        let transcripts = Finder::default().find(self.places, self.config, &ids);
        let each = sessions.par_iter().zip(transcripts);
        each.map(|(session, found)| Ok(SessionDigest::of(session, &Timeline::read(&session.id, &found?)?))).collect()
    }

    /// One session's record, by anything that [`Self::find_session`] takes.
    pub fn session_named(&mut self, wanted: &str) -> Result<Session> {
        let id = self.find_session(wanted)?;
        let gone = || wb_core::Error::new(wb_core::ErrorCode::NotFound, format!("{id} has no messages"));
        self.sessions_by_id([&id])?.remove(&id).ok_or_else(gone)
    }
}
