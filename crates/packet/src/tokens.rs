//! Token counts by a real BPE tokenizer. Its tables are loaded by the first count, not before.

/// The encoding. Other models' counts differ somewhat.
pub const TOKENIZER: &str = "o200k_base";

pub fn count(text: &str) -> usize {
    if text.is_empty() { 0 } else { bpe_openai::o200k_base().count(text) }
}
