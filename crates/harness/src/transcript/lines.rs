//! Cuts a stream into lines, and a line into the whole records that it holds.

use std::io::{self, Read};
use std::ops::Range;

use xxhash_rust::xxh3::Xxh3Default;

use super::json::Parser;

/// A longer line is one problem, and is never held in memory. The longest seen in real use, bar one, is 15 MB.
pub const LINE_LIMIT: usize = 32 << 20;

/// A format that is one JSON document must be held whole.
pub(super) const DOCUMENT_LIMIT: usize = 128 << 20;

/// Past this many records and runs of NULs, the rest of a damaged line counts as torn.
const PIECE_LIMIT: usize = 100_000;

const CHUNK: usize = 128 << 10;

pub(super) enum Line<'a> {
    /// Without its newline.
    Whole(&'a [u8]),
    TooLong,
    /// The last bytes, with no newline yet. They count as read only after [`Lines::accept_tail`].
    Tail(&'a [u8]),
}

/// Reads lines in bounded memory, keeping a hash of everything that it has given out.
pub(super) struct Lines<R> {
    source: R,
    buffer: Vec<u8>,
    unread: Range<usize>,
    hasher: Xxh3Default,
    offset: u64,
}

impl<R: Read> Lines<R> {
    /// `offset` is where in its file the source stands.
    pub fn new(source: R, offset: u64) -> Self {
        Self { source, buffer: vec![0; CHUNK / 8], unread: 0..0, hasher: Xxh3Default::new(), offset }
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn hash(&self) -> u64 {
        self.hasher.digest()
    }

    /// Hashes the bytes up to `offset` without looking at them. `false` if there are fewer.
    pub fn pass_to(&mut self, offset: u64) -> io::Result<bool> {
        while self.offset < offset {
            if self.unread.is_empty() && !self.fill()? {
                return Ok(false);
            }
            self.consume(self.unread.len().min(usize::try_from(offset - self.offset).unwrap_or(usize::MAX)));
        }
        Ok(true)
    }

    pub fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        let mut searched = 0;
        loop {
            let start = self.unread.start;
            if let Some(newline) = memchr::memchr(b'\n', &self.buffer[start + searched..self.unread.end]) {
                let length = searched + newline;
                self.consume(length + 1);
                return Ok(Some(if length > LINE_LIMIT {
                    Line::TooLong
                } else {
                    Line::Whole(&self.buffer[start..start + length])
                }));
            }
            searched = self.unread.len();
            if searched > LINE_LIMIT {
                return self.pass_long_line();
            }
            if !self.fill()? {
                return Ok((searched > 0).then(|| Line::Tail(&self.buffer[self.unread.clone()])));
            }
        }
    }

    pub fn accept_tail(&mut self) {
        self.consume(self.unread.len());
    }

    /// All that is left, for formats that are one document. `None` if that is more than `limit`.
    pub fn rest(&mut self, limit: usize) -> io::Result<Option<&[u8]>> {
        while self.unread.len() <= limit {
            if !self.fill()? {
                let rest = self.unread.clone();
                self.accept_tail();
                return Ok(Some(&self.buffer[rest]));
            }
        }
        Ok(None)
    }

    fn pass_long_line(&mut self) -> io::Result<Option<Line<'_>>> {
        let before = (self.hasher.clone(), self.offset);
        loop {
            if let Some(newline) = memchr::memchr(b'\n', &self.buffer[self.unread.clone()]) {
                self.consume(newline + 1);
                return Ok(Some(Line::TooLong));
            }
            self.accept_tail();
            if !self.fill()? {
                // It is still being written, so none of it counts as read.
                (self.hasher, self.offset) = before;
                return Ok(None);
            }
        }
    }

    fn consume(&mut self, count: usize) {
        self.hasher.update(&self.buffer[self.unread.start..][..count]);
        self.unread.start += count;
        self.offset += count as u64;
    }

    /// Reads more, and says whether there was any.
    fn fill(&mut self) -> io::Result<bool> {
        if self.unread.end == self.buffer.len() {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
            let room = if self.buffer.len() < CHUNK { self.buffer.len() * 2 } else { self.unread.end + CHUNK };
            self.buffer.resize(room.max(self.buffer.len()), 0);
        }
        match self.source.read(&mut self.buffer[self.unread.end..]) {
            Ok(count) => {
                self.unread.end += count;
                Ok(count > 0)
            }
            // A compressed file whose last frame is still being written.
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
            Err(error) => Err(error),
        }
    }
}

/// A part of a line that is not simply one record.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Piece {
    Record(Range<usize>),
    Torn(Range<usize>),
    Nuls(Range<usize>),
}

/// Finds the whole records in a damaged line: glued together, after a torn one, or between runs of NULs.
pub(super) fn salvage(line: &[u8], parser: &mut Parser) -> Vec<Piece> {
    let (mut pieces, mut at) = (Vec::new(), 0);
    while at < line.len() {
        if pieces.len() >= PIECE_LIMIT {
            pieces.push(Piece::Torn(at..line.len()));
            break;
        }
        let rest = &line[at..];
        let nuls = rest.iter().take_while(|byte| **byte == 0).count();
        let length = if nuls > 0 { nuls } else { memchr::memchr(0, rest).unwrap_or(rest.len()) };
        if nuls > 0 {
            pieces.push(Piece::Nuls(at..at + length));
        } else {
            salvage_run(&line[..at + length], at, parser, &mut pieces);
        }
        at += length;
    }
    pieces
}

fn salvage_run(line: &[u8], start: usize, parser: &mut Parser, pieces: &mut Vec<Piece>) {
    let (records, stop) = records_from(line, start, parser);
    let torn = records.last().map_or(start, |record| record.end);
    pieces.extend(records.into_iter().map(Piece::Record));
    if stop.is_none() {
        return;
    }
    if pieces.len() >= PIECE_LIMIT {
        return pieces.push(Piece::Torn(torn..line.len()));
    }
    // A torn record holds whole objects too, but only a record that was written after it runs to the end of the line.
    let mut budget = (line.len() - start) * 32;
    for candidate in memchr::memmem::find_iter(&line[torn + 1..], b"{\"").map(|found| torn + 1 + found) {
        match records_from(line, candidate, parser) {
            (records, None) => {
                pieces.push(Piece::Torn(torn..candidate));
                return pieces.extend(records.into_iter().map(Piece::Record));
            }
            (_, Some(stop)) if stop - candidate < budget => budget -= stop - candidate,
            _ => break,
        }
    }
    pieces.push(Piece::Torn(torn..line.len()));
}

/// The objects that follow one another from `at`, and how far we looked if something else came before the end.
fn records_from(line: &[u8], mut at: usize, parser: &mut Parser) -> (Vec<Range<usize>>, Option<usize>) {
    let mut records = Vec::new();
    loop {
        let rest = line[at..].trim_ascii_start();
        let rest = rest.strip_prefix("\u{feff}".as_bytes()).unwrap_or(rest).trim_ascii_start();
        at = line.len() - rest.len();
        match parser.prefix(rest) {
            _ if rest.is_empty() => return (records, None),
            Ok(record) if record.is_object() && records.len() < PIECE_LIMIT => {
                records.push(at..at + record.raw().len());
                at += record.raw().len();
            }
            Ok(other) => return (records, Some(at + other.raw().len())),
            Err(offset) => return (records, Some(at + offset)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(line: &str) -> Vec<String> {
        let describe = |piece| match piece {
            Piece::Record(range) => line[range].to_owned(),
            Piece::Torn(_) => "torn".to_owned(),
            Piece::Nuls(_) => "nuls".to_owned(),
        };
        salvage(line.as_bytes(), &mut Parser::default()).into_iter().map(describe).collect()
    }

    #[test]
    fn every_whole_record_near_damage_is_found() {
        let whole = r#"{"b":{"c":2}}"#;
        assert_eq!(pieces(&format!("{whole}{whole}\r")), [whole, whole]);
        assert_eq!(pieces(&format!(r#"{{"a":{{"x":1}},"t":"cu{whole}"#)), ["torn", whole]);
        assert_eq!(pieces(&format!(r#"{whole}{{"a":{whole}{whole}"#)), [whole, "torn", whole, whole]);
        assert_eq!(pieces(&format!("{{\"a\":\"cu\0\0{whole}\0")), ["torn", "nuls", whole, "nuls"]);
        assert_eq!(pieces("7"), ["torn"]);
    }

    #[test]
    fn a_line_past_the_limit_is_passed_over_in_bounded_memory() {
        let long = || io::repeat(b'x').take(LINE_LIMIT as u64 * 2);
        let mut lines = Lines::new(long().chain(&b"\nnext\n"[..]).chain(long()), 0);
        assert!(matches!(lines.next(), Ok(Some(Line::TooLong))));
        assert!(matches!(lines.next(), Ok(Some(Line::Whole(b"next")))));
        assert!(matches!(lines.next(), Ok(None)));
        assert_eq!(lines.offset(), LINE_LIMIT as u64 * 2 + 6);
        assert!(lines.buffer.len() <= LINE_LIMIT + 2 * CHUNK);
    }
}
