//! The segments of one commit, opened for reading as if they were one.

use std::sync::OnceLock;

use tantivy::fieldnorm::FieldNormReader;
use tantivy::{DocId, Index, SegmentReader};
use wb_core::history::{Kind, Role};
use wb_core::{Result, Time};

use super::fields::{Columns, text_field};
use super::runs::Runs;
use super::{Catalogue, FileId, IdHash, IndexedMessage, Run, Tier, corrupt, segment};

/// Counts the messages of all segments, from 0. It holds for one commit only.
pub type MessageNumber = u32;

pub struct Reader<'a> {
    pub catalogue: &'a Catalogue,
    pub(super) index: Index,
    pub(super) segments: Vec<OpenSegment>,
}

pub(super) struct OpenSegment {
    /// The number of its first message.
    pub first: MessageNumber,
    runs: Runs,
    mounted: tantivy::Segment,
    reader: OnceLock<SegmentReader>,
    columns: OnceLock<Columns>,
    /// By tier.
    lengths: [OnceLock<FieldNormReader>; 4],
}

impl OpenSegment {
    pub fn reader(&self) -> Result<&SegmentReader> {
        get_or_open(&self.reader, || SegmentReader::open(&self.mounted))
    }

    pub fn columns(&self) -> Result<&Columns> {
        let reader = self.reader()?;
        get_or_open(&self.columns, || Columns::open(reader))
    }

    pub fn origin_of(&self, doc: DocId) -> Result<(FileId, u32)> {
        self.runs.origin_of(doc).ok_or_else(|| corrupt("a message belongs to no file"))
    }

    pub fn message(&self, doc: DocId) -> Result<IndexedMessage> {
        let (file, sequence) = self.origin_of(doc)?;
        Ok(self.columns()?.message(doc, file, sequence))
    }

    pub fn lengths(&self, tier: Tier) -> Result<&FieldNormReader> {
        let reader = self.reader()?;
        get_or_open(&self.lengths[tier as usize], || reader.get_fieldnorms_reader(text_field(tier)))
    }
}

fn get_or_open<T>(cell: &OnceLock<T>, open: impl FnOnce() -> tantivy::Result<T>) -> Result<&T> {
    match cell.get() {
        Some(opened) => Ok(opened),
        None => open().map(|opened| cell.get_or_init(|| opened)).map_err(corrupt),
    }
}

impl<'a> Reader<'a> {
    pub fn open(catalogue: &'a Catalogue) -> Result<Self> {
        let (index, mounted) = segment::mount(&catalogue.segments)?;
        let mut segments = Vec::new();
        let mut first = 0;
        for (segment, mounted) in catalogue.segments.iter().zip(mounted) {
            let runs = segment.runs()?;
            segments.push(OpenSegment {
                first,
                runs,
                mounted,
                reader: OnceLock::new(),
                columns: OnceLock::new(),
                lengths: Default::default(),
            });
            first += segment.info.max_doc();
        }
        Ok(Self { catalogue, index, segments })
    }

    pub(super) fn segment_readers(&self) -> Result<Vec<&SegmentReader>> {
        self.segments.iter().map(OpenSegment::reader).collect()
    }

    /// How many messages there are, those of files that are gone included.
    pub fn message_count(&self) -> usize {
        self.catalogue.segments.iter().map(|segment| segment.info.max_doc() as usize).sum()
    }

    pub fn messages_in(&self, tier: Tier) -> u64 {
        self.catalogue.segments.iter().map(|segment| u64::from(segment.info.messages[tier as usize])).sum()
    }

    /// The mean number of words in a message of this tier.
    pub fn mean_length(&self, tier: Tier) -> f32 {
        let words: u64 = self.catalogue.segments.iter().map(|segment| segment.info.words[tier as usize]).sum();
        words.max(1) as f32 / self.messages_in(tier).max(1) as f32
    }

    /// The runs of the wanted files, in the order of the files and then of their messages. Each starts at a
    /// [`MessageNumber`].
    pub fn runs(&self, is_wanted: impl Fn(FileId) -> bool) -> Vec<Run> {
        let mut runs = Vec::new();
        for segment in &self.segments {
            let wanted = segment.runs.iter().filter(|run| is_wanted(run.file));
            runs.extend(wanted.map(|run| Run { start: segment.first + run.start, ..run }));
        }
        runs.sort_unstable_by_key(|run| (run.file, run.sequence));
        runs
    }

    /// How many words each message of a run has in a tier. For a message of another tier that is 0.
    pub fn lengths(&self, run: &Run, tier: Tier) -> Result<impl Iterator<Item = u32> + use<'_>> {
        let (segment, first_doc) = self.locate(run.start);
        let lengths = segment.lengths(tier)?;
        Ok((first_doc..first_doc + run.length).map(|doc| lengths.fieldnorm(doc)))
    }

    fn segment_index(&self, number: MessageNumber) -> usize {
        self.segments.partition_point(|segment| segment.first <= number).saturating_sub(1)
    }

    fn locate(&self, number: MessageNumber) -> (&OpenSegment, DocId) {
        let segment = &self.segments[self.segment_index(number)];
        (segment, number - segment.first)
    }

    pub fn message(&self, number: MessageNumber) -> Result<IndexedMessage> {
        let (segment, doc) = self.locate(number);
        segment.message(doc)
    }

    pub fn file_of(&self, number: MessageNumber) -> Result<FileId> {
        let (segment, doc) = self.locate(number);
        Ok(segment.origin_of(doc)?.0)
    }

    pub fn time(&self, number: MessageNumber) -> Result<Option<Time>> {
        let (segment, doc) = self.locate(number);
        Ok(segment.columns()?.time(doc))
    }

    pub fn speaker(&self, number: MessageNumber) -> Result<(Role, Kind)> {
        let (segment, doc) = self.locate(number);
        Ok(segment.columns()?.speaker(doc))
    }

    pub fn dedup_keys(&self, run: &Run) -> Result<impl Iterator<Item = u64> + use<'_>> {
        let (segment, first_doc) = self.locate(run.start);
        let columns = segment.columns()?;
        Ok((first_doc..first_doc + run.length).map(|doc| columns.dedup_key(doc)))
    }

    /// The hash of each id in a run.
    pub fn id_hashes(&self, run: &Run) -> Result<impl Iterator<Item = IdHash> + use<'_>> {
        let (segment, first_doc) = self.locate(run.start);
        let columns = segment.columns()?;
        Ok((first_doc..first_doc + run.length).map(|doc| columns.id_hash(doc)))
    }
}
