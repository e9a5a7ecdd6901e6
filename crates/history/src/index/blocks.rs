//! A file compressed in small blocks, of which a query unpacks only those that it reads.
//!
//! Tantivy's postings shrink by a quarter this way, and each block's checksum catches a disk's errors. The layout is
//! the blocks, the end of each as four bytes, and then the plain tail.

use std::cell::RefCell;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use tantivy::HasLen;
use tantivy::directory::{FileHandle, FileSlice, OwnedBytes};
use zstd::bulk::{Compressor, Decompressor};

const BLOCK: usize = 16 << 10;

/// The end of a file has its footer, which every query reads. It is left as it is.
const PLAIN_TAIL: usize = 1 << 10;

/// Writes a file packed, a few blocks at a time, and returns how many bytes that took.
pub fn pack(file: &FileSlice, out: &mut impl Write) -> io::Result<usize> {
    let (body, tail) = file.clone().split(file.len().saturating_sub(PLAIN_TAIL));
    let mut compressor = Compressor::new(1)?;
    compressor.include_checksum(true)?;
    let mut ends = Vec::new();
    let mut written = 0;
    each_chunk(&body, |chunk| {
        let mut packed = Vec::with_capacity(chunk.len());
        for block in chunk.chunks(BLOCK) {
            packed.extend(compressor.compress(block)?);
            ends.extend(u32::try_from(written + packed.len()).map_err(io::Error::other)?.to_le_bytes());
        }
        written += packed.len();
        out.write_all(&packed)
    })?;
    out.write_all(&ends)?;
    out.write_all(&tail.read_bytes()?)?;
    Ok(written + ends.len() + tail.len())
}

/// Reads a file in bounded memory. Each chunk but the last is a whole number of blocks.
pub fn each_chunk(file: &FileSlice, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    const CHUNK: usize = 16 * BLOCK;
    (0..file.len())
        .step_by(CHUNK)
        .try_for_each(|start| visit(&file.read_bytes_slice(start..file.len().min(start + CHUNK))?))
}

#[derive(Debug)]
pub struct Packed {
    bytes: FileSlice,
    /// Of the file before it was packed.
    length: usize,
    /// The block that was unpacked last, with its index. Words that are alike lie together, and a merge reads them all.
    last_block: Mutex<Option<(usize, OwnedBytes)>>,
}

impl Packed {
    pub fn new(bytes: FileSlice, length: usize) -> Self {
        Self { bytes, length, last_block: Mutex::new(None) }
    }

    fn body_length(&self) -> usize {
        self.length.saturating_sub(PLAIN_TAIL)
    }

    fn stored(&self, range: Range<usize>) -> Option<OwnedBytes> {
        (range.start <= range.end && range.end <= self.bytes.len()).then(|| self.bytes.read_bytes_slice(range).ok())?
    }

    fn tail_start(&self) -> Option<usize> {
        self.bytes.len().checked_sub(self.length - self.body_length())
    }

    fn packed_block(&self, index: usize) -> Option<OwnedBytes> {
        let table = self.tail_start()?.checked_sub(self.body_length().div_ceil(BLOCK) * 4)?;
        // A block starts where the one before it ends.
        let ends = self.stored(table + index.saturating_sub(1) * 4..table + (index + 1) * 4)?;
        let start = if index == 0 { 0 } else { u32::from_le_bytes(*ends.first_chunk()?) };
        self.stored(start as usize..u32::from_le_bytes(*ends.last_chunk()?) as usize)
    }

    fn block(&self, index: usize) -> Option<OwnedBytes> {
        thread_local!(static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default());
        let mut last = self.last_block.lock().unwrap_or_else(PoisonError::into_inner);
        if last.as_ref().is_none_or(|(last_index, _)| *last_index != index) {
            let packed = self.packed_block(index)?;
            let plain = DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress(&packed, BLOCK)).ok()?;
            *last = Some((index, OwnedBytes::new(plain)));
        }
        last.as_ref().map(|(_, block)| block.clone())
    }

    /// The start of a range, as far as it lies in one block or in the tail.
    fn first_piece(&self, range: &Range<usize>) -> Option<OwnedBytes> {
        let (piece, start) = match range.start.checked_sub(self.body_length()) {
            Some(start) => (self.stored(self.tail_start()?..self.bytes.len())?, start),
            None => (self.block(range.start / BLOCK)?, range.start % BLOCK),
        };
        (start < piece.len()).then(|| piece.slice(start..piece.len().min(start + range.len())))
    }

    fn unpack(&self, range: Range<usize>) -> Option<OwnedBytes> {
        if range.is_empty() {
            return Some(OwnedBytes::empty());
        }
        let first = self.first_piece(&range)?;
        if first.len() == range.len() {
            return Some(first);
        }
        let mut plain = Vec::with_capacity(range.len().min(self.length));
        plain.extend_from_slice(&first);
        while plain.len() < range.len() {
            plain.extend_from_slice(&self.first_piece(&(range.start + plain.len()..range.end))?);
        }
        Some(OwnedBytes::new(plain))
    }
}

impl HasLen for Packed {
    fn len(&self) -> usize {
        self.length
    }
}

impl FileHandle for Packed {
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        self.unpack(range).ok_or_else(|| io::Error::other("a block is damaged"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn any_range_reads_back(length in 0..BLOCK * 20, from in 0..=100_usize, to in 0..=100_usize) {
            let plain: Vec<u8> = (0..length).map(|index| (index * index / 7) as u8).collect();
            let mut bytes = Vec::new();
            proptest::prop_assert_eq!(pack(&plain.clone().into(), &mut bytes).unwrap(), bytes.len());
            let range = length * from.min(to) / 100..length * from.max(to) / 100;
            let read = Packed::new(bytes.into(), length).read_bytes(range.clone()).unwrap();
            proptest::prop_assert_eq!(&*read, &plain[range]);
        }
    }
}
