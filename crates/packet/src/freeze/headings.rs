//! Gives the messages of one session the heading that they will share.

use std::collections::HashMap;

use wb_core::SessionId;
use wb_source::Resolver;

use super::expand::Chosen;

/// A heading that an entry brings along is kept, so that a snapshot still has it once the transcript is gone.
pub fn add(resolver: &Resolver, chosen: &mut [Chosen]) {
    let mut messages: Vec<(SessionId, &mut Option<String>)> = Vec::new();
    for Chosen { entry, .. } in chosen.iter_mut().filter(|chosen| chosen.entry.speaker.is_some()) {
        if let Ok(session) = entry.source_ref.path_text().parse() {
            messages.push((session, &mut entry.heading));
        }
    }
    let mut headings: HashMap<SessionId, String> =
        messages.iter().filter_map(|(session, heading)| Some((session.clone(), (**heading).clone()?))).collect();
    let mut unknown: Vec<_> =
        messages.iter().map(|(session, _)| session).filter(|id| !headings.contains_key(id)).cloned().collect();
    unknown.sort();
    unknown.dedup();
    if !unknown.is_empty() {
        headings.extend(wb_history::session_headings(resolver.places, resolver.config, &unknown));
    }
    for (session, heading) in messages {
        *heading = headings.get(&session).cloned();
    }
}
