//! OpenCode.

use serde_json::{Value, json};
use wb_core::Harness;

use crate::description::{CommandLine, Description, Transcripts};
use crate::hook::{COMMON, Dialect, HookPoint, McpNaming, Program, SharedServer, Trigger};
use crate::installation::{Installation, Plugin, ServersFile, SettingsFile, Syntax};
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
    hooks: Some(&HOOKS),
    installations: &[Installation {
        name: "opencode",
        folder: CONFIG,
        signs: &[CONFIG, DATA],
        hooks: None,
        plugin: Some(Plugin { location: Inside(&CONFIG, "plugins/wb.js"), source: include_str!("plugin.js") }),
        servers: Some(ServersFile {
            table: "mcp",
            new_entry: server_entry,
            command_is_list: true,
            // It reads this file beside an `opencode.jsonc`, and merges the two.
            ..ServersFile::new(SettingsFile {
                location: Inside(&CONFIG, "opencode.json"),
                syntax: Syntax::JsonWithComments,
            })
        }),
        skills: Some(Inside(&CONFIG, "skills")),
    }],
    ..Description::new(ID, "OpenCode")
};

/// These are the events of our own `plugin.js`.
static HOOKS: Dialect = Dialect {
    points: &[
        HookPoint::new(Trigger::SessionStart, "SessionStart"),
        HookPoint::new(Trigger::Prompt, "UserPromptSubmit"),
        HookPoint::new(Trigger::ToolStart, "PreToolUse"),
        HookPoint::new(Trigger::ApprovalRequest, "PermissionRequest"),
        HookPoint::new(Trigger::ApprovalAnswer, "PermissionReplied"),
        HookPoint::new(Trigger::ToolEnd, "PostToolUse"),
        HookPoint::new(Trigger::ToolFailure, "PostToolUseFailure"),
        HookPoint::new(Trigger::SubagentStop, "SubagentStop"),
        HookPoint::new(Trigger::Stop, "Stop"),
        HookPoint::new(Trigger::TurnFailure, "StopFailure"),
        HookPoint::new(Trigger::Interrupt, "Interrupt"),
        HookPoint::new(Trigger::SessionEnd, "SessionEnd"),
    ],
    program: Some(Program { name: "opencode", shared_server: Some(SERVER) }),
    mcp: McpNaming { prefix: "", separator: "_", wrapper: None },
    // A plugin can add text only to a message.
    takes_context_at_start: false,
    context_limit: None,
    ..COMMON
};

const SERVER: SharedServer = SharedServer {
    is_started_by: |arguments| {
        let subcommand = arguments.iter().find(|argument| !argument.starts_with('-'));
        subcommand.is_some_and(|name| name == "serve" || name == "web")
    },
    flag_to_avoid: None,
    pid_file: None,
    how_to_turn_off: "start `opencode` without `attach`",
};

fn server_entry(program: &str, arguments: &[String]) -> Value {
    json!({ "type": "local", "command": ([&[program.to_owned()], arguments].concat()) })
}

fn interface(options: &RunOptions<'_>, prompt: &str) -> InterfaceArguments {
    let mut first = Vec::from_iter(options.model_flag());
    match options.start {
        Start::New => {}
        Start::Resume(old) => first.push(format!("--session={old}")),
        Start::Fork(old) => first.extend([format!("--session={old}"), "--fork".into()]),
    }
    InterfaceArguments { first, last: vec![format!("--prompt={prompt}")] }
}
