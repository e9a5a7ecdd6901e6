//! An event as a record, for `log` and `turn` to print.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;
use wb_core::{Observed, Record, Result, Scheme, SessionId, SourceRef, Time};

use super::{Body, Event, Reader};
use crate::names::listed;
use crate::{SessionName, Workspace};

/// One event of a session.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LogEntry {
    pub id: String,
    pub session: SessionName,
    /// Null for a transient event, which is shown live and not stored.
    pub seq: Option<u64>,
    pub time: Time,
    pub turn: Option<String>,
    /// The event's `type` in the log, such as `user.message`.
    pub kind: String,
    pub actor: String,
    /// The harness's conversation in which it happened.
    pub conversation: Option<SessionId>,
    /// A message or an injection, word for word. For other events that we know, a line about them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// As in the log.
    pub refs: Value,
    /// As in the log.
    pub payload: Value,
    pub observed: Observed,
}

impl Record for LogEntry {
    const TYPE: &'static str = "thread.event";
}

impl LogEntry {
    pub const INJECTED: &str = "message.injected";
    /// Transient: something that the agent said on the way.
    pub const CHUNK: &str = "assistant.chunk";
    /// Transient: the run waits for somebody, or goes on again.
    pub const STATUS: &str = "status.changed";

    pub(crate) fn of(session: &SessionName, event: Event) -> Self {
        let id = format!("{session}/{}", event.seq);
        let time = event.ts.instant();
        let text = event.body().and_then(|body| describe(body, &event));
        let observed = Observed::file(SourceRef::new(Scheme::Event, format!("thread/{id}")), time);
        Self {
            id,
            session: session.clone(),
            seq: Some(event.seq),
            time,
            conversation: event.refs().harness_session,
            turn: event.turn_id,
            kind: event.kind,
            actor: event.actor,
            observed: text.iter().fold(observed, |observed, text| observed.of_text(text)),
            text,
            refs: event.refs,
            payload: event.payload,
        }
    }
}

fn describe(body: Body, event: &Event) -> Option<String> {
    Some(match body {
        Body::UserMessage { content, .. } | Body::Injected { content, .. } | Body::Reply { content } => content,
        Body::Created { .. } => format!("started on {}", listed(event.refs().mounted_threads.unwrap_or_default())),
        Body::ScopeUpdated { added_threads, removed_threads, .. } => {
            let added = added_threads.iter().map(|slug| format!("mounted {slug}"));
            listed(added.chain(removed_threads.iter().map(|slug| format!("unmounted {slug}"))))
        }
        Body::Compacted {} => "the conversation was compacted".to_owned(),
        Body::Ended { reason } => format!("ended: {}", reason.replace('_', " ")),
        Body::Bound { .. } => format!("{} joined", event.refs().harness_session?),
        Body::Dispatched { run } => format!("taken by {}, as run {run}", event.refs().harness_session?.harness),
        Body::ToolCall { tool, args } => {
            let subject =
                Some(listed(args.files_changed)).filter(|files| !files.is_empty()).or(args.path).or(args.command);
            subject.map_or(tool.clone(), |subject| format!("{tool} {subject}"))
        }
        Body::TurnFailed { error, .. } => error,
        Body::BriefCompleted { files_modified, .. } if files_modified.is_empty() => "no thread changed".to_owned(),
        Body::BriefCompleted { files_modified, .. } => format!("wrote {}", listed(files_modified)),
        Body::TurnStarted { .. } | Body::Compiled { .. } | Body::TurnCompleted { .. } | Body::BriefStarted { .. } => {
            return None;
        }
    })
}

/// A session's events, oldest first. After the end it yields what is appended later.
pub struct Entries<'a> {
    session: SessionName,
    reader: Reader<'a>,
}

impl Iterator for Entries<'_> {
    type Item = Result<LogEntry>;

    fn next(&mut self) -> Option<Self::Item> {
        self.reader.next_event().transpose().map(|event| Ok(LogEntry::of(&self.session, event?)))
    }
}

impl Workspace {
    pub fn entries(&self, session: &SessionName) -> Result<Entries<'_>> {
        Ok(Entries { session: session.clone(), reader: Reader::open(self, session, 0)? })
    }

    /// The turns whose prompt no harness took. Their injections are logged, but reached no model.
    pub fn undelivered_turns(&self, session: &SessionName) -> Result<BTreeSet<String>> {
        let mut turns = BTreeSet::new();
        let mut reader = Reader::open(self, session, 0)?;
        while let Some(event) = reader.next_event()? {
            if let Some(Body::TurnFailed { undelivered: true, .. }) = event.body() {
                turns.extend(event.turn_id);
            }
        }
        Ok(turns)
    }
}
