//! Cline: its CLI, and its extension.

use wb_core::Harness;

use super::editors::{EXTENSIONS, open_folder_in};
use crate::description::{CommandLine, Description, Store, Transcripts};
use crate::location::Location::{self, Home, Inside, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::CLINE;

const FOLDER: Location = Variable { name: "CLINE_DIR", default: &Home(".cline") };
const DATA: Location = Variable { name: "CLINE_DATA_DIR", default: &Inside(&FOLDER, "data") };
const SESSIONS: Location = Variable { name: "CLINE_SESSION_DATA_DIR", default: &Inside(&DATA, "sessions") };
const EXTENSION: Location = Inside(&EXTENSIONS, "saoudrizwan.claude-dev");

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER, DATA, EXTENSION],
    transcripts: Some(Transcripts {
        further_stores: &[Store {
            format: formats::CLINE_TASKS,
            roots: &[EXTENSION, Inside(&DATA, "tasks")],
            resume: Some(|_| open_folder_in("code")),
        }],
        ..Transcripts::new(formats::CLINE, &[SESSIONS])
    }),
    resume: Some(resume),
    ..Description::new(ID, "Cline")
};

/// A subagent's id is `<parent>__<agent>`, and only the parent can be reopened.
fn resume(native_id: &str) -> CommandLine {
    let session = native_id.split_once("__").map_or(native_id, |(parent, _)| parent);
    CommandLine::new("cline", &["--id", session])
}
