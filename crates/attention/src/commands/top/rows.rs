//! What is on the board: the items, then the running agents that ask for nothing.

use wb_core::{Harness, RunId, Time};

use crate::board::{Board, TrackedSession};
use crate::{Item, Kind, Place, Session, rate_limit};

#[derive(Clone, Debug)]
pub enum Subject {
    Item(Box<Item>),
    Agent(Box<Session>),
}

#[derive(Clone, Debug)]
pub struct Row {
    pub subject: Subject,
    /// The run or session behind it, if the board still knows that.
    pub tracked: Option<TrackedSession>,
    pub is_running: bool,
    /// The harness to offer first for a hand-off.
    pub successor: Option<Harness>,
}

/// Tells a row from any that may take its place, a later occurrence of the same item included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowKey {
    id: String,
    occurrence: Option<String>,
}

impl Row {
    pub fn key(&self) -> RowKey {
        match &self.subject {
            Subject::Item(item) => RowKey { id: item.id.clone(), occurrence: Some(item.occurrence.latest.clone()) },
            Subject::Agent(session) => RowKey { id: session.id.clone(), occurrence: None },
        }
    }

    pub fn item(&self) -> Option<&Item> {
        match &self.subject {
            Subject::Item(item) => Some(item),
            Subject::Agent(_) => None,
        }
    }

    pub fn place(&self) -> &Place {
        match &self.subject {
            Subject::Item(item) => &item.place,
            Subject::Agent(session) => &session.place,
        }
    }

    pub fn time(&self) -> Time {
        match &self.subject {
            Subject::Item(item) => item.time,
            Subject::Agent(session) => session.updated_at,
        }
    }

    /// The run and the request, if this is one that can be answered from outside the harness.
    pub fn request(&self) -> Option<(&RunId, &str)> {
        let item = self.item().filter(|item| item.kind.is_request())?;
        item.place.run.as_ref().zip(item.request.as_deref())
    }

    /// A headless run's pane is only where it was sent from.
    pub fn pane(&self) -> Option<&str> {
        let is_in_terminal = self.tracked.as_ref().is_some_and(|tracked| tracked.interactive && tracked.end.is_none());
        self.place().pane.as_deref().filter(|_| is_in_terminal)
    }
}

/// `running` are the sessions that are. They are put oldest first, so that their work does not reorder them.
pub fn arrange(items: Vec<Item>, mut running: Vec<Session>, board: &Board) -> Vec<Row> {
    running.sort_by_key(|session| session.started_at);
    let row = |subject, place: &Place| {
        let key = board_key(place);
        Row {
            subject,
            tracked: key.as_ref().and_then(|key| board.sessions.get(key)).cloned(),
            is_running: running.iter().any(|session| Some(&session.id) == key.as_ref()),
            successor: place.session.as_ref().and_then(|session| rate_limit::successor(session, board)).cloned(),
        }
    };
    let standing_still = items.iter().filter(|item| item.kind.is_request() || item.kind == Kind::Waiting);
    let shown: Vec<_> = standing_still.filter_map(|item| board_key(&item.place)).collect();
    let agents = running.iter().filter(|session| !shown.contains(&session.id));

    let mut rows: Vec<_> = items.iter().map(|item| row(Subject::Item(item.clone().into()), &item.place)).collect();
    rows.extend(agents.map(|session| row(Subject::Agent(session.clone().into()), &session.place)));
    rows
}

fn board_key(place: &Place) -> Option<String> {
    place.run.as_ref().map(ToString::to_string).or_else(|| place.session.as_ref().map(ToString::to_string))
}
