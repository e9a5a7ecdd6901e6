//! OpenClaw.

use wb_core::Harness;

use crate::description::{CommandLine, Description, Transcripts};
use crate::location::Location::{self, Each, Home, Inside, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::OPENCLAW;

const HOME: Location = Variable { name: "OPENCLAW_HOME", default: &Home("") };
/// It was once called Clawdbot, and goes on using a folder of that name.
const USUAL_FOLDERS: Location = Each(&Inside(&HOME, ".openclaw"), &[Inside(&HOME, ".clawdbot")]);
const FOLDER: Location = Variable { name: "OPENCLAW_STATE_DIR", default: &USUAL_FOLDERS };

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER],
    transcripts: Some(Transcripts::new(formats::OPENCLAW, &[Inside(&FOLDER, "agents")])),
    resume: Some(|id| CommandLine::new("openclaw", &["resume", id])),
    ..Description::new(ID, "OpenClaw")
};
