//! Token counts by a real BPE tokenizer. Its tables are loaded by the first count, not before.
//!
//! Code repeats itself, so a text is cut where no token can span the cut, and the count of each part is remembered.

use std::sync::atomic::{AtomicU64, Ordering};

/// The encoding. Other models' counts differ somewhat.
pub const TOKENIZER: &str = "o200k_base";

const SLOTS: usize = 1 << 19;
const COUNT_BITS: u64 = 0xff;

/// Each slot holds a part's hash, with its count in the lowest byte. Pages that are never touched cost nothing.
static REMEMBERED: [AtomicU64; SLOTS] = [const { AtomicU64::new(0) }; SLOTS];

pub fn count(text: &str) -> usize {
    parts(text).map(count_part).sum()
}

/// Starts loading the tables, for a caller that has other work to do first.
pub(crate) fn prepare() {
    // Without a thread, the first count loads them.
    let _ = std::thread::Builder::new().spawn(|| _ = bpe_openai::o200k_base());
}

fn count_part(part: &str) -> usize {
    let afresh = || bpe_openai::o200k_base().count(part);
    if part.len() as u64 > COUNT_BITS {
        return afresh();
    }
    let hash = xxhash_rust::xxh3::xxh3_64(part.as_bytes());
    let slot = &REMEMBERED[hash as usize % SLOTS];
    let held = slot.load(Ordering::Relaxed);
    if held & !COUNT_BITS == hash & !COUNT_BITS {
        return (held & COUNT_BITS) as usize;
    }
    let count = afresh();
    slot.store(hash & !COUNT_BITS | count as u64, Ordering::Relaxed);
    count
}

fn parts(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let bytes = text.as_bytes();
        let end = (1..bytes.len()).find(|at| is_seam(bytes[at - 1], &bytes[*at..])).unwrap_or(bytes.len());
        let part;
        (part, text) = text.split_at(end);
        (end > 0).then_some(part)
    })
}

/// Whether the encoding's own splitting always cuts here: after a word, or before a line that is not blank.
///
/// A word may go on with `'s`, and a run of punctuation may go on past a newline with `/`.
fn is_seam(before: u8, after: &[u8]) -> bool {
    match (before, after[0]) {
        (b'\n', b'/') => false,
        (b'\n', _) => after.iter().find(|byte| !matches!(byte, b' ' | b'\t')).is_some_and(u8::is_ascii_graphic),
        (_, next) => {
            before.is_ascii_alphanumeric() && !next.is_ascii_alphanumeric() && next.is_ascii() && next != b'\''
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn real_text_counts_as_the_tokenizer_counts_it() {
        for text in [include_str!("render.rs"), include_str!("file_list.rs"), include_str!("../../../LICENSE-APACHE")] {
            assert_eq!(count(text), bpe_openai::o200k_base().count(text));
        }
        assert_eq!((count(""), count("hello world")), (0, 2));
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config::with_cases(2000))]
        #[test]
        fn a_seam_is_always_one_of_the_tokenizers_own_cuts(text in "[asT1 \t\n\r'/;_é潮\u{301}\u{a0}\u{b}]{0,24}") {
            let tokenizer = bpe_openai::o200k_base();
            let by_parts: Vec<_> = parts(&text).flat_map(|part| tokenizer.split(part)).collect();
            proptest::prop_assert_eq!(by_parts, tokenizer.split(&text).collect::<Vec<_>>());
        }
    }
}
