//! Tokens, each counted once however many lines and files repeat them.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde::Serialize;
use wb_core::history::Usage;
use wb_core::{Grade, Observed, Record, Result, Scheme, SourceRef, Time};
use wb_harness::transcript::ResponseUsage;
use wb_source::Project;

use crate::index::File;
use crate::{Filter, History};

wb_core::string_enum! {
    pub enum Grouping {
        /// In local time.
        Day = "day",
        Project = "project",
        Model = "model",
        Session = "session",
    }
}

/// The tokens of one day, project, model or session.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UsageTotal {
    pub id: String,
    pub by: Grouping,
    /// The date, folder, model or session id. It is `unknown` where the transcript does not say.
    pub key: String,
    pub usage: Usage,
    /// How many model responses were counted.
    pub responses: u64,
    pub observed: Observed,
}

impl Record for UsageTotal {
    const TYPE: &'static str = "history.usage";
}

impl History<'_> {
    /// Days come in their order, and the other groups largest first.
    pub fn usage(&mut self, by: Grouping, filter: &Filter) -> Result<Vec<UsageTotal>> {
        let sums = self.mending(|history| {
            let mut sums: BTreeMap<String, (Usage, u64)> = BTreeMap::new();
            let mut projects = HashMap::new();
            history.each_spend(&history.catalogue.files()?, |file, spend| {
                let time = spend.time.and_then(Time::from_millis);
                if !filter.admits_file(file) || !filter.admits_time(time) {
                    return;
                }
                let key = match by {
                    Grouping::Day => {
                        time.map(|time| wb_cli::when::zone().to_datetime(time.timestamp()).date().to_string())
                    }
                    Grouping::Project => file
                        .facts
                        .cwds
                        .first()
                        .map(|cwd| projects.entry(cwd.clone()).or_insert_with(|| project_of(cwd)).clone()),
                    Grouping::Model => spend.model.clone(),
                    Grouping::Session => file.session().map(|id| id.to_string()),
                };
                let (usage, responses) = sums.entry(key.unwrap_or_else(|| "unknown".to_owned())).or_default();
                *usage += spend.usage;
                *responses += 1;
            })?;
            Ok(sums)
        })?;
        let now = wb_store::now();
        let total = |(key, (usage, responses))| {
            let observed =
                Observed::process(Grade::Observed, SourceRef::new(Scheme::Event, format!("usage/{by}/{key}")), now);
            UsageTotal { id: format!("usage:{by}:{key}"), by, key, usage, responses, observed }
        };
        let mut totals: Vec<_> = sums.into_iter().map(total).collect();
        if by != Grouping::Day {
            totals.sort_by_key(|total| std::cmp::Reverse(total.usage.total()));
        }
        Ok(totals)
    }

    /// Each model response once, at its largest, credited to the file where it was first written.
    pub(crate) fn each_spend(&self, files: &[File], mut consumer: impl FnMut(&File, &ResponseUsage)) -> Result<()> {
        let mut oldest_first: Vec<_> = files.iter().collect();
        oldest_first.sort_by_cached_key(|file| file.seniority());
        let mut spends: HashMap<u64, (&File, ResponseUsage)> = HashMap::new();
        for file in oldest_first {
            for spend in self.catalogue.spends(file)? {
                let usage = spend.usage;
                let (_, first) = spends.entry(spend.key).or_insert((file, spend));
                if usage.output > first.usage.output {
                    first.usage = usage;
                }
            }
        }
        spends.values().for_each(|(file, spend)| consumer(file, spend));
        Ok(())
    }
}

/// The main worktree of the project round a folder, or the folder itself if it is gone.
fn project_of(cwd: &str) -> String {
    Project::around(Path::new(cwd)).map_or_else(|_| cwd.to_owned(), |project| project.identity().display().to_string())
}
