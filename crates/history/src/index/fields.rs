//! How a message is put to tantivy, and read back.

use std::sync::LazyLock;

use tantivy::columnar::{Column, StrColumn};
use tantivy::schema::{FAST, Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::RAW_TOKENIZER_NAME;
use tantivy::{DocId, SegmentReader, TantivyDocument};
use wb_core::Time;
use wb_core::history::{Kind, Role};
use wb_harness::transcript::{Entry, Position};

use super::FileId;
use crate::rank::{Candidate, Tier};

/// In the order of [`Tier`].
const TEXTS: [&str; 4] = ["echo", "tools", "thought", "said"];
const NUMBERS: [&str; 8] = ["file", "time", "shape", "offset", "ordinal", "sequence", "check", "twin"];
const TOOL: &str = "tool";

pub static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let mut schema = Schema::builder();
    let indexing = TextFieldIndexing::default().set_index_option(IndexRecordOption::WithFreqsAndPositions);
    for name in TEXTS {
        schema.add_text_field(name, TextOptions::default().set_indexing_options(indexing.clone()));
    }
    for name in NUMBERS {
        schema.add_u64_field(name, FAST);
    }
    schema.add_text_field(TOOL, TextOptions::default().set_fast(RAW_TOKENIZER_NAME));
    schema.build()
});

pub fn text_field(tier: Tier) -> Field {
    Field::from_field_id(tier as u32)
}

/// All of an entry but its words, which the `inverter` writes.
pub fn document(file: FileId, entry: &Entry<'_>) -> TantivyDocument {
    let position = entry.position;
    let flags = u64::from(position.renamed) << 1 | u64::from(entry.inherited);
    let shape = u64::from(position.block) << 7 | (entry.kind as u64) << 4 | (entry.role as u64) << 2 | flags;
    let time = entry.time.map_or(0, |time| time.millis().cast_unsigned() + 1);
    let numbers: [u64; NUMBERS.len()] = [
        file.into(),
        time,
        shape,
        position.offset,
        position.ordinal.into(),
        position.sequence.into(),
        position.check.into(),
        entry.dedup_key >> 16,
    ];

    let mut document = TantivyDocument::with_capacity(256);
    let mut fields = (TEXTS.len() as u32..).map(Field::from_field_id);
    for (number, field) in numbers.into_iter().zip(&mut fields) {
        document.add_u64(field, number);
    }
    if let Some((tool, field)) = entry.tool.zip(fields.next()) {
        document.add_text(field, wb_core::text::head(tool, 200));
    }
    document
}

/// What a segment knows of its messages besides their words.
pub struct Columns {
    numbers: Vec<Column<u64>>,
    tool: Option<StrColumn>,
}

impl Columns {
    pub fn open(segment: &SegmentReader) -> tantivy::Result<Self> {
        let fields = segment.fast_fields();
        Ok(Self {
            numbers: NUMBERS.iter().map(|name| fields.u64(name)).collect::<Result<_, _>>()?,
            tool: fields.str(TOOL)?,
        })
    }

    fn number(&self, column: usize, doc: DocId) -> u64 {
        self.numbers[column].first(doc).unwrap_or(0)
    }

    pub fn file(&self, doc: DocId) -> FileId {
        self.number(0, doc) as FileId
    }

    pub fn time(&self, doc: DocId) -> Option<Time> {
        Time::from_millis(self.number(1, doc).cast_signed().wrapping_sub(1))
    }

    pub fn speaker(&self, doc: DocId) -> (Role, Kind) {
        let shape = self.number(2, doc) as usize;
        (Role::ALL[shape >> 2 & 3], Kind::ALL.get(shape >> 4 & 7).copied().unwrap_or(Kind::Injected))
    }

    pub fn candidate(&self, doc: DocId, score: f32) -> Candidate {
        let [_, _, shape, offset, ordinal, sequence, check, twin] =
            std::array::from_fn(|column| self.number(column, doc));
        let (ordinal, sequence, check) = (ordinal as u32, sequence as u32, check as u32);
        let position =
            Position { offset, ordinal, sequence, block: (shape >> 7) as u16, check, renamed: shape & 2 != 0 };
        let tool = self.tool.as_ref().and_then(|tools| {
            let mut name = String::new();
            tools.ord_to_str(tools.term_ords(doc).next()?, &mut name).ok()?.then_some(name)
        });
        let (role, kind) = self.speaker(doc);
        Candidate {
            file: self.file(doc),
            position,
            role,
            kind,
            tool,
            time: self.time(doc),
            twin,
            inherited: shape & 1 != 0,
            score,
        }
    }
}
