//! What agents may ask of this tool over MCP.

use schemars::JsonSchema;
use serde::Deserialize;
use wb_cli::mcp::{Call, Operation, Reply};
use wb_core::Result;

use crate::Filter;

pub fn operations() -> Vec<Operation> {
    vec![Operation::reading(
        "attention_list",
        "List what waits for the user across all their agents, most urgent first: approvals, questions, failed runs \
         and stale packets. Report these to the user; only they can answer them.",
        list,
    )]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Args {
    /// Only what comes from the current project.
    #[serde(default)]
    here: bool,
}

fn list(call: &Call, args: Args) -> Result<Reply> {
    let filter = Filter { project: args.here.then(|| call.dir.clone()), ..Filter::default() };
    let listing = crate::list(&call.places, &call.config, &filter)?;
    Ok(Reply::records(&listing.value).or("Nothing waits for the user.").and_warnings(&listing.warnings))
}
