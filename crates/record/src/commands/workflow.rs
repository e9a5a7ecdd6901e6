use wb_cli::Context;
use wb_core::{Exit, Result};

use crate::Library;
use crate::rules::notice;

/// Make a replayable Workflow of a completed recording
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wb-record workflow r3f9 --request 'Export the March report'\n  wb-record search 'export report' | wb-record workflow - --until 4"
)]
pub struct Args {
    /// A recording; `-` takes the first on stdin
    recording: Option<String>,
    /// What it is wanted for [default: the recording's title]
    #[arg(long, value_name = "TEXT")]
    request: Option<String>,
    /// Keep only the first N steps
    #[arg(long, value_name = "N")]
    until: Option<usize>,
}

pub fn run(args: &Args, context: &mut Context) -> Result<Exit> {
    let recording = super::operand::recording(args.recording.as_deref())?;
    let workflow = Library::new(&context.places).make_workflow(&recording, args.request.as_deref(), args.until)?;
    let last_errors = workflow.gates.last().and_then(|step| step.errors.as_deref()).unwrap_or_default();
    if let Some(error) = last_errors.iter().find(|error| notice::speaks_of_failure(error.as_str())) {
        wb_cli::warn(format!("the recording ended with “{}”, so a replay will not stop for that", error.readable()));
    }
    super::print::workflow(&workflow, &mut context.out);
    Ok(Exit::Yes)
}
