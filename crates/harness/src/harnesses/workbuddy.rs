//! WorkBuddy, a desktop app. It comes in two editions, each with a folder of its own.

use serde_json::{Value, json};
use wb_core::Harness;

use crate::description::{CommandLine, Description, Store, Transcripts};
use crate::hook::{COMMON, Dialect, Event, HookPoint, McpNaming, Reply, Trigger, common};
use crate::installation::{HooksFile, Installation, ServersFile, SettingsFile, stdio_entry};
use crate::location::Location::{self, Home, Inside};
use crate::transcript::formats;

const ID: &Harness = &Harness::WORKBUDDY;

const FOLDER: Location = Home(".workbuddy");
const AI_FOLDER: Location = Home(".workbuddy-ai");

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER, AI_FOLDER],
    transcripts: Some(Transcripts {
        further_stores: &[Store {
            format: formats::WORKBUDDY_AI,
            roots: &[Inside(&AI_FOLDER, "projects")],
            resume: Some(|id| open_chat("workbuddy-ai", id)),
        }],
        ..Transcripts::new(formats::WORKBUDDY, &[Inside(&FOLDER, "projects")])
    }),
    resume: Some(|id| open_chat("workbuddy", id)),
    hooks: Some(&HOOKS),
    installations: &[edition("workbuddy", &FOLDER), edition("workbuddy-ai", &AI_FOLDER)],
    ..Description::new(ID, "WorkBuddy")
};

static HOOKS: Dialect = Dialect {
    points: &[
        HookPoint::new(Trigger::Prompt, "UserPromptSubmit"),
        HookPoint::new(Trigger::ToolStart, "PreToolUse"),
        HookPoint::new(Trigger::Stop, "Stop"),
        HookPoint::new(Trigger::SubagentStop, "SubagentStop"),
        HookPoint::new(Trigger::SessionEnd, "SessionEnd"),
        HookPoint::new(Trigger::Stopped, "FinalStop"),
        HookPoint::new(Trigger::TurnFailure, "StopFailure"),
    ],
    mcp: McpNaming { wrapper: Some("DeferExecuteTool"), ..COMMON.mcp },
    write: write_reply,
    ..COMMON
};

/// The app has no command line, but opens a link to a chat. A subagent's is its parent's.
fn open_chat(scheme: &str, id: &str) -> CommandLine {
    let opener = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
    CommandLine::new(opener, &[&format!("{scheme}://chat/{}", id.split('/').next().unwrap_or(id))])
}

const fn edition(name: &'static str, folder: &'static Location) -> Installation {
    let servers = ServersFile::new(SettingsFile::json(Inside(folder, "mcp.json")));
    Installation {
        name,
        folder: *folder,
        signs: std::slice::from_ref(folder),
        hooks: Some(HooksFile::new(SettingsFile::json(Inside(folder, "settings.json")))),
        plugin: None,
        servers: Some(ServersFile { new_entry: server_entry, ..servers }),
        skills: Some(Inside(folder, "skills")),
    }
}

fn server_entry(program: &str, arguments: &[String]) -> Value {
    let mut entry = stdio_entry(program, arguments);
    entry["timeout"] = 120_000.into();
    entry["disabled"] = false.into();
    entry
}

fn write_reply(event: &Event, reply: Reply<'_>) -> Value {
    match reply {
        Reply::ReplaceInput(input) => {
            json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "modifiedInput": input } })
        }
        reply => common::write(event, reply),
    }
}
