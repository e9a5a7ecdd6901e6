//! OpenCode.

use wb_core::Harness;

use crate::description::{CommandLine, Description, Transcripts};
use crate::launch::{Abilities, InterfaceArguments, Launch, ProtocolKind, RunOptions, Start, Support};
use crate::location::Location::{self, Home, Inside, Variable, VariableInside};
use crate::transcript::formats;

const ID: &Harness = &Harness::OPENCODE;

const DATA: Location = Inside(&Variable { name: "XDG_DATA_HOME", default: &Home(".local/share") }, "opencode");
const CONFIG: Location = Inside(&Variable { name: "XDG_CONFIG_HOME", default: &Home(".config") }, "opencode");
/// Holds the history of prompts.
const STATE: Location = Inside(&Variable { name: "XDG_STATE_HOME", default: &Home(".local/state") }, "opencode");
const CHOSEN_DATABASE: Location = VariableInside { name: "OPENCODE_DB", folder: &DATA };

pub static DESCRIPTION: Description = Description {
    folders: &[DATA, CONFIG, STATE, CHOSEN_DATABASE],
    shell_marks: &["OPENCODE"],
    transcripts: Some(Transcripts::new(formats::OPENCODE, &[CHOSEN_DATABASE, DATA])),
    resume: Some(|id| CommandLine::new("opencode", &["--session", id])),
    launch: Some(Launch {
        interface: Some(interface),
        ..Launch::new("opencode", ProtocolKind::Acp, &["acp"], Abilities::acp(Support::Yes))
    }),
    ..Description::new(ID, "OpenCode")
};

fn interface(options: &RunOptions<'_>, prompt: &str) -> InterfaceArguments {
    let mut first = Vec::from_iter(options.model_flag());
    match options.start {
        Start::New => {}
        Start::Resume(old) => first.push(format!("--session={old}")),
        Start::Fork(old) => first.extend([format!("--session={old}"), "--fork".into()]),
    }
    InterfaceArguments { first, last: vec![format!("--prompt={prompt}")] }
}
