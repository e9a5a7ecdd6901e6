//! Which files hold each model response.
//!
//! A fork repeats its parent's responses, whose tokens must count once. This table leads from a few sessions to the
//! files that share responses with them, so that listing those sessions needn't read every file's usage.

use super::FileId;

/// A part of a response's key, then a file. Two responses may share that part, which only costs a needless read.
pub type Holder = [u8; 8];

pub fn holder(response: u64, file: FileId) -> Holder {
    (response << 32 | u64::from(file)).to_be_bytes()
}

fn file_of(holder: &Holder) -> FileId {
    u64::from_be_bytes(*holder) as FileId
}

/// The sorted table for the next commit: what is still wanted of the `old` one, and what is `new`.
pub fn merge(old: &[Holder], is_kept: impl Fn(FileId) -> bool, new: Vec<Holder>) -> Vec<Holder> {
    let mut table: Vec<Holder> = old.iter().filter(|holder| is_kept(file_of(holder))).copied().chain(new).collect();
    // The stable sort passes over the part that is sorted already.
    table.sort_by_key(|holder| u64::from_be_bytes(*holder));
    table
}

pub fn files_holding(table: &[Holder], response: u64) -> impl Iterator<Item = FileId> {
    let first = holder(response, 0);
    let from = table.partition_point(|holder| u64::from_be_bytes(*holder) < u64::from_be_bytes(first));
    table[from..].iter().take_while(move |holder| holder[..4] == first[..4]).map(file_of)
}
