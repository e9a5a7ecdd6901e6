//! Finds the spellings of a secret in bytes: whole, or the part that an excerpt kept. Pure.
//!
//! A part counts only where the text shows that it was cut, because the start of a key or the end of an address is often
//! ordinary text too, and a purge can't be undone.

use std::collections::HashSet;
use std::ops::Range;

use aho_corasick::AhoCorasick;
use wb_core::{Error, ErrorCode, Result};

/// No spelling is shorter, and no part that counts.
pub const SEED: usize = 8;
const ELLIPSIS: &[u8] = "…".as_bytes();
/// The bytes on either side of a part that say whether it was cut.
pub const MARGIN: usize = ELLIPSIS.len();
/// With no ellipsis beside it, a part must be half of its spelling, within these bounds.
const UNMARKED: (usize, usize) = (12, 48);
/// How far a match may run past a cut by chance: the length of `\u0000`.
const OVERRUN: usize = 6;

pub struct Spellings {
    all: Vec<Spelling>,
    /// Short pieces of the spellings, from which a match is grown both ways.
    seeds: AhoCorasick,
    /// For each seed, its spelling and where in that it starts.
    origins: Vec<(usize, usize)>,
}

struct Spelling {
    bytes: Vec<u8>,
    /// For each offset, whether a cut there leaves characters and escapes whole.
    seams: Vec<bool>,
}

/// What lies beyond one end of a match, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Edge {
    /// Nothing is missing there.
    Whole,
    Ellipsis,
    /// A string or the file ends.
    Unmarked,
}

impl Spellings {
    pub fn new(mut texts: Vec<String>) -> Result<Self> {
        texts.retain(|text| text.len() >= SEED);
        texts.sort();
        texts.dedup();
        let (mut seeds, mut origins) = (Vec::new(), Vec::new());
        for (index, text) in texts.iter().enumerate() {
            let (last, mut seen) = (text.len() - SEED, HashSet::new());
            let seed = |start: usize| &text.as_bytes()[start..start + SEED];
            for start in (0..last).step_by(SEED).filter(|start| seen.insert(seed(*start))).chain([last]) {
                seeds.push(seed(start));
                origins.push((index, start));
            }
        }
        let seeds = AhoCorasick::new(seeds).map_err(|error| Error::new(ErrorCode::BadSecret, error))?;
        Ok(Self { all: texts.into_iter().map(Spelling::new).collect(), seeds, origins })
    }

    pub fn longest(&self) -> usize {
        self.all.iter().map(|spelling| spelling.bytes.len()).max().unwrap_or(0)
    }

    /// The places that hold it, in order and without overlaps.
    pub fn find(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        let mut last = (usize::MAX, 0);
        for seed in self.seeds.find_overlapping_iter(bytes) {
            let (spelling, start) = self.origins[seed.pattern()];
            if spelling == last.0 && seed.end() <= last.1 {
                continue;
            }
            let Some(mut range) = self.all[spelling].grow(start, bytes, seed.start()) else { continue };
            last = (spelling, range.end);
            while let Some(earlier) = found.pop_if(|earlier| earlier.end > range.start) {
                range = earlier.start.min(range.start)..earlier.end.max(range.end);
            }
            found.push(range);
        }
        found
    }
}

impl Spelling {
    fn new(text: String) -> Self {
        let (mut seams, mut at) = (vec![false; text.len() + 1], 0);
        while at < text.len() {
            seams[at] = text.is_char_boundary(at);
            at += match text.as_bytes()[at..] {
                [b'\\', b'u', ..] => 6,
                [b'\\', ..] => 2,
                _ => 1,
            };
        }
        Self { bytes: text.into_bytes(), seams }
    }

    /// The match round a seed that starts at `own` in this spelling and at `at` in `text`, if it counts.
    fn grow(&self, own: usize, text: &[u8], at: usize) -> Option<Range<usize>> {
        let is_same = |(a, b): &(&u8, &u8)| a == b;
        let back = self.bytes[..own].iter().rev().zip(text[..at].iter().rev()).take_while(is_same).count();
        let on = self.bytes[own..].iter().zip(&text[at..]).take_while(is_same).count();
        let (start, left) = (0..=back).rev().take(OVERRUN).find_map(|back| {
            let before = &text[..at - back];
            let edge = match before {
                _ if back == own => Edge::Whole,
                _ if !self.seams[own - back] => return None,
                _ if before.ends_with(ELLIPSIS) => Edge::Ellipsis,
                [] | [.., b':' | b'[' | b',' | b' ', b'"'] => Edge::Unmarked,
                _ => return None,
            };
            Some((at - back, edge))
        })?;
        let (end, right) = (0..=on).rev().take(OVERRUN).find_map(|on| {
            let edge = match &text[at + on..] {
                _ if own + on == self.bytes.len() => Edge::Whole,
                _ if !self.seams[own + on] => return None,
                after if after.starts_with(ELLIPSIS) => Edge::Ellipsis,
                [] | [b'"', b',' | b'}' | b']' | b'\n', ..] | [b'"'] => Edge::Unmarked,
                _ => return None,
            };
            Some((at + on, edge))
        })?;
        let least = match left.max(right) {
            Edge::Whole | Edge::Ellipsis => SEED,
            Edge::Unmarked => (self.bytes.len() / 2).clamp(UNMARKED.0, UNMARKED.1),
        };
        (end - start >= least).then_some(start..end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_counts_only_where_it_was_cut() {
        let spellings = Spellings::new(vec!["postgres://app:Zq7wombat41@db.example.com/shop".to_owned()]).unwrap();
        let found =
            |text: &'static str| spellings.find(text.as_bytes()).into_iter().map(|at| &text[at]).collect::<Vec<_>>();
        assert_eq!(found("use postgres://app:Zq7… now"), ["postgres://app:Zq7"]);
        assert_eq!(found(r#"{"text":"use postgres://app:Zq7wombat4"}"#), ["postgres://app:Zq7wombat4"]);
        assert_eq!(found(r#"{"text":"wombat41@db.example.com/shop is it"}"#), ["wombat41@db.example.com/shop"]);
        assert_eq!(found("…app:Zq7wombat41@db.exa…"), ["app:Zq7wombat41@db.exa"]);
        for innocent in ["postgres://app:other@db.example.com/shop", r#"{"scheme":"postgres://"}"#, "postgre…"] {
            assert_eq!(found(innocent), [""; 0]);
        }
    }
}
