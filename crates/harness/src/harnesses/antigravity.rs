//! Antigravity: an editor, a desktop app and a CLI, each with a folder of its own.

use wb_core::Harness;

use crate::description::{CommandLine, Description, Transcripts};
use crate::location::Location::{self, Home};
use crate::transcript::formats;

const ID: &Harness = &Harness::ANTIGRAVITY;

const FOLDERS: &[Location] =
    &[Home(".gemini/antigravity"), Home(".gemini/antigravity-ide"), Home(".gemini/antigravity-cli")];

pub static DESCRIPTION: Description = Description {
    folders: FOLDERS,
    transcripts: Some(Transcripts::new(formats::ANTIGRAVITY, FOLDERS)),
    resume: Some(|id| CommandLine::new("agy", &["--conversation", id])),
    ..Description::new(ID, "Antigravity")
};
