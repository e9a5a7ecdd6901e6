//! A tantivy segment, built in memory and stored as one file, which makes it one `mmap` to open.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tantivy::directory::{Directory, FileHandle, OwnedBytes, RamDirectory};
use tantivy::index::SegmentId;
use tantivy::{Index, IndexBuilder, IndexSettings};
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
    bytes: OwnedBytes,
}

impl Segment {
    pub fn open(folder: &Path, info: &SegmentInfo) -> Result<Self> {
        let bytes = map(folder, &info.file_name())?;
        if bytes.len() != info.bytes() {
            return Err(corrupt("a segment is cut short"));
        }
        Ok(Self { info: info.clone(), bytes })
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
