//! What agents may ask of this tool over MCP.

use schemars::JsonSchema;
use serde::Deserialize;
use wb_cli::mcp::{Call, Operation, Reply};
use wb_core::{Partial, Result};

pub fn operations() -> Vec<Operation> {
    vec![Operation::reading(
        "thread_context",
        "Get what is needed to pick up a long-running piece of work: its goal, its current brief, pinned facts and the \
         titles of recent episodes. With no thread named, lists the threads.",
        context,
    )]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Args {
    /// A thread's slug, or the id of one of its sessions.
    thread: Option<String>,
    /// The most tokens to return.
    budget: Option<usize>,
}

fn context(call: &Call, args: Args) -> Result<Reply> {
    let (reply, problems) = match args.thread {
        None => {
            let Partial { value: threads, warnings: problems } = crate::list(&call.places)?;
            (Reply::records(&threads).or("There are no threads."), problems)
        }
        Some(thread) => {
            let Partial { value: set, warnings: problems } =
                crate::context(&call.places, &call.config, &call.dir, &thread, args.budget)?;
            let omitted = set.omitted.iter().map(|title| format!("the budget had no room for {title}"));
            (Reply::text(&set.text).and_warnings(omitted), problems)
        }
    };
    Ok(reply.and_warnings(problems.iter().map(|problem| &problem.message)))
}
