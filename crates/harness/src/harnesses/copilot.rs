//! GitHub Copilot: its CLI, and its chat in VS Code.

use wb_core::Harness;

use super::editors::{VS_CODE, open_folder_in};
use crate::description::{CommandLine, Description, Store, Transcripts};
use crate::location::Location::{self, Home, Inside, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::COPILOT;

const FOLDER: Location = Variable { name: "COPILOT_HOME", default: &Home(".copilot") };

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER],
    transcripts: Some(Transcripts {
        further_stores: &[
            Store { format: formats::COPILOT_CHAT, roots: &[VS_CODE], resume: Some(|_| open_folder_in("code")) },
            Store { format: formats::COPILOT_IN_VS_CODE, roots: &[VS_CODE], resume: Some(|_| open_folder_in("code")) },
        ],
        ..Transcripts::new(formats::COPILOT, &[Inside(&FOLDER, "session-state")])
    }),
    resume: Some(|id| CommandLine::new("copilot", &["--resume", id])),
    ..Description::new(ID, "Copilot CLI")
};
