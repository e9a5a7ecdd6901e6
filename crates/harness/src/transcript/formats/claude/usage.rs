//! Claude Code's tokens: those of each reply, and those of the calls that leave no reply.

use serde::{Deserialize, Serialize};
use wb_core::Time;
use wb_core::history::Usage;

use crate::transcript::ResponseUsage;
use crate::transcript::json::Json;
use crate::transcript::sink::{Sink, hash};

/// Counts a reply. It is written as a line for each block, each with the usage so far.
pub fn count_reply(id: &str, message: Json<'_>, time: Option<Time>, sink: &mut Sink<'_>) {
    let usage = message.get("usage");
    let model = message.get("model").id();
    let iterations = || usage.get("iterations").items();
    sink.count(ResponseUsage {
        web_searches: usage.get("server_tool_use").get("web_search_requests").number().unwrap_or(0),
        is_fast: usage.get("speed").word() == "fast",
        is_regional: usage.get("inference_geo").word() == "us",
        is_sum: iterations().filter(|step| step.get("type").word() == "message").count() > 1,
        ..response(hash(id), time, model, usage)
    });
    // The reply's own counts leave out what the server did on the side.
    for (index, step) in iterations().enumerate() {
        if matches!(step.get("type").word(), "advisor_message" | "compaction") {
            sink.count(response(hash(&format!("{id} {index}")), time, step.get("model").id().or(model), step));
        }
    }
}

fn response(key: u64, time: Option<Time>, model: Option<&str>, usage: Json<'_>) -> ResponseUsage {
    let tokens = |key| usage.get(key).number().unwrap_or(0);
    let counts = Usage {
        input: tokens("input_tokens"),
        output: tokens("output_tokens"),
        cache_read: tokens("cache_read_input_tokens"),
        cache_write: tokens("cache_creation_input_tokens"),
    };
    let cache_write_hour = usage.get("cache_creation").get("ephemeral_1h_input_tokens").number().unwrap_or(0);
    ResponseUsage { cache_write_hour, ..ResponseUsage::new(key, time, model, counts) }
}

/// Compaction, titles and the reading of web pages show only in the running totals of `cost-state` lines. They are
/// what those totals have grown by, less the replies in between.
#[derive(Default, Serialize, Deserialize)]
pub struct SideCalls {
    /// The previous totals, for each model.
    totals: Vec<ResponseUsage>,
    /// When those began to be counted. A resumed session goes on with them.
    start: Option<u64>,
    /// How many of the sink's responses came before them.
    responses_before: usize,
    /// The file begins with another session's summary, so its first totals are partly that session's.
    pub begins_midway: bool,
}

impl SideCalls {
    pub fn count(&mut self, line: Json<'_>, sink: &mut Sink<'_>) {
        let start = Some(line.get("startTime").number().unwrap_or(0));
        let totals = totals_by_model(line, sink.state.facts.updated);
        let has_known_base = match self.start {
            Some(_) => self.start == start,
            None => !sink.state.facts.has_copies && !self.begins_midway,
        };
        let replies = sink.state.responses.get(self.responses_before..).unwrap_or_default();
        let growth = has_known_base.then(|| unexplained(totals.clone(), self.totals.iter().chain(replies))).flatten();
        growth.into_iter().flatten().for_each(|calls| sink.count(calls));
        (self.totals, self.start, self.responses_before) = (totals, start, sink.state.responses.len());
    }
}

/// `None` if the totals call some model by another name, as behind a gateway. Its tokens would count twice.
fn unexplained<'a>(
    mut totals: Vec<ResponseUsage>,
    explained: impl Iterator<Item = &'a ResponseUsage>,
) -> Option<Vec<ResponseUsage>> {
    for part in explained {
        totals.iter_mut().find(|total| total.model == part.model)?.deduct(part);
    }
    Some(totals)
}

fn totals_by_model(line: Json<'_>, time: Option<Time>) -> Vec<ResponseUsage> {
    let mut totals: Vec<ResponseUsage> = Vec::new();
    for (name, counts) in line.get("modelUsage").members().take(32) {
        // A suffix such as `[1m]` only chooses the context window.
        let model = name.word().split('[').next();
        let place = totals.iter().position(|total| total.model.as_deref() == model).unwrap_or_else(|| {
            let key = xxhash_rust::xxh3::xxh3_64_with_seed(line.raw(), hash(name.word()));
            let empty = ResponseUsage::new(key, time, model, Usage::default());
            totals.push(ResponseUsage { is_sum: true, includes_subagents: true, ..empty });
            totals.len() - 1
        });
        let tokens = |key| counts.get(key).number().unwrap_or(0);
        let total = &mut totals[place];
        total.cache_write_hour = total.cache_write_hour.saturating_add(tokens("cacheCreationEphemeral1hInputTokens"));
        total.usage += Usage {
            input: tokens("inputTokens"),
            output: tokens("outputTokens"),
            cache_read: tokens("cacheReadInputTokens"),
            cache_write: tokens("cacheCreationInputTokens"),
        };
    }
    totals
}
