//! A tantivy segment, built in memory and stored as one file, which makes it quick to open.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tantivy::directory::{Directory, FileHandle, FileSlice, OwnedBytes, RamDirectory};
use tantivy::index::SegmentId;
use tantivy::{HasLen, Index, IndexBuilder, IndexSettings};
use wb_core::Result;
use wb_store::atomic::Staged;

use super::blocks::{self, Packed};
use super::fields::SCHEMA;
use super::mount::Mount;
use super::{corrupt, map};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SegmentInfo {
    pub id: String,
    /// How many messages it has in each tier.
    pub messages: [u32; 4],
    /// Tantivy's files, in the order in which they are stored.
    parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Part {
    extension: String,
    stored: usize,
    /// Its own length, if it is stored in compressed blocks.
    unpacked: Option<usize>,
}

/// Postings and positions. A query reads little of them, and all of some other parts.
const COMPRESSED: [&str; 2] = ["idx", "pos"];

impl SegmentInfo {
    pub fn path(&self, folder: &Path) -> PathBuf {
        folder.join(self.file_name())
    }

    fn file_name(&self) -> String {
        format!("{}.segment", self.id)
    }

    pub fn bytes(&self) -> usize {
        self.parts.iter().fold(0, |sum, part| sum.saturating_add(part.stored))
    }

    pub fn max_doc(&self) -> u32 {
        self.messages.iter().fold(0, |sum, count| sum.saturating_add(*count))
    }
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub info: SegmentInfo,
    bytes: FileSlice,
}

impl Segment {
    /// `keep_open` costs a file descriptor, and makes small reads faster.
    pub fn open(folder: &Path, info: &SegmentInfo, keep_open: bool) -> Result<Self> {
        let mapped = map(folder, &info.file_name())?;
        if mapped.len() != info.bytes() {
            return Err(corrupt("a segment is cut short"));
        }
        let file = keep_open.then(|| File::open(info.path(folder)).ok()).flatten();
        Ok(Self { info: info.clone(), bytes: FileSlice::new(Arc::new(Stored { mapped, file })) })
    }
}

/// A segment's file. A query makes a few dozen small reads all over it, and the page fault behind each was half of
/// its time, so those are plain reads. Large ones, of which it uses little, come from the mapping.
#[derive(Debug)]
struct Stored {
    mapped: OwnedBytes,
    file: Option<File>,
}

const SMALL_READ: usize = 24 << 10;

impl HasLen for Stored {
    fn len(&self) -> usize {
        self.mapped.len()
    }
}

impl FileHandle for Stored {
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        let Some(file) = self.file.as_ref().filter(|_| range.len() <= SMALL_READ) else {
            return Ok(self.mapped.slice(range));
        };
        let mut bytes = vec![0; range.len()];
        file.read_exact_at(&mut bytes, range.start as u64)?;
        Ok(OwnedBytes::new(bytes))
    }
}

pub fn settings() -> IndexSettings {
    IndexSettings { docstore_compress_dedicated_thread: false, ..IndexSettings::default() }
}

pub fn builder() -> IndexBuilder {
    Index::builder().schema(SCHEMA.clone()).settings(settings())
}

/// An index with no segments of its own, and ours as tantivy's.
pub fn mount(segments: &[Segment]) -> Result<(Index, Vec<tantivy::Segment>)> {
    let mut files = std::collections::HashMap::new();
    for Segment { info, bytes } in segments {
        let mut rest = bytes.clone();
        for part in &info.parts {
            let (bytes, after) = rest.split(part.stored);
            let file: Arc<dyn FileHandle> = match part.unpacked {
                Some(length) => Arc::new(Packed { bytes, length }),
                None => Arc::new(bytes),
            };
            files.insert(format!("{}.{}", info.id, part.extension).into(), file);
            rest = after;
        }
    }
    let index = Index::create(Mount::new(files), SCHEMA.clone(), settings()).map_err(corrupt)?;
    let adopt = |segment: &Segment| {
        let id = SegmentId::from_uuid_string(&segment.info.id).map_err(corrupt)?;
        Ok(index.segment(index.new_segment_meta(id, segment.info.max_doc())))
    };
    let adopted = segments.iter().map(adopt).collect::<Result<_>>()?;
    Ok((index, adopted))
}

/// Stores the one segment of `index`, whose files are in `memory`.
pub fn store(folder: &Path, index: &Index, memory: &RamDirectory, messages: [u32; 4]) -> Result<SegmentInfo> {
    let metas = index.load_metas().map_err(corrupt)?;
    let id = metas.segments.first().ok_or_else(|| corrupt("no segment was built"))?.id().uuid_string();
    let mut info = SegmentInfo { id, messages, parts: Vec::new() };
    let mut packed = Staged::new(&info.path(folder))?;
    for path in metas.list_segment_files() {
        if let (Ok(part), Some(extension)) = (memory.open_read(&path), path.extension()) {
            let bytes = part.read_bytes()?;
            let extension = extension.to_string_lossy().into_owned();
            let blocks = COMPRESSED.contains(&extension.as_str()).then(|| blocks::pack(&bytes)).transpose()?;
            let stored = blocks.as_deref().unwrap_or(&bytes);
            packed.write_all(stored)?;
            info.parts.push(Part { extension, stored: stored.len(), unpacked: blocks.as_ref().map(|_| bytes.len()) });
        }
    }
    packed.replace_cache()?;
    Ok(info)
}
