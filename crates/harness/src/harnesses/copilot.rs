//! Copilot CLI.

use wb_core::Harness;

use crate::description::{CommandLine, Description, Transcripts};
use crate::location::Location::{self, Home, Inside, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::COPILOT;

const FOLDER: Location = Variable { name: "COPILOT_HOME", default: &Home(".copilot") };

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER],
    transcripts: Some(Transcripts::new(formats::COPILOT, &[Inside(&FOLDER, "session-state")])),
    resume: Some(|id| CommandLine::new("copilot", &["--resume", id])),
    ..Description::new(ID, "Copilot CLI")
};
