//! What agents may ask of this tool over MCP.

use schemars::JsonSchema;
use serde::Deserialize;
use wb_cli::mcp::{Call, Operation, Reply};
use wb_core::Result;

use crate::Query;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::reading(
            "memory_search",
            "Search the facts, decisions and standing rules that this user has noted. Each says whether its evidence \
             still holds and whether another fact conflicts with it. Call memory_gate before relying on one.",
            search,
        ),
        Operation::reading(
            "memory_gate",
            "Judge whether a remembered fact can be relied on now, by checking its evidence again. Rely on it only if \
             the verdict is SUFFICIENT; for PARTIAL or WRONG, take the next step that it names.",
            gate,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SearchArgs {
    /// Words that must all occur. Leave it out for the newest facts.
    query: Option<String>,
    /// Superseded facts too, and other projects'.
    #[serde(default)]
    all: bool,
    /// How many facts; 20 if left out.
    #[schemars(range(min = 1, max = 200))]
    limit: Option<usize>,
}

fn search(call: &Call, args: SearchArgs) -> Result<Reply> {
    let limit = Some(args.limit.unwrap_or(20).clamp(1, 200));
    let query = Query {
        text: args.query.unwrap_or_default(),
        all: args.all,
        dir: Some(call.dir.clone()),
        limit,
        ..Query::default()
    };
    let found = crate::search(&call.places, &call.config, &query)?;
    Ok(Reply::records(&found.value).or("No fact matches. history_search may find it.").and_warnings(&found.warnings))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GateArgs {
    /// The fact's id, from memory_search.
    id: String,
}

fn gate(call: &Call, args: GateArgs) -> Result<Reply> {
    Ok(Reply::record(&crate::gate(&call.places, &call.config, &args.id, None)?))
}
