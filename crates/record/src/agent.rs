//! What an agent may do over MCP. None of it starts a recording, and no argument grants an `--allow`.

use schemars::JsonSchema;
use serde::Deserialize;
use wb_core::{Error, Result};
use wb_store::{Config, Places};

use crate::model::Values;
use crate::replay::step::{self, Evidence};
use crate::replay::{self, Gate, Options, Plan};
use crate::{Library, Recording, Workflow};

/// How one of the functions of this module is offered.
#[derive(Clone, Copy, Debug)]
pub struct ToolInfo {
    pub name: &'static str,
    pub description: &'static str,
    pub read_only: bool,
}

pub const SKILL: &str = include_str!("skill.md");

pub const SEARCH: ToolInfo = ToolInfo {
    name: "record_search",
    description: "Search the Histories of tasks that the user recorded in a browser or on their desktop. Every word must match; Chinese works too. No result means that there is no such recording.",
    read_only: true,
};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SearchArgs {
    /// A few words, such as "export report".
    pub query: String,
    /// At most this many results. Default 5.
    pub limit: Option<usize>,
}

pub fn search(places: &Places, args: SearchArgs) -> Result<Vec<Recording>> {
    let library = Library::new(places);
    library.tidy_up();
    Ok(library.search(&args.query, None, args.limit.unwrap_or(5))?.items)
}

pub const WORKFLOW: ToolInfo = ToolInfo {
    name: "record_workflow",
    description: "Get a Workflow by its id, or make one from a completed recording. It lists the gates, the variables to ask the user for, and the steps that need the user's permission. It runs nothing.",
    read_only: false,
};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WorkflowArgs {
    /// A recording's id from record_search, or a Workflow's id.
    pub id: String,
    /// What the user asked for, in their words.
    pub request: Option<String>,
    /// Keep only the first so many steps, if the request is narrower than the recording.
    pub until: Option<usize>,
}

pub fn workflow(places: &Places, args: WorkflowArgs) -> Result<Workflow> {
    let library = Library::new(places);
    if args.id.starts_with('w') {
        library.workflow(&args.id)
    } else {
        library.make_workflow(&args.id, args.request.as_deref(), args.until)
    }
}

pub const REPLAY: ToolInfo = ToolInfo {
    name: "record_replay",
    description: "Replay a Workflow in a browser, verifying each step. It stops before any step that sends, saves, deletes, buys, pays or logs in: only the user can allow those, in their own terminal. If a gate is `unknown`, do not replay again; tell the user.",
    read_only: false,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ReplayArgs {
    /// The Workflow's id.
    pub workflow: String,
    /// A value for each variable. Ask the user; never guess.
    #[serde(default)]
    pub variables: Values,
    /// Stop after this gate.
    pub until: Option<usize>,
    /// Only list the gates.
    #[serde(default)]
    pub dry_run: bool,
    /// Show no browser window.
    #[serde(default)]
    pub headless: bool,
}

/// Blocks until the replay ends. Its last gate says how.
pub fn replay(places: &Places, config: &Config, args: ReplayArgs) -> Result<Vec<Gate>> {
    let library = Library::new(places);
    let options = Options { values: args.variables, until: args.until, headless: args.headless, ..Options::default() };
    let plan = Plan::new(library.workflow(&args.workflow)?, options)?;
    if args.dry_run {
        return Ok(plan.dry_run());
    }
    let mut gates = Vec::new();
    replay::run(library, config, &plan, |gate| gates.push(gate.clone()))?;
    Ok(gates)
}

pub const STEP: ToolInfo = ToolInfo {
    name: "record_step",
    description: "Replay a Workflow with your own computer-use tools, one gate at a time; a macOS recording replays only so. Begin with the Workflow's id. Do the open gate once, read the screen again, and call with the replay's id, the gate's number and that text as evidence.",
    read_only: false,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StepArgs {
    /// A Workflow's id to begin, and after that the `replay` of the gate that you were given.
    pub id: String,
    /// A value for each variable, on every call: they are never stored.
    #[serde(default)]
    pub variables: Values,
    /// The number of the gate that you did.
    pub gate: Option<usize>,
    /// The text of the screen or its accessibility tree, read after you acted.
    pub evidence: Option<String>,
}

pub fn step(places: &Places, args: StepArgs) -> Result<Vec<Gate>> {
    let library = Library::new(places);
    let options = Options { values: args.variables, ..Options::default() };
    match (args.gate, &args.evidence) {
        (None, None) if args.id.starts_with('p') => step::advance(library, &args.id, options, None),
        (None, None) => Ok(vec![step::begin(library, &Plan::new(library.workflow(&args.id)?, options)?)?]),
        (Some(gate), Some(text)) => step::advance(library, &args.id, options, Some(Evidence { gate, text })),
        _ => Err(Error::new("usage", "`gate` and `evidence` go together")),
    }
}
