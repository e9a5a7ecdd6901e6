//! Codex.

use wb_core::Harness;

use crate::description::{CommandLine, Description, Transcripts};
use crate::launch::{Abilities, InterfaceArguments, Launch, ProtocolKind, RunOptions, Start, Support};
use crate::location::Location::{self, Home, Inside, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::CODEX;

const FOLDER: Location = Variable { name: "CODEX_HOME", default: &Home(".codex") };

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER],
    // In a subagent's shell the thread is the subagent's own, so it comes second.
    session_variables: &["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
    transcripts: Some(Transcripts::new(
        formats::CODEX,
        &[
            Variable { name: "WB_CODEX_HISTORY_ROOT", default: &Inside(&FOLDER, "sessions") },
            Variable { name: "WB_CODEX_ARCHIVED_HISTORY_ROOT", default: &Inside(&FOLDER, "archived_sessions") },
        ],
    )),
    resume: Some(|id| CommandLine::new("codex", &["resume", id])),
    launch: Some(Launch {
        interface: Some(interface),
        ..Launch::new("codex", ProtocolKind::AppServer, &["app-server"], Abilities::all(Support::Yes))
    }),
    screen_summaries: Some(Inside(&FOLDER, "memories/extensions/skysight/resources")),
    ..Description::new(ID, "Codex")
};

fn interface(options: &RunOptions<'_>, prompt: &str) -> InterfaceArguments {
    let (mut first, last) = match options.start {
        Start::New => (Vec::new(), vec!["--".into(), prompt.into()]),
        Start::Resume(old) => (vec!["resume".into()], vec!["--".into(), old.clone(), prompt.into()]),
        Start::Fork(old) => (vec!["fork".into()], vec!["--".into(), old.clone(), prompt.into()]),
    };
    first.extend(options.model_flag());
    // The shared daemon would not see this run's environment, or would keep it for later sessions.
    first.push("--no-daemon".into());
    InterfaceArguments { first, last }
}
