use clap::builder::{PossibleValuesParser, TypedValueParser};
use wb_cli::Context;
use wb_core::Exit;

use super::text;
use crate::failure::Result;
use crate::{Close, Control, Outcome};

/// End a task, and free its phones
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  wb-phone close 3f9a --outcome completed --evidence 81c2
  wb-phone close 3f9a --outcome blocked --summary 'The app asks for a password'")]
pub struct Args {
    /// The task's id
    task: String,
    /// How it ended. `blocked` and `unknown` reach wb-attention
    #[arg(long, default_value = "cancelled")]
    #[arg(value_parser = PossibleValuesParser::new(Outcome::ALL.iter().map(|it| it.as_str())).try_map(|word| word.parse::<Outcome>()))]
    outcome: Outcome,
    /// For `completed`: the newest observation of every phone
    #[arg(long, value_name = "OBSERVATION", num_args = 1..)]
    evidence: Vec<String>,
    /// What was done, or what is in the way
    #[arg(long, value_name = "TEXT")]
    summary: Option<String>,
}

pub fn run(args: Args, control: &Control, Context { out, .. }: &mut Context) -> Result<Exit> {
    let Args { task, outcome, evidence, summary } = args;
    let task = control.close(&Close { task, outcome, summary, evidence })?;
    out.emit(&task, |out| text::task(out, &task));
    Ok(Exit::Yes)
}
