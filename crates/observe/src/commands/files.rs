use std::collections::HashSet;
use std::ffi::OsString;

use rayon::prelude::*;
use wb_cli::table::{self, Table};
use wb_cli::{Context, Line, warn};
use wb_core::{Exit, Problem, ProblemKind, Result, SourceRef};
use wb_source::Selection;

use crate::{File, FileList};

/// Print files with their text and fingerprints, honouring ignore files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wb-observe files src/auth.rs:40-90 'tests/**/*.rs'
  wb-observe files docs --no-text --lists > seen.jsonl    # later: wb-observe check seen.jsonl")]
pub struct Args {
    /// Files, path:40-90, folders and globs
    #[arg(value_name = "PATH", default_value = ".", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<OsString>,
    /// Leave out the text; the records can still be checked
    #[arg(long)]
    no_text: bool,
    /// Also print a record for each folder or glob, which goes stale when a file is added to it or removed
    #[arg(long)]
    lists: bool,
    /// Allow paths outside the project
    #[arg(long)]
    outside: bool,
}

/// How many files are in memory at once.
const BATCH: usize = 32;

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let Context { places, config, dir, out, .. } = context;
    let resolver = super::resolver(places, config, dir, args.outside)?;
    let selections = args.paths.iter().map(|path| resolver.select(dir, path)).collect::<Result<Vec<_>>>()?;
    let mut seen = HashSet::new();
    let sources: Vec<_> = selections.iter().flat_map(Selection::files).filter(|file| seen.insert(*file)).collect();

    for selection in &selections {
        let Selection::Many(listing) = selection else { continue };
        if args.lists && !out.is_text() {
            out.record(&FileList::new(&resolver, listing));
        }
        warn_of("passed over what is no regular file", &listing.skipped);
        warn_of("left out because a .ignore file says so", &listing.withheld);
    }
    let (mut table, mut exit) = (Table::new().right([1, 2]), Exit::Yes);
    for batch in sources.chunks(BATCH) {
        let files: Vec<_> = batch.par_iter().map(|source| File::read(&resolver, source)).collect();
        for (source, file) in batch.iter().zip(files) {
            match file {
                Ok(file) if out.is_text() => table.row(row(&file)),
                Ok(file) => out.record(&File { text: file.text.filter(|_| !args.no_text), ..file }),
                Err(cause) => {
                    let problem = Problem::new(ProblemKind::Unreadable, (*source).clone(), cause, wb_store::now());
                    out.emit(&problem, |_| warn(format!("{}: {}", source.path_text(), problem.message)));
                    exit = Exit::Invalid;
                }
            }
        }
        if out.is_closed() {
            break;
        }
    }
    table.print(out);
    Ok(exit)
}

fn warn_of(why: &str, files: &[SourceRef]) {
    if !files.is_empty() {
        warn(format!("{why}: {}", wb_core::text::listed(files.iter().map(SourceRef::path_text), 1)));
    }
}

fn row(file: &File) -> [Line; 4] {
    [
        Line::new().plain(&file.title),
        Line::new().faint(file.lines.map(|lines| table::count(lines, "line")).unwrap_or_default()),
        Line::new().faint(table::bytes(file.bytes)),
        Line::new().faint(file.not_text.as_deref().unwrap_or_default()),
    ]
}
