//! Rules out most of a text before it is compared with a question's terms. A hit may be a log of a megabyte.

use std::ops::Range;

use aho_corasick::AhoCorasick;

/// For a shorter text, preparing a search costs more than cutting all of it into words.
const LONG_TEXT: usize = 16 << 10;

/// The parts of a text outside which no word begins with one of `starts`. Each is bounded by white space, so it has
/// the same words by itself as in its place.
pub fn spans_worth_cutting(text: &str, starts: &[&str]) -> Vec<Range<usize>> {
    let searcher = (text.len() >= LONG_TEXT && !starts.contains(&"")).then(|| searcher_for(starts)).flatten();
    let Some(searcher) = searcher else { return std::iter::once(0..text.len()).collect() };
    let bytes = text.as_bytes();
    let mut spans = Vec::new();
    let mut done = 0;
    while let Some(found) = searcher.find(&bytes[done..]).map(|found| done + found.start()) {
        let start = bytes[done..found].iter().rposition(u8::is_ascii_whitespace).map_or(done, |at| done + at + 1);
        done = bytes[found..].iter().position(u8::is_ascii_whitespace).map_or(bytes.len(), |at| found + at);
        spans.push(start..done);
    }
    spans
}

/// It also finds each character beyond ASCII, since folding may turn that into any other.
fn searcher_for(starts: &[&str]) -> Option<AhoCorasick> {
    let first_bytes_of_characters = (0xc2..=0xf4).map(|byte| vec![byte]);
    let patterns = starts.iter().filter(|start| start.is_ascii()).map(|start| start.as_bytes().to_vec());
    AhoCorasick::builder().ascii_case_insensitive(true).build(patterns.chain(first_bytes_of_characters)).ok()
}

/// The first two bytes of the words that could match.
pub struct Openings([u32; 256]);

impl Openings {
    /// For each first byte, a bit for each second byte, of which only the lowest five bits count.
    pub fn of(starts: &[&str]) -> Self {
        let mut table = [0; 256];
        for start in starts {
            match *start.as_bytes() {
                [first, second, ..] => table[usize::from(first)] |= 1 << (second % 32),
                [first] => table[usize::from(first)] = u32::MAX,
                [] => table.fill(u32::MAX),
            }
        }
        Self(table)
    }

    pub fn admit(&self, word: &str) -> bool {
        let byte = |index: usize| word.as_bytes().get(index).copied().unwrap_or(0);
        self.0[usize::from(byte(0))] >> (byte(1) % 32) & 1 == 1
    }
}
