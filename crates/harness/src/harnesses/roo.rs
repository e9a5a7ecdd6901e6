//! Roo Code.

use wb_core::Harness;

use super::editors::{EXTENSIONS, open_folder_in};
use crate::description::{Description, Transcripts};
use crate::location::Location::{self, Home, Inside};
use crate::transcript::formats;

const ID: &Harness = &Harness::ROO;

const EXTENSION: Location = Inside(&EXTENSIONS, "rooveterinaryinc.roo-cline");

pub static DESCRIPTION: Description = Description {
    folders: &[Home(".roo"), EXTENSION],
    transcripts: Some(Transcripts::new(formats::ROO, &[EXTENSION])),
    resume: Some(|_| open_folder_in("code")),
    ..Description::new(ID, "Roo Code")
};
