//! The form of the vocabulary, shared by the build script that writes it and the code that reads it.
//!
//! A token's *rank* is its place in the vocabulary. There are three files, and their numbers are 32-bit little-endian:
//!
//! - `spellings` has every token's bytes, in order of rank.
//! - `starts` says where each token begins in `spellings`, and then where the last one ends.
//! - `slots` is a hash table with linear probing. A slot has a rank in its low bits, and above it a *tag*: more bits of
//!   the token's hash, which rule out most wrong candidates without a look at their spelling.

pub const SLOTS: usize = 1 << 19;
pub const RANK_MASK: u32 = (1 << 18) - 1;
pub const EMPTY: u32 = u32::MAX;

pub fn first_slot_and_tag(token: &[u8]) -> (usize, u32) {
    let hash = xxhash_rust::xxh3::xxh3_64(token);
    (hash as usize % SLOTS, (hash >> 32) as u32 & !RANK_MASK)
}
