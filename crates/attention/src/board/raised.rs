use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use wb_core::activity::{Activity, ActivityKind};
use wb_core::{Observed, Time, text};

use crate::item::OccurrenceIds;
use crate::{Kind, Place};

/// The characters of an event's text that are kept.
pub const TEXT_LIMIT: usize = 300;

/// What an event raised and none has cleared. The view makes an item of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RaisedItem {
    pub kind: Kind,
    /// Items of one kind with the same key are repeats.
    pub key: String,
    /// The run or session that it belongs to.
    pub owner: Option<String>,
    pub agent: Option<String>,
    /// The name of the request, the phone task or the replay. A hook's notice may give a request no name.
    pub request: Option<String>,
    /// Signs of life from the same run clear it. Otherwise only a turn that succeeds does.
    pub transient: bool,
    /// A question that the agent does not wait for. The user's next prompt is its answer.
    pub outlives_turn: bool,
    pub text: String,
    pub place: Place,
    pub command: Option<String>,
    pub count: u64,
    pub step: u64,
    pub occurrence: OccurrenceIds,
    pub observed: Observed,
}

impl RaisedItem {
    pub fn new(kind: Kind, key: &str, place: &Place, event: &Activity, step: u64) -> Self {
        Self {
            kind,
            key: key.to_owned(),
            owner: None,
            agent: event.agent.clone(),
            request: None,
            transient: false,
            outlives_turn: event.kind.tool().is_some_and(wb_harness::tool::asks_without_waiting),
            text: text::summary(&text_of(event), TEXT_LIMIT),
            place: place.clone(),
            command: None,
            count: 1,
            step,
            occurrence: OccurrenceIds::once(&event.id),
            observed: evidence_of(event),
        }
    }

    pub fn time(&self) -> Time {
        self.observed.observed_at
    }
}

/// Who saw an event, and when. The fingerprint is left out, because an item has a text of its own.
pub fn evidence_of(event: &Activity) -> Observed {
    let mut observed = event.observed.clone();
    (observed.observed_at, observed.fingerprint, observed.excerpt_fingerprint) = (event.time, None, None);
    observed
}

/// A run asks to approve a file tool with only the path, which does not say what would be done to it.
fn text_of(event: &Activity) -> Cow<'_, str> {
    let is_bare_path = matches!(event.kind, ActivityKind::ApprovalRequired(_)) && event.text.starts_with('/');
    match event.kind.tool().filter(|tool| is_bare_path && !wb_harness::tool::is_shell(tool)) {
        Some(tool) => format!("{tool}: {}", event.text).into(),
        None => event.text.as_str().into(),
    }
}
