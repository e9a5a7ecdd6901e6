//! Tokens, each counted once however many lines and files repeat them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use serde::Serialize;
use wb_core::history::Usage;
use wb_core::{Grade, Observed, Record, Result, Scheme, SourceRef, Time};
use wb_harness::transcript::ResponseUsage;
use wb_source::Project;

use crate::index::{FileId, IndexedFile};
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
        let sums = self.with_repair(|history| {
            let mut sums: BTreeMap<String, (Usage, u64)> = BTreeMap::new();
            let mut projects = HashMap::new();
            let files = history.catalogue.files()?;
            for (file, response) in each_once(history.responses_in(&files)?) {
                let time = response.time.and_then(Time::from_millis);
                if !filter.admits_file(file) || !filter.admits_time(time) {
                    continue;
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
                    Grouping::Model => response.model.clone(),
                    Grouping::Session => file.session().map(|id| id.to_string()),
                };
                let (usage, responses) = sums.entry(key.unwrap_or_else(|| "unknown".to_owned())).or_default();
                *usage += response.usage;
                *responses += 1;
            }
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

    /// What each of these files spent itself. Of other files, only those that share a response with them are read.
    pub(crate) fn usage_by_file(&self, files: &[IndexedFile]) -> Result<HashMap<FileId, Usage>> {
        let mut responses = self.responses_in(files)?;
        let wanted: HashSet<FileId> = files.iter().map(|file| file.id).collect();
        let keys = responses.iter().flat_map(|(_, responses)| responses).map(|response| response.key);
        let holders = keys.flat_map(|key| self.catalogue.files_holding(key));
        let sharers: HashSet<FileId> = holders.filter(|file| !wanted.contains(file)).collect();
        let sharers = sharers.into_iter().map(|id| self.catalogue.file(id)).collect::<Result<Vec<_>>>()?;
        responses.extend(self.responses_in(&sharers)?);

        let mut usage: HashMap<FileId, Usage> = HashMap::new();
        for (file, response) in each_once(responses) {
            *usage.entry(file.id).or_default() += response.usage;
        }
        Ok(usage)
    }

    fn responses_in<'f>(&self, files: &'f [IndexedFile]) -> Result<ResponsesByFile<'f>> {
        files.iter().map(|file| Ok((file, file.bookmark.responses(&self.catalogue.folder)?))).collect()
    }
}

type ResponsesByFile<'f> = Vec<(&'f IndexedFile, Vec<ResponseUsage>)>;

/// Each model response once, at its largest, credited to the file where it was first written.
fn each_once(mut files: ResponsesByFile<'_>) -> impl Iterator<Item = (&IndexedFile, ResponseUsage)> {
    files.sort_by_cached_key(|(file, _)| file.seniority());
    let mut by_key: HashMap<u64, (&IndexedFile, ResponseUsage)> = HashMap::new();
    for (file, responses) in files {
        for response in responses {
            let usage = response.usage;
            let (_, first) = by_key.entry(response.key).or_insert((file, response));
            if usage.output > first.usage.output {
                first.usage = usage;
            }
        }
    }
    by_key.into_values()
}

/// The main worktree of the project round a folder, or the folder itself if it is gone.
fn project_of(cwd: &str) -> String {
    Project::around(Path::new(cwd)).map_or_else(|_| cwd.to_owned(), |project| project.identity().display().to_string())
}
