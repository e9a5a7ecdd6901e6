//! Kilo Code.

use wb_core::Harness;

use crate::description::{CommandLine, Description, Transcripts};
use crate::location::Location::{self, Inside, VariableInside};
use crate::location::XDG_DATA;
use crate::transcript::formats;

const ID: &Harness = &Harness::KILO;

const DATA: Location = Inside(&XDG_DATA, "kilo");
const CHOSEN_DATABASE: Location = VariableInside { name: "KILO_DB", folder: &DATA };

pub static DESCRIPTION: Description = Description {
    folders: &[DATA, CHOSEN_DATABASE],
    transcripts: Some(Transcripts::new(formats::KILO, &[CHOSEN_DATABASE, DATA])),
    resume: Some(|id| CommandLine::new("kilo", &["--session", id])),
    ..Description::new(ID, "Kilo Code")
};
