//! A tantivy segment, stored as one file, which makes it quick to open.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tantivy::directory::{Directory, FileHandle, FileSlice, OwnedBytes};
use tantivy::index::SegmentId;
use tantivy::{HasLen, Index, IndexBuilder, IndexSettings};
use wb_core::Result;
use wb_store::atomic::Staged;
use wb_store::unix;

use super::blocks::{self, Packed};
use super::fields::SCHEMA;
use super::mount::Mount;
use super::runs::{Runs, RunsWriter};
use super::{corrupt, folder};

pub const EXTENSION: &str = "segment";

/// The one part that is not tantivy's.
const RUNS: &str = "runs";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SegmentInfo {
    pub id: String,
    /// How many messages it has in each tier.
    pub messages: [u32; 4],
    /// How many words those have in all.
    pub words: [u64; 4],
    /// Its files, in the order in which they are stored.
    parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Part {
    extension: String,
    stored: usize,
    /// Its own length, if it is stored in compressed blocks.
    unpacked: Option<usize>,
}

/// Postings, positions, and the store of documents, which are all empty. A query reads little of these, and all of some
/// other parts.
const COMPRESSED: [&str; 3] = ["idx", "pos", "store"];

impl SegmentInfo {
    pub fn path(&self, folder: &Path) -> PathBuf {
        folder.join(self.file_name())
    }

    fn file_name(&self) -> String {
        format!("{}.{EXTENSION}", self.id)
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
        let mapped = folder::map(folder, &info.file_name())?;
        if mapped.len() != info.bytes() {
            return Err(corrupt("a segment is cut short"));
        }
        let file = keep_open.then(|| File::open(info.path(folder)).ok()).flatten();
        Ok(Self { info: info.clone(), bytes: FileSlice::new(Arc::new(Stored { mapped, file })) })
    }

    fn parts(&self) -> impl Iterator<Item = (&Part, FileSlice)> {
        self.info.parts.iter().scan(0, |start, part| {
            *start += part.stored;
            Some((part, self.bytes.slice(*start - part.stored..*start)))
        })
    }

    pub fn runs(&self) -> Result<Runs> {
        let found = self.parts().find(|(part, _)| part.extension == RUNS);
        let (_, bytes) = found.ok_or_else(|| corrupt("a segment lacks its runs"))?;
        bytes.read_bytes().map(Runs).map_err(corrupt)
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
        unix::read_exact_at(file, &mut bytes, range.start as u64)?;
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
    for segment in segments {
        for (part, bytes) in segment.parts() {
            let file: Arc<dyn FileHandle> = match part.unpacked {
                Some(length) => Arc::new(Packed::new(bytes, length)),
                None => Arc::new(bytes),
            };
            files.insert(format!("{}.{}", segment.info.id, part.extension).into(), file);
        }
    }
    let index = Index::create(Mount::showing(files), SCHEMA.clone(), settings()).map_err(corrupt)?;
    let adopt = |segment: &Segment| {
        let id = SegmentId::from_uuid_string(&segment.info.id).map_err(corrupt)?;
        Ok(index.segment(index.new_segment_meta(id, segment.info.max_doc())))
    };
    let adopted = segments.iter().map(adopt).collect::<Result<_>>()?;
    Ok((index, adopted))
}

/// What we know of a new segment that tantivy doesn't.
#[derive(Default)]
pub struct Contents {
    /// By tier, as in [`SegmentInfo`].
    pub messages: [u32; 4],
    pub words: [u64; 4],
    pub runs: RunsWriter,
}

/// Packs the one segment of `index`, whose files are in `directory`. The caller puts the file in place.
pub fn stage(
    folder: &Path,
    index: &Index,
    directory: &dyn Directory,
    contents: Contents,
) -> Result<(SegmentInfo, Staged)> {
    let metas = index.load_metas().map_err(corrupt)?;
    let id = metas.segments.first().ok_or_else(|| corrupt("no segment was built"))?.id().uuid_string();
    let mut info = SegmentInfo { id, messages: contents.messages, words: contents.words, parts: Vec::new() };
    let mut staged = Staged::new(&info.path(folder))?;
    for path in metas.list_segment_files() {
        if let (Ok(file), Some(extension)) = (directory.open_read(&path), path.extension().and_then(|it| it.to_str())) {
            info.parts.push(write_part(extension, &file, &mut staged)?);
        }
    }
    info.parts.push(write_part(RUNS, &contents.runs.into_bytes().into(), &mut staged)?);
    Ok((info, staged))
}

fn write_part(extension: &str, file: &FileSlice, out: &mut Staged) -> io::Result<Part> {
    let mut part = Part { extension: extension.to_owned(), stored: file.len(), unpacked: None };
    if COMPRESSED.contains(&extension) {
        part.stored = blocks::pack(file, out)?;
        part.unpacked = Some(file.len());
    } else {
        blocks::each_chunk(file, |chunk| out.write_all(chunk))?;
    }
    Ok(part)
}
