use wb_cli::{Context, warn, when};
use wb_core::{Error, ErrorCode, Exit, Result, Time};
use wb_source::Project;

use crate::{Extent, Graph};

/// Draw projects, packets, runs and handoffs
#[derive(clap::Args)]
#[command(after_help = "\
Dotted lines are structure: what belongs where. Arrows are what really flowed, and thick ones are handoffs.

Examples:
  wb-observe graph --here > flow.mmd
  wb-observe graph --format dot --since 3d | dot -Tsvg > flow.svg
  wb-observe graph --format jsonl | jq 'select(.kind == \"handoff\")'")]
pub struct Args {
    /// The drawing's language, or records of nodes and edges [default: mermaid]
    #[arg(long, value_name = "FORMAT", value_parser = ["mermaid", "dot", "jsonl", "text"])]
    format: Option<String>,
    /// Only this project
    #[arg(long)]
    here: bool,
    /// Only runs and packets since then: 3d, yesterday or a date
    #[arg(long, value_name = "WHEN", value_parser = when::since)]
    since: Option<Time>,
    /// Draw at most this many runs, and this many packets that none of them used, the newest first; 0 for all
    #[arg(short = 'n', long, value_name = "N", default_value_t = 50)]
    limit: usize,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let project = args.here.then(|| Project::around(&context.dir)).transpose()?;
    let extent = Extent { project, since: args.since.unwrap_or(Time::EPOCH), limit: wb_cli::value::most(args.limit) };
    let graph = Graph::read(&context.places, &extent)?;
    graph.warnings.iter().for_each(warn);
    if graph.nodes.is_empty() {
        return Err(Error::refused(ErrorCode::NoMatch, "there is no packet or run to draw")
            .with_hint("`wb-packet freeze` makes a packet, and `wb-dispatch send` a run"));
    }
    let out = &mut context.out;
    match args.format.as_deref() {
        Some("jsonl") => {
            graph.nodes.iter().for_each(|node| out.record(node));
            graph.edges.iter().for_each(|edge| out.record(edge));
        }
        Some("dot") => out.exact(&graph.dot()),
        _ => out.exact(&graph.mermaid()),
    }
    Ok(Exit::Yes)
}
