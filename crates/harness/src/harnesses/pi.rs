//! Pi.

use wb_core::Harness;

use crate::description::{CommandLine, Description, Transcripts};
use crate::location::Location::{self, Home, Inside, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::PI;

const FOLDER: Location = Variable { name: "PI_CODING_AGENT_DIR", default: &Home(".pi/agent") };
const SESSIONS: Location = Variable { name: "PI_CODING_AGENT_SESSION_DIR", default: &Inside(&FOLDER, "sessions") };

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER, SESSIONS],
    transcripts: Some(Transcripts::new(formats::PI, &[SESSIONS])),
    resume: Some(|id| CommandLine::new("pi", &["--session", id])),
    ..Description::new(ID, "Pi")
};
