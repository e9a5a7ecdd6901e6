//! Cursor: the editor, and its CLI.

use wb_core::Harness;

use super::editors::{self, open_folder_in};
use crate::description::{CommandLine, Description, Store, Transcripts};
use crate::installation::{Installation, ServersFile, SettingsFile};
use crate::location::Location::{self, Home, Inside, Variable};
use crate::location::XDG_CONFIG;
use crate::transcript::formats;

const ID: &Harness = &Harness::CURSOR;

const FOLDER: Location = Home(".cursor");
const CLI_FOLDER: Location = Variable { name: "CURSOR_CONFIG_DIR", default: &Inside(&XDG_CONFIG, "cursor") };

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER, CLI_FOLDER, editors::CURSOR],
    shell_marks: &["CURSOR_AGENT"],
    transcripts: Some(Transcripts {
        further_stores: &[
            Store {
                format: formats::CURSOR_CLI,
                roots: &[Inside(&FOLDER, "chats"), Inside(&FOLDER, "acp-sessions"), Inside(&CLI_FOLDER, "chats")],
                resume: Some(resume),
            },
            Store {
                format: formats::CURSOR_EDITOR,
                roots: &[editors::CURSOR],
                resume: Some(|_| open_folder_in("cursor")),
            },
        ],
        ..Transcripts::new(formats::CURSOR, &[Inside(&FOLDER, "projects")])
    }),
    resume: Some(resume),
    installations: &[Installation {
        name: "cursor",
        folder: FOLDER,
        signs: &[FOLDER],
        hooks: None,
        plugin: None,
        servers: Some(ServersFile::new(SettingsFile::json(Inside(&FOLDER, "mcp.json")))),
        skills: None,
    }],
    ..Description::new(ID, "Cursor")
};

fn resume(id: &str) -> CommandLine {
    CommandLine::new("cursor-agent", &["--resume", id])
}
