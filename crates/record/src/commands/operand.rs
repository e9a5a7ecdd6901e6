//! Operands that several subcommands take.

use wb_cli::{Context, input};
use wb_core::{Error, ErrorCode, Result};

use crate::model::Values;
use crate::{Library, Recording, Workflow};

/// `None` if it is to come from stdin.
pub fn given<'a>(operand: Option<&'a str>, noun: &str) -> Result<Option<&'a str>> {
    match operand {
        None if !input::is_piped() => {
            Err(Error::new(ErrorCode::Usage, format!("name a {noun}")).with_hint("see `wb-record list`"))
        }
        operand => Ok(operand.filter(|operand| *operand != "-")),
    }
}

/// From stdin, the first: the best hit of a search. Other programs' summaries are passed over.
pub fn recording(operand: Option<&str>) -> Result<String> {
    match given(operand, "recording")? {
        Some(id) => Ok(id.to_owned()),
        None => {
            let ours =
                |record: wb_core::Incoming| Ok(record.parse::<Recording>()?.filter(|found| found.surface.is_some()));
            Ok(input::records("recording with steps", ours)?.swap_remove(0).id)
        }
    }
}

pub fn workflow(operand: Option<&str>, context: &Context) -> Result<Workflow> {
    let library = Library::new(&context.places);
    match given(operand, "Workflow")? {
        Some(path) if path.contains(['/', '.']) => {
            Ok(library.without_foreign_waivers(Workflow::read(&context.path(path))?))
        }
        Some(id) => library.workflow(id),
        None => match <[Workflow; 1]>::try_from(input::records("Workflow", |record| record.parse())?) {
            Ok([workflow]) => Ok(library.without_foreign_waivers(workflow)),
            Err(many) => {
                Err(Error::new(ErrorCode::Usage, format!("stdin holds {} Workflows", many.len())).with_hint("give one"))
            }
        },
    }
}

/// Not left to clap, whose errors would repeat the value.
pub fn pair(given: &str, usage: &str) -> Result<(String, String)> {
    let (name, value) = given.split_once('=').ok_or_else(|| Error::new(ErrorCode::Usage, usage))?;
    Ok((name.to_owned(), value.to_owned()))
}

pub fn values(pairs: &[String]) -> Result<Values> {
    pairs.iter().map(|given| pair(given, "--var takes NAME=VALUE")).collect()
}

/// A file's text, or that of stdin for `-`.
pub fn text(file: &std::path::Path, context: &Context) -> Result<String> {
    if file.as_os_str() == "-" {
        input::text()
    } else {
        wb_store::read::text(&context.path(file), crate::library::FILE_LIMIT)
    }
}
