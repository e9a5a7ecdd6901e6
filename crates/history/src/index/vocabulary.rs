//! Gives each word of a segment a number.
//!
//! Looking words up is the largest part of indexing, and its cost is the wait for memory. So a short word and its number
//! share one slot of a flat table, and words are looked up in batches whose slots are fetched together.

use std::collections::HashMap;

use xxhash_rust::xxh3::Xxh3DefaultBuilder;

use super::Tier;

/// How many bytes of a word fit into a slot, after its tier and before its number.
pub const SHORT_WORD: usize = 11;

/// From the highest byte down: a tier, a short word with zeros after it, and four bytes that are left for its number.
/// Keys sort as their words do.
pub type Key = u128;

const NUMBER_BITS: u128 = u32::MAX as u128;
const FIRST_CAPACITY: usize = 1 << 10;

/// No word is empty, so no key is 0.
const FREE: u128 = 0;

pub fn key_of(tier: Tier, short_word: &[u8]) -> Key {
    let mut padded = [0; 16];
    padded[..short_word.len()].copy_from_slice(short_word);
    key_of_start(tier, &padded, short_word.len())
}

/// The key of the short word that `bytes` start with. It is much faster than [`key_of`], which must copy the word.
#[inline]
pub fn key_of_start(tier: Tier, bytes: &[u8; 16], length: usize) -> Key {
    let word = u128::from_be_bytes(*bytes) & !(u128::MAX >> (length * 8));
    (tier as u128) << 120 | word >> 8
}

pub struct Vocabulary {
    /// Open addressing. Its length is a power of two.
    slots: Vec<u128>,
    short_count: usize,
    /// By tier.
    long: [HashMap<Box<[u8]>, u32, Xxh3DefaultBuilder>; 4],
    count: u32,
}

/// A word with its number. They sort by tier, and then by their bytes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    key: u128,
    /// What the key has no room for.
    rest: Box<[u8]>,
    pub number: u32,
}

impl Term {
    pub fn is_in(&self, tier: Tier) -> bool {
        self.key.to_be_bytes()[0] == tier as u8
    }

    pub fn spell_into(&self, word: &mut Vec<u8>) {
        word.clear();
        word.extend(self.key.to_be_bytes()[1..=SHORT_WORD].iter().take_while(|byte| **byte != 0));
        word.extend_from_slice(&self.rest);
    }
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self { slots: vec![FREE; FIRST_CAPACITY], short_count: 0, long: Default::default(), count: 0 }
    }
}

impl Vocabulary {
    /// Gives `take` what came with each key, and the number of its word.
    pub fn number_short_words<T: Copy>(&mut self, batch: &[(Key, T)], mut take: impl FnMut(T, u32)) {
        while (self.short_count + batch.len()) * 3 > self.slots.len() * 2 {
            self.grow();
        }
        // With no branch that waits for a slot, the processor fetches many at once.
        let fetch = |sum: u128, (key, _): &(Key, T)| sum ^ self.slots[self.home_of(*key)];
        std::hint::black_box(batch.iter().fold(0, fetch));

        for &(key, with_it) in batch {
            let index = self.place_of(key);
            if self.slots[index] == FREE {
                self.slots[index] = key | u128::from(self.count);
                self.short_count += 1;
                self.count += 1;
            }
            take(with_it, self.slots[index] as u32);
        }
    }

    pub fn number_long_word(&mut self, tier: Tier, word: &[u8]) -> u32 {
        let known = &mut self.long[tier as usize];
        if let Some(number) = known.get(word) {
            return *number;
        }
        known.insert(word.into(), self.count);
        self.count += 1;
        self.count - 1
    }

    /// One wide multiplication is all the hashing that a packed word needs.
    fn home_of(&self, key: u128) -> usize {
        let high = (key >> 64) as u64 ^ 0x243f_6a88_85a3_08d3;
        let low = key as u64 ^ 0x1319_8a2e_0370_7344;
        let product = u128::from(high) * u128::from(low);
        let hash = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (hash >> 32) as usize & (self.slots.len() - 1)
    }

    /// The slot that has this key, or the free one where it belongs.
    #[inline]
    fn place_of(&self, key: u128) -> usize {
        let mut index = self.home_of(key);
        while self.slots[index] & !NUMBER_BITS != key && self.slots[index] != FREE {
            index = (index + 1) & (self.slots.len() - 1);
        }
        index
    }

    fn grow(&mut self) {
        let larger = vec![FREE; self.slots.len() * 2];
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|slot| *slot != FREE) {
            let index = self.place_of(slot & !NUMBER_BITS);
            self.slots[index] = slot;
        }
    }

    /// The most that it will hold, in bytes, if it is sorted now.
    pub fn memory(&self) -> usize {
        let long_count = self.count as usize - self.short_count;
        self.short_count * (size_of::<Term>() + 8) + long_count * 128
    }

    pub fn into_sorted_terms(self) -> Vec<Term> {
        let mut short = self.slots;
        short.retain(|slot| *slot != FREE);
        short.sort_unstable();
        let mut terms = Vec::with_capacity(self.count as usize);
        let term_of = |slot: u128| Term { key: slot & !NUMBER_BITS, rest: Box::default(), number: slot as u32 };
        terms.extend(short.into_iter().map(term_of));
        for (tier, words) in Tier::BEST_FIRST.into_iter().rev().zip(self.long) {
            for (word, number) in words {
                let (start, rest) = word.split_at(SHORT_WORD);
                terms.push(Term { key: key_of(tier, start), rest: rest.into(), number });
            }
        }
        // This sort makes use of the run that is in order already.
        terms.sort();
        terms
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    proptest::proptest! {
        #[test]
        fn each_word_keeps_one_number_and_comes_out_in_order(
            words in proptest::collection::vec((0..4_usize, "[abé]{1,14}"), 0..2000),
        ) {
            let mut vocabulary = Vocabulary::default();
            let mut numbers = BTreeMap::new();
            for (tier, word) in words {
                let tier = Tier::BEST_FIRST[tier];
                let mut number = 0;
                if word.len() > SHORT_WORD {
                    number = vocabulary.number_long_word(tier, word.as_bytes());
                } else {
                    let key = key_of(tier, word.as_bytes());
                    vocabulary.number_short_words(&[(key, ())], |(), given| number = given);
                }
                let next = numbers.len() as u32;
                proptest::prop_assert_eq!(*numbers.entry((tier, word)).or_insert(next), number);
            }

            let terms = vocabulary.into_sorted_terms();
            proptest::prop_assert_eq!(terms.len(), numbers.len());
            let mut spelt = Vec::new();
            for (term, ((tier, word), number)) in terms.iter().zip(numbers) {
                term.spell_into(&mut spelt);
                proptest::prop_assert!(term.is_in(tier) && spelt == word.as_bytes() && term.number == number);
            }
        }
    }
}
