//! The messages that a hand-off could quote.

use wb_harness::tool::Plan;
use wb_source::digest::{Deed, Timeline, What};
use wb_source::{Resolver, Wanted};

use super::allot::{Piece, Purpose};

/// So many of the last replies and tool calls count as the last exchanges.
const RECENT_EVENTS: usize = 12;

/// A request shorter than this, in characters, may mean nothing without the reply before it.
const SHORT_REQUEST: usize = 80;

struct Candidate<'a> {
    purpose: Purpose,
    local_id: &'a str,
    speaker: String,
}

/// In the order in which they were said.
pub fn pieces(resolver: &Resolver, timeline: &Timeline, budget: usize) -> Vec<Piece> {
    let candidates = candidates(timeline);
    let sources: Vec<_> = candidates.iter().map(|one| timeline.message_id(one.local_id).source_ref()).collect();
    let wanted: Vec<_> = sources.iter().map(|source| Wanted::new(source, None)).collect();
    let pieces = resolver.read_each(&wanted, |at, read| {
        let Candidate { purpose, speaker, .. } = &candidates[at];
        Some(Piece::message(*purpose, sources[at].clone(), speaker.clone(), read.ok()?.text()?, budget))
    });
    pieces.into_iter().flatten().collect()
}

fn candidates(timeline: &Timeline) -> Vec<Candidate<'_>> {
    let landmarks = Landmarks::of(timeline);
    let mut candidates = Vec::new();
    for (place, event) in timeline.events.iter().enumerate() {
        let Some((purpose, speaker)) = landmarks.purpose_at(timeline, place) else { continue };
        candidates.push(Candidate { purpose, local_id: &event.local_id, speaker: speaker.to_owned() });
        // An old copy of a file would only mislead, and an edit's result says nothing unless it failed.
        if let What::Call(call) = &event.what
            && let Some(local_id) = call.result_id.as_deref().filter(|_| purpose == Purpose::RecentCall)
            && !call.is_refused
            && !matches!(call.deed, Deed::Question)
            && (call.outcome.failed() || matches!(call.deed, Deed::Command(_) | Deed::Subagent | Deed::Other))
        {
            let speaker = format!("{} result", wb_source::secrets::summary(&call.tool, 60));
            candidates.push(Candidate { purpose: Purpose::ToolOutput, local_id, speaker });
        }
    }
    candidates
}

/// The places of the events that matter most.
struct Landmarks {
    opening_request: Option<usize>,
    latest_request: Option<usize>,
    closing_reply: Option<usize>,
    background: Option<usize>,
    plan: Option<usize>,
    /// Where the last exchanges begin.
    recent: usize,
}

impl Landmarks {
    fn of(timeline: &Timeline) -> Self {
        let events = &timeline.events;
        let last = |is_it: fn(&What) -> bool| events.iter().rposition(|event| is_it(&event.what));
        let by_model = (0..events.len()).rev().filter(|at| matches!(events[*at].what, What::Reply(_) | What::Call(_)));
        Self {
            opening_request: events.iter().position(|event| matches!(event.what, What::Request(_))),
            latest_request: last(|what| matches!(what, What::Request(_))),
            closing_reply: last(|what| matches!(what, What::Reply(_))),
            background: last(|what| matches!(what, What::Background)),
            plan: last(|what| matches!(what, What::Call(call) if matches!(call.deed, Deed::Plan(Plan::Prose(_))))),
            recent: by_model.take(RECENT_EVENTS).last().unwrap_or(0),
        }
    }

    /// Why the event at this place is worth quoting, if it is, and who speaks in it.
    fn purpose_at(&self, timeline: &Timeline, place: usize) -> Option<(Purpose, &'static str)> {
        let here = Some(place);
        let is_recent = place >= self.recent;
        Some(match &timeline.events[place].what {
            What::Request(_) if here == self.opening_request || here == self.latest_request => {
                (Purpose::KeyRequest, "user")
            }
            What::Request(_) => (Purpose::Request, "user"),
            What::Answer(_) => (Purpose::Request, "user, in answer to a tool call"),
            What::Reply(_) if here == self.closing_reply => (Purpose::ClosingReply, "assistant"),
            What::Reply(_) if is_recent => (Purpose::RecentReply, "assistant"),
            What::Reply(_) if is_answered_briefly(timeline, place) => (Purpose::Question, "assistant"),
            What::Reply(_) if timeline.ends_turn(place) => (Purpose::EarlierReply, "assistant"),
            What::Background if here == self.background => (Purpose::Background, "summary of earlier work"),
            What::Call(_) if here == self.plan => (Purpose::Plan, "call"),
            // The digest has the to-do list as it stands.
            What::Call(call) if matches!(call.deed, Deed::Plan(_)) => return None,
            What::Call(call) if is_recent && call.is_refused => (Purpose::RecentCall, "call, refused by the user"),
            What::Call(call) if is_recent && call.outcome.failed() => (Purpose::RecentCall, "call, failed"),
            What::Call(_) if is_recent => (Purpose::RecentCall, "call"),
            _ => return None,
        })
    }
}

fn is_answered_briefly(timeline: &Timeline, place: usize) -> bool {
    let mut later = timeline.events[place + 1..].iter().map(|event| &event.what);
    let next = later.find(|what| !matches!(what, What::Notification | What::Trouble(_)));
    matches!(next, Some(What::Request(text)) if text.chars().count() < SHORT_REQUEST)
}
