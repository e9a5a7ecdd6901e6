//! DeepSeek Harness.

use wb_core::Harness;

use crate::description::{CommandLine, Description, Transcripts};
use crate::launch::Support::{No, Yes};
use crate::launch::{Abilities, Launch, ProtocolKind};
use crate::location::Location::{self, Home, Inside, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::DEEPSEEK;

const FOLDER: Location = Variable { name: "DSH_HOME", default: &Home(".dsh") };

const ABILITIES: Abilities = Abilities { fork: No, interactive: No, file_events: No, usage: No, ..Abilities::acp(Yes) };

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER],
    transcripts: Some(Transcripts::new(formats::DEEPSEEK, &[Inside(&FOLDER, "sessions")])),
    // Its sessions are resumed only over ACP.
    resume: Some(|id| CommandLine::new("wb-dispatch", &["send", "--to", "deepseek", "--resume", id])),
    launch: Some(Launch::new("dsh", ProtocolKind::Acp, &["--profile", "acp"], ABILITIES)),
    ..Description::new(ID, "DeepSeek Harness")
};
