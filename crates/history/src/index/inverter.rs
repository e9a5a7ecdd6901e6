//! Turns messages' words into tantivy's postings.
//!
//! Tantivy's own indexer appends to one list for each word, which costs three cache misses a word and half of all
//! indexing time. Here a word is only looked up and its number appended to one array; a counting sort groups them once.

use tantivy::Segment;
use tantivy::fieldnorm::{FieldNormReader, FieldNormsSerializer};
use tantivy::index::SegmentComponent;
use tantivy::postings::{FieldSerializer, InvertedIndexSerializer};

use wb_core::words;

use super::Tier;
use super::fields::text_field;
use super::vocabulary::{Key, SHORT_WORD, Term, Vocabulary, key_of, key_of_start};

/// A token's lowest bits say how far its position is from the one before: 0 for a part of a name, 2 after a gap.
const STEP_BITS: u32 = 2;

/// How many positions share one entry in the table that leads from a position to its message.
const STRIDE: usize = 64;

const BATCH: usize = 512;

#[derive(Default)]
pub struct Inverter {
    vocabulary: Vocabulary,
    /// Short words that have no number yet, each with the index of its token.
    waiting: Vec<(Key, u32)>,
    /// Each word's number and step, in the order of the text.
    tokens: Vec<u32>,
    /// Each message's tier and how many tokens it has.
    messages: Vec<(Tier, u32)>,
}

impl Inverter {
    /// Returns how many words the text has.
    pub fn add(&mut self, tier: Tier, text: &str) -> u32 {
        let first = self.tokens.len();
        let mut last_position = 0;
        words::for_each(text, |word, folded| {
            let mut token = (word.position - std::mem::replace(&mut last_position, word.position)) as u32;
            if folded.len() > SHORT_WORD {
                token |= self.vocabulary.number_long_word(tier, folded.as_bytes()) << STEP_BITS;
            } else {
                // A word that needed no folding is a slice of the text, so there are bytes after it to read.
                let key = match text.as_bytes()[word.range.start..].first_chunk() {
                    Some(bytes) if bytes.as_ptr() == folded.as_ptr() => key_of_start(tier, bytes, folded.len()),
                    _ => key_of(tier, folded.as_bytes()),
                };
                self.waiting.push((key, self.tokens.len() as u32));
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

    fn number_waiting_words(&mut self) {
        let complete = |token: u32, number: u32| self.tokens[token as usize] |= number << STEP_BITS;
        self.vocabulary.number_short_words(&self.waiting, complete);
        self.waiting.clear();
    }

    /// The most that it will hold, in bytes, if it is written now.
    pub fn memory(&self) -> usize {
        self.tokens.len() * 8 + self.vocabulary.memory() + self.messages.len() * 96
    }

    /// Writes the segment's terms, postings, positions and field lengths.
    pub fn write(mut self, segment: &Segment) -> tantivy::Result<()> {
        self.number_waiting_words();
        let Self { vocabulary, tokens, messages, .. } = self;
        let terms = vocabulary.into_sorted_terms();
        let occurrences = Occurrences::sort(&terms, tokens, &messages);

        let mut lengths = FieldNormsSerializer::from_write(segment.open_write(SegmentComponent::FieldNorms)?)?;
        let mut postings = InvertedIndexSerializer::open(segment)?;
        for tier in Tier::BEST_FIRST.into_iter().rev() {
            let counts = messages.iter().map(|(own, count)| if *own == tier { *count } else { 0 });
            let norms: Vec<u8> = counts.clone().map(FieldNormReader::fieldnorm_to_id).collect();
            lengths.serialize_field(text_field(tier), &norms)?;
            // Given the lengths, tantivy would also store each block's best score, which no query of ours reads.
            let mut field = postings.new_field(text_field(tier), counts.map(u64::from).sum(), None)?;
            let mut word = Vec::new();
            let mut scratch = Vec::new();
            for (index, term) in terms.iter().enumerate().filter(|(_, term)| term.is_in(tier)) {
                term.spell_into(&mut word);
                occurrences.write(index, &word, &mut scratch, &mut field)?;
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
    fn sort(terms: &[Term], tokens: Vec<u32>, messages: &[(Tier, u32)]) -> Self {
        let mut cursors = vec![0_u32; terms.len()];
        tokens.iter().for_each(|token| cursors[(token >> STEP_BITS) as usize] += 1);
        let mut term_starts = vec![0];
        for term in terms {
            let start = term_starts[term_starts.len() - 1];
            term_starts.push(start + std::mem::replace(&mut cursors[term.number as usize], start));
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
