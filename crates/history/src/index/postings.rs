//! Where single words occur, for a ranking of our own. `lookup` leaves that to tantivy.

use std::collections::HashMap;

use tantivy::postings::{Postings, TermInfo};
use tantivy::schema::IndexRecordOption;
use tantivy::{DocSet, InvertedIndexReader};
use wb_core::Result;
use wb_core::words::Forms;

use super::fields::text_field;
use super::{MessageNumber, Reader, Tier, corrupt};

/// The dictionaries' entries for all the spellings of one word, by segment and then by tier.
#[derive(Debug, Default)]
pub struct WordEntries(Vec<DictionaryEntry>);

#[derive(Debug)]
struct DictionaryEntry {
    segment: usize,
    tier: Tier,
    postings: TermInfo,
    is_as_typed: bool,
}

impl WordEntries {
    pub fn add(&mut self, other: Self) {
        self.0.extend(other.0);
        self.0.sort_by_key(|entry| (entry.segment, entry.tier));
    }
}

/// A message that holds a word. A question has tens of thousands, so the numbers are small, and stop at their limit.
#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    pub message: MessageNumber,
    pub tier: Tier,
    /// The message's length in words.
    pub length: u16,
    /// How often it has the word in any form, and how often as it was typed.
    pub count: u16,
    pub count_as_typed: u16,
}

impl Occurrence {
    pub fn capped(number: u32) -> u16 {
        u16::try_from(number).unwrap_or(u16::MAX)
    }
}

/// For each message, in their order, the positions of a word there.
pub type Positions = Vec<(MessageNumber, u32)>;

impl Reader<'_> {
    pub(super) fn inverted(&self, segment: usize, tier: Tier) -> Result<std::sync::Arc<InvertedIndexReader>> {
        self.segments[segment].reader()?.inverted_index(text_field(tier)).map_err(corrupt)
    }

    /// Each segment with each tier that it has messages in.
    pub(super) fn dictionaries(&self) -> impl Iterator<Item = (usize, Tier)> {
        self.catalogue.segments.iter().enumerate().flat_map(|(index, segment)| {
            let tiers = Tier::BEST_FIRST.into_iter().rev();
            tiers.filter(|tier| segment.info.messages[*tier as usize] > 0).map(move |tier| (index, tier))
        })
    }

    /// The entries of `typed` and its other forms.
    pub fn entries_of_forms(&self, typed: &str, forms: &Forms) -> Result<WordEntries> {
        // Most of the words that start alike are in every dictionary, and stemming them is the dear part.
        let mut known: HashMap<String, bool> = HashMap::new();
        let mut entries = self.entries_starting_with(forms.common_start(), typed, |word| match known.get(word) {
            Some(is_form) => *is_form,
            None => *known.entry(word.to_owned()).or_insert(forms.include(word)),
        })?;
        for form in forms.irregular().iter().filter(|form| !form.starts_with(forms.common_start())) {
            let mut irregular = self.entries_of(form)?;
            irregular.0.iter_mut().for_each(|entry| entry.is_as_typed = *form == typed);
            entries.add(irregular);
        }
        Ok(entries)
    }

    pub fn entries_of(&self, word: &str) -> Result<WordEntries> {
        let mut entries = Vec::new();
        for (segment, tier) in self.dictionaries() {
            let found = self.inverted(segment, tier)?.terms().get(word).map_err(corrupt)?;
            entries.extend(found.map(|postings| DictionaryEntry { segment, tier, postings, is_as_typed: true }));
        }
        Ok(WordEntries(entries))
    }

    pub fn entries_starting_with(
        &self,
        start: &str,
        typed: &str,
        mut is_wanted: impl FnMut(&str) -> bool,
    ) -> Result<WordEntries> {
        let end = [start.as_bytes(), &[0xff]].concat();
        let mut entries = Vec::new();
        for (segment, tier) in self.dictionaries() {
            let inverted = self.inverted(segment, tier)?;
            let mut words = inverted.terms().range().ge(start).lt(&end).into_stream().map_err(corrupt)?;
            while let Some((word, postings)) = words.next() {
                let word = str::from_utf8(word).map_err(corrupt)?;
                if is_wanted(word) {
                    let postings = postings.clone();
                    entries.push(DictionaryEntry { segment, tier, postings, is_as_typed: word == typed });
                }
            }
        }
        Ok(WordEntries(entries))
    }

    /// Each message that holds the word, once.
    pub fn occurrences(&self, word: &WordEntries) -> Result<Vec<Occurrence>> {
        let mut all = Vec::with_capacity(word.0.iter().map(|entry| entry.postings.doc_freq as usize).sum());
        for spellings in word.0.chunk_by(|a, b| (a.segment, a.tier) == (b.segment, b.tier)) {
            let start = all.len();
            spellings.iter().try_for_each(|entry| self.read_occurrences(entry, &mut all))?;
            if spellings.len() > 1 {
                all[start..].sort_by_key(|occurrence| occurrence.message);
            }
        }
        all.dedup_by(|repeat, first| {
            let is_same_message = repeat.message == first.message;
            if is_same_message {
                first.count = first.count.saturating_add(repeat.count);
                first.count_as_typed = first.count_as_typed.saturating_add(repeat.count_as_typed);
            }
            is_same_message
        });
        Ok(all)
    }

    fn read_occurrences(&self, entry: &DictionaryEntry, all: &mut Vec<Occurrence>) -> Result<()> {
        let segment = &self.segments[entry.segment];
        let lengths = segment.lengths(entry.tier)?;
        let inverted = self.inverted(entry.segment, entry.tier)?;
        let mut blocks = inverted
            .read_block_postings_from_terminfo(&entry.postings, IndexRecordOption::WithFreqs)
            .map_err(corrupt)?;
        while !blocks.docs().is_empty() {
            all.extend(blocks.docs().iter().zip(blocks.freqs()).map(|(&doc, &count)| Occurrence {
                message: segment.first + doc,
                tier: entry.tier,
                length: Occurrence::capped(lengths.fieldnorm(doc)),
                count: Occurrence::capped(count),
                count_as_typed: if entry.is_as_typed { Occurrence::capped(count) } else { 0 },
            }));
            blocks.advance();
        }
        Ok(())
    }

    /// Where the word stands in these messages, which must be sorted. Positions are dear to unpack, so a dictionary
    /// entry that none of the messages can be in is passed over.
    pub fn positions(&self, word: &WordEntries, messages: &[(MessageNumber, Tier)]) -> Result<Positions> {
        let mut all = Positions::new();
        let mut positions = Vec::new();
        for entry in &word.0 {
            let first = self.segments[entry.segment].first;
            let end = first + self.catalogue.segments[entry.segment].info.max_doc();
            let here = &messages[messages.partition_point(|(number, _)| *number < first)..];
            let here = here.iter().take_while(|(number, _)| *number < end).filter(|(_, tier)| *tier == entry.tier);
            let mut docs = here.map(|(number, _)| number - first).peekable();
            if docs.peek().is_none() {
                continue;
            }
            let inverted = self.inverted(entry.segment, entry.tier)?;
            let mut postings = inverted
                .read_postings_from_terminfo(&entry.postings, IndexRecordOption::WithFreqsAndPositions)
                .map_err(corrupt)?;
            for doc in docs {
                if postings.doc() <= doc && postings.seek(doc) == doc {
                    postings.positions(&mut positions);
                    all.extend(positions.iter().map(|position| (first + doc, *position)));
                }
            }
        }
        all.sort_unstable();
        Ok(all)
    }
}
