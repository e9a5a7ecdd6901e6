//! Turns one thread's messages into segments, in bounded memory.

use std::path::Path;

use tantivy::directory::{Directory, RamDirectory};
use tantivy::index::SegmentComponent;
use tantivy::indexer::SingleSegmentIndexWriter;
use wb_core::Result;
use wb_harness::transcript::Entry;

use super::inverter::Inverter;
use super::segment::{self, Contents, SegmentInfo};
use super::{FileId, IndexedMessage, Tier, corrupt, fields};

/// Tantivy sizes a table of terms by this, and that stays empty.
const TANTIVY_BUDGET: usize = 1 << 20;

/// The parts of a segment that tantivy writes empty, and the [`Inverter`] writes again.
const WORD_PARTS: [SegmentComponent; 4] =
    [SegmentComponent::Terms, SegmentComponent::Postings, SegmentComponent::Positions, SegmentComponent::FieldNorms];

pub struct Writer<'a> {
    folder: &'a Path,
    /// In bytes. Past it the unfinished segment is stored and another begun.
    budget: usize,
    unfinished: Option<UnfinishedSegment>,
    stored: Vec<SegmentInfo>,
}

struct UnfinishedSegment {
    words: Inverter,
    /// Takes all of a message but its words.
    columns: SingleSegmentIndexWriter,
    memory: RamDirectory,
    contents: Contents,
}

impl UnfinishedSegment {
    fn new() -> Result<Self> {
        let memory = RamDirectory::create();
        let columns =
            segment::builder().single_segment_index_writer(memory.clone(), TANTIVY_BUDGET).map_err(corrupt)?;
        Ok(Self { words: Inverter::default(), columns, memory, contents: Contents::default() })
    }

    fn store(self, folder: &Path) -> Result<SegmentInfo> {
        let index = self.columns.finalize().map_err(corrupt)?;
        let [segment] = &index.searchable_segments().map_err(corrupt)?[..] else {
            return Err(corrupt("no segment was built"));
        };
        for part in WORD_PARTS {
            self.memory.delete(&segment.relative_path(part)).map_err(corrupt)?;
        }
        self.words.write(segment).map_err(corrupt)?;
        let (info, file) = segment::stage(folder, &index, &self.memory, self.contents)?;
        file.replace_cache()?;
        Ok(info)
    }
}

impl<'a> Writer<'a> {
    pub fn new(folder: &'a Path, budget: usize) -> Self {
        Self { folder, budget, unfinished: None, stored: Vec::new() }
    }

    pub fn add(&mut self, file: FileId, entry: &Entry<'_>) -> Result<()> {
        let segment = match &mut self.unfinished {
            Some(segment) => segment,
            empty => empty.insert(UnfinishedSegment::new()?),
        };
        let tier = Tier::of(entry);
        segment.columns.add_document(fields::document(&IndexedMessage::new(file, entry))).map_err(corrupt)?;
        let words = segment.words.add(tier, entry.text);
        segment.contents.words[tier as usize] += u64::from(words);
        segment.contents.messages[tier as usize] += 1;
        segment.contents.runs.add(file, entry.position.sequence, 1);
        if segment.words.memory() > self.budget { self.store() } else { Ok(()) }
    }

    fn store(&mut self) -> Result<()> {
        if let Some(segment) = self.unfinished.take() {
            self.stored.push(segment.store(self.folder)?);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<SegmentInfo>> {
        self.store()?;
        Ok(self.stored)
    }
}
