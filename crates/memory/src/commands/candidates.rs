use std::path::Path;

use wb_cli::{Line, Output, when};
use wb_core::{Exit, Result, Time};
use wb_history::Filter;

use super::render;
use crate::Memory;
use crate::phrasing::Cue;

/// Suggest notes from your own past corrections and standing instructions
///
/// These are guesses, graded INFERRED, from how your sentences are phrased in English or Chinese. Markers that a model
/// wrote are suggested too. It exits 1 if there is none.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-memory candidates --here --since 30d
  wb-memory candidates pnpm -n 1 | wb-memory note -
  wb-memory candidates --id 3f9a | wb-memory note \"We use pnpm, never npm\" -")]
pub struct Args {
    /// Only those that hold all these words
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Only the one with this id, or a unique prefix of it
    #[arg(long)]
    id: Vec<String>,
    /// Only from sessions in this project, with all its worktrees
    #[arg(long)]
    here: bool,
    /// Only from this time on: 3d, yesterday or a date
    #[arg(long, value_name = "WHEN", value_parser = when::since)]
    since: Option<Time>,
    /// The most to show; 0 for all
    #[arg(short = 'n', long, value_name = "N", default_value_t = 20)]
    limit: usize,
}

pub fn run(args: &Args, memory: &mut Memory, dir: &Path, out: &mut Output) -> Result<Exit> {
    let folders = if args.here { Filter::project_folders(dir) } else { Vec::new() };
    let mut found =
        memory.candidates(&args.words.join(" "), &Filter { folders, since: args.since, ..Filter::default() })?;
    if !args.id.is_empty() {
        let pick = |id: &String| wb_core::by_prefix(id, "candidate", &found, |one| one.id.to_string()).cloned();
        found = args.id.iter().map(pick).collect::<Result<_>>()?;
    } else if args.limit > 0 {
        found.truncate(args.limit);
    }
    for candidate in &found {
        out.emit(candidate, |out| {
            let remarks = [
                Some(
                    if candidate.cue == Cue::Marker { "written by a model" } else { candidate.cue.as_str() }.to_owned(),
                ),
                (candidate.count > 1).then(|| format!("said {} times", candidate.count)),
                candidate.time.map(|time| when::ago(time, wb_store::now())),
            ];
            let remarks = Line::new().faint(remarks.into_iter().flatten().collect::<Vec<_>>().join(" · "));
            render::beside(&candidate.id, [Line::from(&candidate.text), remarks], out);
        });
    }
    if out.is_text() {
        let advice = "These are guesses. Keep one with `wb-memory candidates --id ID | wb-memory note -`.";
        out.line(Line::new().faint(if found.is_empty() { "No candidates found." } else { advice }));
    }
    Ok(Exit::yes_if(!found.is_empty()))
}
