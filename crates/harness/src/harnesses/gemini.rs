//! Gemini CLI.

use wb_core::Harness;

use crate::description::{CommandLine, Description, Transcripts};
use crate::launch::{Abilities, InterfaceArguments, Launch, ProtocolKind, RunOptions, Start, Support};
use crate::location::Location::{self, Home, Inside, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::GEMINI;

/// The variable stands for the home folder, not for `.gemini`.
const FOLDER: Location = Inside(&Variable { name: "GEMINI_CLI_HOME", default: &Home("") }, ".gemini");

const ABILITIES: Abilities = Abilities { fork: Support::No, ..Abilities::acp(Support::Yes) };

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER],
    shell_marks: &["GEMINI_CLI"],
    transcripts: Some(Transcripts::new(formats::GEMINI, &[Inside(&FOLDER, "tmp")])),
    resume: Some(|id| CommandLine::new("gemini", &["--resume", id])),
    launch: Some(Launch {
        interface: Some(interface),
        ..Launch::new("gemini", ProtocolKind::Acp, &["--acp"], ABILITIES)
    }),
    ..Description::new(ID, "Gemini CLI")
};

fn interface(options: &RunOptions<'_>, prompt: &str) -> InterfaceArguments {
    let mut first = Vec::from_iter(options.model_flag());
    if let Start::Resume(old) = options.start {
        first.push(format!("--resume={old}"));
    }
    InterfaceArguments { first, last: vec![format!("--prompt-interactive={prompt}")] }
}
