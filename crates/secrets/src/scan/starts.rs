//! Finds where a secret may begin, in one pass for all kinds.
//!
//! A hook lives for a millisecond or two, and an automaton for two hundred words takes a good part of that to build.
//! This table of each word's first three bytes takes microseconds.

use std::sync::LazyLock;

use super::labels::{LABELS, Label};
use super::shapes::{SHAPES, Shape};
use super::syntaxes::{Rule, SYNTAXES};

pub static STARTS: LazyLock<Starts> = LazyLock::new(Starts::new);

const BUCKET_BITS: u32 = 14;

/// What a word may be the start of.
#[derive(Clone, Copy)]
pub enum Start {
    Shape(&'static Shape),
    /// These two count in any case of letters.
    Label(Label),
    Syntax(Rule),
}

pub struct Starts {
    /// For each bucket, 0 or the number of its group, counted from 1.
    buckets: Box<[u8; 1 << BUCKET_BITS]>,
    /// The words of one bucket, the longest first.
    groups: Vec<Vec<(&'static str, Start)>>,
}

/// The same for both cases of a letter.
fn bucket_of([a, b, c]: [u8; 3]) -> usize {
    let folded = u32::from_le_bytes([a, b, c, 0]) | 0x0020_2020;
    (folded.wrapping_mul(0x9e37_79b1) >> (32 - BUCKET_BITS)) as usize
}

impl Starts {
    fn new() -> Self {
        let shapes = SHAPES.iter().flat_map(|shape| shape.starts.iter().map(move |word| (*word, Start::Shape(shape))));
        let labels = LABELS.iter().map(|(word, label)| (*word, Start::Label(*label)));
        let syntaxes = SYNTAXES.iter().map(|(word, rule)| (*word, Start::Syntax(*rule)));
        let mut buckets = Box::new([0; 1 << BUCKET_BITS]);
        let mut groups: Vec<Vec<_>> = Vec::new();
        for (word, start) in shapes.chain(labels).chain(syntaxes) {
            let first = word.as_bytes().first_chunk().expect("each start has three bytes");
            let number = &mut buckets[bucket_of(*first)];
            if *number == 0 {
                groups.push(Vec::new());
                *number = u8::try_from(groups.len()).expect("there are under 256 groups");
            }
            groups[usize::from(*number) - 1].push((word, start));
        }
        for group in &mut groups {
            group.sort_by_key(|(word, _)| std::cmp::Reverse(word.len()));
        }
        Self { buckets, groups }
    }

    /// The next place where a word may stand, and those that do, each with its length.
    pub fn next_in(&self, text: &[u8], from: usize) -> Option<(usize, impl Iterator<Item = (Start, usize)>)> {
        let number_of = |bytes: &[u8]| usize::from(self.buckets[bucket_of([bytes[0], bytes[1], bytes[2]])]);
        let at = from + text[from..].windows(3).position(|bytes| number_of(bytes) != 0)?;
        let rest = &text[at..];
        let stands_here = move |(word, start): &&(&str, Start)| match start {
            Start::Shape(_) => rest.starts_with(word.as_bytes()),
            Start::Label(_) | Start::Syntax(_) => {
                rest.get(..word.len()).is_some_and(|here| here.eq_ignore_ascii_case(word.as_bytes()))
            }
        };
        let words = self.groups[number_of(rest) - 1].iter().filter(stands_here);
        Some((at, words.map(|(word, start)| (*start, word.len()))))
    }
}
