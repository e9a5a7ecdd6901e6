//! Turns one thread's messages into segments, in bounded memory.

use std::path::Path;

use tantivy::directory::{Directory, RamDirectory};
use tantivy::index::SegmentComponent;
use tantivy::indexer::SingleSegmentIndexWriter;
use wb_core::Result;
use wb_harness::transcript::Entry;

use super::inverter::Inverter;
use super::segment::{self, SegmentInfo};
use super::{FileId, corrupt, fields};
use crate::rank::Tier;

pub struct Writer<'a> {
    folder: &'a Path,
    /// In bytes. Past it the open segment is stored and another begun.
    budget: usize,
    open: Option<Open>,
    stored: Vec<SegmentInfo>,
}

struct Open {
    words: Inverter,
    /// Takes all of a message but its words.
    columns: SingleSegmentIndexWriter,
    memory: RamDirectory,
    messages: [u32; 4],
}

/// Tantivy sizes a table of terms by this, and that stays empty.
const TANTIVY_BUDGET: usize = 1 << 20;

impl<'a> Writer<'a> {
    pub fn new(folder: &'a Path, budget: usize) -> Self {
        Self { folder, budget, open: None, stored: Vec::new() }
    }

    pub fn add(&mut self, file: FileId, entry: &Entry<'_>) -> Result<()> {
        let open = match &mut self.open {
            Some(open) => open,
            empty => {
                let memory = RamDirectory::create();
                let columns =
                    segment::builder().single_segment_index_writer(memory.clone(), TANTIVY_BUDGET).map_err(corrupt)?;
                empty.insert(Open { words: Inverter::default(), columns, memory, messages: [0; 4] })
            }
        };
        let tier = Tier::of(entry);
        open.columns.add_document(fields::document(file, entry)).map_err(corrupt)?;
        open.words.add(tier, entry.text);
        open.messages[tier as usize] += 1;
        if open.words.memory() > self.budget { self.store() } else { Ok(()) }
    }

    fn store(&mut self) -> Result<()> {
        let Some(Open { words, columns, memory, messages }) = self.open.take() else { return Ok(()) };
        let index = columns.finalize().map_err(corrupt)?;
        let [segment] = &index.searchable_segments().map_err(corrupt)?[..] else {
            return Err(corrupt("no segment was built"));
        };
        // Tantivy has written these empty, and we write them again.
        for part in [
            SegmentComponent::Terms,
            SegmentComponent::Postings,
            SegmentComponent::Positions,
            SegmentComponent::FieldNorms,
        ] {
            memory.delete(&segment.relative_path(part)).map_err(corrupt)?;
        }
        words.write(segment).map_err(corrupt)?;
        self.stored.push(segment::store(self.folder, &index, &memory, messages)?);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<SegmentInfo>> {
        self.store()?;
        Ok(self.stored)
    }
}
