//! What the index knows of a message besides its words.

use wb_core::Time;
use wb_core::history::{Kind, Role};
use wb_harness::transcript::{Entry, Position};
use xxhash_rust::xxh3::xxh3_64;

use super::FileId;

/// How much a kind of text says about what was meant. Each tier is a field of its own in the index, so most searches
/// never touch the tool output, which is nine tenths of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// Injected text, and the echo of our own output.
    Echo,
    Tools,
    Thought,
    /// What a person typed or the model replied.
    Said,
}

impl Tier {
    pub const BEST_FIRST: [Self; 4] = [Self::Said, Self::Thought, Self::Tools, Self::Echo];

    pub fn of(entry: &Entry<'_>) -> Self {
        let holds = |signature: &str| memchr::memmem::find(entry.text.as_bytes(), signature.as_bytes()).is_some();
        match (entry.kind, entry.role) {
            _ if entry.is_own_output => Self::Echo,
            (Kind::Injected, _) => Self::Echo,
            // One of our records, or a packet that quotes earlier messages.
            (Kind::ToolResult, _) if holds(r#""observed":{"source":""#) => Self::Echo,
            (Kind::Text, Role::User) if holds("\nSource: history:") || holds(" source=\"history:") => Self::Echo,
            (Kind::Text, _) => Self::Said,
            (Kind::Thinking, _) => Self::Thought,
            (Kind::ToolCall | Kind::ToolResult, _) => Self::Tools,
        }
    }
}

/// A message whose text has not been read.
#[derive(Clone, Debug)]
pub struct IndexedMessage {
    pub file: FileId,
    pub position: Position,
    pub id_hash: IdHash,
    pub role: Role,
    pub kind: Kind,
    pub tool: Option<String>,
    pub time: Option<Time>,
    /// The same for its copies in other files.
    pub dedup_key: u64,
    pub inherited: bool,
    /// It asks something, and says little else.
    pub is_question: bool,
}

impl IndexedMessage {
    pub fn new(file: FileId, entry: &Entry<'_>) -> Self {
        Self {
            file,
            position: entry.position,
            id_hash: IdHash::of(entry.local_id),
            role: entry.role,
            kind: entry.kind,
            tool: entry.tool.map(str::to_owned),
            time: entry.time,
            // 48 bits are enough to tell a person's messages apart, and take less room.
            dedup_key: entry.dedup_key >> 16,
            inherited: entry.inherited,
            is_question: entry.kind == Kind::Text && is_question(entry.role, entry.text),
        }
    }
}

/// Enough of a message's id to pass over nearly all other messages without reading them: 8 bits from its first
/// characters, for those who type only its start, and 16 from all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IdHash(pub u32);

impl IdHash {
    const START_LENGTH: usize = 4;

    pub fn of(local_id: &str) -> Self {
        let bytes = local_id.as_bytes();
        let start = xxh3_64(&bytes[..bytes.len().min(Self::START_LENGTH)]) as u8;
        Self(u32::from(start) << 16 | u32::from(xxh3_64(bytes) as u16))
    }

    /// A test for whether an id may start with `prefix`.
    pub fn starting_with(prefix: &str) -> impl Fn(Self) -> bool + use<> {
        let start = (prefix.len() >= Self::START_LENGTH).then(|| Self::of(prefix).0 >> 16);
        move |hash| start.is_none_or(|start| start == hash.0 >> 16)
    }
}

/// A model often ends a long answer with a question, so only a very short message of its counts.
fn is_question(role: Role, text: &str) -> bool {
    let text = text.trim();
    let longest = if role == Role::User { 400 } else { 120 };
    let starts_by_asking = || {
        let first_word = text.split([' ', '\'', '’']).next().unwrap_or_default();
        role == Role::User
            && ["why", "how", "what", "which", "where"].iter().any(|word| first_word.eq_ignore_ascii_case(word))
    };
    text.len() <= longest && (text.ends_with(['?', '？']) || starts_by_asking())
}
