//! One replay for each row of a table. A ledger keeps a row from being done twice.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Exit, Fingerprint, Grade, Observed, Record, Result, Time};
use wb_store::{Config, Durability, Lock, Log};

use super::rows::{Row, column_name};
use super::unattended::start_of_browser;
use super::{Ending, GateStatus, Options, Plan};
use crate::browser::Start;
use crate::library::{Library, Workflow, observed_by_us};
use crate::model::Values;

wb_core::string_enum! {
    pub enum RowStatus {
        Passed = "passed",
        /// It passed in an earlier run, and was not done again.
        Skipped = "skipped",
        /// It stopped before it changed anything. The next run tries it again.
        Failed = "failed",
        /// It may have changed something. It is never tried again.
        Unknown = "unknown",
    }
}

impl RowStatus {
    pub fn exit(self) -> Exit {
        match self {
            Self::Passed | Self::Skipped => Exit::Yes,
            Self::Failed => Exit::No,
            Self::Unknown => Exit::Unknown,
        }
    }
}

/// How one row of `replay --each` went. It never holds the row's values.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RowResult {
    pub id: String,
    pub workflow: String,
    /// Counted from 1, without the headings and blank rows.
    pub row: usize,
    pub of: usize,
    /// The line of the file on which it begins.
    pub line: usize,
    pub status: RowStatus,
    /// The replay that did it, now or earlier.
    pub replay: Option<String>,
    /// The gate at which it stopped.
    pub gate: Option<usize>,
    /// What its steps have read from the page.
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub read: Values,
    pub text: String,
    pub observed: Observed,
}

impl Record for RowResult {
    const TYPE: &'static str = "record.row";
}

/// A line of a recording's ledger. A row's last line counts.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LedgerEntry {
    pub id: String,
    /// A hash of the row's values, without its secrets.
    pub row: String,
    /// `unknown` is written before the replay begins, so that it stands if we are killed.
    pub status: RowStatus,
    pub replay: Option<String>,
    pub time: Time,
}

impl Record for LedgerEntry {
    const TYPE: &'static str = "record.ledger-entry";
}

/// The rows of a table, each with its plan. All are checked before the first is done.
pub struct Batch {
    rows: Vec<(usize, Values)>,
    workflow: Workflow,
    options: Options,
    /// Columns that are no variable.
    pub unused: Vec<String>,
}

impl Batch {
    pub fn new(library: Library, workflow: Workflow, options: Options, table: Vec<Row>) -> Result<Self> {
        let base = Plan::new(workflow.clone(), options.clone())?;
        let variable_for = |column: &str| base.variables.iter().find(|variable| column_name(&variable.name) == column);
        let mut unused: Vec<String> = Vec::new();
        let mut rows = Vec::new();
        for Row { line, cells } in table {
            let mut values = Values::new();
            for (column, cell) in cells {
                match variable_for(&column) {
                    // An empty cell leaves a default or a --var as it is.
                    Some(variable) if cell.is_empty() && base.options.values.contains_key(&variable.name) => {}
                    Some(variable) => drop(values.insert(variable.name.clone(), cell)),
                    None if unused.contains(&column) => {}
                    None => unused.push(column),
                }
            }
            rows.push((line, values));
        }
        let has_column = |name: &String| rows.iter().any(|(_, values)| values.contains_key(name));
        let names = || base.variables.iter().map(|variable| variable.name.as_str()).collect::<Vec<_>>().join(", ");
        if !base.variables.iter().any(|variable| has_column(&variable.name)) {
            let error = Error::new(
                ErrorCode::UnknownVariable,
                "no column is headed by a variable's name, or there are no rows",
            );
            return Err(error.with_hint(format!("the first line must name the columns; the Workflow has {}", names())));
        }
        // A misspelt heading must not leave every row with the recorded option.
        let defaulted = base.variables.iter().find(|variable| {
            variable.default.is_some() && !has_column(&variable.name) && !options.values.contains_key(&variable.name)
        });
        if let Some((column, variable)) = unused.first().zip(defaulted) {
            let message = format!("the column {column} is no variable, and {} has no column", variable.name);
            return Err(Error::new(ErrorCode::UnknownVariable, message)
                .with_hint(format!("rename the column, or pass --var {}=VALUE", variable.name)));
        }
        let batch = Self { rows, workflow, options, unused };
        let may_be_logged_in = start_of_browser(library, &base)? == Start::LoggedIn;
        for (line, values) in &batch.rows {
            let plan = batch.plan(values)?.without_unknown_accounts();
            plan.require_all_values(may_be_logged_in).map_err(|error| error.within(format_args!("line {line}")))?;
        }
        Ok(batch)
    }

    fn plan(&self, values: &Values) -> Result<Plan> {
        let mut options = self.options.clone();
        options.values.extend(values.clone());
        Plan::new(self.workflow.clone(), options)
    }

    /// With `again`, what earlier runs did is ignored.
    pub fn run(
        &self,
        library: Library,
        config: &Config,
        again: bool,
        mut on_row: impl FnMut(&RowResult),
    ) -> Result<Exit> {
        let name = &Fingerprint::of_text(&self.workflow.recording).hex()[..16];
        let _lock = Lock::try_acquire(&library.path(format!("ledgers/{name}.lock")))?.ok_or_else(|| {
            Error::refused(ErrorCode::Blocked, "another `replay --each` of this recording is running")
                .with_hint("wait for it to end")
        })?;
        let ledger = Log::new(library.path(format!("ledgers/{name}.jsonl")));
        let earlier = if again { HashMap::new() } else { last_entries(&ledger)? };
        let mut occurrences: HashMap<String, usize> = HashMap::new();
        let mut exit = Exit::Yes;
        for (index, (line, values)) in self.rows.iter().enumerate() {
            let plan = self.plan(values)?;
            // Two like rows in one table are two things to do.
            let identity = identity(&plan);
            let occurrence = occurrences.entry(identity.clone()).and_modify(|count| *count += 1).or_insert(1);
            let key = Fingerprint::of_text(&format!("{identity}\n{occurrence}")).hex()[..24].to_owned();
            let outcome = match earlier.get(&key).filter(|entry| entry.status != RowStatus::Failed) {
                Some(entry) => RowOutcome::of_earlier(entry),
                None => run_row(library, config, &plan, &ledger, &key)?,
            };
            exit = exit.max(outcome.status.exit());
            let RowOutcome { status, replay, gate, read, text } = outcome;
            let id = format!("{}#row-{}", self.workflow.id, index + 1);
            let grade = if status == RowStatus::Unknown { Grade::Unknown } else { Grade::Observed };
            let observed = observed_by_us(grade, &id, wb_store::now()).of_text(&text);
            let workflow = self.workflow.id.clone();
            on_row(&RowResult {
                id,
                workflow,
                row: index + 1,
                of: self.rows.len(),
                line: *line,
                status,
                replay,
                gate,
                read,
                text,
                observed,
            });
        }
        Ok(exit)
    }
}

/// What makes a row the same as an earlier one: where it is done, and its values under their recorded names.
fn identity(plan: &Plan) -> String {
    let is_of_login = |name: &str| plan.login_variables().any(|known| known == name);
    let telling = plan.variables.iter().filter(|variable| !variable.field.is_secret() && !is_of_login(&variable.name));
    let values: Values = telling
        .filter_map(|variable| {
            Some((
                plan.workflow.recorded_name(&variable.name).to_owned(),
                plan.options.values.get(&variable.name)?.clone(),
            ))
        })
        .collect();
    serde_json::json!([plan.workflow.recording, plan.options.url, values]).to_string()
}

/// A line that can't be read may be the only sign that a row was done.
fn last_entries(ledger: &Log) -> Result<HashMap<String, LedgerEntry>> {
    let damaged = |damage| {
        Error::new(ErrorCode::CorruptState, format!("{damage}"))
            .with_hint("mend the line, or pass --again to do every row")
    };
    ledger
        .read_from::<LedgerEntry>(0)?
        .map(|entry| entry.map(|entry| (entry.row.clone(), entry)).map_err(damaged))
        .collect()
}

struct RowOutcome {
    status: RowStatus,
    replay: Option<String>,
    gate: Option<usize>,
    read: Values,
    text: String,
}

impl RowOutcome {
    fn plain(status: RowStatus, text: String) -> Self {
        Self { status, replay: None, gate: None, read: Values::new(), text }
    }

    fn of_earlier(entry: &LedgerEntry) -> Self {
        let when = wb_cli::when::minute(entry.time);
        let outcome = if entry.status == RowStatus::Passed {
            Self::plain(RowStatus::Skipped, format!("it passed at {when}, and is not repeated"))
        } else {
            Self::plain(RowStatus::Unknown, format!("it may have been done at {when}, and is not repeated"))
        };
        Self { replay: entry.replay.clone(), ..outcome }
    }

    fn of_replay(Ending { last, read, changed_at }: Ending) -> Self {
        let outcome = match changed_at {
            _ if last.status.exit() == Exit::Yes => Self::plain(RowStatus::Passed, "every gate passed".to_owned()),
            Some(gate) if gate < last.gate => Self::plain(
                RowStatus::Unknown,
                format!("gate {gate} was done, and then it stopped at {}", last.summary()),
            ),
            None if last.status != GateStatus::Unknown => Self::plain(RowStatus::Failed, last.summary()),
            _ => Self::plain(RowStatus::Unknown, last.summary()),
        };
        Self {
            gate: (outcome.status != RowStatus::Passed).then_some(last.gate),
            replay: Some(last.replay),
            read,
            ..outcome
        }
    }
}

fn run_row(library: Library, config: &Config, plan: &Plan, ledger: &Log, key: &str) -> Result<RowOutcome> {
    // A row that is sure to stop must not do its first half.
    let may_be_logged_in = start_of_browser(library, plan)? == Start::LoggedIn;
    if let Some(gate) = plan.first_blocked_gate(may_be_logged_in) {
        return Ok(RowOutcome { gate: Some(gate.gate), ..RowOutcome::plain(RowStatus::Failed, gate.summary()) });
    }
    let note = |status, replay| {
        let entry =
            LedgerEntry { id: wb_store::random_id(), row: key.to_owned(), status, replay, time: wb_store::now() };
        ledger.append(&entry, Durability::Synced)
    };
    note(RowStatus::Unknown, None)?;
    let mut may_have_changed = false;
    let ending = super::run(library, config, plan, |gate| {
        may_have_changed |= !gate.guards.is_empty() && gate.status != GateStatus::Skipped
    });
    if ending.is_err() && !may_have_changed {
        note(RowStatus::Failed, None)?;
    }
    let outcome = RowOutcome::of_replay(ending?);
    note(outcome.status, outcome.replay.clone())?;
    Ok(outcome)
}
