//! Drives a format's reader over a transcript's bytes.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Read};

use serde::{Deserialize, Serialize};
use wb_core::ProblemKind;

use super::formats::{Layout, Reader};
use super::json::Parser;
use super::lines::{DOCUMENT_LIMIT, LINE_LIMIT, Line, Lines, Piece, salvage};
use super::sink::{Sink, SinkState};
use super::{Damage, Entry, Facts, Outcomes, Position, ResponseUsage, Transcript};

/// What was learnt from a transcript, and where to go on from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bookmark {
    state: SinkState,
    /// The watermark: how many bytes were read, and their hash.
    offset: u64,
    hash: u64,
    lines: u64,
    records: u32,
    /// The format's own state. `None` where a later record may change an earlier message, so reading can't go on.
    reader: Option<Vec<u8>>,
}

impl Bookmark {
    pub fn facts(&self) -> &Facts {
        &self.state.facts
    }

    pub fn responses(&self) -> &[ResponseUsage] {
        &self.state.responses
    }

    pub fn damage(&self) -> &[Damage] {
        &self.state.damage
    }

    /// How the calls of this reading ended. They are not stored with the bookmark.
    pub fn outcomes(&self) -> &Outcomes {
        &self.state.outcomes
    }

    /// The texts that earlier releases gave for a message's id, where those differ. They are not stored either.
    pub fn former_texts(&self, local_id: &str) -> &[String] {
        self.state.former_texts.get(local_id).map_or(&[], Vec::as_slice)
    }

    /// Keeps what was learnt, but not how to go on, which is most of its size. A change then has the file read anew.
    pub fn give_up_resuming(&mut self) {
        self.reader = None;
        self.state.forget_progress();
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).unwrap_or_default()
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    /// Just the token usage of a stored bookmark. It comes first, so that the much larger rest need not be decoded.
    pub fn responses_from_bytes(bytes: &[u8]) -> Option<Vec<ResponseUsage>> {
        postcard::from_bytes(bytes).ok()
    }

    /// The bookmark of a transcript that could not be opened.
    pub fn unreadable(error: &io::Error) -> Self {
        let mut bookmark = Self::default();
        bookmark.state.damage.push(Damage { kind: kind_of(error), line: None, cause: error.to_string() });
        bookmark
    }
}

fn kind_of(error: &io::Error) -> ProblemKind {
    if error.kind() == io::ErrorKind::FileTooLarge { ProblemKind::TooLarge } else { ProblemKind::Unreadable }
}

/// Reads a whole transcript, giving each message to `consumer` in file order.
pub fn read(transcript: &Transcript, consumer: &mut dyn FnMut(&Entry<'_>)) -> io::Result<Bookmark> {
    let reader = transcript.format.reader(transcript);
    Ok(drive(transcript, reader, Lines::new(transcript.open_at(0)?, 0), Bookmark::default(), consumer))
}

/// A transcript that still begins with the bytes that a bookmark covers.
pub struct Resumed<'a> {
    transcript: &'a Transcript,
    reader: Box<dyn Reader>,
    lines: Lines<Box<dyn Read>>,
    bookmark: Bookmark,
}

/// Checks the old range by its hash. `None` if it has changed in any way, and the file must be read anew.
pub fn resume(transcript: &Transcript, bookmark: Bookmark) -> Option<Resumed<'_>> {
    let mut reader = transcript.format.reader(transcript);
    reader.restore(bookmark.reader.as_ref()?)?;
    let mut lines = Lines::new(transcript.open_at(0).ok()?, 0);
    (lines.pass_to(bookmark.offset).ok()? && lines.hash() == bookmark.hash).then_some(Resumed {
        transcript,
        reader,
        lines,
        bookmark,
    })
}

impl Resumed<'_> {
    /// Reads what was appended.
    pub fn read(self, consumer: &mut dyn FnMut(&Entry<'_>)) -> Bookmark {
        drive(self.transcript, self.reader, self.lines, self.bookmark, consumer)
    }
}

fn drive(
    transcript: &Transcript,
    mut reader: Box<dyn Reader>,
    mut lines: Lines<Box<dyn Read>>,
    from: Bookmark,
    consumer: &mut dyn FnMut(&Entry<'_>),
) -> Bookmark {
    let mut sink = Sink::new(from.state, consumer);
    (sink.line, sink.ordinal) = (from.lines, from.records);
    reader.start(&mut sink);
    let outcome = match reader.layout() {
        Layout::Lines => read_lines(&mut lines, &mut *reader, &mut sink),
        Layout::Document | Layout::Text => read_document(&mut lines, &mut *reader, &mut sink),
    };
    reader.finish(&mut sink);
    if let Err(error) = &outcome {
        sink.damage(kind_of(error), format!("{error} (reading {} stopped here)", transcript.path.display()));
    }
    Bookmark {
        offset: lines.offset(),
        hash: lines.hash(),
        lines: sink.line,
        records: sink.ordinal,
        reader: reader.save().filter(|_| outcome.is_ok() && reader.layout() == Layout::Lines),
        state: sink.state,
    }
}

fn read_lines(lines: &mut Lines<impl Read>, reader: &mut dyn Reader, sink: &mut Sink<'_>) -> io::Result<()> {
    let mut parser = Parser::default();
    loop {
        let offset = lines.offset();
        match lines.next()? {
            None => return Ok(()),
            Some(Line::Whole(line)) => read_line(line, offset, &mut parser, reader, sink),
            Some(Line::TooLong) => {
                sink.damage(ProblemKind::TooLarge, format!("the line is over the limit of {} MiB", LINE_LIMIT >> 20));
            }
            Some(Line::Tail(tail)) => {
                // Anything but whole records may be a write in progress, and is left for the next reading.
                if salvage(tail, &mut parser).iter().all(|piece| matches!(piece, Piece::Record(_))) {
                    read_line(tail, offset, &mut parser, reader, sink);
                    lines.accept_tail();
                }
                return Ok(());
            }
        }
        sink.line += 1;
    }
}

fn read_line(line: &[u8], offset: u64, parser: &mut Parser, reader: &mut dyn Reader, sink: &mut Sink<'_>) {
    let mut read_record = |start: usize, bytes: &[u8], parser: &mut Parser, sink: &mut Sink<'_>| {
        let record = parser.whole(bytes).filter(|record| record.is_object())?;
        sink.offset = offset + start as u64;
        reader.record(record, sink);
        sink.ordinal = sink.ordinal.wrapping_add(1);
        Some(())
    };
    if read_record(0, line, parser, sink).is_some() {
        return;
    }
    if let Some(limit) = parser.exceeded() {
        return sink.damage(ProblemKind::TooLarge, format!("the line is over the limit of {limit}"));
    }
    for piece in salvage(line, parser) {
        match piece {
            Piece::Record(range) => drop(read_record(range.start, &line[range], parser, sink)),
            Piece::Torn(range) => {
                sink.damage(ProblemKind::Malformed, format!("{} bytes are not a whole record", range.len()))
            }
            Piece::Nuls(range) => sink.damage(ProblemKind::Malformed, format!("{} bytes are NULs", range.len())),
        }
    }
}

fn read_document(lines: &mut Lines<impl Read>, reader: &mut dyn Reader, sink: &mut Sink<'_>) -> io::Result<()> {
    let Some(bytes) = lines.rest(DOCUMENT_LIMIT)? else {
        sink.damage(ProblemKind::TooLarge, format!("the document is over the limit of {} MiB", DOCUMENT_LIMIT >> 20));
        return Ok(());
    };
    if reader.layout() == Layout::Text {
        reader.text(&String::from_utf8_lossy(bytes), sink);
        return Ok(());
    }
    let mut parser = Parser::default();
    if let Some(document) = parser.whole(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)) {
        reader.record(document, sink);
    } else if let Some(limit) = parser.exceeded() {
        sink.damage(ProblemKind::TooLarge, format!("the document is over the limit of {limit}"));
    } else if !bytes.trim_ascii().is_empty() {
        sink.damage(ProblemKind::Malformed, "the file is not one whole JSON document");
    }
    Ok(())
}

/// Gives `consumer` the entry at each position, with the position's index. Those that are gone are passed over.
///
/// It reads just those records where that is enough, and else the whole transcript, once. Only an entry's id and text
/// are certain: the rest may depend on the records before it.
pub fn reread(
    transcript: &Transcript,
    positions: &[Position],
    consumer: &mut dyn FnMut(usize, &Entry<'_>),
) -> io::Result<()> {
    let mut missing: BTreeSet<usize> = (0..positions.len()).collect();
    let reader = transcript.format.reader(transcript);

    if reader.layout() == Layout::Lines && reader.save().is_some() {
        let mut order: Vec<_> = (0..positions.len()).filter(|index| !positions[*index].renamed).collect();
        order.sort_by_key(|index| positions[*index].offset);
        let mut open: Option<Lines<Box<dyn Read>>> = None;
        for same_record in order.chunk_by(|a, b| positions[*a].offset == positions[*b].offset) {
            let Position { offset, ordinal, .. } = positions[same_record[0]];
            // Going on in the open stream matters for compressed files, which can't seek.
            let is_near = |lines: &Lines<_>| {
                offset.checked_sub(lines.offset()).is_some_and(|gap| gap < 1 << 16 || !transcript.can_seek())
            };
            let lines = match open.take().filter(is_near) {
                Some(lines) => open.insert(lines),
                None => open.insert(Lines::new(transcript.open_at(offset)?, offset)),
            };
            lines.pass_to(offset)?;
            let Some(Line::Whole(line) | Line::Tail(line)) = lines.next()? else { continue };
            read_alone(transcript, line, ordinal, &mut |entry| {
                let is_it = |index: &&usize| {
                    (positions[**index].block, positions[**index].check) == (entry.position.block, entry.position.check)
                };
                for index in same_record.iter().filter(is_it).filter(|index| missing.remove(index)) {
                    consumer(*index, entry);
                }
            });
        }
    }

    let mut by_sequence: HashMap<_, _> =
        missing.into_iter().map(|index| ((positions[index].sequence, positions[index].check), index)).collect();
    if !by_sequence.is_empty() {
        read(transcript, &mut |entry| {
            if let Some(index) = by_sequence.remove(&(entry.position.sequence, entry.position.check)) {
                consumer(index, entry);
            }
        })?;
    }
    Ok(())
}

/// Reads the record at the start of `line` as if nothing came before it.
fn read_alone(transcript: &Transcript, line: &[u8], ordinal: u32, consumer: &mut dyn FnMut(&Entry<'_>)) {
    if let Ok(record) = Parser::default().prefix(line) {
        let (mut reader, mut sink) = (transcript.format.reader(transcript), Sink::new(SinkState::default(), consumer));
        sink.ordinal = ordinal;
        reader.start(&mut sink);
        reader.record(record, &mut sink);
    }
}
