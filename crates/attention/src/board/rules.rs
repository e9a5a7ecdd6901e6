//! What each event of a run or session raises, and what it clears.

use wb_cli::table;
use wb_core::RecordPath;
use wb_core::activity::{Activity, ActivityKind as Did};

use super::tracked::KEPT_PATHS;
use super::{Board, RaisedItem, TrackedSession};
use crate::Kind;

/// How many of a run's changed files its item names.
const PATHS_NAMED: usize = 3;

impl Board {
    pub(super) fn follow(&mut self, key: String, event: &Activity) {
        let mut tracked = match self.sessions.remove(&key) {
            Some(tracked) => tracked,
            // A phone task or a replay may name a session that no hook reports.
            None if matches!(event.kind, Did::RequestResolved(_)) => return,
            None => TrackedSession::new(event, self.step),
        };
        let was_over = tracked.end.is_some();
        tracked.apply(event, self.step);
        if event.kind == Did::TurnStarted && event.agent.is_none() {
            self.note_resumption(&tracked);
            // An interactive run may have no receipt, but its first turn shows that the harness took the packet.
            if let Some(packet) = tracked.packet.take().filter(|_| tracked.interactive) {
                self.note_acceptance(packet);
            }
        }
        self.raised.retain(|raised| !clears(event, &key, &tracked, raised));
        if !was_over && let Some(raised) = self.raised_by(event, &key, &tracked) {
            self.raise(RaisedItem { owner: Some(key.clone()), ..raised });
        }
        if tracked.end.is_some() {
            tracked.paths = Vec::new();
        }
        self.sessions.insert(key, tracked);
    }

    /// Taking up a conversation is the recovery of a run that was lost in it.
    fn note_resumption(&mut self, later: &TrackedSession) {
        let earlier = self.sessions.values_mut().filter(|tracked| tracked.is_open_run());
        for tracked in earlier.filter(|tracked| same_session(later, &tracked.place)) {
            tracked.resumed = true;
        }
    }

    fn raised_by(&self, event: &Activity, key: &str, tracked: &TrackedSession) -> Option<RaisedItem> {
        let raised = |kind, key: &str| RaisedItem::new(kind, key, &tracked.place, event, self.step);
        let has = |wanted: fn(Kind) -> bool| {
            self.raised.iter().any(|raised| wanted(raised.kind) && raised.owner.as_deref() == Some(key))
        };
        let request = |kind| {
            let name = event.kind.request();
            let key = format!("{key}\n{}", name.unwrap_or_default());
            RaisedItem { request: name.map(str::to_owned), ..raised(kind, &key) }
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
            Did::HandoffFailed => Some(raised(Kind::ReceiptFailed, &tracked.job(key))),
            Did::TurnError | Did::HarnessError if !has(|kind| kind == Kind::ReceiptFailed) => {
                let transient = event.kind == Did::HarnessError || event.agent.is_some();
                // A transient error is never merged with another run's, or this run's recovery would clear both.
                let key = if transient { key.to_owned() } else { tracked.job(key) };
                Some(RaisedItem { transient, ..raised(Kind::RuntimeError, &key) })
            }
            Did::RunEnded if !tracked.paths.is_empty() => {
                let conversation = tracked.place.session.as_ref().map_or_else(|| key.to_owned(), ToString::to_string);
                Some(RaisedItem { text: changes(tracked), ..raised(Kind::ExecutionReview, &conversation) })
            }
            _ => None,
        }
    }
}

fn clears(event: &Activity, key: &str, tracked: &TrackedSession, raised: &RaisedItem) -> bool {
    let is_own = raised.owner.as_deref() == Some(key);
    let by_main_agent = event.agent.is_none();
    // Only a run that began after the failure can be a second try. One that was already under way is not.
    let is_retry =
        || tracked.first_step > raised.step && (raised.key == tracked.job(key) || same_session(tracked, &raised.place));
    match raised.kind {
        Kind::ApprovalRequired | Kind::NeedsUserInput => is_own && settles(event, raised),
        Kind::ReceiptFailed => match event.kind {
            Did::HandoffAccepted => is_own || is_retry(),
            // The sender was shown the rejection on a terminal.
            Did::RequestResolved(_) => is_own && tracked.lock.is_none(),
            _ => false,
        },
        Kind::RuntimeError => match event.kind {
            // The item for the failed receipt replaces this one.
            Did::HandoffFailed => is_own,
            Did::TurnError | Did::HandoffCancelled | Did::ProcessCancelled => {
                is_own && raised.transient && by_main_agent
            }
            Did::SessionStarted | Did::SessionEnded | Did::TurnStarted if tracked.interactive => {
                is_own && by_main_agent
            }
            // Without a reply it may be only a reminder that the turn is over.
            Did::TurnCompleted if tracked.interactive && is_own => {
                raised.transient && by_main_agent && raised.agent.is_none() && !event.text.is_empty()
            }
            Did::TurnCompleted => by_main_agent && (is_own || is_retry()),
            Did::AgentResponse | Did::ToolStarted(_) => {
                is_own && (raised.transient || tracked.interactive && by_main_agent)
            }
            _ => false,
        },
        // Somebody has opened the conversation, and is looking at its work.
        Kind::ExecutionReview => {
            event.kind == Did::TurnStarted && tracked.interactive && same_session(tracked, &raised.place)
        }
        _ => false,
    }
}

/// Whether an event of the same run or session shows that a request is open no more.
fn settles(event: &Activity, request: &RaisedItem) -> bool {
    let same_agent = event.agent == request.agent;
    let is_unnamed = request.request.is_none();
    let same_request = event.kind.request() == request.request.as_deref();
    match event.kind {
        Did::RunEnded | Did::RunLost | Did::SessionEnded => true,
        Did::RequestResolved(_) if event.kind.request().is_some() => same_request,
        // A protocol resolves each request by name. Hooks don't, so the rest is read from what follows.
        _ if request.observed.origin() != wb_core::Origin::Hook => false,
        Did::SessionStarted => true,
        _ if request.outlives_turn => event.kind == Did::TurnStarted && event.title.is_some(),
        Did::ProcessCancelled => same_agent || event.agent.is_none(),
        Did::ToolStarted(_) | Did::ToolCompleted(_) => is_unnamed || same_request,
        // A notice came first, and here is the request itself.
        Did::ApprovalRequired(_) | Did::NeedsUserInput(_) => is_unnamed && event.kind.request().is_some(),
        // Only a prompt that somebody typed has a title, and nobody types past an open dialog.
        Did::TurnStarted => same_agent || event.title.is_some(),
        Did::RequestResolved(_) | Did::AgentResponse | Did::TurnCompleted | Did::TurnError => same_agent,
        _ => false,
    }
}

fn same_session(tracked: &TrackedSession, place: &crate::Place) -> bool {
    tracked.place.session.is_some() && tracked.place.session == place.session
}

/// `changed 5 files: a.rs, b.rs, c.rs, …`
fn changes(tracked: &TrackedSession) -> String {
    let cwd = tracked.place.cwd.clone().unwrap_or_default();
    let relative = |path: &RecordPath| path.strip_prefix(&cwd).unwrap_or(path).to_string();
    let names: Vec<_> = tracked.paths.iter().take(PATHS_NAMED).map(relative).collect();
    let at_least = if tracked.paths.len() == KEPT_PATHS { "at least " } else { "" };
    let more = if tracked.paths.len() > names.len() { ", …" } else { "" };
    format!("changed {at_least}{}: {}{more}", table::count(tracked.paths.len(), "file"), names.join(", "))
}
