//! The figures by which runs are compared.

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::handoff::{Outcome, RunResult};
use wb_core::history::Usage;
use wb_core::{CommandResult, Grade, Harness, Observed, Record, Result, RunId, Validity};
use wb_history::{Filter, Freshness, Grouping, History, Prices};
use wb_source::{Project, Resolver};
use wb_store::{Config, Places};

use crate::Run;

/// One run's figures. What is not known is null.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub id: String,
    pub run: RunId,
    pub harness: Harness,
    /// Null while it goes on.
    pub outcome: Option<Outcome>,
    pub verify: Option<Verification>,
    pub files: Option<usize>,
    pub insertions: Option<usize>,
    pub deletions: Option<usize>,
    /// Until its end, or until now.
    pub seconds: f64,
    pub tokens: Option<u64>,
    pub usage: Option<Usage>,
    /// In US dollars at the API's prices: the harness's own estimate, or else that of `wb-history usage`.
    pub cost: Option<f64>,
    pub observed: Observed,
}

impl Record for Comparison {
    const TYPE: &'static str = "dispatch.comparison";
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Verification {
    pub command: String,
    pub exit: i32,
    /// Whether the run's tree is still what the command ran on.
    pub validity: Validity,
    /// How often a failure was sent back to the agent.
    pub attempts: u32,
}

pub struct Comparer<'a> {
    places: &'a Places,
    config: &'a Config,
    /// Opened for the first run whose harness gave no cost.
    history: Option<History<'a>>,
}

impl<'a> Comparer<'a> {
    pub fn new(places: &'a Places, config: &'a Config) -> Self {
        Self { places, config, history: None }
    }

    pub fn figures_of(&mut self, run: &Run) -> Result<Comparison> {
        let intent = &run.plan().intent;
        let result = run.result()?;
        let result = result.as_ref();
        let diff = run.diff().ok();
        let sum = |count: fn(&crate::FileDiff) -> usize| diff.as_ref().map(|files| files.iter().map(count).sum());
        let usage = result.and_then(|result| result.usage);
        let end = result.map_or_else(wb_store::now, |result| result.observed.observed_at);
        Ok(Comparison {
            id: format!("comparison:{}", run.id()),
            run: run.id().clone(),
            harness: intent.harness.clone(),
            outcome: result.map(|result| result.outcome),
            verify: result.and_then(|result| Some(self.verification(result.verify.as_ref()?, result.attempts))),
            files: sum(|_| 1).or_else(|| Some(result?.changes.as_ref()?.len())),
            insertions: sum(|file| file.insertions),
            deletions: sum(|file| file.deletions),
            seconds: end.since(intent.created_at).as_secs_f64(),
            tokens: usage.map(Usage::total),
            usage,
            cost: result.and_then(|result| result.cost.or_else(|| self.estimate_cost(run, result))),
            observed: Observed::process(
                Grade::Observed,
                intent.source_ref().with_fragment("comparison"),
                wb_store::now(),
            ),
        })
    }

    fn verification(&self, verify: &CommandResult, attempts: Option<u32>) -> Verification {
        let resolver = Resolver::new(self.places, self.config, Project::at(verify.root.as_ref()));
        Verification {
            command: verify.command.clone(),
            exit: verify.exit,
            validity: resolver.check_observed(&verify.observed).map_or(Validity::Current, |reason| reason.validity),
            attempts: attempts.unwrap_or_default(),
        }
    }

    /// From the session's transcripts. `None` unless they hold all of the run's output, and all of it has a price.
    fn estimate_cost(&mut self, run: &Run, result: &RunResult) -> Option<f64> {
        let filter = Filter {
            session: Some(result.session.clone()?),
            since: Some(run.plan().intent.created_at),
            until: Some(result.observed.observed_at.plus(std::time::Duration::from_secs(1))),
            ..Filter::default()
        };
        if self.history.is_none() {
            self.history = History::open(self.places, self.config, Freshness::Current).ok();
        }
        let prices = Prices::load(self.config).ok()?;
        let total = self.history.as_mut()?.usage(Grouping::Harness, &filter, Some(&prices)).ok()?.totals.pop()?;
        let is_whole = result.usage.is_none_or(|usage| total.usage.output >= usage.output);
        total.cost.filter(|cost| is_whole && cost.unpriced.is_empty())?.dollars
    }
}
