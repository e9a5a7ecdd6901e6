//! Kimi Code.

use wb_core::Harness;

use crate::description::{CommandLine, Description, Transcripts};
use crate::location::Location::{self, Home, Inside, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::KIMI;

const FOLDER: Location = Variable { name: "KIMI_CODE_HOME", default: &Home(".kimi-code") };

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER],
    transcripts: Some(Transcripts::new(formats::KIMI, &[Inside(&FOLDER, "sessions")])),
    // A subagent is resumed through its parent.
    resume: Some(|id| CommandLine::new("kimi", &["--session", id.split('/').next().unwrap_or(id)])),
    ..Description::new(ID, "Kimi Code")
};
