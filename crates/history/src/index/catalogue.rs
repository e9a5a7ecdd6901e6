//! The list of what is indexed. It is mapped, and a row is decoded only when it is asked for.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tantivy::directory::OwnedBytes;
use wb_core::{Harness, Result, SessionId};
use wb_harness::transcript::{Bookmark, Facts, ResponseUsage, Stamp, Transcript, format_of};
use wb_store::{atomic, read};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::segment::{Segment, SegmentInfo};
use super::{corrupt, map};

/// Any change to the readers, the words or the layout changes what the index holds, so each release has its own.
const VERSION: &str = concat!("wb history index 1, release ", env!("CARGO_PKG_VERSION"), "\n");
const NAME: &str = "catalogue";

/// One reading of one transcript. Ids are never used again.
pub type FileId = u32;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Header {
    pub next_file: FileId,
    pub segments: Vec<SegmentInfo>,
    /// Of the purged secrets that were kept out.
    pub blocklist: u64,
}

/// What the freshness check needs of a transcript, in a fixed width.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub id: FileId,
    /// See [`key_of`].
    pub key: u64,
    pub stamp: Stamp,
    /// The pack that holds its bookmark.
    pub pack: u64,
}

/// How many segments keep a file descriptor. macOS allows a process 256, and we may have three commits open.
const OPEN_LIMIT: usize = 64;

const SLOT_WORDS: usize = 6;

/// An indexed transcript.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct File {
    pub id: FileId,
    pub harness: Harness,
    pub path: OsString,
    pub name: OsString,
    pub part: Option<String>,
    pub archived: bool,
    /// When the file was created, in milliseconds, where the file system knows.
    pub created: Option<u64>,
    pub facts: Facts,
    pub is_damaged: bool,
    pub bookmark: Shelf,
}

/// Where in a pack a bookmark lies.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shelf {
    pub pack: u64,
    pub offset: u64,
    pub length: usize,
    pub hash: u64,
}

impl File {
    pub fn session(&self) -> Option<SessionId> {
        Some(SessionId::new(self.harness.clone(), self.facts.native_id.as_ref()?))
    }

    pub fn transcript(&self) -> Result<Transcript> {
        let (path, name, part) = (self.path.clone().into(), self.name.clone().into(), self.part.clone());
        Ok(Transcript {
            format: format_of(&self.harness)?,
            path,
            name,
            part,
            stamp: Stamp::default(),
            archived: self.archived,
        })
    }

    /// Of the files that hold the same message, the least is taken to be where it was first said.
    pub fn seniority(&self) -> impl Ord + use<> {
        let facts = &self.facts;
        (facts.has_copies, facts.parent.is_some(), facts.started, self.archived, self.created, self.path.clone())
    }
}

/// The same for one transcript from one look to the next.
pub fn key_of(transcript: &Transcript) -> u64 {
    let seed = xxh3_64(transcript.format.harness().as_str().as_bytes())
        ^ xxh3_64(transcript.part.as_deref().unwrap_or_default().as_bytes());
    xxh3_64_with_seed(transcript.path.as_os_str().as_bytes(), seed)
}

pub fn pack_path(folder: &Path, pack: u64) -> PathBuf {
    folder.join(format!("{pack:016x}.bookmarks"))
}

/// One commit of the index.
#[derive(Debug)]
pub struct Catalogue {
    pub folder: PathBuf,
    pub header: Header,
    pub segments: Vec<Segment>,
    bytes: OwnedBytes,
    /// Where the table of slots starts, and how many it has.
    table: (usize, usize),
}

impl Catalogue {
    /// `None` if there is none, or it is of another version.
    pub fn open(folder: &Path) -> Result<Option<Self>> {
        // A writer may commit, and delete a segment, between our reading the catalogue and mapping that segment.
        Self::open_once(folder).or_else(|_| Self::open_once(folder))
    }

    fn open_once(folder: &Path) -> Result<Option<Self>> {
        if !folder.join(NAME).exists() {
            return Ok(None);
        }
        let bytes = map(folder, NAME)?;
        let Some(body) = bytes.strip_prefix(VERSION.as_bytes()) else { return Ok(None) };
        let ((header, count, length), rest): ((Header, usize, usize), _) =
            postcard::take_from_bytes(body).map_err(corrupt)?;
        if rest.len() != length || count.saturating_mul(SLOT_WORDS * 8) > length {
            return Err(corrupt("the catalogue is cut short"));
        }
        let segments = header
            .segments
            .iter()
            .enumerate()
            .map(|(index, info)| Segment::open(folder, info, index < OPEN_LIMIT))
            .collect::<Result<_>>()?;
        Ok(Some(Self { folder: folder.to_owned(), header, segments, table: (bytes.len() - length, count), bytes }))
    }

    /// Replaces the catalogue, then deletes what it no longer names. `rows` are slots with their encoded [`File`]s.
    pub fn commit(folder: &Path, header: &Header, mut rows: Vec<(Slot, &[u8])>) -> Result<()> {
        rows.sort_unstable_by_key(|(slot, _)| slot.id);
        let mut offset = rows.len() * SLOT_WORDS * 8;
        let length = offset + rows.iter().map(|(_, row)| row.len()).sum::<usize>();
        let mut bytes = postcard::to_extend(&(header, rows.len(), length), Vec::from(VERSION)).map_err(corrupt)?;
        bytes.reserve(length);
        for (slot, row) in &rows {
            let place = (offset as u64) << 24 | row.len() as u64;
            let words: [u64; SLOT_WORDS] =
                [slot.id.into(), slot.key, slot.stamp.size, slot.stamp.version, slot.pack, place];
            bytes.extend_from_slice(words.map(u64::to_le_bytes).as_flattened());
            offset += row.len();
        }
        rows.iter().for_each(|(_, row)| bytes.extend_from_slice(row));
        atomic::write_cache(&folder.join(NAME), &bytes)?;

        let packs: std::collections::HashSet<_> = rows.iter().map(|(slot, _)| slot.pack).collect();
        let mut named: Vec<_> = packs.into_iter().map(|pack| pack_path(folder, pack)).collect();
        named.extend(header.segments.iter().map(|segment| segment.path(folder)).chain([folder.join(NAME)]));
        named.sort();
        for path in fs_err::read_dir(folder)?.flatten().map(|entry| entry.path()) {
            if named.binary_search(&path).is_err() && path.extension().is_none_or(|extension| extension != "lock") {
                atomic::discard(&path);
            }
        }
        Ok(())
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.bytes.as_slice() == other.bytes.as_slice()
    }

    fn table(&self) -> &[[[u8; 8]; SLOT_WORDS]] {
        let (start, count) = self.table;
        &self.bytes[start..].as_chunks().0.as_chunks().0[..count]
    }

    /// Each slot with its encoded row, in the order of their ids.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (Slot, &[u8])> {
        self.table().iter().map(|words| self.row(words))
    }

    fn row(&self, words: &[[u8; 8]; SLOT_WORDS]) -> (Slot, &[u8]) {
        let [id, key, size, version, pack, place] = words.map(u64::from_le_bytes);
        let row = self.bytes[self.table.0..]
            .get((place >> 24) as usize..)
            .and_then(|rest| rest.get(..(place & 0xff_ffff) as usize));
        (Slot { id: id as FileId, key, stamp: Stamp { size, version }, pack }, row.unwrap_or_default())
    }

    fn find(&self, id: FileId) -> Option<&[[u8; 8]; SLOT_WORDS]> {
        let table = self.table();
        table.binary_search_by_key(&u64::from(id), |words| u64::from_le_bytes(words[0])).ok().map(|index| &table[index])
    }

    pub fn contains(&self, id: FileId) -> bool {
        self.find(id).is_some()
    }

    pub fn file(&self, id: FileId) -> Result<File> {
        postcard::from_bytes(self.row(self.find(id).ok_or_else(|| corrupt("a file is missing"))?).1).map_err(corrupt)
    }

    pub fn files(&self) -> Result<Vec<File>> {
        self.rows().map(|(_, row)| postcard::from_bytes(row).map_err(corrupt)).collect()
    }

    pub fn bookmark(&self, file: &File) -> Result<Bookmark> {
        Bookmark::from_bytes(&self.shelved(file.bookmark)?).ok_or_else(|| corrupt("a bookmark can't be read"))
    }

    pub fn spends(&self, file: &File) -> Result<Vec<ResponseUsage>> {
        Bookmark::responses_from_bytes(&self.shelved(file.bookmark)?).ok_or_else(|| corrupt("a bookmark can't be read"))
    }

    fn shelved(&self, shelf: Shelf) -> Result<Vec<u8>> {
        let (pack, length) = read::open_regular(&pack_path(&self.folder, shelf.pack)).map_err(corrupt)?;
        let mut bytes = vec![0; shelf.length.min(length as usize)];
        std::os::unix::fs::FileExt::read_exact_at(pack.file(), &mut bytes, shelf.offset).map_err(corrupt)?;
        if xxh3_64(&bytes) != shelf.hash {
            return Err(corrupt("a bookmark has changed"));
        }
        zstd::decode_all(bytes.as_slice()).map_err(corrupt)
    }

    /// The size of the index on disk.
    pub fn bytes_on_disk(&self) -> u64 {
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
    }
}
