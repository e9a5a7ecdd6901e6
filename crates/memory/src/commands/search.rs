use std::path::Path;

use wb_cli::{Line, Output};
use wb_core::{Exit, Result};

use super::render;
use crate::{Memory, Query};

/// Find facts, with their conflicts and whether their evidence still holds
///
/// Every word must occur, in any case and as any part of a word; Chinese needs no spaces. With no words it lists the
/// newest facts. It exits 1 if there is none.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-memory search utc
  wb-memory search 时区 --all
  wb-memory search --pinned | wb-packet add rules -")]
pub struct Args {
    /// What to look for
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Show superseded facts too, and those that are tied to another project
    #[arg(long)]
    all: bool,
    /// Only the facts that are tied to this project
    #[arg(long)]
    here: bool,
    /// Only pinned facts
    #[arg(long)]
    pinned: bool,
    /// The most facts to show; 0 for all
    #[arg(short = 'n', long, value_name = "N", default_value_t = 50)]
    limit: usize,
}

pub fn run(args: &Args, memory: &mut Memory, dir: &Path, out: &mut Output) -> Result<Exit> {
    let limit = Some(args.limit).filter(|limit| *limit > 0);
    let facts = memory.search(&Query {
        text: args.words.join(" "),
        all: args.all,
        dir: Some(dir.to_owned()),
        only_here: args.here,
        pinned: args.pinned,
        limit,
    })?;
    render::facts(&facts, out);
    if facts.is_empty() && out.is_text() {
        out.line(Line::new().faint("No facts found. `wb-memory candidates` suggests some from your history."));
    }
    Ok(Exit::yes_if(!facts.is_empty()))
}
