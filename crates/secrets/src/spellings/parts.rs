//! Finds the usual forms of a secret in bytes: whole, or the part that an excerpt kept. Pure.
//!
//! A part counts only where the text shows that it was cut, because the start of a key or the end of an address is often
//! ordinary text too, and a purge can't be undone.

use std::collections::HashSet;

use aho_corasick::AhoCorasick;
use wb_core::{Error, ErrorCode, Result};

use super::Match;

/// No form is shorter, and no part that counts.
pub const SEED: usize = 8;
const ELLIPSIS: &[u8] = "…".as_bytes();
/// The bytes on either side of a part that say whether it was cut.
pub const MARGIN: usize = ELLIPSIS.len();
/// With no ellipsis beside it, a part must be half of its form, within these bounds.
const UNMARKED: (usize, usize) = (12, 48);
/// How far a match may run past a cut by chance: the length of `\u0000`.
const OVERRUN: usize = 6;

pub struct Forms {
    all: Vec<Form>,
    /// Short pieces of the forms, from which a match is grown both ways.
    seeds: AhoCorasick,
    /// For each seed, its form and where in that it starts.
    origins: Vec<(usize, usize)>,
}

struct Form {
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
    /// A string or the file ends, or three dots follow, as they also do in examples.
    Unmarked,
}

impl Forms {
    pub fn new(mut texts: Vec<Vec<u8>>) -> Result<Self> {
        texts.retain(|text| text.len() >= SEED);
        texts.sort();
        texts.dedup();
        let mut seeds = Vec::new();
        let mut origins = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            let last = text.len() - SEED;
            let mut seen = HashSet::new();
            let seed = |start: usize| &text[start..start + SEED];
            for start in (0..last).step_by(SEED).filter(|start| seen.insert(seed(*start))).chain([last]) {
                seeds.push(seed(start));
                origins.push((index, start));
            }
        }
        let seeds = AhoCorasick::new(seeds).map_err(|error| Error::new(ErrorCode::BadSecret, error))?;
        Ok(Self { all: texts.into_iter().map(Form::new).collect(), seeds, origins })
    }

    pub fn longest(&self) -> usize {
        self.all.iter().map(|form| form.bytes.len()).max().unwrap_or(0)
    }

    /// The places that hold it. They may overlap.
    pub fn find(&self, bytes: &[u8]) -> Vec<Match> {
        let mut found = Vec::new();
        // For each form, where its last match ends. The seeds up to there have nothing to add.
        let mut ends = vec![0; self.all.len()];
        for seed in self.seeds.find_overlapping_iter(bytes) {
            let (form, start) = self.origins[seed.pattern()];
            if seed.end() > ends[form]
                && let Some(place) = self.all[form].grow(start, bytes, seed.start())
            {
                ends[form] = place.range.end;
                found.push(place);
            }
        }
        found
    }
}

/// One end of a match.
struct End {
    at: usize,
    edge: Edge,
    /// How many bytes beyond it show the cut.
    margin: usize,
}

impl Form {
    fn new(bytes: Vec<u8>) -> Self {
        let mut seams = vec![false; bytes.len() + 1];
        let mut at = 0;
        while at < bytes.len() {
            let continues_a_character = bytes[at] & 0xc0 == 0x80;
            seams[at] = !continues_a_character;
            at += match bytes[at..] {
                [b'\\', b'u', ..] => 6,
                [b'\\', ..] => 2,
                _ => 1,
            };
        }
        Self { bytes, seams }
    }

    /// The match round a seed that starts at `own` in this form and at `at` in `text`, if it counts.
    fn grow(&self, own: usize, text: &[u8], at: usize) -> Option<Match> {
        let start = self.grow_left(own, text, at)?;
        let end = self.grow_right(own, text, at)?;
        let least = match start.edge.max(end.edge) {
            Edge::Whole | Edge::Ellipsis => SEED,
            Edge::Unmarked => (self.bytes.len() / 2).clamp(UNMARKED.0, UNMARKED.1),
        };
        (end.at - start.at >= least).then_some(Match { range: start.at..end.at, margins: [start.margin, end.margin] })
    }

    fn grow_left(&self, own: usize, text: &[u8], at: usize) -> Option<End> {
        let same = self.bytes[..own].iter().rev().zip(text[..at].iter().rev()).take_while(|(a, b)| a == b).count();
        (0..=same).rev().take(OVERRUN).find_map(|back| {
            let (edge, margin) = match &text[..at - back] {
                _ if back == own => (Edge::Whole, 0),
                _ if !self.seams[own - back] => return None,
                before if before.ends_with(ELLIPSIS) => (Edge::Ellipsis, MARGIN),
                [.., b'.', b'.', b'.'] => (Edge::Unmarked, 3),
                [.., b':' | b'[' | b',' | b' ', b'"'] => (Edge::Unmarked, 1),
                [] => (Edge::Unmarked, 0),
                _ => return None,
            };
            Some(End { at: at - back, edge, margin })
        })
    }

    fn grow_right(&self, own: usize, text: &[u8], at: usize) -> Option<End> {
        let same = self.bytes[own..].iter().zip(&text[at..]).take_while(|(a, b)| a == b).count();
        (0..=same).rev().take(OVERRUN).find_map(|on| {
            let (edge, margin) = match &text[at + on..] {
                _ if own + on == self.bytes.len() => (Edge::Whole, 0),
                _ if !self.seams[own + on] => return None,
                after if after.starts_with(ELLIPSIS) => (Edge::Ellipsis, MARGIN),
                [b'.', b'.', b'.', ..] => (Edge::Unmarked, 3),
                [b'"', b',' | b'}' | b']' | b'\n', ..] | [b'"'] => (Edge::Unmarked, 1),
                [] => (Edge::Unmarked, 0),
                _ => return None,
            };
            Some(End { at: at + on, edge, margin })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_counts_only_where_it_was_cut() {
        let forms = Forms::new(vec!["postgres://app:Zq7wombat41@db.example.com/shop".into()]).unwrap();
        let found =
            |text: &'static str| forms.find(text.as_bytes()).into_iter().map(|at| &text[at.range]).collect::<Vec<_>>();
        assert_eq!(found("use postgres://app:Zq7… now"), ["postgres://app:Zq7"]);
        assert_eq!(found(r#"{"text":"use postgres://app:Zq7wombat4"}"#), ["postgres://app:Zq7wombat4"]);
        assert_eq!(found(r#"{"text":"wombat41@db.example.com/shop is it"}"#), ["wombat41@db.example.com/shop"]);
        assert_eq!(found("…app:Zq7wombat41@db.exa…"), ["app:Zq7wombat41@db.exa"]);
        for innocent in ["postgres://app:other@db.example.com/shop", r#"{"scheme":"postgres://"}"#, "postgre…"] {
            assert_eq!(found(innocent), [""; 0]);
        }
    }
}
