//! Counts each model response once, from running totals that are repeated or from newer per-response records.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use wb_core::Time;
use wb_core::history::Usage;

use crate::transcript::Quota;
use crate::transcript::facts::beyond;
use crate::transcript::json::Json;
use crate::transcript::sink::hash;

/// A subscription has a handful of quotas, and a strange file must not add more without end.
const LIMIT: usize = 16;

#[derive(Default, Serialize, Deserialize)]
pub struct UsageCounter {
    total: Usage,
    /// The last response that a `token_count` reported, in case its record comes second.
    counted: Option<(u64, Usage)>,
    has_records: bool,
}

impl UsageCounter {
    /// A `token_count` event's response and its key. `scope` tells equal totals in unrelated threads apart.
    pub fn count(&mut self, info: Json<'_>, scope: &str) -> Option<(u64, Usage)> {
        let total = usage_of(info.get("total_token_usage"));
        let before = if info.exists() { std::mem::replace(&mut self.total, total) } else { return None };
        if self.has_records || total == before {
            return None;
        }
        let last = info.get("last_token_usage");
        let usage = if last.exists() { usage_of(last) } else { beyond(total, before) };
        self.counted = Some((hash(&format!("{scope} {total:?}")), usage));
        self.counted
    }

    /// A `token_usage_record`'s response and its key. Only these include compaction, so they replace the counts.
    pub fn record(&mut self, record: Json<'_>, scope: &str) -> (u64, Usage) {
        self.has_records = true;
        let usage = usage_of(record.get("usage"));
        let response = record.get("response_id").or(record.get("thread_token_usage")).raw();
        let own_key = || (hash(&format!("{scope} {}", String::from_utf8_lossy(response))), usage);
        self.counted.take().filter(|(_, counted)| *counted == usage).unwrap_or_else(own_key)
    }

    pub fn end_turn(&mut self) {
        self.counted = None;
    }
}

/// Codex's input count includes what was read from and written to the cache.
fn usage_of(tokens: Json<'_>) -> Usage {
    let count = |key| tokens.get(key).number().unwrap_or(0);
    let cache_read = count("cached_input_tokens");
    let cache_write = count("cache_write_input_tokens");
    let input = count("input_tokens").saturating_sub(cache_read).saturating_sub(cache_write);
    Usage { input, output: count("output_tokens"), cache_read, cache_write }
}

/// Takes in a `token_count`'s `rate_limits`. A reading replaces the earlier ones of its limit.
pub fn note_quotas(limits: Json<'_>, recorded_at: Time, quotas: &mut Vec<Quota>) {
    let limit = wb_core::text::head(limits.get("limit_id").id().unwrap_or("codex"), 64);
    let quota_of = |window: Json<'_>| {
        let at = window.get("resets_at").number().map(|seconds| Time::EPOCH.plus(Duration::from_secs(seconds)));
        let after =
            window.get("resets_in_seconds").number().map(|seconds| recorded_at.plus(Duration::from_secs(seconds)));
        Some(Quota {
            limit: limit.to_owned(),
            window_minutes: window.get("window_minutes").number(),
            used_percent: window.get("used_percent").decimal()?,
            resets_at: at.or(after).or_else(|| window.get("resets_at").time()),
            recorded_at,
        })
    };
    let mut reading: Vec<Quota> =
        [limits.get("primary"), limits.get("secondary")].into_iter().filter_map(quota_of).collect();
    if !reading.is_empty() {
        quotas.retain(|earlier| earlier.limit != limit);
        quotas.drain(..quotas.len().saturating_sub(LIMIT));
        quotas.append(&mut reading);
    }
}
