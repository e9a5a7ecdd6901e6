//! Hermes Agent.

use wb_core::Harness;

use crate::description::{CommandLine, Description, Transcripts};
use crate::location::Location::{self, Home, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::HERMES;

const FOLDER: Location = Variable { name: "HERMES_HOME", default: &Home(".hermes") };

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER],
    transcripts: Some(Transcripts::new(formats::HERMES, &[FOLDER])),
    resume: Some(|id| CommandLine::new("hermes", &["--resume", id])),
    ..Description::new(ID, "Hermes Agent")
};
