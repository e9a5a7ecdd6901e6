//! The list of what is indexed. It is mapped, and a row is decoded only when it is asked for.
//!
//! After its header come a table of [`Slot`]s, the table of [responses](super::responses), and a row for each file.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tantivy::directory::OwnedBytes;
use wb_core::{Result, Time};
use wb_harness::transcript::Stamp;
use wb_store::atomic;

use super::responses::{self, Holder};
use super::segment::{self, Segment, SegmentInfo};
use super::{FileId, IndexedFile, bookmarks, corrupt, folder, session_key};

const NAME: &str = "catalogue";
const SIGNATURE: &str = "wb history index\n";

/// How many segments keep a file descriptor. macOS allows a process 256, and we may have three commits open.
const OPEN_LIMIT: usize = 64;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Header {
    pub next_file: FileId,
    pub segments: Vec<SegmentInfo>,
    /// Of the purged secrets that were kept out.
    pub blocklist: u64,
}

/// The lengths of what follows the header, in bytes.
#[derive(Serialize, Deserialize)]
struct Lengths {
    slots: usize,
    responses: usize,
    rows: usize,
}

/// What is asked of every file at once, by the check for changes and by `list`. It is stored in a fixed width.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub id: FileId,
    /// See [`super::file::transcript_key`].
    pub key: u64,
    pub stamp: Stamp,
    /// The pack that holds its bookmark.
    pub pack: u64,
    /// See [`session_key`]. `None` if the file names no session, or has no message.
    pub session: Option<u64>,
    pub updated: Option<Time>,
    pub is_subagent: bool,
    pub is_named: bool,
    pub is_damaged: bool,
    pub is_unread: bool,
}

type StoredSlot = [[u8; 8]; 8];

const ROW_LENGTH_BITS: u32 = 24;

impl Slot {
    pub fn new(file: &IndexedFile, key: u64, stamp: Stamp) -> Self {
        Self {
            id: file.id,
            key,
            stamp,
            pack: file.bookmark.pack,
            session: file.session().filter(|_| file.facts.messages > 0).map(|session| session_key(&session)),
            updated: file.facts.updated,
            is_subagent: file.facts.parent.is_some(),
            is_named: file.facts.name.is_some(),
            is_damaged: file.is_damaged,
            is_unread: file.is_unread,
        }
    }

    /// `row` is where its row lies among the rows.
    fn encode(&self, row: &Range<usize>) -> StoredSlot {
        let flags = u64::from(self.is_subagent)
            | u64::from(self.is_named) << 1
            | u64::from(self.is_damaged) << 2
            | u64::from(self.is_unread) << 3;
        let updated = self.updated.map_or(-1, Time::millis).cast_unsigned();
        let row = (row.start as u64) << ROW_LENGTH_BITS | row.len() as u64;
        let Self { key, stamp, pack, .. } = *self;
        [
            flags << 32 | u64::from(self.id),
            key,
            stamp.size,
            stamp.version,
            pack,
            self.session.unwrap_or(0),
            updated,
            row,
        ]
        .map(u64::to_le_bytes)
    }

    fn decode(stored: &StoredSlot) -> (Self, Range<usize>) {
        let [id_and_flags, key, size, version, pack, session, updated, row] = stored.map(u64::from_le_bytes);
        let slot = Self {
            id: id_and_flags as FileId,
            key,
            stamp: Stamp { size, version },
            pack,
            session: (session != 0).then_some(session),
            updated: Time::from_millis(updated.cast_signed()),
            is_subagent: id_and_flags >> 32 & 1 != 0,
            is_named: id_and_flags >> 32 & 2 != 0,
            is_damaged: id_and_flags >> 32 & 4 != 0,
            is_unread: id_and_flags >> 32 & 8 != 0,
        };
        let start = (row >> ROW_LENGTH_BITS) as usize;
        (slot, start..start + (row % (1 << ROW_LENGTH_BITS)) as usize)
    }
}

/// The start of a row, which can be read without decoding the rest.
#[derive(Debug, Serialize, Deserialize)]
pub struct Label<'a> {
    /// The session's id. It is empty if the file names none.
    pub session: &'a str,
    /// The session's name, or empty.
    pub name: &'a str,
}

pub fn encode_row(file: &IndexedFile) -> Result<Vec<u8>> {
    let session = file.session().map(|session| session.to_string()).unwrap_or_default();
    let label = Label { session: &session, name: file.facts.name.as_deref().unwrap_or_default() };
    postcard::to_stdvec(&(label, file)).map_err(corrupt)
}

fn decode_row(row: &[u8]) -> Result<IndexedFile> {
    postcard::from_bytes::<(Label<'_>, IndexedFile)>(row).map(|(_, file)| file).map_err(corrupt)
}

/// One commit of the index.
#[derive(Debug)]
pub struct Catalogue {
    pub folder: PathBuf,
    pub header: Header,
    pub segments: Vec<Segment>,
    slots: OwnedBytes,
    responses: OwnedBytes,
    rows: OwnedBytes,
}

impl Catalogue {
    /// `None` if there is none.
    pub fn open(folder: &Path) -> Result<Option<Self>> {
        // A writer may commit, and delete a segment, between our reading the catalogue and mapping that segment.
        Self::open_once(folder).or_else(|_| Self::open_once(folder))
    }

    fn open_once(folder: &Path) -> Result<Option<Self>> {
        if !folder.join(NAME).exists() {
            return Ok(None);
        }
        let bytes = folder::map(folder, NAME)?;
        let Some(body) = bytes.strip_prefix(SIGNATURE.as_bytes()) else { return Ok(None) };
        let ((header, lengths), tables) = postcard::take_from_bytes::<(Header, Lengths)>(body).map_err(corrupt)?;
        if lengths.slots.saturating_add(lengths.responses).saturating_add(lengths.rows) != tables.len() {
            return Err(corrupt("the catalogue is cut short"));
        }
        let (slots, rest) = bytes.slice(bytes.len() - tables.len()..bytes.len()).split(lengths.slots);
        let (responses, rows) = rest.split(lengths.responses);
        let open_segment = |(index, info)| Segment::open(folder, info, index < OPEN_LIMIT);
        let segments = header.segments.iter().enumerate().map(open_segment).collect::<Result<_>>()?;
        Ok(Some(Self { folder: folder.to_owned(), header, segments, slots, responses, rows }))
    }

    /// Replaces the catalogue, then deletes what it no longer names. Each slot comes with its [encoded](encode_row) row.
    pub fn commit(folder: &Path, header: &Header, mut files: Vec<(Slot, &[u8])>, responses: &[Holder]) -> Result<()> {
        files.sort_unstable_by_key(|(slot, _)| slot.id);
        let lengths = Lengths {
            slots: files.len() * size_of::<StoredSlot>(),
            responses: size_of_val(responses),
            rows: files.iter().map(|(_, row)| row.len()).sum(),
        };
        let mut bytes = postcard::to_extend(&(header, &lengths), Vec::from(SIGNATURE)).map_err(corrupt)?;
        bytes.reserve(lengths.slots + lengths.responses + lengths.rows);
        let mut row_start = 0;
        for (slot, row) in &files {
            bytes.extend_from_slice(slot.encode(&(row_start..row_start + row.len())).as_flattened());
            row_start += row.len();
        }
        bytes.extend_from_slice(responses.as_flattened());
        files.iter().for_each(|(_, row)| bytes.extend_from_slice(row));
        atomic::write_cache(&folder.join(NAME), &bytes)?;
        remove_unnamed(folder, header, files.iter().map(|(slot, _)| slot.pack).collect())
    }

    pub fn has_same_files_as(&self, other: &Self) -> bool {
        self.slots.as_slice() == other.slots.as_slice()
    }

    fn stored_slots(&self) -> &[StoredSlot] {
        self.slots.as_chunks().0.as_chunks().0
    }

    /// Each slot with its encoded row, in the order of their ids.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (Slot, &[u8])> {
        self.stored_slots().iter().map(|stored| self.row(stored))
    }

    pub fn slots(&self) -> impl ExactSizeIterator<Item = Slot> {
        self.stored_slots().iter().map(|stored| Slot::decode(stored).0)
    }

    fn row(&self, stored: &StoredSlot) -> (Slot, &[u8]) {
        let (slot, row) = Slot::decode(stored);
        (slot, self.rows.get(row).unwrap_or_default())
    }

    fn find(&self, id: FileId) -> Option<&StoredSlot> {
        let slots = self.stored_slots();
        let index = slots.binary_search_by_key(&id, |stored| u64::from_le_bytes(stored[0]) as FileId).ok()?;
        Some(&slots[index])
    }

    fn row_of(&self, id: FileId) -> Result<(Slot, &[u8])> {
        self.find(id).map(|stored| self.row(stored)).ok_or_else(|| corrupt("a file is missing"))
    }

    pub fn contains(&self, id: FileId) -> bool {
        self.find(id).is_some()
    }

    pub fn slot(&self, id: FileId) -> Result<Slot> {
        Ok(self.row_of(id)?.0)
    }

    pub fn label(&self, id: FileId) -> Result<Label<'_>> {
        postcard::from_bytes(self.row_of(id)?.1).map_err(corrupt)
    }

    pub fn labels(&self) -> impl Iterator<Item = (Slot, Result<Label<'_>>)> {
        self.rows().map(|(slot, row)| (slot, postcard::from_bytes(row).map_err(corrupt)))
    }

    pub fn file(&self, id: FileId) -> Result<IndexedFile> {
        decode_row(self.row_of(id)?.1)
    }

    pub fn files(&self) -> Result<Vec<IndexedFile>> {
        self.rows().map(|(_, row)| decode_row(row)).collect()
    }

    pub fn responses(&self) -> &[Holder] {
        self.responses.as_chunks().0
    }

    /// The files that may hold the model response with this key.
    pub fn files_holding(&self, response: u64) -> impl Iterator<Item = FileId> {
        responses::files_holding(self.responses(), response)
    }

    /// The size of the index on disk.
    pub fn bytes_on_disk(&self) -> u64 {
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
    }
}

/// Deletes the segments and packs that a commit doesn't name, and what dead writers left unfinished.
fn remove_unnamed(folder: &Path, header: &Header, packs: HashSet<u64>) -> Result<()> {
    let packs = packs.into_iter().map(|pack| bookmarks::pack_path(folder, pack));
    let named: HashSet<PathBuf> = header.segments.iter().map(|segment| segment.path(folder)).chain(packs).collect();
    for path in fs_err::read_dir(folder)?.flatten().map(|entry| entry.path()) {
        let is_ours = path.extension().is_some_and(|kind| kind == segment::EXTENSION || kind == bookmarks::EXTENSION);
        if is_ours && !named.contains(&path) {
            atomic::discard(&path);
        }
    }
    atomic::sweep(folder);
    Ok(())
}
