//! How a message is put to tantivy, and read back.

use std::sync::LazyLock;

use tantivy::columnar::{Column, StrColumn};
use tantivy::schema::{FAST, Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{RAW_TOKENIZER_NAME, Token, TokenStream, Tokenizer, TokenizerManager};
use tantivy::{DocId, SegmentReader, TantivyDocument};
use wb_core::Time;
use wb_core::history::{Kind, Role};
use wb_harness::transcript::{Entry, Position};

use super::FileId;
use crate::rank::{Candidate, Tier};
use crate::words::{self, Word, WordSink};

const TOKENIZER: &str = "wb";

/// In the order of [`Tier`].
const TEXTS: [&str; 4] = ["echo", "tools", "thought", "said"];
const NUMBERS: [&str; 8] = ["file", "time", "shape", "offset", "ordinal", "sequence", "check", "twin"];
const TOOL: &str = "tool";

pub static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let mut schema = Schema::builder();
    let indexing = TextFieldIndexing::default()
        .set_tokenizer(TOKENIZER)
        .set_index_option(IndexRecordOption::WithFreqsAndPositions);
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

/// `text` is the entry's, less any purged secret.
pub fn document(file: FileId, entry: &Entry<'_>, tier: Tier, text: &str) -> TantivyDocument {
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
        entry.twin >> 16,
    ];

    let mut document = TantivyDocument::with_capacity(text.len() + 192);
    document.add_text(text_field(tier), text);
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

pub fn tokenizers() -> TokenizerManager {
    let manager = TokenizerManager::default();
    manager.register(TOKENIZER, Words::default());
    manager
}

/// Our [`words`], as tantivy wants them.
#[derive(Clone, Default)]
struct Words {
    token: Token,
}

struct WordStream<'a> {
    text: &'a str,
    token: &'a mut Token,
    /// Filled only if somebody pulls tokens one by one. The indexer has them pushed, which is faster.
    pulled: Option<std::vec::IntoIter<Token>>,
}

impl Tokenizer for Words {
    type TokenStream<'a> = WordStream<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> WordStream<'a> {
        WordStream { text, token: &mut self.token, pulled: None }
    }
}

impl TokenStream for WordStream<'_> {
    fn process(&mut self, consumer: &mut dyn FnMut(&Token)) {
        words::cut(self.text, &mut (&mut *self.token, consumer));
    }

    fn advance(&mut self) -> bool {
        if self.pulled.is_none() {
            let mut all = Vec::new();
            self.process(&mut |token| all.push(token.clone()));
            self.pulled = Some(all.into_iter());
        }
        self.pulled.as_mut().and_then(Iterator::next).map(|next| *self.token = next).is_some()
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}

impl WordSink for (&mut Token, &mut dyn FnMut(&Token)) {
    fn buffer(&mut self) -> &mut String {
        &mut self.0.text
    }

    fn word(&mut self, word: Word) {
        (self.0.offset_from, self.0.offset_to, self.0.position) = (word.range.start, word.range.end, word.position);
        self.1(self.0);
    }
}
