//! Qwen Code.

use wb_core::Harness;

use crate::description::{CommandLine, Description, Store, Transcripts};
use crate::location::Location::{self, Home, Inside, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::QWEN;

const FOLDER: Location = Variable { name: "QWEN_HOME", default: &Home(".qwen") };
const RUNTIME: Location = Variable { name: "QWEN_RUNTIME_DIR", default: &FOLDER };

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER, RUNTIME],
    shell_marks: &["QWEN_CODE"],
    session_variables: &["QWEN_CODE_SESSION_ID"],
    transcripts: Some(Transcripts {
        further_stores: &[Store { format: formats::QWEN_EARLY, roots: &[Inside(&FOLDER, "tmp")], resume: None }],
        ..Transcripts::new(formats::QWEN, &[Inside(&RUNTIME, "projects")])
    }),
    // A subagent is resumed through its parent.
    resume: Some(|id| CommandLine::new("qwen", &["--resume", id.split('/').next().unwrap_or(id)])),
    ..Description::new(ID, "Qwen Code")
};
