//! Claude Code.

mod interrupt;
mod trust;

use std::path::Path;

pub use interrupt::last_interrupt;
use serde_json::Value;
use wb_core::{Harness, RecordPath, Result};
use wb_store::Places;

use super::editors::{XCODE, open_folder_in};
use crate::description::{CommandLine, Description, Expiry, Store, Transcripts};
use crate::hook::{COMMON, Dialect, HookCall, HookPoint, Program, Release, Trigger, common, payload};
use crate::installation::{HooksFile, Installation, RegisteredHook, ServersFile, SettingsFile, SwitchedOff};
use crate::launch::{Abilities, InterfaceArguments, Launch, ProtocolKind, RunOptions, Start, Support};
use crate::location::APPLICATIONS;
use crate::location::Location::{self, Home, Inside, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::CLAUDE;

const FOLDER: Location = Variable { name: "CLAUDE_CONFIG_DIR", default: &Home(".claude") };
/// Where some older releases kept it.
const OLDER_FOLDER: Location = Variable { name: "CLAUDE_CONFIG_DIR", default: &Home(".config/claude") };
const SETTINGS: Location = Inside(&FOLDER, "settings.json");
/// Holds the user's MCP servers, and which projects they trust. By default it lies beside the folder, not in it.
const STATE_FILE: Location = Inside(&Variable { name: "CLAUDE_CONFIG_DIR", default: &Home("") }, ".claude.json");
const COWORK_SESSIONS: Location = Inside(&APPLICATIONS, "Claude/local-agent-mode-sessions");

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER, OLDER_FOLDER, STATE_FILE],
    shell_marks: &["CLAUDECODE"],
    session_variables: &["CLAUDE_CODE_SESSION_ID"],
    transcripts: Some(Transcripts {
        format: formats::CLAUDE,
        further_stores: &[
            Store {
                format: formats::CLAUDE_IN_COWORK,
                roots: &[Variable { name: "WB_CLAUDE_HISTORY_ROOT", default: &COWORK_SESSIONS }],
                resume: Some(|_| CommandLine::new("open", &["-a", "Claude"])),
            },
            Store {
                format: formats::CLAUDE_IN_XCODE,
                roots: &[Variable {
                    name: "WB_CLAUDE_HISTORY_ROOT",
                    default: &Inside(&XCODE, "ClaudeAgentConfig/projects"),
                }],
                resume: Some(|_| open_folder_in("xed")),
            },
        ],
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
    hooks: Some(&HOOKS),
    installations: &[Installation {
        name: "claude",
        folder: FOLDER,
        signs: &[FOLDER],
        hooks: Some(HooksFile { switched_off: Some(switched_off), ..HooksFile::new(SettingsFile::json(SETTINGS)) }),
        plugin: None,
        servers: Some(ServersFile::new(SettingsFile::json(STATE_FILE))),
        skills: Some(Inside(&FOLDER, "skills")),
    }],
    ..Description::new(ID, "Claude Code")
};

/// For an event that it does not know, it stops at a warning on every start. Before 2.1.101 it drops the whole file.
static HOOKS: Dialect = Dialect {
    points: &[
        HookPoint::new(Trigger::SessionStart, "SessionStart"),
        HookPoint::new(Trigger::Prompt, "UserPromptSubmit"),
        HookPoint::new(Trigger::ToolStart, "PreToolUse"),
        HookPoint::new(Trigger::ApprovalRequest, "PermissionRequest").since(Release(2, 0, 45)),
        HookPoint::new(Trigger::ToolEnd, "PostToolUse"),
        HookPoint::new(Trigger::ToolFailure, "PostToolUseFailure").since(Release(2, 1, 17)),
        HookPoint::new(Trigger::BatchEnd, "PostToolBatch").since(Release(2, 1, 119)),
        HookPoint::new(Trigger::Notice, "Notification"),
        HookPoint::new(Trigger::SubagentStop, "SubagentStop"),
        HookPoint::new(Trigger::Stop, "Stop"),
        HookPoint::new(Trigger::TurnFailure, "StopFailure").since(Release(2, 1, 89)),
        HookPoint::new(Trigger::Interrupt, "Interrupt").since(Release(2, 1, 335)),
        HookPoint::new(Trigger::SessionEnd, "SessionEnd"),
    ],
    program: Some(Program::new("claude")),
    assumed_release: Some(Release(2, 1, 119)),
    // It overrides the ninth, and reports success.
    keep_working_limit: Some(8),
    read: read_hook,
    ..COMMON
};

/// A subagent's id is `<parent>/<agent>`, and only the parent can be reopened.
fn resume(native_id: &str) -> CommandLine {
    let session = native_id.split_once('/').map_or(native_id, |(parent, _)| parent);
    CommandLine::new("claude", &["--resume", session])
}

/// Claude Code's flags, which are the same with and without its interface.
pub fn flags(options: &RunOptions<'_>) -> Vec<String> {
    let new_id = format!("--session-id={}", options.session);
    let mut flags = match options.start {
        Start::New => vec![new_id],
        Start::Resume(old) => vec![format!("--resume={old}")],
        Start::Fork(old) => vec![format!("--resume={old}"), "--fork-session".into(), new_id],
    };
    flags.extend(options.model_flag());
    if options.read_only {
        flags.extend(["--tools=Read,Grep,Glob".into(), "--strict-mcp-config".into()]);
    }
    flags
}

fn interface(options: &RunOptions<'_>, prompt: &str) -> InterfaceArguments {
    InterfaceArguments { first: flags(options), last: vec!["--".into(), prompt.into()] }
}

fn headless_risk(places: &Places, dir: &Path, trust_paths: &[RecordPath]) -> Option<String> {
    trust::headless_risk(places, &FOLDER.path(places), &STATE_FILE.path(places), dir, trust_paths)
}

fn read_hook(harness: &Harness, bytes: &[u8]) -> Result<HookCall> {
    let mut payload: common::Payload = payload::parse(bytes)?;
    let transcript = payload.transcript_path.take();
    let mut call = payload.into_call(harness)?;
    call.interrupt_log = transcript.map(|session| interrupt::transcript_of(session.as_ref(), call.agent.as_deref()));
    Ok(call)
}

pub(super) fn switched_off(settings: &Value, _: &[RegisteredHook]) -> Option<SwitchedOff> {
    (settings["disableAllHooks"] == true).then_some(SwitchedOff { setting: "disableAllHooks", effect: "no hook runs" })
}
