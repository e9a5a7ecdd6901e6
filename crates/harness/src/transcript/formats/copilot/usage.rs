//! Copilot CLI's tokens, which its versions record for each call, or only as totals when it shuts down.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wb_core::history::Usage;

use crate::transcript::ResponseUsage;
use crate::transcript::facts::beyond;
use crate::transcript::json::Json;
use crate::transcript::sink::{Envelope, Sink, hash};

#[derive(Default, Serialize, Deserialize)]
pub struct UsageCounter {
    /// What was counted since the last shutdown, for each model.
    counted: BTreeMap<String, Usage>,
    /// The totals of the last shutdown, and how many requests they covered.
    totals: BTreeMap<String, Usage>,
    requests: u64,
    /// How many usage records and replies there were since the program was last started.
    records: u64,
    replies: u64,
}

impl UsageCounter {
    pub fn begin_run(&mut self) {
        (self.records, self.replies) = (0, 0);
    }

    /// A `session.usage_record`, which comes before its reply.
    pub fn record(&mut self, tokens: Json<'_>, model: Option<&str>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        self.records += 1;
        self.count(usage_of(tokens), tokens.get("model").id().or(model), envelope, sink);
    }

    /// Where there are no usage records, a reply's output is all that a crash leaves.
    pub fn reply(&mut self, data: Json<'_>, model: Option<&str>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        self.replies += 1;
        if self.records == 0 {
            let output = data.get("outputTokens").number().unwrap_or(0);
            self.count(Usage { output, ..Usage::default() }, data.get("model").id().or(model), envelope, sink);
        }
    }

    fn count(&mut self, usage: Usage, model: Option<&str>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        *self.counted.entry(model.unwrap_or_default().to_owned()).or_default() += usage;
        sink.count_response(hash(envelope.id.unwrap_or_default()), envelope.time, model, usage);
    }

    /// Counts what the totals have beyond all that was counted before.
    pub fn shutdown(&mut self, metrics: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        let usage_by_name =
            |(model, of_model): (Json<'_>, Json<'_>)| (model.word().to_owned(), usage_of(of_model.get("usage")));
        let totals: BTreeMap<String, Usage> = metrics.members().map(usage_by_name).collect();
        let counts = metrics.members().filter_map(|(_, of_model)| of_model.get("requests").get("count").number());
        let requests = counts.fold(0, u64::saturating_add);
        let earlier =
            if self.is_continued_by(&totals, requests) { std::mem::take(&mut self.totals) } else { BTreeMap::new() };
        let mut counted = std::mem::take(&mut self.counted);
        for (model, total) in &totals {
            let mut known = earlier.get(model).copied().unwrap_or_default();
            known += counted.remove(model).or_else(|| counted.remove("")).unwrap_or_default();
            let key = hash(&format!("{} {model}", envelope.id.unwrap_or_default()));
            let rest = ResponseUsage::new(key, envelope.time, Some(model), beyond(*total, known));
            sink.count(ResponseUsage { is_sum: true, ..rest });
        }
        if !totals.is_empty() {
            (self.totals, self.requests) = (totals, requests);
        }
        self.begin_run();
    }

    /// Most versions carry their totals over a resume, but some began anew. Carried totals grow by the calls made.
    fn is_continued_by(&self, totals: &BTreeMap<String, Usage>, requests: u64) -> bool {
        let calls = if self.records > 0 { self.records } else { self.replies };
        let has_not_shrunk = |(model, earlier): (&String, &Usage)| {
            totals.get(model).is_some_and(|total| beyond(*earlier, *total).total() == 0)
        };
        requests >= self.requests.saturating_add(calls) && self.totals.iter().all(has_not_shrunk)
    }
}

/// A compaction is in neither the usage records nor the totals.
pub fn count_compaction(tokens: Json<'_>, model: Option<&str>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let model = tokens.get("model").id().or(model);
    sink.count_response(hash(envelope.id.unwrap_or_default()), envelope.time, model, usage_of(tokens));
}

/// Copilot's input count includes the cache. The shorter keys are those of early compactions.
fn usage_of(tokens: Json<'_>) -> Usage {
    let count = |key, early_key| tokens.get(key).or(tokens.get(early_key)).number().unwrap_or(0);
    let cache_read = count("cacheReadTokens", "cachedInput");
    let cache_write = tokens.get("cacheWriteTokens").number().unwrap_or(0);
    let input = count("inputTokens", "input").saturating_sub(cache_read).saturating_sub(cache_write);
    Usage { input, output: count("outputTokens", "output"), cache_read, cache_write }
}
