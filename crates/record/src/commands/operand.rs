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
    match given(operand, "Workflow")? {
        Some(path) if path.contains(['/', '.']) => Workflow::read(&context.path(path)),
        Some(id) => Library::new(&context.places).workflow(id),
        None => match <[Workflow; 1]>::try_from(input::records("Workflow", |record| record.parse())?) {
            Ok([workflow]) => Ok(workflow),
            Err(many) => {
                Err(Error::new(ErrorCode::Usage, format!("stdin holds {} Workflows", many.len())).with_hint("give one"))
            }
        },
    }
}

/// Not left to clap, whose errors would repeat the value.
pub fn values(pairs: &[String]) -> Result<Values> {
    let split = |pair: &String| pair.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned()));
    pairs.iter().map(split).collect::<Option<_>>().ok_or_else(|| Error::new(ErrorCode::Usage, "--var takes NAME=VALUE"))
}
