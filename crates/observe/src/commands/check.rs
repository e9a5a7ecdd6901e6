use std::path::{Path, PathBuf};

use wb_cli::table::{Table, grouped};
use wb_cli::{Context, Line, Output, input};
use wb_core::{Check, Error, ErrorCode, Exit, Grade, Incoming, Result, Validity};
use wb_store::read;

use crate::check::is_checkable;

/// Check any tool's records against their sources: CURRENT, STALE or INVALID, and why
#[derive(clap::Args)]
#[command(after_help = "\
The exit status is the worst result: 0 CURRENT, 1 STALE, 3 INVALID.

Examples:
  wb-history search 'refresh token' | wb-observe check -
  wb-packet list | wb-observe check -
  wb-observe check seen.jsonl -C ../other-clone")]
pub struct Args {
    /// Files of records, or - for stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Allow sources outside the project
    #[arg(long)]
    outside: bool,
}

const FILE_LIMIT: u64 = 256 << 20;

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let from_stdin = args.files.iter().any(|file| file == "-") || (args.files.is_empty() && input::is_piped());
    let mut records = if from_stdin { piped_records()? } else { Vec::new() };
    for file in args.files.iter().filter(|file| *file != "-") {
        records.extend(saved_records(&context.path(file))?);
    }
    if records.is_empty() {
        return Err(Error::new(ErrorCode::Usage, "there is nothing to check")
            .with_hint("pipe records in, or name a file of them"));
    }
    let resolver = super::resolver(&context.places, &context.config, &context.dir, args.outside)?;
    let checks = crate::check(&resolver, context.chosen_dir(), &records)?;
    if context.out.is_text() {
        show(&mut context.out, &checks);
    } else {
        checks.iter().for_each(|check| context.out.record(check));
    }
    Ok(checks.iter().map(|check| check.validity.exit()).max().unwrap_or_default())
}

pub fn piped_records() -> Result<Vec<Incoming>> {
    input::records("record with a source or a text", |record| Ok(Some(record).filter(is_checkable)))
}

fn saved_records(path: &Path) -> Result<Vec<Incoming>> {
    let mut records = input::parse(&read::text(path, FILE_LIMIT)?).map_err(|error| error.within(path.display()))?;
    records.retain(is_checkable);
    if records.is_empty() {
        return Err(Error::refused(
            ErrorCode::NoInput,
            format!("{} holds no record with a source or a text", path.display()),
        )
        .with_hint("save a command's records in it, as with `wb-observe files > FILE`"));
    }
    Ok(records)
}

/// What is current takes no line of its own.
fn show(out: &mut Output, checks: &[Check]) {
    let is_unchecked = |check: &Check| check.observed.grade() == Grade::Unknown;
    let mut table = Table::new().elastic(1);
    for check in checks {
        let name = check.title.as_ref().unwrap_or(&check.subject);
        for reason in &check.reasons {
            let verdict = if is_unchecked(check) {
                Line::new().faint("UNCHECKED")
            } else {
                Line::new().toned(reason.validity.into(), reason.validity)
            };
            // A packet has many sources, so it must say which.
            let source = check.subject.starts_with("packet:").then(|| format!("  {}", reason.source_ref));
            table.row([
                verdict,
                Line::new().plain(name).plain(source.unwrap_or_default()),
                Line::new().faint(&reason.message),
            ]);
        }
    }
    table.print(out);
    let word = |check: &Check| if is_unchecked(check) { "UNCHECKED" } else { check.validity.as_str() };
    let words = Validity::ALL.iter().map(|validity| validity.as_str()).chain(["UNCHECKED"]);
    let counts = words.map(|wanted| (checks.iter().filter(|check| word(check) == wanted).count() as u64, wanted));
    let counts = counts
        .filter(|(count, _)| *count > 0)
        .map(|(count, word)| format!("{} {}", grouped(count), word.to_lowercase()));
    out.line(Line::new().plain(counts.collect::<Vec<_>>().join(", ")));
}
