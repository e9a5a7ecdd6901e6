//! Turns one thread's messages into segments, in bounded memory.

use std::path::Path;

use tantivy::directory::RamDirectory;
use tantivy::indexer::SingleSegmentIndexWriter;
use wb_core::Result;
use wb_harness::transcript::Entry;

use super::segment::{self, SegmentInfo};
use super::{FileId, corrupt, fields};
use crate::blocklist::Blocklist;
use crate::rank::Tier;

pub struct Writer<'a> {
    folder: &'a Path,
    blocklist: &'a Blocklist,
    /// In bytes. Past it the open segment is stored and another begun.
    budget: usize,
    open: Option<Open>,
    stored: Vec<SegmentInfo>,
}

struct Open {
    writer: SingleSegmentIndexWriter,
    memory: RamDirectory,
    messages: [u32; 4],
}

impl<'a> Writer<'a> {
    pub fn new(folder: &'a Path, blocklist: &'a Blocklist, budget: usize) -> Self {
        Self { folder, blocklist, budget, open: None, stored: Vec::new() }
    }

    pub fn add(&mut self, file: FileId, entry: &Entry<'_>) -> Result<()> {
        let open = match &mut self.open {
            Some(open) => open,
            empty => {
                let memory = RamDirectory::create();
                let writer =
                    segment::builder().single_segment_index_writer(memory.clone(), self.budget).map_err(corrupt)?;
                empty.insert(Open { writer, memory, messages: [0; 4] })
            }
        };
        let tier = Tier::of(entry);
        open.writer
            .add_document(fields::document(file, entry, tier, &self.blocklist.masked(entry.text)))
            .map_err(corrupt)?;
        open.messages[tier as usize] += 1;
        if open.writer.mem_usage() > self.budget { self.store() } else { Ok(()) }
    }

    fn store(&mut self) -> Result<()> {
        if let Some(Open { writer, memory, messages }) = self.open.take() {
            let index = writer.finalize().map_err(corrupt)?;
            self.stored.push(segment::store(self.folder, &index, &memory, messages)?);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<SegmentInfo>> {
        self.store()?;
        Ok(self.stored)
    }
}
