//! How a few tool calls ended, read from where each begins and no further than its result.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io;

use wb_core::Time;
use wb_core::history::Kind;

use super::formats::{Aside, Layout, Reader};
use super::json::{Json, Parser};
use super::lines::{Line, Lines};
use super::reading::read;
use super::sink::{Entry, Position, Sink, SinkState};
use super::{Outcomes, Transcript};
use crate::tool::{Outcome, ToolCall};

/// A call whose result has not come after this many records is taken to have none.
const RECORD_LIMIT: usize = 3000;

#[derive(Clone, Debug, Default)]
pub struct CallEnding {
    pub outcome: Outcome,
    /// The text of its result.
    pub result: Option<String>,
    /// The whole file as an edit found it, where the harness keeps that.
    pub file_before: Option<String>,
    /// If the call started a subagent: those calls of the subagent that this transcript repeats, and that did not fail.
    pub delegated: Vec<(Option<Time>, ToolCall)>,
}

/// The ending of the call at each position. One that is no longer there has an unknown outcome.
pub fn endings(transcript: &Transcript, calls: &[Position]) -> io::Result<Vec<CallEnding>> {
    let reader = transcript.format.reader(transcript);
    if reader.layout() != Layout::Lines || reader.save().is_none() {
        return from_whole_file(transcript, calls);
    }
    let read_from = |call: &Position| {
        let mut lines = Lines::new(transcript.open_at(call.offset)?, call.offset);
        Window::read(transcript, *call, &mut lines)
    };
    calls.iter().map(read_from).collect()
}

fn from_whole_file(transcript: &Transcript, calls: &[Position]) -> io::Result<Vec<CallEnding>> {
    let places: HashMap<_, _> =
        calls.iter().enumerate().map(|(place, call)| ((call.sequence, call.check), place)).collect();
    let mut watched: Vec<Watched> = calls.iter().map(|_| Watched::default()).collect();
    let mut by_call_id = HashMap::new();
    let bookmark = read(transcript, &mut |entry| {
        if let Some(place) = places.get(&(entry.position.sequence, entry.position.check)) {
            watched[*place].begin(entry);
            by_call_id.extend(entry.call.map(|id| (id.to_owned(), *place)));
        } else if let Some(place) = entry.call.and_then(|id| by_call_id.get(id)) {
            watched[*place].take_result(entry);
        }
    })?;
    Ok(watched.into_iter().map(|call| call.into_ending(bookmark.outcomes())).collect())
}

/// What is known of one call so far.
#[derive(Default)]
struct Watched {
    dedup_key: Option<u64>,
    id: Option<String>,
    ending: CallEnding,
}

impl Watched {
    fn begin(&mut self, entry: &Entry<'_>) {
        self.dedup_key = Some(entry.dedup_key);
        self.id = entry.call.map(str::to_owned);
    }

    fn take_result(&mut self, entry: &Entry<'_>) {
        if entry.kind == Kind::ToolResult && entry.call == self.id.as_deref() && self.ending.result.is_none() {
            self.ending.result = Some(entry.text.to_owned());
        }
    }

    fn outcome(&self, outcomes: &Outcomes) -> Outcome {
        self.dedup_key.map(|key| outcomes.of(key)).unwrap_or_default()
    }

    fn into_ending(self, outcomes: &Outcomes) -> CallEnding {
        CallEnding { outcome: self.outcome(outcomes), ..self.ending }
    }
}

/// The records from a call to its result.
#[derive(Default)]
struct Window {
    call: Watched,
    /// The record being read is one that the call's subagent wrote.
    is_in_subagent: bool,
    delegated: Vec<(u64, Option<Time>, ToolCall)>,
}

impl Window {
    fn read(transcript: &Transcript, call: Position, lines: &mut Lines<impl io::Read>) -> io::Result<CallEnding> {
        let window = RefCell::new(Self::default());
        let mut consumer = |entry: &Entry<'_>| window.borrow_mut().take_entry(call, entry);
        let mut sink = Sink::new(SinkState::default(), &mut consumer);
        let mut reader = transcript.format.reader(transcript);
        let mut parser = Parser::default();
        sink.ordinal = call.ordinal;
        reader.start(&mut sink);
        for _ in 0..RECORD_LIMIT {
            let (line, is_last) = match lines.next()? {
                Some(Line::Whole(line)) => (line, false),
                Some(Line::Tail(line)) => (line, true),
                Some(Line::TooLong) => continue,
                None => break,
            };
            if let Ok(record) = parser.prefix(line) {
                Self::take_record(&window, record, &mut *reader, &mut sink);
                sink.ordinal = sink.ordinal.wrapping_add(1);
            }
            let watched = &window.borrow().call;
            if is_last || watched.dedup_key.is_none() || watched.outcome(&sink.state.outcomes) != Outcome::Unknown {
                break;
            }
        }
        let outcomes = &sink.state.outcomes;
        let Self { call, delegated, .. } = window.take();
        let made = delegated.into_iter().filter(|(key, ..)| !outcomes.of(*key).failed());
        Ok(CallEnding { delegated: made.map(|(_, time, call)| (time, call)).collect(), ..call.into_ending(outcomes) })
    }

    fn take_record(window: &RefCell<Self>, record: Json<'_>, reader: &mut dyn Reader, sink: &mut Sink<'_>) {
        let aside = reader.aside(record).filter(|(call, _)| window.borrow().call.id.as_deref() == Some(*call));
        window.borrow_mut().is_in_subagent = matches!(aside, Some((_, Aside::SubagentRecord(_))));
        match aside {
            Some((_, Aside::SubagentRecord(inner))) => return reader.record(inner, sink),
            Some((_, Aside::FileBefore(text))) => window.borrow_mut().call.ending.file_before = text.string(),
            None => {}
        }
        reader.record(record, sink);
    }

    fn take_entry(&mut self, call: Position, entry: &Entry<'_>) {
        if self.is_in_subagent {
            self.delegated.extend(entry.tool_call().map(|call| (entry.dedup_key, entry.time, call)));
        } else if self.call.dedup_key.is_some() {
            self.call.take_result(entry);
        } else if (entry.position.block, entry.position.check) == (call.block, call.check) {
            self.call.begin(entry);
        }
    }
}
