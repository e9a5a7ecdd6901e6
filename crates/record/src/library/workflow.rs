use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Fingerprint, Grade, Observed, Partial, Record, Result, Time};
use wb_store::{atomic, document, read};

use super::history::{plain, sentence};
use super::{FILE_LIMIT, Library, Manifest, Status, observed_by_us, readable};
use crate::model::{Step, Surface};
use crate::rules::steps::{self, Variable};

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
        let variables = steps::variables(&gates);
        let origin = format!("Made from the recording {recording} ({surface}).");
        let text = render_workflow(&title, &request, &origin, &variables, &gates);

        let text = wb_source::secrets::purged::last_known().masked(&text).into_owned();
        let id = format!("w{}", &Fingerprint::of_text(&text).hex()[..8]);
        let page = self.path(format!("workflows/{id}.md"));
        let file = self.path(format!("workflows/{id}.json"));
        atomic::write(&page, text.as_bytes())?;
        let observed = self.observe(&page, &text);
        let workflow = Workflow {
            id,
            title,
            request,
            recording,
            surface,
            created_at: wb_store::now(),
            variables,
            gates,
            text,
            observed,
        };
        if document::create(&file, &workflow)? { Ok(workflow) } else { Workflow::read(&file) }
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

fn render_workflow(title: &str, request: &str, origin: &str, variables: &[Variable], gates: &[Step]) -> String {
    let mut text = format!("# {}\n\nRequest: {}\n\n{origin}\n", plain(title), plain(request));
    if !variables.is_empty() {
        text += "\n## Variables\n\n";
        text.extend(variables.iter().map(|variable| format!("- {} ({})\n", variable.name, variable.field)));
    }
    text + &format!("\n## Gates\n\n{}", numbered(gates))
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
