//! Gemini CLI.

use serde::Deserialize;

use serde_json::{Value, json};
use wb_core::{Harness, Result};

use crate::description::{CommandLine, Description, Transcripts};
use crate::hook::{
    COMMON, Dialect, Event, HookCall, HookPoint, McpNaming, Notice, Program, Prompt, Reply, SERVER_NAME, StartCause,
    ToolOutcome, ToolUse, Trigger, payload,
};
use crate::installation::{HooksFile, Installation, RegisteredHook, ServersFile, SettingsFile, SwitchedOff, Syntax};
use crate::launch::{Abilities, InterfaceArguments, Launch, ProtocolKind, RunOptions, Start, Support};
use crate::location::Location::{self, Home, Inside, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::GEMINI;

/// The variable stands for the home folder, not for `.gemini`.
const FOLDER: Location = Inside(&Variable { name: "GEMINI_CLI_HOME", default: &Home("") }, ".gemini");
const SESSIONS: Location = Inside(&FOLDER, "tmp");
const SETTINGS: SettingsFile =
    SettingsFile { location: Inside(&FOLDER, "settings.json"), syntax: Syntax::JsonWithComments };

const ABILITIES: Abilities = Abilities { fork: Support::No, ..Abilities::acp(Support::Yes) };

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER],
    shell_marks: &["GEMINI_CLI"],
    transcripts: Some(Transcripts::new(formats::GEMINI, &[SESSIONS])),
    resume: Some(|id| CommandLine::new("gemini", &["--resume", id])),
    launch: Some(Launch {
        interface: Some(interface),
        worktree_trust: Some(worktree_trust),
        ..Launch::new("gemini", ProtocolKind::Acp, &["--acp"], ABILITIES)
    }),
    hooks: Some(&HOOKS),
    installations: &[Installation {
        name: "gemini",
        folder: FOLDER,
        // Antigravity keeps its files in the same folder.
        signs: &[SETTINGS.location, SESSIONS],
        hooks: Some(HooksFile { switched_off: Some(switched_off), ..HooksFile::new(SETTINGS) }),
        plugin: None,
        servers: Some(ServersFile::new(SETTINGS)),
        skills: Some(Inside(&FOLDER, "skills")),
    }],
    ..Description::new(ID, "Gemini CLI")
};

static HOOKS: Dialect = Dialect {
    points: &[
        HookPoint::new(Trigger::SessionStart, "SessionStart"),
        // The other trigger, `auto`, comes before every request to the model, whether or not anything is compressed.
        HookPoint { matcher: Some("manual"), ..HookPoint::new(Trigger::Compaction, "PreCompress") },
        HookPoint::new(Trigger::Prompt, "BeforeAgent"),
        HookPoint::new(Trigger::ToolStart, "BeforeTool"),
        HookPoint::new(Trigger::Notice, "Notification"),
        HookPoint::new(Trigger::ToolEnd, "AfterTool"),
        HookPoint::new(Trigger::Stop, "AfterAgent"),
        HookPoint::new(Trigger::SessionEnd, "SessionEnd"),
    ],
    program: Some(Program::new("gemini")),
    timeout_units_per_second: 1000,
    mcp: McpNaming { prefix: "mcp_", separator: "_", wrapper: None },
    // It ignores such context after `/clear`, and forgets it when the session is resumed.
    takes_context_at_start: false,
    context_limit: None,
    read: read_hook,
    write: write_reply,
    ..COMMON
};

fn worktree_trust(places: &wb_store::Places, dir: &std::path::Path) -> Option<(&'static str, &'static str)> {
    const RULES: Location =
        Variable { name: "GEMINI_CLI_TRUSTED_FOLDERS_PATH", default: &Inside(&FOLDER, "trustedFolders.json") };
    super::gemini_trust::is_trusted(&RULES.path(places), dir).then_some(("GEMINI_CLI_TRUST_WORKSPACE", "true"))
}

fn interface(options: &RunOptions<'_>, prompt: &str) -> InterfaceArguments {
    let mut first = Vec::from_iter(options.model_flag());
    if let Start::Resume(old) = options.start {
        first.push(format!("--resume={old}"));
    }
    InterfaceArguments { first, last: vec![format!("--prompt-interactive={prompt}")] }
}

#[derive(Debug, Deserialize)]
struct Payload {
    hook_event_name: String,
    session_id: String,
    cwd: Option<String>,
    /// Of `SessionStart`: `startup`, `resume` or `clear`.
    source: Option<String>,
    /// Of `PreCompress`.
    trigger: Option<String>,
    prompt: Option<String>,
    prompt_response: Option<String>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    /// Only its `error` is read. It may have any shape, a plain string too.
    #[serde(default)]
    tool_response: Value,
    notification_type: Option<String>,
    /// Of `Notification`.
    details: Option<Confirmation>,
    /// Of `SessionEnd`.
    reason: Option<String>,
}

/// What the user is asked to confirm.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Confirmation {
    #[serde(rename = "type")]
    kind: String,
    title: String,
    command: String,
    file_path: String,
    server_name: String,
    tool_name: String,
}

/// Stands for the reply when a turn has none, as after an error of the API. No other hook tells of that.
const NO_REPLY: &str = "[no response text]";

/// A subagent's calls can't be told from the main agent's.
fn read_hook(harness: &Harness, bytes: &[u8]) -> Result<HookCall> {
    let mut payload: Payload = payload::parse(bytes)?;
    let session = payload::session(harness, &payload.session_id)?;
    Ok(HookCall { session, agent: None, cwd: payload.cwd.take(), interrupt_log: None, event: payload.into_event() })
}

impl Payload {
    fn into_event(self) -> Event {
        let tool = ToolUse::new(self.tool_name, self.tool_input);
        match self.hook_event_name.as_str() {
            "SessionStart" => {
                let is_cleared = self.source.as_deref() == Some("clear");
                let cause = if is_cleared { StartCause::Cleared } else { StartCause::Opened };
                Event::SessionStarted { cause, source: self.source }
            }
            "PreCompress" if self.trigger.as_deref() == Some("manual") => Event::Compacted,
            "BeforeAgent" => Event::Prompt(Prompt::classify(as_submitted(&self.prompt.unwrap_or_default()), None)),
            "BeforeTool" => Event::ToolStarting(tool),
            "Notification" if self.notification_type.as_deref() == Some("ToolPermission") => {
                self.details.unwrap_or_default().into_event()
            }
            "AfterTool" => {
                let has_failed = !self.tool_response["error"].is_null();
                Event::ToolEnded(tool, if has_failed { ToolOutcome::Failed } else { ToolOutcome::Succeeded })
            }
            "AfterAgent" if self.prompt_response.as_deref() == Some(NO_REPLY) => {
                Event::TurnFailed { error: Some("the turn ended with no reply".to_owned()), message: None }
            }
            "AfterAgent" => Event::Stopping { reply: self.prompt_response, awaits_subagents: false },
            "SessionEnd" => Event::SessionEnded { reason: self.reason },
            _ => Event::Other,
        }
    }
}

impl Confirmation {
    /// Only of a shell command does it say enough to know the call again when that ends.
    fn into_event(self) -> Event {
        let notice = |text| Event::Notice(Notice::Approval(text));
        match self.kind.as_str() {
            "exec" => {
                let input = json!({ "command": self.command });
                Event::ApprovalRequested(ToolUse { name: "run_shell_command".to_owned(), input })
            }
            "edit" => notice(format!("edit: {}", self.file_path)),
            "mcp" => notice(format!("mcp_{}_{}", self.server_name, self.tool_name)),
            // The tool's start has told of it, with the question.
            "ask_user" => Event::Other,
            _ => notice(self.title),
        }
    }
}

/// A prompt without what Gemini CLI adds: other hooks' context before it, and after it the files that it names with `@`.
fn as_submitted(prompt: &str) -> &str {
    let after_context = prompt.strip_prefix("<hook_context>").and_then(|rest| rest.split_once("</hook_context>"));
    let prompt = after_context.map_or(prompt, |(_, rest)| rest.trim_start());
    prompt.split_once("\n--- Content from referenced files ---").map_or(prompt, |(typed, _)| typed)
}

fn write_reply(_: &Event, reply: Reply<'_>) -> Value {
    match reply {
        Reply::AddContext(text) => json!({ "hookSpecificOutput": { "additionalContext": text } }),
        Reply::TellUser(text) => json!({ "systemMessage": text }),
        // The reason comes back as the next prompt, and the tag then shows that nobody typed it.
        Reply::KeepWorking(reason) => {
            json!({ "decision": "deny", "reason": format!("<hook_prompt>{reason}</hook_prompt>") })
        }
        Reply::DenyTool(reason) => json!({ "decision": "deny", "reason": reason }),
        Reply::ReplaceInput(input) => json!({ "hookSpecificOutput": { "tool_input": input } }),
    }
}

fn switched_off(settings: &Value, hooks: &[RegisteredHook]) -> Option<SwitchedOff> {
    let holds = |list: &Value, item: &Value| list.as_array().is_some_and(|items| items.contains(item));
    let is_disabled = |hook: &RegisteredHook| {
        let name = hook.handler.get("name").or(hook.handler.get("command"));
        name.is_some_and(|name| holds(&settings["hooksConfig"]["disabled"], name))
    };
    let server = Value::from(SERVER_NAME);
    let allowed = &settings["mcp"]["allowed"];
    let (setting, effect) = if settings["hooksConfig"]["enabled"] == false {
        ("hooksConfig.enabled", "no hook runs")
    } else if hooks.iter().any(is_disabled) {
        ("hooksConfig.disabled", "some of wb's hooks don't run")
    } else if holds(&settings["mcp"]["excluded"], &server) {
        ("mcp.excluded", "wb's MCP server is not started")
    } else if allowed.as_array().is_some_and(|names| !names.is_empty()) && !holds(allowed, &server) {
        ("mcp.allowed", "wb's MCP server is not started")
    } else {
        return None;
    };
    Some(SwitchedOff { setting, effect })
}
