//! How a session ends.

use super::{Ending, Event, Quote, Timeline, What};
use crate::{Abridger, secrets};

/// Replies that are shorter than this together may be mere courtesy, so an earlier one joins them.
const SUBSTANCE_CHARACTERS: usize = 300;
const MOST_REPLIES: usize = 5;
const REPLY_BYTES: usize = 1600;

/// How many of a conversation's replies, given the last first, it takes to say where the work stands.
pub fn closing_count<'a>(last_first: impl Iterator<Item = &'a str>) -> usize {
    let mut said = 0;
    let needed = last_first.take(MOST_REPLIES).take_while(|reply| {
        let was_too_little = said < SUBSTANCE_CHARACTERS;
        said += reply.chars().count();
        was_too_little
    });
    needed.count()
}

/// A reply as a digest quotes it.
pub fn closing_text(reply: &str) -> String {
    Abridger::new(reply.trim()).within(REPLY_BYTES)
}

/// The replies that ended the last turns, and the last words of a turn that was cut short.
pub(super) fn replies(timeline: &Timeline) -> Vec<Quote> {
    let mut last_first: Vec<(&Event, &str)> = Vec::new();
    for (place, event) in timeline.events.iter().enumerate().rev() {
        if let What::Reply(text) = &event.what
            && last_first.len() < MOST_REPLIES
            && (last_first.is_empty() || timeline.ends_turn(place))
        {
            last_first.push((event, text));
        }
    }
    last_first.truncate(closing_count(last_first.iter().map(|(_, text)| *text)));
    let quotes = last_first.into_iter().rev();
    quotes
        .map(|(event, text)| Quote { message: timeline.message_id(&event.local_id), text: closing_text(text) })
        .collect()
}

pub(super) fn ending(timeline: &Timeline) -> Ending {
    let ending_at = |event: &Event| match event.what {
        What::Request(_) | What::Answer(_) => Some(Ending::Unanswered),
        What::Reply(_) => Some(Ending::Replied),
        What::Call(_) => Some(Ending::MidTurn),
        What::Background | What::Trouble(_) | What::Notification => None,
    };
    timeline.events.iter().rev().find_map(ending_at).unwrap_or(Ending::Unanswered)
}

pub(super) fn trouble(timeline: &Timeline) -> Option<Quote> {
    let is_after_last_work = |event: &&Event| !matches!(event.what, What::Reply(_) | What::Call(_));
    timeline.events.iter().rev().take_while(is_after_last_work).find_map(|event| match &event.what {
        What::Trouble(text) => {
            Some(Quote { message: timeline.message_id(&event.local_id), text: secrets::summary(text, 200) })
        }
        _ => None,
    })
}
