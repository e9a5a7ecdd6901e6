//! The board as it looks at one moment. These rules are pure too: the time, the dead locks and the dead processes are given.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use wb_cli::shell_line;
use wb_core::{AttentionState, Grade, Observed, RuntimeState, Scheme, SourceRef, Time};

use crate::board::{Board, End, RaisedItem, TrackedSession};
use crate::item::OccurrenceIds;
use crate::{Gone, Item, Kind, Place, Session, rate_limit};

#[derive(Debug)]
pub struct View<'a> {
    pub board: &'a Board,
    pub now: Time,
    pub silent_after: Duration,
    /// The runs whose supervisor's lock was free before the log was last read.
    pub unlocked: BTreeSet<String>,
    /// The runs and sessions whose process or pane had ended by then.
    pub gone: BTreeMap<String, Gone>,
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
                waiting(key, tracked).map(|item| self.marked_if_gone(item, key))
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
        Some(match &raised.owner {
            Some(owner) if in_terminal => self.marked_if_gone(item, owner),
            Some(owner) => Item { place: self.without_dead_pane(item.place, owner), ..item },
            None => item,
        })
    }

    /// The way back into a session that is gone is to resume it.
    fn marked_if_gone(&self, mut item: Item, key: &str) -> Item {
        let Some(gone) = self.gone.get(key) else { return item };
        if item.command.is_none() || item.command == go_to_pane(&item.place) {
            let dismissal = || shell_line(["wb-attention", "dismiss", &item.id]);
            item.command = Some(resume_command(&item.place).unwrap_or_else(dismissal));
        }
        Item { gone: Some(*gone), place: self.without_dead_pane(item.place, key), ..item }
    }

    /// A later tmux server gives the same ids to other panes.
    fn without_dead_pane(&self, place: Place, key: &str) -> Place {
        Place { pane: place.pane.filter(|_| !self.gone.contains_key(key)), ..place }
    }

    fn session_of(&self, key: &str, tracked: &TrackedSession) -> Session {
        let liveness = self.liveness(key, tracked);
        // A headless run outlives the pane that it was sent from.
        let gone = self.gone.get(key).copied().filter(|_| tracked.interactive && tracked.end.is_none());
        let state = match liveness {
            _ if gone == Some(Gone::Process) => RuntimeState::Stopped,
            _ if gone.is_some() => RuntimeState::Unknown,
            Liveness::Silent | Liveness::Lost => RuntimeState::Unknown,
            Liveness::Running | Liveness::Ended => tracked.state,
        };
        let attention = match (liveness, self.requests_of(key).min()) {
            _ if gone.is_some() => AttentionState::None,
            (Liveness::Ended | Liveness::Lost, _) => AttentionState::None,
            (_, Some(Kind::ApprovalRequired)) => AttentionState::Approval,
            (_, Some(_)) => AttentionState::NeedsUser,
            (Liveness::Running, None) if tracked.waiting.is_some() => AttentionState::NeedsUser,
            (Liveness::Running, None) if tracked.interactive && state == RuntimeState::Error => AttentionState::Blocked,
            _ => AttentionState::None,
        };
        let is_running = liveness == Liveness::Running || (liveness == Liveness::Silent && tracked.lock.is_some());
        Session {
            id: key.to_owned(),
            state,
            attention,
            running: is_running && gone.is_none(),
            interactive: tracked.interactive,
            gone,
            place: self.without_dead_pane(tracked.place.clone(), key),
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

fn resume_command(place: &Place) -> Option<String> {
    let resume = wb_harness::resume_command(place.session.as_ref()?)?;
    Some(wb_cli::shell_line_in(place.cwd.as_ref()?.as_str(), resume.words()))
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
