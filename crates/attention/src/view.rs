//! The board as it looks at one moment. These rules are pure too: the time and the dead locks are given.

use std::collections::BTreeSet;
use std::time::Duration;

use wb_cli::shell_line;
use wb_core::{AttentionState, Grade, Observed, RuntimeState, Scheme, SourceRef, Time};

use crate::board::{Board, End, RaisedItem, TrackedSession};
use crate::item::OccurrenceIds;
use crate::{Item, Kind, Place, Session, rate_limit};

#[derive(Debug)]
pub struct View<'a> {
    pub board: &'a Board,
    pub now: Time,
    pub silent_after: Duration,
    /// The runs whose supervisor's lock was free before the log was last read.
    pub unlocked: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Liveness {
    Running,
    Silent,
    Ended,
    Lost,
}

impl View<'_> {
    pub fn items(&self) -> Vec<Item> {
        let from_events = self.board.raised.iter().filter_map(|raised| self.item_of(raised));
        let from_states = self.board.sessions.iter().filter_map(|(key, tracked)| match self.liveness(key, tracked) {
            Liveness::Lost if !tracked.resumed => Some(lost(key, tracked)),
            Liveness::Running if tracked.waiting.is_some() && self.requests_of(key).next().is_none() => {
                waiting(key, tracked)
            }
            _ => None,
        });
        from_events.chain(from_states).collect()
    }

    pub fn sessions(&self) -> Vec<Session> {
        self.board.sessions.iter().map(|(key, tracked)| self.session_of(key, tracked)).collect()
    }

    fn liveness(&self, key: &str, tracked: &TrackedSession) -> Liveness {
        // A held lock shows that a run lives, but not what somebody did in its terminal.
        let is_known_only_by_hooks = tracked.interactive || tracked.lock.is_none();
        match tracked.end {
            Some(End::Ended) => Liveness::Ended,
            Some(End::Lost) => Liveness::Lost,
            None if self.unlocked.contains(key) => Liveness::Lost,
            None if is_known_only_by_hooks && self.now.since(tracked.updated_at()) >= self.silent_after => {
                Liveness::Silent
            }
            None => Liveness::Running,
        }
    }

    fn requests_of(&self, key: &str) -> impl Iterator<Item = Kind> {
        let own = self.board.raised.iter().filter(move |raised| raised.owner.as_deref() == Some(key));
        own.map(|raised| raised.kind).filter(|kind| kind.is_request())
    }

    fn item_of(&self, raised: &RaisedItem) -> Option<Item> {
        let RaisedItem { kind, key, text, place, observed, occurrence, .. } = raised;
        let mut item = Item::new(*kind, key, text.clone(), place.clone(), observed.clone(), occurrence.clone());
        let tracked = raised.owner.as_deref().and_then(|key| Some((key, self.board.sessions.get(key)?)));
        match tracked.map_or(Liveness::Silent, |(key, tracked)| self.liveness(key, tracked)) {
            Liveness::Ended | Liveness::Lost if kind.is_request() => return None,
            Liveness::Lost if raised.transient => return None,
            liveness => item.unconfirmed = kind.is_request() && liveness == Liveness::Silent,
        }
        // A hook's name for a request is our own invention, which no command takes.
        let in_terminal = raised.owner.is_some() && observed.origin() == wb_core::Origin::Hook;
        item.request = raised.request.clone().filter(|_| !in_terminal);
        (item.agent, item.count) = (raised.agent.clone(), raised.count);
        let usual = if in_terminal { go_to_pane(place) } else { dispatch_command(&item) };
        let cannot_be_answered = item.unconfirmed || !kind.is_request();
        let last_resort = || cannot_be_answered.then(|| shell_line(["wb-attention", "dismiss", &item.id]));
        let is_rate_limit = *kind == Kind::RuntimeError && rate_limit::is_reported_by(text);
        let limited = place.session.as_ref().filter(|_| is_rate_limit);
        let handoff = limited.and_then(|session| rate_limit::handoff_command(session, self.board));
        item.command = raised.command.clone().or(handoff).or(usual).or_else(last_resort);
        Some(item)
    }

    fn session_of(&self, key: &str, tracked: &TrackedSession) -> Session {
        let liveness = self.liveness(key, tracked);
        let state = match liveness {
            Liveness::Silent | Liveness::Lost => RuntimeState::Unknown,
            Liveness::Running | Liveness::Ended => tracked.state,
        };
        let attention = match (liveness, self.requests_of(key).min()) {
            (Liveness::Ended | Liveness::Lost, _) => AttentionState::None,
            (_, Some(Kind::ApprovalRequired)) => AttentionState::Approval,
            (_, Some(_)) => AttentionState::NeedsUser,
            (Liveness::Running, None) if tracked.waiting.is_some() => AttentionState::NeedsUser,
            (Liveness::Running, None) if tracked.interactive && state == RuntimeState::Error => AttentionState::Blocked,
            _ => AttentionState::None,
        };
        Session {
            id: key.to_owned(),
            state,
            attention,
            running: liveness == Liveness::Running || (liveness == Liveness::Silent && tracked.lock.is_some()),
            interactive: tracked.interactive,
            place: tracked.place.clone(),
            started_at: tracked.started_at,
            updated_at: tracked.updated_at(),
            observed: tracked.observed.clone(),
        }
    }
}

/// The same item whether the free lock or a `run-lost` event tells of it.
fn lost(key: &str, tracked: &TrackedSession) -> Item {
    let source = SourceRef::new(Scheme::Event, format!("lost/{key}"));
    let observed = Observed::process(Grade::Observed, source, tracked.updated_at());
    let text = "its supervisor died, so the outcome is unknown".to_owned();
    let item = Item::new(Kind::RunLost, key, text, tracked.place.clone(), observed, OccurrenceIds::once(key));
    Item { command: dispatch_command(&item), ..item }
}

fn waiting(key: &str, tracked: &TrackedSession) -> Option<Item> {
    let (event, reply) = tracked.waiting.as_ref()?;
    let text = if reply.is_empty() { "its turn has ended" } else { reply }.to_owned();
    let item = Item::new(
        Kind::Waiting,
        key,
        text,
        tracked.place.clone(),
        tracked.observed.clone(),
        OccurrenceIds::once(event),
    );
    Some(Item { command: go_to_pane(&tracked.place), ..item })
}

fn go_to_pane(place: &Place) -> Option<String> {
    place.pane.as_deref().map(|pane| shell_line(["tmux", "switch-client", "-t", pane]))
}

fn dispatch_command(item: &Item) -> Option<String> {
    let run = item.place.run.as_ref()?.as_str();
    let answer: &[&str] = match item.kind {
        Kind::ApprovalRequired => &["--allow"],
        Kind::NeedsUserInput => &["--text", "ANSWER"],
        _ => return Some(shell_line(["wb-dispatch", "show", run])),
    };
    let request = item.request.iter().flat_map(|request| ["--request", request]);
    Some(shell_line(["wb-dispatch", "answer", run].into_iter().chain(request).chain(answer.iter().copied())))
}
