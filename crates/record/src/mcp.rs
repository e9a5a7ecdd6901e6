//! What an agent may do over MCP. None of it starts a recording, and no argument grants an `--allow`.

use schemars::JsonSchema;
use serde::Deserialize;
use wb_cli::mcp::{Call, Effect, Operation, Reply};
use wb_core::{Error, ErrorCode, Exit, Result};

use crate::Library;
use crate::model::Values;
use crate::replay::step::{self, Evidence};
use crate::replay::{self, Gate, Options, Plan};

pub const SKILL: &str = include_str!("skill.md");

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::reading(
            "record_search",
            "Search the Histories of tasks that the user recorded in a browser or on their desktop. Every word must \
             match; Chinese works too. No result means that there is no such recording.",
            search,
        ),
        Operation::typed(
            "record_workflow",
            Effect::Stores,
            "Get a Workflow by its id, or make one from a completed recording. It lists the gates, the variables to \
             ask the user for, and the steps that need the user's permission. It runs nothing.",
            workflow,
        ),
        Operation::typed(
            "record_replay",
            Effect::Acts,
            "Replay a Workflow in a browser, verifying each step. It stops before any step that sends, saves, \
             deletes, buys, pays or logs in: only the user can allow those, in their own terminal. If a gate is \
             `unknown`, do not replay again; tell the user.",
            replay,
        ),
        Operation::typed(
            "record_step",
            Effect::Stores,
            "Replay a Workflow with your own computer-use tools, one gate at a time; a macOS recording replays only \
             so. Begin with the Workflow's id. Do the open gate once, read the screen again, and call with the \
             replay's id, the gate's number and that text as evidence.",
            step,
        ),
    ]
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SearchArgs {
    /// A few words, such as "export report".
    query: String,
    /// At most this many results. Default 5.
    limit: Option<usize>,
}

fn search(call: &Call, args: SearchArgs) -> Result<Reply> {
    let library = Library::new(&call.places);
    library.collect_garbage_quietly();
    let found = library.search(&args.query, None, args.limit.unwrap_or(5))?;
    Ok(Reply::records(&found.value).or("No recording matches."))
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WorkflowArgs {
    /// A recording's id from record_search, or a Workflow's id.
    id: String,
    /// What the user asked for, in their words.
    request: Option<String>,
    /// Keep only the first so many steps, if the request is narrower than the recording.
    until: Option<usize>,
}

fn workflow(call: &Call, args: WorkflowArgs) -> Result<Reply> {
    let library = Library::new(&call.places);
    let workflow = if args.id.starts_with('w') {
        library.workflow(&args.id)
    } else {
        library.make_workflow(&args.id, args.request.as_deref(), args.until)
    };
    Ok(Reply::record(&workflow?))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct ReplayArgs {
    /// The Workflow's id.
    workflow: String,
    /// A value for each variable. Ask the user; never guess.
    #[serde(default)]
    variables: Values,
    /// Stop after this gate.
    until: Option<usize>,
    /// Only list the gates.
    #[serde(default)]
    dry_run: bool,
    /// Show no browser window.
    #[serde(default)]
    headless: bool,
}

/// Blocks until the replay ends. Its last gate says how.
fn replay(call: &Call, args: ReplayArgs) -> Result<Reply> {
    let library = Library::new(&call.places);
    let options = Options { values: args.variables, until: args.until, headless: args.headless, ..Options::default() };
    let plan = Plan::new(library.workflow(&args.workflow)?, options)?;
    if args.dry_run {
        return Ok(reply_with(&plan.dry_run()));
    }
    let mut gates = Vec::new();
    replay::run(library, &call.config, &plan, |gate| gates.push(gate.clone()))?;
    Ok(reply_with(&gates))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct StepArgs {
    /// A Workflow's id to begin, and after that the `replay` of the gate that you were given.
    id: String,
    /// A value for each variable, on every call: they are never stored.
    #[serde(default)]
    variables: Values,
    /// The number of the gate that you did.
    gate: Option<usize>,
    /// The text of the screen or its accessibility tree, read after you acted.
    evidence: Option<String>,
}

fn step(call: &Call, args: StepArgs) -> Result<Reply> {
    let library = Library::new(&call.places);
    let options = Options { values: args.variables, ..Options::default() };
    let gates = match (args.gate, &args.evidence) {
        (None, None) if args.id.starts_with('p') => step::advance(library, &args.id, options, None),
        (None, None) => Ok(vec![step::begin(library, &Plan::new(library.workflow(&args.id)?, options)?)?]),
        (Some(gate), Some(text)) => step::advance(library, &args.id, options, Some(Evidence { gate, text })),
        _ => Err(Error::new(ErrorCode::Usage, "`gate` and `evidence` go together")),
    };
    Ok(reply_with(&gates?))
}

/// The last gate is the outcome. In a long replay it goes first, so that it is never what is cut off.
fn reply_with(gates: &[Gate]) -> Reply {
    let reversed = gates.iter().rev().fold(Reply::text("The gates, last first:"), Reply::and_record);
    Reply {
        is_error: gates.last().is_some_and(|gate| gate.status.exit() != Exit::Yes),
        parts_if_too_long: Some(reversed.parts),
        ..Reply::records(gates)
    }
}
