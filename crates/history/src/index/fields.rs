//! How a message is put to tantivy, and read back.

use std::sync::LazyLock;

use tantivy::columnar::{Column, StrColumn};
use tantivy::schema::{FAST, Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::RAW_TOKENIZER_NAME;
use tantivy::{DocId, SegmentReader, TantivyDocument};
use wb_core::Time;
use wb_core::history::{Kind, Role};
use wb_harness::transcript::Position;

use super::{FileId, IdHash, IndexedMessage, Tier};

/// In the order of [`Tier`].
const TEXTS: [&str; 4] = ["echo", "tools", "thought", "said"];
const NUMBERS: [&str; 6] = ["time", "shape", "offset", "ordinal", "checks", "dedup"];
const TOOL: &str = "tool";

/// The places in [`NUMBERS`] of those that are read alone.
const TIME: usize = 0;
const SHAPE: usize = 1;
const CHECKS: usize = 4;
const DEDUP: usize = 5;

/// The bits of a shape: three flags, then the role, the kind and the block.
const INHERITED: u64 = 1;
const RENAMED: u64 = 2;
const QUESTION: u64 = 4;
const ROLE_SHIFT: u32 = 3;
const KIND_SHIFT: u32 = 5;
const BLOCK_SHIFT: u32 = 8;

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

/// All of a message but its words, which the `inverter` writes, and its file and sequence, which are in the `runs`.
pub fn document(message: &IndexedMessage) -> TantivyDocument {
    let position = message.position;
    let flags = [(message.inherited, INHERITED), (position.renamed, RENAMED), (message.is_question, QUESTION)];
    let shape = flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, bit)| bit).sum::<u64>()
        | (message.role as u64) << ROLE_SHIFT
        | (message.kind as u64) << KIND_SHIFT
        | u64::from(position.block) << BLOCK_SHIFT;
    let time = message.time.map_or(0, |time| time.millis().cast_unsigned() + 1);
    let checks = u64::from(message.id_hash.0) << 32 | u64::from(position.check);
    let numbers: [u64; NUMBERS.len()] =
        [time, shape, position.offset, position.ordinal.into(), checks, message.dedup_key];

    let mut document = TantivyDocument::with_capacity(256);
    let mut fields = (TEXTS.len() as u32..).map(Field::from_field_id);
    for (number, field) in numbers.into_iter().zip(&mut fields) {
        document.add_u64(field, number);
    }
    if let Some((tool, field)) = message.tool.as_deref().zip(fields.next()) {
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

    pub fn time(&self, doc: DocId) -> Option<Time> {
        Time::from_millis(self.number(TIME, doc).cast_signed().wrapping_sub(1))
    }

    pub fn speaker(&self, doc: DocId) -> (Role, Kind) {
        let shape = self.number(SHAPE, doc) as usize;
        let kind = Kind::ALL.get(shape >> KIND_SHIFT & 7).copied().unwrap_or(Kind::Injected);
        (Role::ALL[shape >> ROLE_SHIFT & 3], kind)
    }

    pub fn id_hash(&self, doc: DocId) -> IdHash {
        IdHash((self.number(CHECKS, doc) >> 32) as u32)
    }

    pub fn dedup_key(&self, doc: DocId) -> u64 {
        self.number(DEDUP, doc)
    }

    pub fn message(&self, doc: DocId, file: FileId, sequence: u32) -> IndexedMessage {
        let [_, shape, offset, ordinal, checks, dedup_key] = std::array::from_fn(|column| self.number(column, doc));
        let (role, kind) = self.speaker(doc);
        IndexedMessage {
            file,
            position: Position {
                offset,
                ordinal: ordinal as u32,
                sequence,
                block: (shape >> BLOCK_SHIFT) as u16,
                check: checks as u32,
                renamed: shape & RENAMED != 0,
            },
            id_hash: self.id_hash(doc),
            role,
            kind,
            tool: matches!(kind, Kind::ToolCall | Kind::ToolResult).then(|| self.tool(doc)).flatten(),
            time: self.time(doc),
            dedup_key,
            inherited: shape & INHERITED != 0,
            is_question: shape & QUESTION != 0,
        }
    }

    fn tool(&self, doc: DocId) -> Option<String> {
        let tools = self.tool.as_ref()?;
        let mut name = String::new();
        tools.ord_to_str(tools.term_ords(doc).next()?, &mut name).ok()?.then_some(name)
    }
}
