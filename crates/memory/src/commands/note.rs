use std::path::Path;

use wb_cli::{Output, input};
use wb_core::{Error, ErrorCode, Exit, RecordPath, Result};
use wb_source::Project;

use super::render;
use crate::{Candidate, Draft, Memory};

/// Remember a fact, with the records on stdin as its evidence
///
/// Noting a fact again adds evidence to it. With no TEXT, each candidate on stdin becomes a note.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-memory note \"Releases are cut on Tuesdays\"
  wb-memory note \"We use pnpm, never npm\" --here
  wb-history search UTC -n 2 | wb-memory note \"We use UTC everywhere\" -
  wb-observe files src/units.rs:1-9 | wb-memory note \"Heights are in centimetres\" - --supersedes 3f9a
  wb-memory candidates pnpm -n 1 | wb-memory note -")]
pub struct Args {
    /// What holds, in a sentence or two
    text: Option<String>,
    /// Take the records on stdin as evidence
    #[arg(value_name = "-", value_parser = ["-"], hide_possible_values = true)]
    stdin: Option<String>,
    /// A fact that no longer holds. Packets that have it go stale
    #[arg(long, value_name = "ID")]
    supersedes: Vec<String>,
    /// A fact that can't be true together with this one
    #[arg(long, value_name = "ID")]
    conflicts: Vec<String>,
    /// A further word to find it by
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Tie it to this project, so that searches and threads in other projects leave it out
    #[arg(long)]
    here: bool,
}

pub fn run(args: Args, memory: &mut Memory, dir: &Path, out: &mut Output) -> Result<Exit> {
    let drafts = match args.text {
        None if !input::is_piped() => {
            return Err(Error::new(ErrorCode::Usage, "there is nothing to note").with_hint("give the fact as TEXT"));
        }
        Some(statement) if statement != "-" => {
            let with_text =
                || input::records("record with text", |record| Ok(record.text().is_some().then_some(record)));
            let evidence = if args.stdin.is_some() { memory.admit(&with_text()?, dir)? } else { Vec::new() };
            vec![Draft { statement, evidence, ..Draft::default() }]
        }
        _ => {
            let wanted = "candidate, and no TEXT says what its records show";
            memory.drafts_of(input::records(wanted, |record| record.parse::<Candidate>())?)?
        }
    };
    let project = if args.here { Some(RecordPath::lossy(Project::around(dir)?.identity())) } else { None };
    let related = |draft| Draft {
        project: project.clone(),
        supersedes: args.supersedes.clone(),
        conflicts: args.conflicts.clone(),
        tags: args.tags.clone(),
        ..draft
    };
    render::facts(&memory.note(drafts.into_iter().map(related).collect())?, out);
    Ok(Exit::Yes)
}
