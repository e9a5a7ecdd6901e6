//! The order of hits, and the choice among copies of one message.

use std::cmp::Ordering;
use std::collections::HashMap;

use wb_core::{Result, Time};

use crate::index::{Catalogue, FileId, IndexedMessage, Tier};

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

/// Puts a BM25 score between its tier's number and the next, so that in a `search` any hit of a higher tier outranks
/// every hit of a lower one.
pub fn score_in_tier(tier: Tier, relevance: f32) -> f32 {
    f32::from(tier as u8) + relevance / (relevance + 10.0)
}

/// A message that matches, before its text has been read.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub message: IndexedMessage,
    pub score: f32,
}

impl Candidate {
    /// The one that goes first is the lesser.
    pub fn compare(&self, other: &Self, order: Order) -> Ordering {
        let by_score = if order == Order::Relevance { other.score.total_cmp(&self.score) } else { Ordering::Equal };
        let recency = |message: &IndexedMessage| (message.time, message.position.sequence, message.dedup_key);
        by_score.then_with(|| recency(&other.message).cmp(&recency(&self.message)))
    }
}

/// Keeps the best messages in bounded memory, each with its copies in other files.
#[derive(Debug)]
pub struct Best {
    limit: Option<usize>,
    order: Order,
    /// By their dedup key.
    copies: HashMap<u64, Vec<Candidate>>,
    /// The last of the top `limit`, as of the latest pruning. Nothing that ranks below it can be among them.
    lowest_kept: Option<Candidate>,
}

impl Best {
    pub fn new(limit: Option<usize>, order: Order) -> Self {
        Self { limit, order, copies: HashMap::new(), lowest_kept: None }
    }

    /// Whether a message with this score and time could still be among the best.
    pub fn could_take(&self, score: f32, time: impl FnOnce() -> Result<Option<Time>>) -> Result<bool> {
        Ok(match (&self.lowest_kept, self.order) {
            (None, _) => true,
            (Some(lowest), Order::Relevance) => score >= lowest.score,
            (Some(lowest), Order::Time) => time()? >= lowest.message.time,
        })
    }

    /// Whether nothing from a lower tier could be among the best.
    pub fn is_full(&self) -> bool {
        self.order == Order::Relevance && self.limit.is_some_and(|limit| self.copies.len() >= limit)
    }

    pub fn offer(&mut self, candidate: Candidate) {
        self.copies.entry(candidate.message.dedup_key).or_default().push(candidate);
        if let Some(limit) = self.limit.filter(|limit| self.copies.len() > limit.saturating_mul(2)) {
            let mut groups: Vec<_> = self.copies.drain().collect();
            groups.sort_by(|(_, a), (_, b)| a[0].compare(&b[0], self.order));
            groups.truncate(limit);
            self.lowest_kept = groups.last().map(|(_, copies)| copies[0].clone());
            self.copies.extend(groups);
        }
    }

    /// The files that hold what was offered and kept, copies included.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.copies.values().flatten().map(|candidate| candidate.message.file)
    }

    pub fn absorb(&mut self, other: Self) {
        other.copies.into_values().flatten().for_each(|candidate| self.offer(candidate));
    }

    /// The winners in order. Of the files that hold a message, the one where it was first said shows it.
    pub fn finish(self, catalogue: &Catalogue) -> Vec<Candidate> {
        let seniority = |file: FileId| catalogue.file(file).ok().map(|file| file.seniority());
        let mut winners = Vec::new();
        for mut copies in self.copies.into_values() {
            if copies.iter().any(|copy| copy.message.file != copies[0].message.file) {
                let messages = copies.iter().map(|copy| &copy.message);
                let original = messages.min_by_key(|copy| (copy.inherited, seniority(copy.file))).map(|copy| copy.file);
                copies.retain(|copy| Some(copy.message.file) == original);
            }
            winners.append(&mut copies);
        }
        winners.sort_by(|a, b| a.compare(b, self.order));
        winners.truncate(self.limit.unwrap_or(usize::MAX));
        winners
    }
}
