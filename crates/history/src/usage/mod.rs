//! Tokens and what they cost, added up in groups.

mod prices;
mod responses;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::ToSpan;
use serde::Serialize;
use wb_core::history::Usage;
use wb_core::{Grade, Harness, Observed, Record, Result, Scheme, SourceRef, Time};
use wb_harness::transcript::{Quota, ResponseUsage};

pub use self::prices::Prices;
use self::prices::{ModelPrices, Unpriced};
use crate::index::IndexedFile;
use crate::worktrees::ProjectFinder;
use crate::{Filter, History};

const UNKNOWN: &str = "unknown";

wb_core::string_enum! {
    pub enum Grouping {
        /// In local time.
        Day = "day",
        Project = "project",
        Model = "model",
        Session = "session",
        /// Named by its Monday.
        Week = "week",
        Month = "month",
        Branch = "branch",
        Harness = "harness",
    }
}

impl Grouping {
    fn is_period(self) -> bool {
        matches!(self, Self::Day | Self::Week | Self::Month)
    }
}

/// The tokens of one period, project, branch, harness, model or session.
#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UsageTotal {
    pub id: String,
    pub by: Grouping,
    /// The date, folder, name or session id. It is `unknown` where the transcript does not say.
    pub key: String,
    pub usage: Usage,
    /// How many model responses were counted.
    pub responses: u64,
    #[serde(flatten)]
    pub cost: Option<Cost>,
    /// The latest readings of a subscription's limits. Each is on the group in which it was recorded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quota: Vec<HarnessQuota>,
    pub observed: Observed,
}

impl Record for UsageTotal {
    const TYPE: &'static str = "history.usage";
}

/// What `--cost` adds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Cost {
    /// In dollars, at the API's prices, without the `unpriced` models. It is `null` if there were no others.
    #[serde(rename = "cost")]
    pub dollars: Option<f64>,
    /// The models that have no price.
    pub unpriced: BTreeSet<String>,
}

impl Cost {
    pub fn add(&mut self, other: &Self) {
        self.dollars = self.dollars.into_iter().chain(other.dollars).reduce(|sum, more| sum + more);
        self.unpriced.extend(other.unpriced.iter().cloned());
    }

    fn of(response: &ResponseUsage, prices: &ModelPrices<'_>, otherwise: Time) -> Self {
        let model = response.model.as_deref().unwrap_or(UNKNOWN);
        let name = match prices.cost(response, otherwise) {
            Ok(dollars) => return Self { dollars: Some(dollars), unpriced: BTreeSet::new() },
            Err(Unpriced::Model) => model.to_owned(),
            Err(Unpriced::FastTier) => format!("{model} (fast)"),
        };
        Self { dollars: None, unpriced: [name].into() }
    }

    /// To the millionth of a dollar. One response may cost less, so only sums are rounded.
    fn rounded(self) -> Self {
        Self { dollars: self.dollars.map(|dollars| (dollars * 1e6).round() / 1e6), ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HarnessQuota {
    pub harness: Harness,
    #[serde(flatten)]
    pub quota: Quota,
    /// How long ago it was recorded.
    pub age_seconds: u64,
}

/// The groups, periods in their order and the others largest first.
#[derive(Clone, Debug)]
pub struct UsageReport {
    pub totals: Vec<UsageTotal>,
    /// All the latest readings, also those from sessions that spent nothing.
    pub quotas: Vec<HarnessQuota>,
}

#[derive(Default)]
struct Sum {
    usage: Usage,
    responses: u64,
    cost: Cost,
    quotas: Vec<HarnessQuota>,
}

impl History<'_> {
    /// With `prices`, each group has its cost too.
    pub fn usage(&mut self, by: Grouping, filter: &Filter, prices: Option<&Prices>) -> Result<UsageReport> {
        let now = wb_store::now();
        let (sums, quotas) = self.with_repair(|history| history.add_up(by, filter, prices, now))?;
        let total = |(key, sum): (String, Sum)| UsageTotal {
            id: format!("usage:{by}:{key}"),
            by,
            usage: sum.usage,
            responses: sum.responses,
            cost: prices.map(|_| sum.cost.rounded()),
            quota: sum.quotas,
            observed: Observed::process(
                Grade::Observed,
                SourceRef::new(Scheme::Event, format!("usage/{by}/{key}")),
                now,
            ),
            key,
        };
        let mut totals: Vec<_> = sums.into_iter().map(total).collect();
        if !by.is_period() {
            let dollars = |total: &UsageTotal| total.cost.as_ref().and_then(|cost| cost.dollars).unwrap_or(-1.0);
            totals.sort_by(|a, b| dollars(b).total_cmp(&dollars(a)).then(b.usage.total().cmp(&a.usage.total())));
        }
        Ok(UsageReport { totals, quotas })
    }

    fn add_up(
        &self,
        by: Grouping,
        filter: &Filter,
        prices: Option<&Prices>,
        now: Time,
    ) -> Result<(BTreeMap<String, Sum>, Vec<HarnessQuota>)> {
        let files = self.catalogue.files()?;
        let mut keys = GroupKeys { by, projects: ProjectFinder::new(&files, self.places) };
        let mut sums: BTreeMap<String, Sum> = BTreeMap::new();
        let mut prices_by_model = HashMap::new();
        let mut admitted = HashMap::new();
        let mut last_key_of_file = HashMap::new();
        for (file, response) in &responses::each_once(self.responses_in(&files)?) {
            let is_admitted = *admitted.entry(file.id).or_insert_with(|| filter.admits_file(file));
            if !is_admitted || !filter.admits_time(response.time.and_then(Time::from_millis)) {
                continue;
            }
            let key = keys.of(file, response).unwrap_or_else(|| UNKNOWN.to_owned());
            if !file.facts.quotas.is_empty() {
                last_key_of_file.insert(file.id, key.clone());
            }
            let sum = sums.entry(key).or_default();
            sum.usage += response.usage;
            sum.responses += 1;
            if let Some(prices) = prices {
                let model = response.model.clone().unwrap_or_default();
                let of_model = prices_by_model.entry(model).or_insert_with_key(|model| prices.of_model(model));
                sum.cost.add(&Cost::of(response, of_model, file.facts.updated.unwrap_or(now)));
            }
        }

        let mut quotas = Vec::new();
        for (file, quota) in latest_quotas(&files, filter) {
            let age_seconds = now.since(quota.recorded_at).as_secs();
            let quota = HarnessQuota { harness: file.harness.clone(), quota: quota.clone(), age_seconds };
            if let Some(sum) = last_key_of_file.get(&file.id).and_then(|key| sums.get_mut(key)) {
                sum.quotas.push(quota.clone());
            }
            quotas.push(quota);
        }
        Ok((sums, quotas))
    }
}

/// The windows of each limit's latest reading, among the sessions and times that pass the filter.
fn latest_quotas<'f>(files: &'f [IndexedFile], filter: &Filter) -> Vec<(&'f IndexedFile, &'f Quota)> {
    let admitted = files.iter().filter(|file| !file.facts.quotas.is_empty() && filter.admits_file(file));
    let mut all: Vec<_> = admitted.flat_map(|file| file.facts.quotas.iter().map(move |quota| (file, quota))).collect();
    all.retain(|(_, quota)| filter.admits_time(Some(quota.recorded_at)));
    all.sort_by_key(|(file, quota)| (&file.harness, &quota.limit, std::cmp::Reverse((quota.recorded_at, file.id))));
    let mut newest = HashMap::new();
    all.retain(|(file, quota)| *newest.entry((&file.harness, &quota.limit)).or_insert(file.id) == file.id);
    all
}

/// Says which group a response belongs to.
struct GroupKeys<'a> {
    by: Grouping,
    projects: ProjectFinder<'a>,
}

impl GroupKeys<'_> {
    fn of(&mut self, file: &IndexedFile, response: &ResponseUsage) -> Option<String> {
        let day = || Some(wb_cli::when::zone().to_datetime(Time::from_millis(response.time?)?.timestamp()).date());
        Some(match self.by {
            Grouping::Day => day()?.to_string(),
            Grouping::Week => day()?.saturating_sub(day()?.weekday().to_monday_zero_offset().days()).to_string(),
            Grouping::Month => day()?.strftime("%Y-%m").to_string(),
            Grouping::Project => self.projects.of(file)?.to_owned(),
            Grouping::Branch => response.branch.as_ref().or(file.facts.branches.last())?.clone(),
            Grouping::Harness => file.harness.to_string(),
            Grouping::Model => response.model.clone()?,
            Grouping::Session => file.session()?.to_string(),
        })
    }
}
