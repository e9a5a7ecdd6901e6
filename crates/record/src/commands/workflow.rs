use wb_cli::Context;
use wb_core::{Exit, Result};

use crate::Library;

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
    super::print::workflow(&workflow, &mut context.out);
    Ok(Exit::Yes)
}
