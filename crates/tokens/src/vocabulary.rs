//! The vocabulary. It is searched where it lies in the program, so there is nothing to load.

use crate::layout::{EMPTY, RANK_MASK, SLOTS, first_slot_and_tag};

static SPELLINGS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/spellings"));
static STARTS: &[[u8; 4]] = include_bytes!(concat!(env!("OUT_DIR"), "/starts")).as_chunks().0;
static HASH_TABLE: &[[u8; 4]] = include_bytes!(concat!(env!("OUT_DIR"), "/slots")).as_chunks().0;

/// The rank of the token that these bytes spell, if they spell one.
pub fn rank(bytes: &[u8]) -> Option<u32> {
    let (mut slot, tag) = first_slot_and_tag(bytes);
    loop {
        let entry = u32::from_le_bytes(HASH_TABLE[slot]);
        if entry == EMPTY {
            return None;
        }
        if entry & !RANK_MASK == tag && spelling(entry & RANK_MASK) == bytes {
            return Some(entry & RANK_MASK);
        }
        slot = (slot + 1) % SLOTS;
    }
}

fn spelling(rank: u32) -> &'static [u8] {
    let start_of = |rank: u32| u32::from_le_bytes(STARTS[rank as usize]) as usize;
    &SPELLINGS[start_of(rank)..start_of(rank + 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_token_is_found_at_its_rank() {
        assert_eq!(STARTS.len() - 1, 199_998);
        for expected in 0..199_998 {
            assert_eq!(rank(spelling(expected)), Some(expected));
        }
        assert_eq!(rank(b"hello world"), None);
    }
}
