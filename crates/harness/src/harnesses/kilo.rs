//! Kilo Code, which is built on OpenCode. Its earlier releases were a fork of Roo Code.

use wb_core::Harness;

use super::editors::{EXTENSIONS, open_folder_in};
use crate::description::{CommandLine, Description, Store, Transcripts};
use crate::location::Location::{self, Home, Inside, VariableInside};
use crate::location::XDG_DATA;
use crate::transcript::formats;

const ID: &Harness = &Harness::KILO;

const DATA: Location = Inside(&XDG_DATA, "kilo");
const CHOSEN_DATABASE: Location = VariableInside { name: "KILO_DB", folder: &DATA };
const EXTENSION: Location = Inside(&EXTENSIONS, "kilocode.kilo-code");
const OLDER_FOLDER: Location = Home(".kilocode");

pub static DESCRIPTION: Description = Description {
    folders: &[DATA, CHOSEN_DATABASE, EXTENSION, OLDER_FOLDER],
    transcripts: Some(Transcripts {
        further_stores: &[Store {
            format: formats::KILO_TASKS,
            roots: &[EXTENSION, Inside(&OLDER_FOLDER, "cli/global")],
            resume: Some(|_| open_folder_in("code")),
        }],
        ..Transcripts::new(formats::KILO, &[CHOSEN_DATABASE, DATA])
    }),
    resume: Some(|id| CommandLine::new("kilo", &["--session", id])),
    ..Description::new(ID, "Kilo Code")
};
