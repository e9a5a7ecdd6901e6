//! Merges small segments, and drops the entries of transcripts that are gone. A search never does this itself.

use std::path::Path;

use tantivy::SegmentReader;
use tantivy::directory::{OwnedBytes, RamDirectory};
use tantivy::fastfield::AliveBitSet;
use wb_core::Result;
use wb_store::Lock;

use super::fields::{Columns, text_field};
use super::segment::{self, Segment};
use super::{Catalogue, corrupt, lock_for_writing};
use crate::rank::Tier;

/// A merge is built in memory, so segments past this size are left as they are.
const FULL_BYTES: usize = 8 << 20;

/// This many small segments slow a search enough to be worth a merge.
const SMALL_LIMIT: usize = 24;

pub fn wants_compaction(catalogue: &Catalogue) -> bool {
    let indexed: u64 = catalogue.segments.iter().map(|segment| u64::from(segment.info.max_doc())).sum();
    let alive = || catalogue.files().map_or(indexed, |files| files.iter().map(|file| file.facts.messages).sum());
    catalogue.segments.iter().filter(|segment| segment.info.bytes() < FULL_BYTES / 2).count() > SMALL_LIMIT
        || (indexed > 10_000 && alive() < indexed / 2)
}

/// What of a segment is still wanted.
struct Census {
    segment: Segment,
    alive: Vec<bool>,
    messages: [u32; 4],
}

impl Census {
    fn take(catalogue: &Catalogue, segment: &Segment) -> Result<Self> {
        let (_, mounted) = segment::mount(std::slice::from_ref(segment))?;
        let reader = SegmentReader::open(&mounted[0]).map_err(corrupt)?;
        let columns = Columns::open(&reader).map_err(corrupt)?;
        let alive: Vec<_> = (0..reader.max_doc()).map(|doc| catalogue.contains(columns.file(doc))).collect();
        let mut messages = [0; 4];
        for tier in Tier::BEST_FIRST {
            let lengths = reader.get_fieldnorms_reader(text_field(tier)).map_err(corrupt)?;
            messages[tier as usize] =
                (0..).zip(&alive).filter(|(doc, alive)| **alive && lengths.fieldnorm_id(*doc) > 0).count() as u32;
        }
        // Messages without a word belong to no field, but must be counted somewhere.
        messages[0] += alive.iter().filter(|alive| **alive).count() as u32 - messages.iter().sum::<u32>();
        Ok(Self { segment: segment.clone(), alive, messages })
    }

    fn living(&self) -> usize {
        self.messages.iter().sum::<u32>() as usize
    }

    fn is_mostly_alive(&self) -> bool {
        self.living() * 4 >= self.alive.len() * 3
    }

    fn living_bytes(&self) -> usize {
        self.segment.info.bytes() * self.living() / self.alive.len().max(1)
    }

    /// Tantivy's form: the number of bits, then the bits in 64-bit words.
    fn bits(&self) -> AliveBitSet {
        let words = self
            .alive
            .chunks(64)
            .map(|docs| docs.iter().rev().fold(0_u64, |word, alive| word << 1 | u64::from(*alive)));
        let length = (self.alive.len() as u32).to_le_bytes();
        AliveBitSet::open(OwnedBytes::new(
            length.into_iter().chain(words.flat_map(u64::to_le_bytes)).collect::<Vec<_>>(),
        ))
    }
}

/// It takes the write lock only to commit, so searches go on refreshing the index meanwhile.
pub fn compact(folder: &Path) -> Result<()> {
    let Some(_merging) = Lock::try_acquire(&folder.join("merge.lock"))? else { return Ok(()) };
    let Some(catalogue) = Catalogue::open(folder)? else { return Ok(()) };
    let mut wanted =
        catalogue.segments.iter().map(|segment| Census::take(&catalogue, segment)).collect::<Result<Vec<_>>>()?;
    wanted.retain(|census| census.segment.info.bytes() < FULL_BYTES / 2 || !census.is_mostly_alive());
    wanted.sort_by_key(Census::living_bytes);
    let mut rest = wanted.as_slice();
    while !rest.is_empty() {
        let mut bytes = 0;
        let fitting = rest.iter().take_while(|census| {
            let has_room = bytes < FULL_BYTES;
            bytes += census.living_bytes();
            has_room
        });
        let (group, later) = rest.split_at(fitting.count());
        if group.len() > 4 || !group.iter().all(Census::is_mostly_alive) {
            merge(folder, group)?;
        }
        rest = later;
    }
    Ok(())
}

fn merge(folder: &Path, group: &[Census]) -> Result<()> {
    let living: Vec<_> = group.iter().filter(|census| census.living() > 0).collect();
    let (_, segments) = segment::mount(&living.iter().map(|census| census.segment.clone()).collect::<Vec<_>>())?;
    let (memory, filters) = (RamDirectory::create(), living.iter().map(|census| Some(census.bits())).collect());
    let merged = (!segments.is_empty())
        .then(|| tantivy::indexer::merge_filtered_segments(&segments, segment::settings(), filters, memory.clone()))
        .transpose()
        .map_err(corrupt)?;

    let _lock = lock_for_writing(folder, true)?;
    let Some(latest) = Catalogue::open(folder)? else { return Ok(()) };
    let mut header = latest.header.clone();
    header.segments.retain(|info| group.iter().all(|census| census.segment.info != *info));
    // If the index was rebuilt meanwhile, the merge is of no use.
    if header.segments.len() + group.len() != latest.header.segments.len() {
        return Ok(());
    }
    if let Some(merged) = merged {
        let messages = std::array::from_fn(|tier| living.iter().map(|census| census.messages[tier]).sum());
        header.segments.push(segment::store(folder, &merged, &memory, messages)?);
    }
    Catalogue::commit(folder, &header, latest.rows().collect())
}
