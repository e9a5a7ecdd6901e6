//! Where VS Code and its forks keep their users' state, which is where their extensions keep theirs.

use crate::description::CommandLine;
use crate::location::APPLICATIONS;
use crate::location::Location::{self, Each, Home, Inside};

/// The `User` folder of each build of VS Code. The last two are on a machine that is edited from another.
pub const VS_CODE: Location = Each(
    &Inside(&APPLICATIONS, "Code/User"),
    &[
        Inside(&APPLICATIONS, "Code - Insiders/User"),
        Inside(&APPLICATIONS, "VSCodium/User"),
        Home(".vscode-server/data/User"),
        Home(".vscode-server-insiders/data/User"),
    ],
);

pub const CURSOR: Location = Inside(&APPLICATIONS, "Cursor/User");

/// Holds a folder for each extension, in each editor that runs VS Code's.
pub const EXTENSIONS: Location =
    Inside(&Each(&VS_CODE, &[CURSOR, Inside(&APPLICATIONS, "Windsurf/User")]), "globalStorage");

/// Has a folder for each agent that Xcode runs.
pub const XCODE: Location = Home("Library/Developer/Xcode/CodingAssistant");

/// No editor has a command that opens one chat. This opens the chat's folder, whose list of chats has it.
pub fn open_folder_in(editor: &'static str) -> CommandLine {
    CommandLine::new(editor, &["."])
}
