use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Fingerprint, Grade, Observed, Partial, Record, Result, Time};
use wb_store::{atomic, document, read};

use super::history::{plain, sentence};
use super::{FILE_LIMIT, Library, Manifest, Status, observed_by_us, readable};
use crate::model::{Step, Surface, Values, Variable};
use crate::rules::steps;

/// The semantic steps of a completed recording. Nothing runs it; it outlives the raw events, so that a Workflow can
/// be asked for at any time.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Candidate {
    /// The recording's.
    pub id: String,
    pub title: String,
    pub surface: Surface,
    pub steps: Vec<Step>,
    pub text: String,
    pub observed: Observed,
}

impl Record for Candidate {
    const TYPE: &'static str = "record.candidate";
}

impl Candidate {
    pub(super) fn new(manifest: &Manifest, steps: Vec<Step>) -> Self {
        let text = numbered(&steps);
        let at = manifest.stopped_at.unwrap_or(manifest.started_at);
        let observed = observed_by_us(Grade::Inferred, &format!("{}/candidate", manifest.id), at).of_text(&text);
        Self {
            id: manifest.id.clone(),
            title: manifest.title.clone(),
            surface: manifest.surface,
            steps,
            text,
            observed,
        }
    }
}

/// Steps that somebody asked to be able to replay. It stands alone, and never changes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Workflow {
    pub id: String,
    pub title: String,
    /// What it was asked for.
    pub request: String,
    pub recording: String,
    /// The Workflow that it is an edit of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// For each variable that an edit has renamed, the name that the recording gave it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub renamed: BTreeMap<String, String>,
    pub surface: Surface,
    pub created_at: Time,
    pub variables: Vec<Variable>,
    pub gates: Vec<Step>,
    /// The same in Markdown.
    pub text: String,
    pub observed: Observed,
}

impl Record for Workflow {
    const TYPE: &'static str = "record.workflow";
}

fn numbered(steps: &[Step]) -> String {
    steps.iter().zip(1..).map(|(step, number)| format!("{number}. {}\n", sentence(step))).collect()
}

impl Library<'_> {
    pub fn candidate(&self, recording: &str) -> Result<Candidate> {
        let recording = self.recording(recording)?;
        let id = &recording.id;
        if recording.surface.is_none() {
            return Err(Error::refused(
                ErrorCode::NoSteps,
                format!("{id} is another program's summary, which holds no steps"),
            )
            .with_hint("record the task, or `wb-record import` Memmy's events.jsonl"));
        }
        if recording.status != Status::Completed {
            let hint = if recording.status == Status::Incomplete {
                "run `wb-record stop` first"
            } else {
                "record the task again"
            };
            let message =
                format!("the recording {id} is {}, and only a completed one yields a Workflow", recording.status);
            return Err(Error::refused(ErrorCode::NotCompleted, message).with_hint(hint));
        }
        document::parse(&read::bytes(&self.file(id, "candidate.json"), FILE_LIMIT)?).map_err(|error| error.within(id))
    }

    /// Makes a Workflow of a recording's first `until` steps. Asking again for the same gives the same one.
    pub fn make_workflow(&self, recording: &str, request: Option<&str>, until: Option<usize>) -> Result<Workflow> {
        let Candidate { id: recording, title, surface, steps: mut gates, .. } = self.candidate(recording)?;
        gates.truncate(until.unwrap_or(usize::MAX));
        if gates.is_empty() {
            return Err(Error::refused(ErrorCode::NoSteps, format!("the recording {recording} has no steps"))
                .with_hint("record the task again"));
        }
        let request = wb_source::secrets::mask(request.unwrap_or(&title)).into_owned();
        let created_at = wb_store::now();
        self.store_workflow(Workflow {
            id: String::new(),
            observed: observed_by_us(Grade::Inferred, &recording, created_at),
            title,
            request,
            recording,
            parent: None,
            renamed: BTreeMap::new(),
            surface,
            created_at,
            variables: steps::variables(&gates),
            gates,
            text: String::new(),
        })
    }

    /// Gives it its text, and an id by its content. If there is one with that id, that is returned.
    pub(super) fn store_workflow(&self, mut workflow: Workflow) -> Result<Workflow> {
        workflow.text = wb_source::secrets::purged::last_known().masked(&workflow.render()).into_owned();
        let content = serde_json::json!([workflow.text, workflow.gates]).to_string();
        workflow.id = format!("w{}", &Fingerprint::of_text(&content).hex()[..8]);
        let page = self.path(format!("workflows/{}.md", workflow.id));
        let file = self.path(format!("workflows/{}.json", workflow.id));
        atomic::write(&page, workflow.text.as_bytes())?;
        workflow.observed = self.observe(&page, &workflow.text);
        if document::create(&file, &workflow)? { Ok(workflow) } else { Workflow::read(&file) }
    }

    /// For a Workflow from a file or a pipe: a guard stays lifted only on a step that is stored here just so.
    pub fn without_foreign_waivers(&self, mut workflow: Workflow) -> Workflow {
        if workflow.gates.iter().any(|step| !step.waived.is_empty()) {
            let stored = self.workflow(&workflow.id).map(|stored| stored.gates).unwrap_or_default();
            for step in workflow.gates.iter_mut().filter(|step| !stored.contains(step)) {
                let waived = std::mem::take(&mut step.waived);
                step.guards.extend(waived);
            }
        }
        workflow
    }

    fn workflow_ids(&self) -> Result<Vec<String>> {
        Ok(read::names_in(&self.path("workflows"))?
            .iter()
            .filter_map(|name| name.strip_suffix(".json"))
            .map(str::to_owned)
            .collect())
    }

    /// Newest first.
    pub fn workflows(&self) -> Result<Partial<Vec<Workflow>>> {
        let read = |id: &String| Workflow::read(&self.path(format!("workflows/{id}.json")));
        let mut listing = readable(self.workflow_ids()?.iter().map(read));
        listing.value.sort_by_key(|workflow| std::cmp::Reverse(workflow.created_at));
        Ok(listing)
    }

    /// By its id or a prefix of it.
    pub fn workflow(&self, wanted: &str) -> Result<Workflow> {
        match wb_core::by_prefix(wanted, "Workflow", self.workflow_ids()?, String::clone) {
            Ok(id) => Workflow::read(&self.path(format!("workflows/{id}.json"))),
            Err(error) if error.code != ErrorCode::NotFound => Err(error),
            Err(error) => Err(self.recording(wanted).map_or_else(
                |_| error.with_hint("see `wb-record list --workflows`"),
                |found| not_a_workflow(&found.id),
            )),
        }
    }
}

fn not_a_workflow(id: &str) -> Error {
    Error::refused(
        ErrorCode::NotAWorkflow,
        format!("{id} is a recording, and nothing runs a recording or its Candidate"),
    )
    .with_hint(format!(
        "read it, then run `{}`",
        wb_cli::shell_line(["wb-record", "workflow", id, "--request", "TEXT"])
    ))
}

impl Workflow {
    fn render(&self) -> String {
        let Self { title, request, recording, surface, .. } = self;
        let edited = self.parent.as_ref().map(|parent| format!(", by editing {}", plain(parent))).unwrap_or_default();
        let origin = format!("Made from the recording {} ({surface}){edited}.", plain(recording));
        let mut text = format!("# {}\n\nRequest: {}\n\n{origin}\n", plain(title), plain(request));
        if !self.variables.is_empty() {
            text += "\n## Variables\n\n";
        }
        for Variable { name, field, default } in &self.variables {
            let default =
                default.as_ref().map(|default| format!(", by default “{}”", plain(default))).unwrap_or_default();
            text += &format!("- {} ({field}{default})\n", plain(name));
        }
        text + &format!("\n## Gates\n\n{}", numbered(&self.gates))
    }

    /// The variables that its steps use. A default in the list, which people edit, wins over a step's own.
    pub(crate) fn variables_with_defaults(&self) -> Vec<Variable> {
        let mut variables = steps::variables(&self.gates);
        for variable in &mut variables {
            if let Some(listed) = self.variables.iter().find(|listed| listed.name == variable.name) {
                variable.field = if self.parent.is_some() { listed.field } else { variable.field };
                variable.default = listed.default.clone().or(variable.default.take());
            }
        }
        variables
    }

    pub(crate) fn recorded_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.renamed.get(name).map_or(name, String::as_str)
    }

    /// Checks that each value is for a variable.
    pub(crate) fn under_present_names(&self, values: Values) -> Result<Values> {
        let names: Vec<_> = steps::variables(&self.gates).into_iter().map(|variable| variable.name).collect();
        let present = |(name, value): (String, String)| {
            let present = if names.contains(&name) { Some(name) } else { self.unlabelled_variable(&name) };
            present.map(|name| (name, value))
        };
        values.into_iter().map(present).collect::<Option<_>>().ok_or_else(|| {
            // The unknown name is not repeated: it may be a value that was put in the wrong place.
            let hint = if names.is_empty() { "it has none".to_owned() } else { format!("it has {}", names.join(", ")) };
            Error::new(ErrorCode::UnknownVariable, "a variable was given that this Workflow does not have")
                .with_hint(hint)
        })
    }

    /// Release 0.1.0 called an import's fields without a label `text`, `text_2` and so on, and scripts may still.
    fn unlabelled_variable(&self, name: &str) -> Option<String> {
        let number: usize = if name == "text" { 1 } else { name.strip_prefix("text_")?.parse().ok()? };
        let is_unlabelled = |step: &&Step| {
            step.target.as_ref().is_some_and(|target| target.selector.is_some() && target.name.is_empty())
        };
        let mut unlabelled = self.gates.iter().filter(is_unlabelled).filter_map(|step| step.action.variable());
        unlabelled.nth(number.checked_sub(1)?).map(str::to_owned)
    }

    /// From a file, which people may have edited and saved in any way.
    pub fn read(path: &Path) -> Result<Self> {
        let text = read::text(path, FILE_LIMIT)?;
        read::check_json_size(text.as_bytes()).map_err(|error| error.within(path.display()))?;
        if let Ok(candidate) = document::parse::<Candidate>(text.as_bytes()) {
            return Err(not_a_workflow(&candidate.id));
        }
        document::parse(text.as_bytes()).map_err(|error| error.within(path.display()))
    }
}
