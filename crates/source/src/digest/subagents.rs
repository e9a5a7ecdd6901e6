//! What a session's subagents changed. A test that ran before that says nothing of the result.

use super::commands::{self, is_scratch};
use super::{Deed, Event, Timeline, What};

/// The last edit of a subagent, placed among its parent's events.
pub(super) struct DelegatedEdit {
    /// The call that most likely started that subagent.
    pub call: usize,
    /// The first event that surely came after the edit.
    pub next: usize,
}

pub(super) fn last_edit(timeline: &Timeline) -> Option<DelegatedEdit> {
    let edits = timeline.subagents.iter().filter_map(|subagent| Some(&subagent.events[commands::last_edit(subagent)?]));
    edits.filter_map(|edit| place(timeline, edit)).max_by_key(|edit| edit.next)
}

/// Each subagent's event that changed a file of the project, with its place.
pub(super) fn changes(timeline: &Timeline) -> impl Iterator<Item = (DelegatedEdit, &Event)> {
    let changes_project = |event: &&Event| matches!(&event.what, What::Call(call) if call.changes().iter().any(|(path, _)| !is_scratch(timeline, path)));
    let events = timeline.subagents.iter().flat_map(|subagent| &subagent.events).filter(changes_project);
    events.filter_map(|event| Some((place(timeline, event)?, event)))
}

/// The last call that started a subagent, if not all of their transcripts were found.
pub(super) fn last_unread(timeline: &Timeline) -> Option<usize> {
    starts(timeline).last().filter(|_| starts(timeline).count() > timeline.subagents.len())
}

/// The places of the calls that started one.
pub(super) fn starts(timeline: &Timeline) -> impl Iterator<Item = usize> {
    let starts_one = |event: &Event| matches!(&event.what, What::Call(call) if matches!(call.deed, Deed::Subagent) && !call.is_refused);
    (0..timeline.events.len()).filter(move |place| starts_one(&timeline.events[*place]))
}

/// Where a time is missing, the edit is taken to be as late as it can be.
fn place(timeline: &Timeline, edit: &Event) -> Option<DelegatedEdit> {
    let may_be_earlier = |event: &Event| edit.time.is_none() || event.time <= edit.time;
    let last_before = timeline.events.iter().rposition(may_be_earlier).unwrap_or(0);
    let call = starts(timeline).take_while(|start| *start <= last_before).last().or(starts(timeline).next())?;
    Some(DelegatedEdit { call, next: last_before.max(call) + 1 })
}
