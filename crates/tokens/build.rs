//! Writes the vocabulary, which comes from the `tiktoken` crate, in the form that `src/layout.rs` describes.

#[path = "src/layout.rs"]
mod layout;

use std::io::Result;
use std::path::PathBuf;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let encoding = tiktoken::encoding::o200k_base();
    let mut spellings = Vec::new();
    let mut starts = vec![0];
    let mut slots = vec![layout::EMPTY; layout::SLOTS];
    for rank in 0..encoding.vocab_size() as u32 {
        let token = encoding.decode(&[rank]);
        let (mut slot, tag) = layout::first_slot_and_tag(&token);
        while slots[slot] != layout::EMPTY {
            slot = (slot + 1) % layout::SLOTS;
        }
        slots[slot] = tag | rank;
        spellings.extend(token);
        starts.push(spellings.len() as u32);
    }

    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    std::fs::write(folder.join("spellings"), spellings)?;
    std::fs::write(folder.join("starts"), little_endian(&starts))?;
    std::fs::write(folder.join("slots"), little_endian(&slots))
}

fn little_endian(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}
