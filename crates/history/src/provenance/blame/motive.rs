//! Why an edit was made: the prompt before it, and what the model said on the way.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;
use wb_core::history::{Kind, Role};
use wb_core::{MessageId, Result, text};
use wb_source::secrets;

use super::edits::Call;
use crate::index::{FileId, IndexedFile, IndexedMessage, MessageNumber, Reader, Run};
use crate::messages;

const CHARACTERS: usize = 1000;

#[derive(Clone, Debug)]
pub struct Quote {
    pub id: MessageId,
    /// The start of the message.
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Motive {
    pub prompt: Option<Quote>,
    pub reason: Option<Quote>,
}

/// The motive of each call, by its id. Only those messages are read.
pub fn motives(reader: &Reader<'_>, calls: &[&Call]) -> Result<HashMap<MessageId, Motive>> {
    let mut wanted: BTreeMap<FileId, (&IndexedFile, BTreeMap<MessageNumber, IndexedMessage>)> = BTreeMap::new();
    calls.iter().for_each(|call| _ = wanted.insert(call.file.id, (&call.file, BTreeMap::new())));
    let runs = reader.runs(|file| wanted.contains_key(&file));
    let mut numbers = Vec::new();
    for call in calls {
        let [prompt, reason] = look_back(reader, &runs, call)?;
        for number in [prompt, reason].into_iter().flatten() {
            if let Some((_, messages)) = wanted.get_mut(&call.file.id) {
                messages.insert(number, reader.message(number)?);
            }
        }
        numbers.push((prompt, reason));
    }
    let quotes: HashMap<MessageNumber, Quote> =
        wanted.par_iter().flat_map_iter(|(_, (file, messages))| read(file, messages)).collect();
    let quote = |number: Option<MessageNumber>| quotes.get(&number?).cloned();
    let motives = numbers.into_iter().map(|(prompt, reason)| Motive { prompt: quote(prompt), reason: quote(reason) });
    Ok(calls.iter().map(|call| call.id.clone()).zip(motives).collect())
}

/// The last prompt before the call, and the model's last words since then: a reply, or failing that a thought.
fn look_back(reader: &Reader<'_>, runs: &[Run], call: &Call) -> Result<[Option<MessageNumber>; 2]> {
    let own = runs.iter().rev().filter(|run| run.file == call.file.id);
    let earlier = own.flat_map(|run| {
        (run.start..run.start + run.length.min(call.position.sequence.saturating_sub(run.sequence))).rev()
    });
    let mut reply = None;
    let mut thought = None;
    let mut first_from_user = None;
    for number in earlier {
        match reader.speaker(number)? {
            (Role::User, Kind::Text) => return Ok([Some(number), reply.or(thought)]),
            (Role::User, _) => first_from_user = Some(number),
            (Role::Assistant, Kind::Text) => reply = reply.or(Some(number)),
            (_, Kind::Thinking) => thought = thought.or(Some(number)),
            _ => {}
        }
    }
    // Nobody types to a subagent, so its first message stands for the prompt.
    Ok([first_from_user.filter(|_| call.file.facts.parent.is_some()), reply.or(thought)])
}

fn read(file: &IndexedFile, wanted: &BTreeMap<MessageNumber, IndexedMessage>) -> Vec<(MessageNumber, Quote)> {
    let numbers: Vec<_> = wanted.keys().copied().collect();
    let mut quotes = Vec::new();
    // The edit was read from this file a moment ago. Should it fail now, the edit is given without its motive.
    let _ = messages::reread(file, &wanted.values().collect::<Vec<_>>(), &mut |index, message| {
        let shown = text::head(&message.text, CHARACTERS).len();
        // Half of a secret would not be recognised later.
        let text = if shown < message.text.len() { secrets::mask_part(&message.text, 0..shown) } else { message.text };
        quotes.push((numbers[index], Quote { id: message.id, text }));
    });
    quotes
}
