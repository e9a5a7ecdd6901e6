//! How many tokens a text costs a model, by the byte-pair encoding `o200k_base`.
//!
//! The encoding splits a text into pieces (`split`), and merges each piece's bytes into tokens (`merge`). Hooks count
//! tokens, and tokenizer libraries take longer to load than a hook should run, so our `vocabulary` needs no loading.

mod layout;
mod merge;
mod split;
mod vocabulary;

use std::sync::atomic::{AtomicU64, Ordering};

/// The encoding. Other models' counts differ somewhat.
pub const TOKENIZER: &str = "o200k_base";

const REMEMBERED_SLOTS: usize = 1 << 19;
const COUNT_MASK: u64 = 0xff;

/// Code repeats itself, so the count of each short part is remembered. A slot holds a part's hash, with its count in the
/// lowest byte. Pages that are never touched cost nothing.
static REMEMBERED: [AtomicU64; REMEMBERED_SLOTS] = [const { AtomicU64::new(0) }; REMEMBERED_SLOTS];

pub fn count(text: &str) -> usize {
    split::parts(text).map(count_part).sum()
}

/// Starts the few milliseconds of work that the first count needs, for a caller that has other work to do first.
pub fn prepare() {
    // Without a thread, the first count does that work.
    let _ = std::thread::Builder::new().spawn(split::compile_pattern);
}

fn count_part(part: &str) -> usize {
    if part.len() as u64 > COUNT_MASK {
        return count_afresh(part);
    }
    let hash = xxhash_rust::xxh3::xxh3_64(part.as_bytes());
    let slot = &REMEMBERED[hash as usize % REMEMBERED_SLOTS];
    let held = slot.load(Ordering::Relaxed);
    if held & !COUNT_MASK == hash & !COUNT_MASK {
        return (held & COUNT_MASK) as usize;
    }
    let count = count_afresh(part);
    slot.store(hash & !COUNT_MASK | count as u64, Ordering::Relaxed);
    count
}

fn count_afresh(text: &str) -> usize {
    split::pieces(text).map(|piece| merge::count_tokens(piece.as_bytes())).sum()
}
