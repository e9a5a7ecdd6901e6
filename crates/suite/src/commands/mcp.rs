use std::collections::BTreeSet;

use wb_cli::{Context, input, warn};
use wb_core::{Exit, Result};

use crate::mcp::{self, Group};
use crate::setup::{Extra, program};

/// Serve the tools to an agent, over MCP on stdio
///
/// A harness starts this; `wb setup` registers it. An agent can't dispatch or answer approvals through it.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  claude mcp add wb -- wb mcp --tools history,memory
  npx @modelcontextprotocol/inspector wb mcp")]
pub struct Args {
    /// Serve only these tools
    #[arg(long, value_name = "TOOL", value_delimiter = ',', default_value = "history,memory,packet,thread,attention")]
    tools: Vec<Group>,
    /// Serve these too
    #[arg(long, value_name = "TOOL", value_delimiter = ',')]
    with: Vec<Extra>,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let extras = args.with.iter().map(|extra| match extra {
        Extra::Phone => Group::Phone,
        Extra::Record => Group::Record,
    });
    let groups: BTreeSet<_> = args.tools.iter().copied().chain(extras).collect();
    if !input::is_piped() {
        warn("this waits for an MCP client on stdin; Ctrl-D ends it");
    }
    let _in_use = program::hold_running();
    mcp::serve(&context.places, &context.dir, groups.into_iter().flat_map(Group::operations).collect())?;
    Ok(Exit::Yes)
}
