//! What must hold of our parsers, whatever the bytes.
//!
//! Each public module is one target. Its `check` takes any bytes and panics if a property fails, and its `seeds` are
//! good inputs, made from `fixtures/`. Two drivers share them: cargo-fuzz, through `.targets/` and the script `run`,
//! and the seeded property tests in `mutation`. What either has found is kept in `findings`.

#![allow(clippy::unwrap_used, reason = "a panic is how a check fails")]

pub mod adb;
#[cfg(test)]
mod findings;
mod fixtures;
pub mod hooks;
pub mod imports;
pub mod markdown;
#[cfg(test)]
mod mutation;
pub mod queries;
pub mod records;
mod scratch;
pub mod secrets;
pub mod sessions;
pub mod source_refs;
pub mod stores;
pub mod texts;
pub mod transcripts;

/// Writes the seeds into the folder that `WB_FUZZ_CORPUS` names, before libFuzzer reads it.
pub fn plant(seeds: Vec<Vec<u8>>) {
    let Some(corpus) = wb_store::env_path("WB_FUZZ_CORPUS") else { return };
    for (number, seed) in seeds.iter().enumerate() {
        fs_err::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}

/// Where a target covers several parsers, the first byte of an input picks one, and the rest is for that parser.
fn pick<'a, T: Copy>(choices: &[T], input: &'a [u8]) -> Option<(T, &'a [u8])> {
    let (first, rest) = input.split_first()?;
    Some((choices[usize::from(*first) % choices.len()], rest))
}

/// The input from which [`pick`] gives back `choice` and `rest`.
fn picking<T: PartialEq>(choices: &[T], choice: T, rest: impl AsRef<[u8]>) -> Vec<u8> {
    let index = choices.iter().position(|known| *known == choice).unwrap();
    [&[index as u8], rest.as_ref()].concat()
}

/// The text of some bytes, as it would reach a parser from a file.
fn text_of(bytes: &[u8]) -> String {
    wb_core::text::normalise(&String::from_utf8_lossy(bytes)).replace('\0', "")
}
