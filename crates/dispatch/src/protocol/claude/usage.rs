//! A run's share of a session's tokens and cost.
//!
//! A result's `usage` leaves out subagents. Its `modelUsage` has them, but adds up the whole session, earlier runs too.

use serde_json::Value;
use wb_core::history::Usage;

use crate::protocol::{LenientJson, Step, Steps};

/// What a session has used since it began.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    usage: Usage,
    dollars: f64,
}

impl Totals {
    /// From the response to `get_usage`.
    pub fn of_session(session: &Value) -> Option<Self> {
        Self::of(&session["model_usage"], &session["total_cost_usd"])
    }

    fn of(models: &Value, dollars: &Value) -> Option<Self> {
        let mut usage = Usage::default();
        for model in models.as_object()?.values() {
            usage += Usage {
                input: model["inputTokens"].count(),
                output: model["outputTokens"].count(),
                cache_read: model["cacheReadInputTokens"].count(),
                cache_write: model["cacheCreationInputTokens"].count(),
            };
        }
        Some(Self { usage, dollars: dollars.as_f64().unwrap_or_default() })
    }

    fn usage_since(self, earlier: Self) -> Option<Usage> {
        Some(Usage {
            input: self.usage.input.checked_sub(earlier.usage.input)?,
            output: self.usage.output.checked_sub(earlier.usage.output)?,
            cache_read: self.usage.cache_read.checked_sub(earlier.usage.cache_read)?,
            cache_write: self.usage.cache_write.checked_sub(earlier.usage.cache_write)?,
        })
    }
}

/// Reports what a result adds to the totals that are `counted`. Where those are not known, that is the turn's own usage.
pub fn count(result: &Value, counted: &mut Option<Totals>, steps: &mut Steps) {
    let totals = Totals::of(&result["modelUsage"], &result["total_cost_usd"]);
    let added =
        totals.zip(*counted).and_then(|(now, before)| Some((now.usage_since(before)?, now.dollars - before.dollars)));
    match added {
        Some((usage, dollars)) => {
            steps.push(Step::Usage(usage));
            steps.extend((dollars > 0.0).then_some(Step::Cost(dollars)));
        }
        None => steps.push(Step::Usage(of_turn(&result["usage"]))),
    }
    *counted = totals;
}

fn of_turn(usage: &Value) -> Usage {
    Usage {
        input: usage["input_tokens"].count(),
        output: usage["output_tokens"].count(),
        cache_read: usage["cache_read_input_tokens"].count(),
        cache_write: usage["cache_creation_input_tokens"].count(),
    }
}
