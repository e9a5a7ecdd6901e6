//! Kiro: its CLI, and its editor.

use wb_core::Harness;

use super::editors::open_folder_in;
use crate::description::{CommandLine, Description, Store, Transcripts};
use crate::location::Location::{self, Each, Home, Inside, Variable};
use crate::location::{APPLICATIONS, MACOS_APPLICATIONS, XDG_DATA};
use crate::transcript::formats;

const ID: &Harness = &Harness::KIRO;

const FOLDER: Location = Variable { name: "KIRO_HOME", default: &Home(".kiro") };
const SESSIONS: Location = Inside(&FOLDER, "sessions");
const CLI_DATA: Location = Inside(&Each(&XDG_DATA, &[MACOS_APPLICATIONS]), "kiro-cli");
const EDITOR_DATA: Location = Inside(&APPLICATIONS, "Kiro/User/globalStorage/kiro.kiroagent");

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER, CLI_DATA, EDITOR_DATA],
    transcripts: Some(Transcripts {
        further_stores: &[
            Store { format: formats::KIRO_EDITOR, roots: &[SESSIONS], resume: Some(|_| open_folder_in("kiro")) },
            Store { format: formats::KIRO_OLDER_CLI, roots: &[CLI_DATA], resume: Some(resume) },
            Store {
                format: formats::KIRO_OLDER_EDITOR,
                roots: &[EDITOR_DATA],
                resume: Some(|_| open_folder_in("kiro")),
            },
        ],
        ..Transcripts::new(formats::KIRO, &[Inside(&SESSIONS, "cli")])
    }),
    resume: Some(resume),
    ..Description::new(ID, "Kiro")
};

fn resume(id: &str) -> CommandLine {
    CommandLine::new("kiro-cli", &["chat", "--resume-id", id])
}
