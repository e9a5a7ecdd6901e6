//! A file compressed in small blocks, of which a query unpacks only those that it reads.
//!
//! Tantivy's postings shrink by a quarter this way, and each block's checksum catches a disk's errors.

use std::cell::RefCell;
use std::io;
use std::ops::Range;

use tantivy::HasLen;
use tantivy::directory::{FileHandle, FileSlice, OwnedBytes};
use zstd::bulk::{Compressor, Decompressor};

const BLOCK: usize = 16 << 10;

/// The end of a file has its footer, which every query reads. It is left as it is.
const PLAIN_TAIL: usize = 1 << 10;

/// The layout: the end of each block as four bytes, the blocks, then the plain tail.
pub fn pack(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let (body, tail) = bytes.split_at(bytes.len().saturating_sub(PLAIN_TAIL));
    let mut compressor = Compressor::new(1)?;
    compressor.include_checksum(true)?;
    let mut packed = vec![0; body.len().div_ceil(BLOCK) * 4];
    packed.reserve(bytes.len());
    for (index, block) in body.chunks(BLOCK).enumerate() {
        packed.extend(compressor.compress(block)?);
        let end = u32::try_from(packed.len()).map_err(io::Error::other)?;
        packed[index * 4..][..4].copy_from_slice(&end.to_le_bytes());
    }
    packed.extend(tail);
    Ok(packed)
}

#[derive(Debug)]
pub struct Packed {
    pub bytes: FileSlice,
    /// Of the file before it was packed.
    pub length: usize,
}

impl Packed {
    fn body_length(&self) -> usize {
        self.length.saturating_sub(PLAIN_TAIL)
    }

    fn stored(&self, range: Range<usize>) -> Option<OwnedBytes> {
        (range.start <= range.end && range.end <= self.bytes.len()).then(|| self.bytes.read_bytes_slice(range).ok())?
    }

    fn block(&self, index: usize) -> Option<OwnedBytes> {
        let end_of =
            |index: usize| Some(u32::from_le_bytes(*self.stored(index * 4..index * 4 + 4)?.first_chunk()?) as usize);
        let start = index.checked_sub(1).map_or(Some(self.body_length().div_ceil(BLOCK) * 4), end_of)?;
        self.stored(start..end_of(index)?)
    }

    fn unpack(&self, range: &Range<usize>, decompressor: &mut Decompressor<'_>) -> Option<OwnedBytes> {
        let (body, mut plain) = (self.body_length(), Vec::new());
        let tail = self.stored(self.bytes.len().checked_sub(self.length - body)?..self.bytes.len())?;
        if range.start >= body {
            return (range.end <= self.length).then(|| tail.slice(range.start - body..range.end - body));
        }
        for index in range.start / BLOCK..range.end.min(body).div_ceil(BLOCK) {
            plain.extend(decompressor.decompress(&self.block(index)?, BLOCK).ok()?);
        }
        plain.extend(&tail[..range.end.clamp(body, self.length) - body]);
        let start = range.start % BLOCK;
        (start + range.len() <= plain.len()).then(|| OwnedBytes::new(plain).slice(start..start + range.len()))
    }
}

impl HasLen for Packed {
    fn len(&self) -> usize {
        self.length
    }
}

impl FileHandle for Packed {
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        thread_local!(static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default());
        DECOMPRESSOR
            .with_borrow_mut(|decompressor| self.unpack(&range, decompressor))
            .ok_or_else(|| io::Error::other("a block is damaged"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn any_range_reads_back(length in 0..BLOCK * 3, from in 0..=100_usize, to in 0..=100_usize) {
            let plain: Vec<u8> = (0..length).map(|index| (index * index / 7) as u8).collect();
            let packed = Packed { bytes: pack(&plain).unwrap().into(), length };
            let range = length * from.min(to) / 100..length * from.max(to) / 100;
            proptest::prop_assert_eq!(&*packed.read_bytes(range.clone()).unwrap(), &plain[range]);
        }
    }
}
