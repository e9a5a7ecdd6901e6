use wb_cli::Context;
use wb_core::{Exit, Result};

use crate::{Library, Status};

/// Stop recording, write the History and the Workflow Candidate, and warn of each step that could not replay
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wb-record stop\n  wb-record stop | wb-record workflow - --request 'File an expense'"
)]
pub struct Args {}

pub fn run(context: &mut Context) -> Result<Exit> {
    let recording = crate::capture::control::stop(Library::new(&context.places))?;
    let exit = Exit::yes_if(recording.status == Status::Completed);
    super::print::obstacles(&recording.obstacles);
    super::print::recording(recording, &mut context.out);
    Ok(exit)
}
