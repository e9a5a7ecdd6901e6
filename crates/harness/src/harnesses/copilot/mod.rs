//! GitHub Copilot: its CLI, and its chat in VS Code.

mod hooks;

use wb_core::Harness;

use super::claude;
use super::editors::{VS_CODE, open_folder_in};
use crate::description::{CommandLine, Description, Store, Transcripts};
use crate::hook::Dialect;
use crate::installation::{HooksFile, Installation, ServersFile, SettingsFile, Syntax};
use crate::location::Location::{self, Home, Inside, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::COPILOT;

const FOLDER: Location = Variable { name: "COPILOT_HOME", default: &Home(".copilot") };
const SESSIONS: Location = Inside(&FOLDER, "session-state");
const SETTINGS: SettingsFile =
    SettingsFile { location: Inside(&FOLDER, "settings.json"), syntax: Syntax::JsonWithComments };

static HOOKS: Dialect = hooks::dialect(|harness, payload| hooks::read(&SESSIONS, harness, payload));

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER],
    shell_marks: &["COPILOT_CLI"],
    session_variables: &["COPILOT_AGENT_SESSION_ID"],
    transcripts: Some(Transcripts {
        further_stores: &[
            Store { format: formats::COPILOT_CHAT, roots: &[VS_CODE], resume: Some(|_| open_folder_in("code")) },
            Store { format: formats::COPILOT_IN_VS_CODE, roots: &[VS_CODE], resume: Some(|_| open_folder_in("code")) },
        ],
        ..Transcripts::new(formats::COPILOT, &[SESSIONS])
    }),
    resume: Some(|id| CommandLine::new("copilot", &["--resume", id])),
    hooks: Some(&HOOKS),
    installations: &[Installation {
        name: "copilot",
        folder: FOLDER,
        signs: &[FOLDER],
        hooks: Some(HooksFile {
            switched_off: Some(claude::switched_off),
            switches_in: Some(SETTINGS),
            ..HooksFile::new(SettingsFile::json(Inside(&FOLDER, "hooks/wb.json")))
        }),
        plugin: None,
        servers: Some(ServersFile::new(SettingsFile::json(Inside(&FOLDER, "mcp-config.json")))),
        skills: Some(Inside(&FOLDER, "skills")),
    }],
    ..Description::new(ID, "Copilot CLI")
};
