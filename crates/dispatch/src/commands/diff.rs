use wb_cli::table::count;
use wb_cli::{Context, Line, Output};
use wb_core::{Error, ErrorCode, Exit, Result};

use super::named_runs;
use crate::{FileDiff, Run};

/// Print what runs changed, whatever wrote it: one record for each file
///
/// Exit 1: nothing changed. 4: that is not known, as outside Git.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  wb-dispatch diff 3f2a
  wb-dispatch diff 3f2a 9c41 | wb-packet freeze review - --task \"Which is better?\"")]
pub struct Args {
    /// Run ids or their prefixes; `-` takes records from stdin
    #[arg(value_name = "RUN")]
    runs: Vec<String>,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let runs = named_runs(&context.places, args.runs)?;
    let diffs = runs.iter().map(Run::diff).collect::<Result<Vec<_>>>()?;
    if diffs.iter().all(Vec::is_empty) {
        let ids: Vec<_> = runs.iter().map(|run| run.id().as_str()).collect();
        return Err(Error::refused(ErrorCode::NoChanges, format!("nothing changed in run {}", ids.join(", "))));
    }
    let out = &mut context.out;
    if out.is_text() {
        out.page();
    }
    for (run, files) in runs.iter().zip(&diffs) {
        match out.is_text() {
            true => show(out, run, files),
            false => files.iter().for_each(|file| out.record(file)),
        }
    }
    Ok(Exit::Yes)
}

/// In a pipe the text is the diff alone, so that it applies.
fn show(out: &mut Output, run: &Run, files: &[FileDiff]) {
    let note = files.first().and_then(|file| file.note.as_ref());
    if out.on_terminal() {
        let insertions: usize = files.iter().map(|file| file.insertions).sum();
        let deletions: usize = files.iter().map(|file| file.deletions).sum();
        let figures =
            format!("  {}  {}, +{insertions} -{deletions}", run.plan().intent.harness, count(files.len(), "file"));
        out.line(Line::new().accent(run.id()).faint(figures));
        note.iter().for_each(|note| out.line(Line::new().faint(note)));
    } else {
        note.iter().for_each(|note| wb_cli::warn(format_args!("run {}: {note}", run.id())));
    }
    files.iter().for_each(|file| out.diff(&file.text));
}
