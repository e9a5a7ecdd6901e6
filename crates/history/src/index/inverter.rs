//! Turns messages' words into tantivy's postings.
//!
//! Tantivy's own indexer appends to one list for each word, which costs three cache misses a word and half of all
//! indexing time. Here a word is only looked up and its number appended to one array; a counting sort groups them once.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use tantivy::Segment;
use tantivy::fieldnorm::{FieldNormReader, FieldNormsSerializer};
use tantivy::index::SegmentComponent;
use tantivy::postings::{FieldSerializer, InvertedIndexSerializer};

use wb_core::words;

use super::Tier;
use super::fields::text_field;

/// A token's lowest bits say how far its position is from the one before: 0 for a part of a name, 2 after a gap.
const STEP_BITS: u32 = 2;

/// How many positions share one entry in the table that leads from a position to its message.
const STRIDE: usize = 64;

const BATCH: usize = 512;

#[derive(Default)]
pub struct Inverter {
    /// The number of each word. Short ones are packed into the key itself, after their tier.
    short: HashMap<u128, u32, BuildHasherDefault<Fold>>,
    long: HashMap<Vec<u8>, u32>,
    /// Short words that have no number yet, each with the index of its token.
    waiting: Vec<([u8; 16], usize)>,
    /// Each word's number and step, in the order of the text.
    tokens: Vec<u32>,
    /// Each message's tier and how many tokens it has.
    messages: Vec<(Tier, u32)>,
}

impl Inverter {
    /// Returns how many words the text has.
    pub fn add(&mut self, tier: Tier, text: &str) -> u32 {
        let (first, mut last_position) = (self.tokens.len(), 0);
        words::for_each(text, |word, folded| {
            let mut token = (word.position - std::mem::replace(&mut last_position, word.position)) as u32;
            if folded.len() < 16 {
                self.waiting.push(([0; 16], self.tokens.len()));
                if let Some(([own_tier, letters @ ..], _)) = self.waiting.last_mut() {
                    *own_tier = tier as u8;
                    letters[..folded.len()].copy_from_slice(folded.as_bytes());
                }
            } else {
                let next = (self.short.len() + self.long.len()) as u32;
                token |= *self.long.entry([&[tier as u8], folded.as_bytes()].concat()).or_insert(next) << STEP_BITS;
            }
            self.tokens.push(token);
            if self.waiting.len() == BATCH {
                self.number_waiting_words();
            }
        });
        let count = (self.tokens.len() - first) as u32;
        self.messages.push((tier, count));
        count
    }

    /// In a loop this tight the processor overlaps the cache misses of many look-ups.
    fn number_waiting_words(&mut self) {
        for (key, token) in self.waiting.drain(..) {
            let key = u128::from_le_bytes(key);
            let number = self.short.get(&key).copied().unwrap_or_else(|| {
                let next = (self.short.len() + self.long.len()) as u32;
                self.short.insert(key, next);
                next
            });
            self.tokens[token] |= number << STEP_BITS;
        }
    }

    /// The most that it will hold, in bytes, if it is written now.
    pub fn memory(&self) -> usize {
        self.tokens.len() * 8 + self.short.len() * 48 + self.long.len() * 128 + self.messages.len() * 96
    }

    /// Writes the segment's terms, postings, positions and field lengths.
    pub fn write(mut self, segment: &Segment) -> tantivy::Result<()> {
        self.number_waiting_words();
        let Self { short, long, tokens, messages, .. } = self;
        let unpadded = |key: u128| key.to_le_bytes()[..16 - key.leading_zeros().min(120) as usize / 8].to_vec();
        let mut terms: Vec<_> = short.into_iter().map(|(key, number)| (unpadded(key), number)).chain(long).collect();
        terms.sort_unstable();
        let occurrences = Occurrences::sort(&terms, tokens, &messages);

        let mut lengths = FieldNormsSerializer::from_write(segment.open_write(SegmentComponent::FieldNorms)?)?;
        let mut postings = InvertedIndexSerializer::open(segment)?;
        for tier in Tier::BEST_FIRST.into_iter().rev() {
            let counts = messages.iter().map(|(own, count)| if *own == tier { *count } else { 0 });
            let norms: Vec<u8> = counts.clone().map(FieldNormReader::fieldnorm_to_id).collect();
            lengths.serialize_field(text_field(tier), &norms)?;
            let norms = FieldNormReader::open(norms.into())?;
            let mut field = postings.new_field(text_field(tier), counts.map(u64::from).sum(), Some(norms))?;
            let mut scratch = Vec::new();
            for (index, (term, _)) in terms.iter().enumerate().filter(|(_, (term, _))| term[0] == tier as u8) {
                occurrences.write(index, &term[1..], &mut scratch, &mut field)?;
            }
            field.close()?;
        }
        lengths.close()?;
        Ok(postings.close()?)
    }
}

/// Where each term occurs, with positions counted through all messages.
struct Occurrences {
    positions: Vec<u32>,
    /// Where in `positions` each term's begin, and the end of the last.
    term_starts: Vec<u32>,
    /// The first position of each message, and the end of the last.
    message_starts: Vec<u32>,
    /// The message at every [`STRIDE`]th position.
    signposts: Vec<u32>,
}

impl Occurrences {
    fn sort(terms: &[(Vec<u8>, u32)], tokens: Vec<u32>, messages: &[(Tier, u32)]) -> Self {
        let mut cursors = vec![0_u32; terms.len()];
        tokens.iter().for_each(|token| cursors[(token >> STEP_BITS) as usize] += 1);
        let mut term_starts = vec![0];
        for (_, number) in terms {
            let start = term_starts[term_starts.len() - 1];
            term_starts.push(start + std::mem::replace(&mut cursors[*number as usize], start));
        }

        let (mut positions, mut rest) = (vec![0; tokens.len()], tokens.as_slice());
        let (mut position, mut message_starts, mut signposts) = (0, vec![0], Vec::new());
        for (message, (_, count)) in (0..).zip(messages) {
            for token in rest.split_off(..*count as usize).unwrap_or_default() {
                position += token & ((1 << STEP_BITS) - 1);
                let cursor = &mut cursors[(token >> STEP_BITS) as usize];
                positions[*cursor as usize] = position;
                *cursor += 1;
            }
            position += 1;
            message_starts.push(position);
            signposts.resize((position as usize).div_ceil(STRIDE), message);
        }
        Self { positions, term_starts, message_starts, signposts }
    }

    /// `scratch` is reused from term to term. It holds each message and its count, then that many position deltas.
    fn write(
        &self,
        index: usize,
        term: &[u8],
        scratch: &mut Vec<u32>,
        field: &mut FieldSerializer<'_>,
    ) -> std::io::Result<()> {
        let (mut messages, mut end, mut previous, mut count_at) = (0, 0, 0, 0);
        scratch.clear();
        for position in &self.positions[self.term_starts[index] as usize..self.term_starts[index + 1] as usize] {
            if *position >= end {
                let mut message = self.signposts[*position as usize / STRIDE] as usize;
                while self.message_starts[message + 1] <= *position {
                    message += 1;
                }
                (previous, end, count_at) =
                    (self.message_starts[message], self.message_starts[message + 1], scratch.len() + 1);
                scratch.extend([message as u32, 0]);
                messages += 1;
            }
            scratch[count_at] += 1;
            scratch.push(position - std::mem::replace(&mut previous, *position));
        }

        field.new_term(term, messages, true)?;
        let mut rest = scratch.as_slice();
        while let [message, count, more @ ..] = rest {
            let deltas;
            (deltas, rest) = more.split_at(*count as usize);
            field.write_doc(*message, *count, deltas);
        }
        field.close_term()
    }
}

/// One wide multiplication, which is all that a packed word needs.
#[derive(Default)]
struct Fold(u64);

impl Hasher for Fold {
    fn write_u128(&mut self, key: u128) {
        let product =
            u128::from(key as u64 ^ 0x243f_6a88_85a3_08d3) * u128::from((key >> 64) as u64 ^ 0x1319_8a2e_0370_7344);
        self.0 = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxhash_rust::xxh3::xxh3_64_with_seed(bytes, self.0);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
