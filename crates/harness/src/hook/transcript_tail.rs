//! What no hook tells is looked up at the end of the transcript.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

/// The file's last `length` bytes, so the first line may be cut. `None` if it can't be read.
pub fn read(path: &Path, length: u64) -> Option<Vec<u8>> {
    let (mut file, size) = wb_store::read::open_regular(path).ok()?;
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(size.saturating_sub(length))).ok()?;
    file.take(length).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
