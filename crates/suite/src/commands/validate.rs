use std::path::{Path, PathBuf};

use wb_cli::table::count;
use wb_cli::{Context, Line, Tone, input};
use wb_core::{Error, ErrorCode, Exit, Result};
use wb_store::read;

use crate::schemas::{Checker, Violation};

const FILE_LIMIT: u64 = 256 << 20;

/// Checking stops after this many violations.
const VIOLATION_LIMIT: usize = 1000;

/// Check records against their schemas
///
/// It names the line and the field of each fault, and then exits 1. A line from another program needs only `text`.
#[derive(Debug, clap::Args)]
#[command(after_help = r#"Examples:
  wb validate hits.jsonl
  my-exporter | wb validate -
  echo '{"title":"Note","text":"We use UTC"}' | wb validate"#)]
pub struct Args {
    /// A file of records, or - for stdin
    #[arg(value_hint = clap::ValueHint::FilePath)]
    file: Option<PathBuf>,
}

pub fn run(args: Args, context: &mut Context) -> Result<Exit> {
    let text = match args.file {
        Some(file) if file != Path::new("-") => read::text(&context.path(file), FILE_LIMIT)?,
        None if !input::is_piped() => {
            return Err(Error::new(ErrorCode::Usage, "there is nothing to validate")
                .with_hint("name a file, or pipe records in"));
        }
        _ => input::text()?,
    };
    let (records, violations) = check_all(&text)?;
    if records == 0 {
        return Err(
            Error::refused(ErrorCode::NoInput, "the input holds no record").with_hint("give one JSON object a line")
        );
    }
    for violation in &violations {
        context.out.emit(violation, |out| {
            let field = if violation.field.is_empty() { String::new() } else { format!("{}: ", violation.field) };
            let place = Line::new().toned(Tone::Bad, format!("line {}: ", violation.line));
            out.line(place.accent(field).plain(&violation.message));
        });
    }
    if violations.len() >= VIOLATION_LIMIT {
        wb_cli::warn(format!("checking stopped after {}", count(violations.len(), "fault")));
    } else if violations.is_empty() && context.out.is_text() {
        context.out.line(format!("{}, all valid.", count(records, "record")));
    }
    Ok(Exit::yes_if(violations.is_empty()))
}

/// The number of records, and their faults. After a line that is not JSON it goes on at the next that starts a record.
fn check_all(text: &str) -> Result<(usize, Vec<Violation>)> {
    let mut checker = Checker::default();
    let mut records = 0;
    let mut violations = Vec::new();
    let mut rest = text;
    let mut line = 1;
    while violations.len() < VIOLATION_LIMIT && !rest.trim_start().is_empty() {
        let start = rest.trim_start();
        line += rest[..rest.len() - start.len()].matches('\n').count();
        read::check_json_size(start.as_bytes()).map_err(|error| error.within(format_args!("line {line}")))?;
        let mut values = serde_json::Deserializer::from_str(start).into_iter::<serde_json::Value>();
        let length = match values.next() {
            Some(Ok(value)) => {
                for record in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
                    records += 1;
                    violations.extend(checker.check(line, record)?);
                }
                values.byte_offset()
            }
            failure => {
                records += 1;
                let is_deep = matches!(failure, Some(Err(error)) if error.to_string().starts_with("recursion limit"));
                let cause = if is_deep { "it is over the limit of 128 levels" } else { "it is not JSON" };
                violations.push(Violation::new(line, "", cause));
                start.find("\n{").unwrap_or(start.len())
            }
        };
        line += start[..length].matches('\n').count();
        rest = &start[length..];
    }
    Ok((records, violations))
}
