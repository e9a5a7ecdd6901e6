//! Packs of bookmarks. Each refresh writes one, with how far it read each transcript.

use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use wb_core::Result;
use wb_harness::transcript::{Bookmark, ResponseUsage};
use wb_store::atomic::Staged;
use wb_store::read;
use xxhash_rust::xxh3::xxh3_64;

use super::corrupt;

pub const EXTENSION: &str = "bookmarks";

pub fn pack_path(folder: &Path, pack: u64) -> PathBuf {
    folder.join(format!("{pack:016x}.{EXTENSION}"))
}

/// Where in a pack a bookmark lies.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BookmarkLocation {
    pub pack: u64,
    offset: u64,
    length: u64,
    hash: u64,
}

impl BookmarkLocation {
    pub fn bookmark(self, folder: &Path) -> Result<Bookmark> {
        Bookmark::from_bytes(&self.read(folder)?).ok_or_else(|| corrupt("a bookmark can't be read"))
    }

    pub fn responses(self, folder: &Path) -> Result<Vec<ResponseUsage>> {
        Bookmark::responses_from_bytes(&self.read(folder)?).ok_or_else(|| corrupt("a bookmark can't be read"))
    }

    fn read(self, folder: &Path) -> Result<Vec<u8>> {
        let (mut pack, pack_length) = read::open_regular(&pack_path(folder, self.pack)).map_err(corrupt)?;
        let mut bytes = vec![0; self.length.min(pack_length) as usize];
        pack.seek(SeekFrom::Start(self.offset)).and_then(|_| pack.read_exact(&mut bytes)).map_err(corrupt)?;
        if xxh3_64(&bytes) != self.hash {
            return Err(corrupt("a bookmark has changed"));
        }
        zstd::decode_all(bytes.as_slice()).map_err(corrupt)
    }
}

pub struct PackWriter {
    pack: u64,
    file: Staged,
    length: u64,
}

impl PackWriter {
    pub fn new(folder: &Path) -> Result<Self> {
        let pack = xxh3_64(wb_store::random_id().as_bytes());
        Ok(Self { pack, file: Staged::new(&pack_path(folder, pack))?, length: 0 })
    }

    /// Takes what [`compress`] gave, which threads can run side by side.
    pub fn add(&mut self, compressed: &[u8]) -> Result<BookmarkLocation> {
        self.file.write_all(compressed)?;
        let length = compressed.len() as u64;
        let location = BookmarkLocation { pack: self.pack, offset: self.length, length, hash: xxh3_64(compressed) };
        self.length += length;
        Ok(location)
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.file.replace_cache()?)
    }
}

pub fn compress(bookmark: &[u8]) -> Result<Vec<u8>> {
    Ok(zstd::bulk::compress(bookmark, 1)?)
}
