//! The order of hits, and the choice among copies of one message.

use std::cmp::Ordering;
use std::collections::HashMap;

use wb_core::Time;
use wb_core::history::{Kind, Role};
use wb_harness::transcript::{Entry, Position};

use crate::index::FileId;

wb_core::string_enum! {
    #[derive(Default)]
    pub enum Order {
        /// Best first.
        #[default]
        Relevance = "relevance",
        /// Newest first.
        Time = "time",
    }
}

/// Any hit of a higher tier outranks every hit of a lower one. Each tier is a field of its own in the index, so most
/// searches never touch the tool output, which is nine tenths of the text.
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

    /// Puts a BM25 score between this tier's number and the next.
    pub fn score(self, relevance: f32) -> f32 {
        f32::from(self as u8) + relevance / (relevance + 10.0)
    }
}

/// A message that matches, before its text has been read.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub file: FileId,
    pub position: Position,
    pub role: Role,
    pub kind: Kind,
    pub tool: Option<String>,
    pub time: Option<Time>,
    pub twin: u64,
    pub inherited: bool,
    pub score: f32,
}

impl Candidate {
    pub fn new(file: FileId, entry: &Entry<'_>, score: f32) -> Self {
        let Entry { position, role, kind, time, dedup_key: twin, inherited, .. } = *entry;
        Self { file, position, role, kind, tool: entry.tool.map(str::to_owned), time, twin, inherited, score }
    }

    fn compare(&self, other: &Self, order: Order) -> Ordering {
        let by_score = if order == Order::Relevance { other.score.total_cmp(&self.score) } else { Ordering::Equal };
        let recency = |hit: &Self| (hit.time, hit.position.sequence, hit.twin);
        by_score.then_with(|| recency(other).cmp(&recency(self)))
    }
}

/// Keeps the best messages in bounded memory, each with its copies in other files.
#[derive(Debug)]
pub struct Best {
    limit: Option<usize>,
    order: Order,
    copies: HashMap<u64, Vec<Candidate>>,
    /// The worst that is still certain of a place.
    bar: Option<Candidate>,
}

impl Best {
    pub fn new(limit: Option<usize>, order: Order) -> Self {
        Self { limit, order, copies: HashMap::new(), bar: None }
    }

    /// Whether a message with this score and time could still win a place.
    pub fn could_take(&self, score: f32, time: impl FnOnce() -> Option<Time>) -> bool {
        match (&self.bar, self.order) {
            (None, _) => true,
            (Some(bar), Order::Relevance) => score >= bar.score,
            (Some(bar), Order::Time) => time() >= bar.time,
        }
    }

    /// Whether nothing from a lower tier could win a place.
    pub fn is_full(&self) -> bool {
        self.order == Order::Relevance && self.limit.is_some_and(|limit| self.copies.len() >= limit)
    }

    pub fn offer(&mut self, candidate: Candidate) {
        self.copies.entry(candidate.twin).or_default().push(candidate);
        if let Some(limit) = self.limit.filter(|limit| self.copies.len() > limit.saturating_mul(2)) {
            let mut groups: Vec<_> = self.copies.drain().collect();
            groups.sort_by(|(_, a), (_, b)| a[0].compare(&b[0], self.order));
            groups.truncate(limit);
            self.bar = groups.last().map(|(_, copies)| copies[0].clone());
            self.copies.extend(groups);
        }
    }

    /// The files that hold what was offered and kept, copies included.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.copies.values().flatten().map(|candidate| candidate.file)
    }

    pub fn absorb(&mut self, other: Self) {
        other.copies.into_values().flatten().for_each(|candidate| self.offer(candidate));
    }

    /// The winners in order. Of the files that hold a message, the one that `seniority` puts first shows it.
    pub fn finish<K: Ord>(self, mut seniority: impl FnMut(FileId) -> K) -> Vec<Candidate> {
        let mut winners = Vec::new();
        for mut copies in self.copies.into_values() {
            if copies.iter().any(|copy| copy.file != copies[0].file) {
                let original =
                    copies.iter().min_by_key(|copy| (copy.inherited, seniority(copy.file))).map(|copy| copy.file);
                copies.retain(|copy| Some(copy.file) == original);
            }
            winners.append(&mut copies);
        }
        winners.sort_by(|a, b| a.compare(b, self.order));
        winners.truncate(self.limit.unwrap_or(usize::MAX));
        winners
    }
}
