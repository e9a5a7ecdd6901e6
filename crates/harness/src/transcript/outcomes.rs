//! Pairs tool calls with how they ended.

use std::collections::HashMap;

use super::sink::hash;
use crate::tool::Outcome;

/// How the tool calls that were read ended.
///
/// This is kept apart from the entries because an outcome need not have one: a command may succeed without a word, and
/// its exit status may come in a record that otherwise repeats an earlier one.
#[derive(Clone, Debug, Default)]
pub struct Outcomes {
    /// By the `dedup_key` of the call's entry.
    by_entry: HashMap<u64, Outcome>,
    /// The entry of the latest call with each id, by the id's hash. Some models use one id again and again.
    latest_call: HashMap<u64, u64>,
}

impl Outcomes {
    /// The outcome of the tool call whose entry has this [`dedup_key`](super::Entry::dedup_key).
    pub fn of(&self, dedup_key: u64) -> Outcome {
        self.by_entry.get(&dedup_key).copied().unwrap_or_default()
    }

    pub(super) fn open(&mut self, call: &str, dedup_key: u64) {
        self.latest_call.insert(hash(call), dedup_key);
    }

    pub(super) fn report(&mut self, call: &str, outcome: Outcome) {
        if let Some(dedup_key) = self.latest_call.get(&hash(call)) {
            self.record(*dedup_key, outcome);
        }
    }

    /// Adds those of another transcript of the same session.
    pub(super) fn merge(&mut self, other: &Self) {
        for (dedup_key, outcome) in &other.by_entry {
            self.record(*dedup_key, *outcome);
        }
    }

    fn record(&mut self, dedup_key: u64, outcome: Outcome) {
        let known = self.by_entry.entry(dedup_key).or_default();
        *known = outcome.max(*known);
    }
}
