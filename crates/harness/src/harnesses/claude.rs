//! Claude Code.

use std::path::Path;

use serde_json::Value;
use wb_core::{Harness, RecordPath};
use wb_store::{Places, read};

use crate::description::{CommandLine, Description, Expiry, Transcripts};
use crate::launch::{Abilities, InterfaceArguments, Launch, ProtocolKind, RunOptions, Support};
use crate::location::Location::{self, Home, Inside, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::CLAUDE;

const FOLDER: Location = Variable { name: "CLAUDE_CONFIG_DIR", default: &Home(".claude") };
/// Where some older releases kept it.
const OLDER_FOLDER: Location = Variable { name: "CLAUDE_CONFIG_DIR", default: &Home(".config/claude") };
const SETTINGS: Location = Inside(&FOLDER, "settings.json");
/// Holds the user's MCP servers, and which projects they trust. By default it lies beside the folder, not in it.
const STATE_FILE: Location = Inside(&Variable { name: "CLAUDE_CONFIG_DIR", default: &Home("") }, ".claude.json");

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER, OLDER_FOLDER, STATE_FILE],
    shell_marks: &["CLAUDECODE"],
    session_variables: &["CLAUDE_CODE_SESSION_ID"],
    transcripts: Some(Transcripts {
        format: formats::CLAUDE,
        roots: &[
            Variable { name: "WB_CLAUDE_HISTORY_ROOT", default: &Inside(&FOLDER, "projects") },
            Variable { name: "WB_CLAUDE_HISTORY_ROOT", default: &Inside(&OLDER_FOLDER, "projects") },
        ],
        expiry: Some(Expiry { default_days: 30, file: SETTINGS, setting: "cleanupPeriodDays" }),
    }),
    resume: Some(resume),
    launch: Some(Launch {
        interface: Some(interface),
        takes_session_id: true,
        project_trust: Some(headless_risk),
        ..Launch::new("claude", ProtocolKind::StreamJson, &[], Abilities::all(Support::Yes))
    }),
    ..Description::new(ID, "Claude Code")
};

/// A subagent's id is `<parent>/<agent>`, and only the parent can be reopened.
fn resume(native_id: &str) -> CommandLine {
    let session = native_id.split_once('/').map_or(native_id, |(parent, _)| parent);
    CommandLine::new("claude", &["--resume", session])
}

fn interface(options: &RunOptions<'_>, prompt: &str) -> InterfaceArguments {
    InterfaceArguments { first: options.claude_flags(), last: vec!["--".into(), prompt.into()] }
}

const PROJECT_SETTINGS: [&str; 3] = [".claude/settings.json", ".claude/settings.local.json", ".mcp.json"];

/// The settings that run a program or decide where requests go.
const RISKY_SETTINGS: &[&str] = &[
    "hooks",
    "mcpServers",
    "enabledPlugins",
    "env",
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "otelHeadersHelper",
];

fn headless_risk(places: &Places, dir: &Path, trust_paths: &[RecordPath]) -> Option<String> {
    let own_folder = FOLDER.path(places);
    // Claude Code looks upwards too, but what lies in or above the home folder is the user's own.
    let above = dir.ancestors().take_while(|folder| !places.home.starts_with(folder));
    let folders = trust_paths.iter().map(AsRef::as_ref).chain(above);
    let files = folders.flat_map(|folder| PROJECT_SETTINGS.map(|name| folder.join(name)));
    let risk = files.filter(|file| !file.starts_with(&own_folder)).find_map(|file| risk_in(places, &file))?;

    let state = read_json(&STATE_FILE.path(places)).unwrap_or_default();
    let is_trusted = trust_paths.iter().any(|path| state["projects"][path.as_str()]["hasTrustDialogAccepted"] == true);
    (!is_trusted).then_some(risk)
}

fn risk_in(places: &Places, file: &Path) -> Option<String> {
    let what = match read_json(file) {
        Some(settings) => format!("the `{}` in", risky_setting(&settings)?),
        None if file.exists() => "settings that we can't read, in".to_owned(),
        None => return None,
    };
    Some(format!("Claude Code would use {what} {} without asking", places.abbreviate(file)))
}

fn risky_setting(settings: &Value) -> Option<&'static str> {
    let is_set = |value: &Value| value.as_object().map_or(!value.is_null(), |members| !members.is_empty());
    RISKY_SETTINGS.iter().copied().find(|key| is_set(&settings[key]))
}

fn read_json(path: &Path) -> Option<Value> {
    let text = read::text(path, 64 << 20).ok()?;
    read::check_json_size(text.as_bytes()).ok()?;
    if text.trim().is_empty() { Some(Value::Null) } else { serde_json::from_str(&text).ok() }
}
