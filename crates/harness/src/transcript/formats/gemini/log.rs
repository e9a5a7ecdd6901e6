//! The messages of a Gemini CLI log, each once, whatever its later lines do to them.
//!
//! Rewinding and compression take messages out of the model's history, but they were said and they stay here.
//! Compression also writes the messages that it keeps a second time, under new ids.

use std::collections::HashMap;

use wb_core::ProblemKind;

use crate::transcript::formats::content::{parts, text_of};
use crate::transcript::json::Json;
use crate::transcript::lines::DOCUMENT_LIMIT;
use crate::transcript::sink::{Sink, hash};

/// All are held until the end, and each takes room beyond its bytes.
const MESSAGE_LIMIT: usize = 1_000_000;

#[derive(Default)]
pub struct Message {
    /// As it was last written.
    pub latest: Vec<u8>,
    /// As it was before a rewrite of the whole history, which may have cut its tools' output short.
    pub original: Option<Vec<u8>>,
    /// It only repeats an earlier message under a new id.
    pub is_copy: bool,
    /// A hash of its speaker and words.
    words: u64,
    /// A reply with tokens or calls of its own is no copy of anything.
    can_be_copy: bool,
    is_in_history: bool,
}

#[derive(Default)]
pub struct Log {
    pub messages: Vec<Message>,
    place_of_id: HashMap<String, usize>,
    /// The places of the messages that the model still sees, in order.
    history: Vec<usize>,
    held_bytes: usize,
}

impl Log {
    /// Adds a message, or replaces the earlier one with its id.
    pub fn upsert(&mut self, message: Json<'_>, sink: &mut Sink<'_>) {
        if let Some(place) = self.write(message, sink) {
            self.held_bytes -= self.messages[place].original.take().map_or(0, |bytes| bytes.len());
        }
    }

    /// `$set.messages`: the whole history is now this.
    pub fn replace_history(&mut self, list: Json<'_>, sink: &mut Sink<'_>) {
        let first_new = self.messages.len();
        let mut before = std::mem::take(&mut self.history);
        before.iter().for_each(|place| self.messages[*place].is_in_history = false);
        for message in list.items() {
            self.write(message, sink);
        }
        before.retain(|place| !self.messages[*place].is_in_history);
        self.mark_copies(&before, first_new);
    }

    /// `$patch.removeIds`. What replaces the removed messages was appended just before.
    pub fn remove(&mut self, ids: Json<'_>) {
        let removed: Vec<usize> = ids.items().filter_map(|id| self.place_of_id.get(id.word()).copied()).collect();
        let Some(last) = removed.iter().max() else { return };
        removed.iter().for_each(|place| self.messages[*place].is_in_history = false);
        self.history.retain(|place| self.messages[*place].is_in_history);
        self.mark_copies(&removed, last + 1);
    }

    /// `$rewindTo`: that message and all later ones leave the history.
    pub fn rewind(&mut self, id: &str) {
        let Some(first) = self.place_of_id.get(id).filter(|place| self.messages[**place].is_in_history) else { return };
        while let Some(place) = self.history.pop() {
            self.messages[place].is_in_history = false;
            if place == *first {
                break;
            }
        }
    }

    /// Pairs one to one, because people repeat themselves.
    fn mark_copies(&mut self, removed: &[usize], first_new: usize) {
        let mut unpaired: HashMap<u64, usize> = HashMap::new();
        removed.iter().for_each(|place| *unpaired.entry(self.messages[*place].words).or_default() += 1);
        for message in self.messages[first_new..].iter_mut().filter(|message| !message.is_copy) {
            if let Some(count) = unpaired.get_mut(&message.words).filter(|count| **count > 0 && message.can_be_copy) {
                *count -= 1;
                message.is_copy = true;
            }
        }
    }

    /// Returns the message's place, unless the log is full. A version that it replaces becomes the `original`.
    fn write(&mut self, json: Json<'_>, sink: &mut Sink<'_>) -> Option<usize> {
        let id = json.get("id").word();
        let known = self.place_of_id.get(id).copied().filter(|_| !id.is_empty());
        if self.held_bytes + json.raw().len() > DOCUMENT_LIMIT || self.messages.len() == MESSAGE_LIMIT {
            let cause = format!("the session is over the limit of {} MiB or 1,000,000 messages", DOCUMENT_LIMIT >> 20);
            sink.damage(ProblemKind::TooLarge, cause);
            return None;
        }
        let place = known.unwrap_or_else(|| {
            self.place_of_id.insert(id.to_owned(), self.messages.len());
            self.messages.push(Message::default());
            self.messages.len() - 1
        });
        let message = &mut self.messages[place];
        if message.latest != json.raw() {
            let replaced = std::mem::replace(&mut message.latest, json.raw().to_owned());
            self.held_bytes += json.raw().len();
            match message.original {
                None if known.is_some() => message.original = Some(replaced),
                _ => self.held_bytes -= replaced.len(),
            }
            message.words = words_of(json);
            message.can_be_copy = !json.get("tokens").exists() && !json.get("toolCalls").exists();
        }
        if !std::mem::replace(&mut message.is_in_history, true) {
            self.history.push(place);
        }
        Some(place)
    }
}

fn words_of(message: Json<'_>) -> u64 {
    let spoken = parts(message.get("content")).filter(|(_, part)| !part.get("thought").is_true());
    let text: String = spoken.map(|(_, part)| text_of(part)).collect();
    hash(text.trim()) ^ hash(message.get("type").word())
}
