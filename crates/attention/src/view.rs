//! The board as it looks at one moment. These rules are pure too: the time and the dead locks are given.

use std::collections::BTreeSet;
use std::time::Duration;

use wb_cli::shell_line;
use wb_core::{AttentionState, Grade, Observed, RuntimeState, Scheme, SourceRef, Time};

use crate::board::{Board, Concern, End, Track};
use crate::item::Marks;
use crate::{Item, Kind, Place, Session};

#[derive(Debug)]
pub struct View<'a> {
    pub board: &'a Board,
    pub now: Time,
    pub silent_after: Duration,
    /// The runs whose supervisor's lock was free before the log was last read.
    pub unlocked: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Life {
    Running,
    Silent,
    Ended,
    Lost,
}

impl View<'_> {
    pub fn items(&self) -> Vec<Item> {
        let concerns = self.board.concerns.iter().filter_map(|concern| self.item_of(concern));
        let tracks = self.board.tracks.iter().filter_map(|(key, track)| match self.life(key, track) {
            Life::Lost if !track.resumed => Some(lost(key, track)),
            Life::Running if track.waiting.is_some() && self.requests_of(key).next().is_none() => waiting(key, track),
            _ => None,
        });
        concerns.chain(tracks).collect()
    }

    pub fn sessions(&self) -> Vec<Session> {
        self.board.tracks.iter().map(|(key, track)| self.session_of(key, track)).collect()
    }

    fn life(&self, key: &str, track: &Track) -> Life {
        // A held lock shows that a run lives, but not what somebody did in its terminal.
        let only_hooks_tell = track.interactive || track.lock.is_none();
        match track.end {
            Some(End::Ended) => Life::Ended,
            Some(End::Lost) => Life::Lost,
            None if self.unlocked.contains(key) => Life::Lost,
            None if only_hooks_tell && self.now.since(track.updated_at()) >= self.silent_after => Life::Silent,
            None => Life::Running,
        }
    }

    fn requests_of(&self, key: &str) -> impl Iterator<Item = Kind> {
        let own = self.board.concerns.iter().filter(move |concern| concern.track.as_deref() == Some(key));
        own.map(|concern| concern.kind).filter(|kind| kind.is_request())
    }

    fn item_of(&self, concern: &Concern) -> Option<Item> {
        let Concern { kind, key, text, place, observed, marks, .. } = concern;
        let mut item = Item::new(*kind, key, text.clone(), place.clone(), observed.clone(), marks.clone());
        let track = concern.track.as_deref().and_then(|key| Some((key, self.board.tracks.get(key)?)));
        match track.map_or(Life::Silent, |(key, track)| self.life(key, track)) {
            Life::Ended | Life::Lost if kind.is_request() => return None,
            Life::Lost if concern.passing => return None,
            life => item.unconfirmed = kind.is_request() && life == Life::Silent,
        }
        // A hook's name for a request is our own invention, which no command takes.
        let in_terminal = concern.track.is_some() && observed.origin() == wb_core::Origin::Hook;
        item.request = concern.request.clone().filter(|_| !in_terminal);
        (item.agent, item.count) = (concern.agent.clone(), concern.count);
        let usual = if in_terminal { go_to_pane(place) } else { dispatch_command(&item) };
        let is_past_answering = item.unconfirmed || !kind.is_request();
        let last_resort = || is_past_answering.then(|| shell_line(["wb-attention", "dismiss", &item.id]));
        item.command = concern.command.clone().or(usual).or_else(last_resort);
        Some(item)
    }

    fn session_of(&self, key: &str, track: &Track) -> Session {
        let life = self.life(key, track);
        let state = match life {
            Life::Silent | Life::Lost => RuntimeState::Unknown,
            Life::Running | Life::Ended => track.state,
        };
        let attention = match (life, self.requests_of(key).min()) {
            (Life::Ended | Life::Lost, _) => AttentionState::None,
            (_, Some(Kind::ApprovalRequired)) => AttentionState::Approval,
            (_, Some(_)) => AttentionState::NeedsUser,
            (Life::Running, None) if track.waiting.is_some() => AttentionState::NeedsUser,
            (Life::Running, None) if track.interactive && state == RuntimeState::Error => AttentionState::Blocked,
            _ => AttentionState::None,
        };
        Session {
            id: key.to_owned(),
            state,
            attention,
            running: life == Life::Running || (life == Life::Silent && track.lock.is_some()),
            interactive: track.interactive,
            place: track.place.clone(),
            started_at: track.started_at,
            updated_at: track.updated_at(),
            observed: track.observed.clone(),
        }
    }
}

/// The same item whether the free lock or a `run-lost` event tells of it.
fn lost(key: &str, track: &Track) -> Item {
    let source = SourceRef::new(Scheme::Event, format!("lost/{key}"));
    let observed = Observed::process(Grade::Observed, source, track.updated_at());
    let text = "its supervisor died, so the outcome is unknown".to_owned();
    let item = Item::new(Kind::RunLost, key, text, track.place.clone(), observed, Marks::once(key));
    Item { command: dispatch_command(&item), ..item }
}

fn waiting(key: &str, track: &Track) -> Option<Item> {
    let (event, reply) = track.waiting.as_ref()?;
    let text = if reply.is_empty() { "its turn has ended" } else { reply }.to_owned();
    let item = Item::new(Kind::Waiting, key, text, track.place.clone(), track.observed.clone(), Marks::once(event));
    Some(Item { command: go_to_pane(&track.place), ..item })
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
