//! What each event of a run or session raises, and what it clears.

use wb_cli::table;
use wb_core::RecordPath;
use wb_core::activity::{Activity, ActivityKind as Did};

use super::track::KEPT_PATHS;
use super::{Board, Concern, Track};
use crate::Kind;

/// How many of a run's changed files its item names.
const PATHS_NAMED: usize = 3;

impl Board {
    pub(super) fn follow(&mut self, key: String, event: &Activity) {
        let mut track = match self.tracks.remove(&key) {
            Some(track) => track,
            // A phone task or a replay may name a session that no hook reports.
            None if matches!(event.kind, Did::RequestResolved(_)) => return,
            None => Track::new(event, self.step),
        };
        let was_over = track.end.is_some();
        track.apply(event, self.step);
        if event.kind == Did::TurnStarted && event.agent.is_none() {
            self.note_resumption(&track);
            // An interactive run may have no receipt, but its first turn shows that the harness took the packet.
            if let Some(packet) = track.packet.take().filter(|_| track.interactive) {
                self.note_acceptance(packet);
            }
        }
        self.concerns.retain(|concern| !clears(event, &key, &track, concern));
        if !was_over && let Some(concern) = self.raised_by(event, &key, &track) {
            self.raise(Concern { track: Some(key.clone()), ..concern });
        }
        if track.end.is_some() {
            track.paths = Vec::new();
        }
        self.tracks.insert(key, track);
    }

    /// Taking up a conversation is the recovery of a run that was lost in it.
    fn note_resumption(&mut self, later: &Track) {
        let earlier = self.tracks.values_mut().filter(|track| track.is_open_run());
        for track in earlier.filter(|track| same_session(later, &track.place)) {
            track.resumed = true;
        }
    }

    fn raised_by(&self, event: &Activity, key: &str, track: &Track) -> Option<Concern> {
        let concern = |kind, key: &str| Concern::new(kind, key, &track.place, event, self.step);
        let has = |wanted: fn(Kind) -> bool| {
            self.concerns.iter().any(|concern| wanted(concern.kind) && concern.track.as_deref() == Some(key))
        };
        let request = |kind| {
            let name = event.kind.request();
            let key = format!("{key}\n{}", name.unwrap_or_default());
            Concern { request: name.map(str::to_owned), ..concern(kind, &key) }
        };
        match event.kind {
            // A notice that names no request is news only if we know of none.
            Did::ApprovalRequired(_) | Did::NeedsUserInput(_)
                if event.kind.request().is_none() && has(Kind::is_request) =>
            {
                None
            }
            Did::ApprovalRequired(_) => Some(request(Kind::ApprovalRequired)),
            Did::NeedsUserInput(_) => Some(request(Kind::NeedsUserInput)),
            Did::HandoffFailed => Some(concern(Kind::ReceiptFailed, &track.job(key))),
            Did::TurnError | Did::HarnessError if !has(|kind| kind == Kind::ReceiptFailed) => {
                let passing = event.kind == Did::HarnessError || event.agent.is_some();
                // Were it merged with a neighbour's failure, this run's recovery would clear both.
                let key = if passing { key.to_owned() } else { track.job(key) };
                Some(Concern { passing, ..concern(Kind::RuntimeError, &key) })
            }
            Did::RunEnded if !track.paths.is_empty() => {
                let conversation = track.place.session.as_ref().map_or_else(|| key.to_owned(), ToString::to_string);
                Some(Concern { text: changes(track), ..concern(Kind::ExecutionReview, &conversation) })
            }
            _ => None,
        }
    }
}

fn clears(event: &Activity, key: &str, track: &Track, concern: &Concern) -> bool {
    let is_own = concern.track.as_deref() == Some(key);
    let by_main_agent = event.agent.is_none();
    // A run that was under way already is a neighbour of the one that failed, and no second try.
    let is_retry =
        || track.first_step > concern.step && (concern.key == track.job(key) || same_session(track, &concern.place));
    match concern.kind {
        Kind::ApprovalRequired | Kind::NeedsUserInput => is_own && settles(event, concern),
        Kind::ReceiptFailed => event.kind == Did::HandoffAccepted && (is_own || is_retry()),
        Kind::RuntimeError => match event.kind {
            // The failed receipt stands for it.
            Did::HandoffFailed => is_own,
            Did::TurnError | Did::HandoffCancelled | Did::ProcessCancelled => {
                is_own && concern.passing && by_main_agent
            }
            Did::SessionStarted | Did::SessionEnded | Did::TurnStarted if track.interactive => is_own && by_main_agent,
            Did::TurnCompleted if track.interactive && is_own => false,
            Did::TurnCompleted => by_main_agent && (is_own || is_retry()),
            Did::AgentResponse | Did::ToolStarted(_) => {
                is_own && (concern.passing || track.interactive && by_main_agent)
            }
            _ => false,
        },
        // Somebody has opened the conversation, and is looking at its work.
        Kind::ExecutionReview => {
            event.kind == Did::TurnStarted && track.interactive && same_session(track, &concern.place)
        }
        _ => false,
    }
}

/// Whether an event of the same run or session shows that a request is open no more.
fn settles(event: &Activity, request: &Concern) -> bool {
    let same_agent = event.agent == request.agent;
    let is_unnamed = request.request.is_none();
    let same_request = event.kind.request() == request.request.as_deref();
    match event.kind {
        Did::RunEnded | Did::RunLost | Did::SessionEnded => true,
        Did::RequestResolved(_) if event.kind.request().is_some() => same_request,
        // A protocol resolves each request by name. Hooks don't, so the rest is read from what follows.
        _ if request.observed.origin() != wb_core::Origin::Hook => false,
        Did::SessionStarted | Did::ProcessCancelled => true,
        Did::ToolStarted(_) | Did::ToolCompleted(_) => is_unnamed || same_request,
        // A notice came first, and here is the request itself.
        Did::ApprovalRequired(_) | Did::NeedsUserInput(_) => is_unnamed && event.kind.request().is_some(),
        // Only a prompt that somebody typed has a title, and nobody types past an open dialog.
        Did::TurnStarted => same_agent || event.title.is_some(),
        Did::RequestResolved(_) | Did::AgentResponse | Did::TurnCompleted | Did::TurnError => same_agent,
        _ => false,
    }
}

fn same_session(track: &Track, place: &crate::Place) -> bool {
    track.place.session.is_some() && track.place.session == place.session
}

/// `changed 5 files: a.rs, b.rs, c.rs, …`
fn changes(track: &Track) -> String {
    let cwd = track.place.cwd.clone().unwrap_or_default();
    let relative = |path: &RecordPath| path.strip_prefix(&cwd).unwrap_or(path).to_string();
    let names: Vec<_> = track.paths.iter().take(PATHS_NAMED).map(relative).collect();
    let at_least = if track.paths.len() == KEPT_PATHS { "at least " } else { "" };
    let more = if track.paths.len() > names.len() { ", …" } else { "" };
    format!("changed {at_least}{}: {}{more}", table::count(track.paths.len(), "file"), names.join(", "))
}
