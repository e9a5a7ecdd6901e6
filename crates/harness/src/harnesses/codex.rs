//! Codex.

use serde_json::{Value, json};
use wb_core::{Error, ErrorCode, Fingerprint, Harness, Result};
use wb_store::{Places, read};

use super::editors::{XCODE, open_folder_in};
use crate::description::{CommandLine, Description, Store, Transcripts};
use crate::hook::{
    COMMON, Dialect, Event, HookCall, HookPoint, Program, Reply, SharedServer, Trigger, common, payload, reviewer,
};
use crate::installation::{
    HookTrust, HooksFile, Installation, RegisteredHook, ServersFile, SettingsFile, SideEffect, Syntax,
};
use crate::launch::{Abilities, InterfaceArguments, Launch, ProtocolKind, RunOptions, Start, Support};
use crate::location::Location::{self, Home, Inside, Variable};
use crate::transcript::formats;

const ID: &Harness = &Harness::CODEX;

const FOLDER: Location = Variable { name: "CODEX_HOME", default: &Home(".codex") };
const HOOKS_FILE: Location = Inside(&FOLDER, "hooks.json");
const CONFIG: Location = Inside(&FOLDER, "config.toml");

const IN_XCODE: Store = Store {
    format: formats::CODEX_IN_XCODE,
    roots: &[Variable { name: "WB_CODEX_HISTORY_ROOT", default: &Inside(&XCODE, "codex/sessions") }],
    resume: Some(|_| open_folder_in("xed")),
};

pub static DESCRIPTION: Description = Description {
    folders: &[FOLDER],
    // In a subagent's shell the thread is the subagent's own, so it comes second.
    session_variables: &["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
    transcripts: Some(Transcripts {
        further_stores: &[IN_XCODE],
        ..Transcripts::new(
            formats::CODEX,
            &[
                Variable { name: "WB_CODEX_HISTORY_ROOT", default: &Inside(&FOLDER, "sessions") },
                Variable { name: "WB_CODEX_ARCHIVED_HISTORY_ROOT", default: &Inside(&FOLDER, "archived_sessions") },
            ],
        )
    }),
    resume: Some(|id| CommandLine::new("codex", &["resume", id])),
    launch: Some(Launch {
        interface: Some(interface),
        ..Launch::new("codex", ProtocolKind::AppServer, &["app-server"], Abilities::all(Support::Yes))
    }),
    hooks: Some(&HOOKS),
    installations: &[Installation {
        name: "codex",
        folder: FOLDER,
        signs: &[FOLDER],
        hooks: Some(HooksFile {
            trust: Some(HookTrust {
                how_to_give: "start `codex`, type /hooks, and trust the hooks that run wb",
                count_skipped: count_untrusted,
            }),
            side_effect: Some(hooks_in_both_files),
            ..HooksFile::new(SettingsFile::json(HOOKS_FILE))
        }),
        plugin: None,
        servers: Some(ServersFile {
            table: "mcp_servers",
            variables_key: Some("env_vars"),
            ..ServersFile::new(SettingsFile { location: CONFIG, syntax: Syntax::Toml })
        }),
        skills: Some(Inside(&FOLDER, "skills")),
    }],
    screen_summaries: Some(Inside(&FOLDER, "memories/extensions/skysight/resources")),
    ..Description::new(ID, "Codex")
};

static HOOKS: Dialect = Dialect {
    points: &[
        HookPoint::new(Trigger::SessionStart, "SessionStart"),
        HookPoint::new(Trigger::Prompt, "UserPromptSubmit"),
        HookPoint::new(Trigger::ToolStart, "PreToolUse"),
        HookPoint::new(Trigger::ApprovalRequest, "PermissionRequest"),
        HookPoint::new(Trigger::ToolEnd, "PostToolUse"),
        HookPoint::new(Trigger::SubagentStop, "SubagentStop"),
        HookPoint::new(Trigger::Stop, "Stop"),
        // Codex allows these two no more time, and warns at every start if they ask for more.
        HookPoint { timeout_seconds: 3, ..HookPoint::new(Trigger::Interrupt, "Interrupt") },
        HookPoint { timeout_seconds: 3, ..HookPoint::new(Trigger::SessionEnd, "SessionEnd") },
    ],
    program: Some(Program { name: "codex", shared_server: Some(DAEMON) }),
    read: read_hook,
    write: write_reply,
    ..COMMON
};

const NO_DAEMON: &str = "--no-daemon";

const DAEMON: SharedServer = SharedServer {
    is_started_by: starts_daemon,
    flag_to_avoid: Some(NO_DAEMON),
    pid_file: Some(Inside(&FOLDER, "app-server-daemon/daemon.pid")),
    how_to_turn_off: "set `features.daemon_auto_start = false` in its config.toml and run `codex app-server daemon stop`",
};

/// A server on its standard streams has one client, whose environment it has.
fn starts_daemon(arguments: &[String]) -> bool {
    let is_socket = |argument: &String| {
        let address = argument.strip_prefix("--listen=").unwrap_or(argument);
        ["unix:", "ws:", "wss:"].iter().any(|scheme| address.starts_with(scheme))
    };
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    has("app-server") && (has("--managed-daemon") || arguments.iter().any(is_socket))
}

fn interface(options: &RunOptions<'_>, prompt: &str) -> InterfaceArguments {
    let (mut first, last) = match options.start {
        Start::New => (Vec::new(), vec!["--".into(), prompt.into()]),
        Start::Resume(old) => (vec!["resume".into()], vec!["--".into(), old.clone(), prompt.into()]),
        Start::Fork(old) => (vec!["fork".into()], vec!["--".into(), old.clone(), prompt.into()]),
    };
    first.extend(options.model_flag());
    // The shared daemon would not see this run's environment, or would keep it for later sessions.
    first.push(NO_DAEMON.into());
    InterfaceArguments { first, last }
}

fn read_hook(harness: &Harness, bytes: &[u8]) -> Result<HookCall> {
    let mut payload: common::Payload = payload::parse(bytes)?;
    let turn = payload.transcript_path.take().zip(payload.turn_id.take());
    let mut call = payload.into_call(harness)?;
    if matches!(call.event, Event::ApprovalRequested(_))
        && turn.is_some_and(|(transcript, turn)| reviewer::is_automatic(transcript.as_ref(), &turn))
    {
        call.event = Event::Other;
    }
    Ok(call)
}

fn write_reply(event: &Event, reply: Reply<'_>) -> Value {
    match reply {
        // Codex discards the input without "allow", and still asks the user with it.
        Reply::ReplaceInput(input) => json!({ "hookSpecificOutput": {
            "hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": input,
        } }),
        reply => common::write(event, reply),
    }
}

/// Codex runs a hook only if its config file has the hook's hash, under a key made of the hook's position.
fn count_untrusted(places: &Places, hooks: &[RegisteredHook]) -> Result<usize> {
    let config = read_config(places)?;
    // Codex resolves the links in CODEX_HOME, but not those in the default folder.
    let mut files = vec![HOOKS_FILE.path(places)];
    files.extend(FOLDER.path(places).canonicalize().map(|real| real.join("hooks.json")));
    let is_trusted = |hook: &RegisteredHook| {
        files.iter().any(|file| {
            let key = format!("{}:{}:{}:{}", file.display(), snake_case(&hook.event), hook.group, hook.index);
            let state = |name: &str| config.get("hooks")?.get("state")?.get(&key)?.get(name);
            state("enabled").and_then(toml::Value::as_bool) != Some(false)
                && state("trusted_hash").and_then(toml::Value::as_str) == Some(&trust_hash(hook).to_string())
        })
    };
    Ok(hooks.iter().filter(|hook| !is_trusted(hook)).count())
}

/// Under `[hooks]`, each event has a list. `state` is a table, and holds only the trust.
fn hooks_in_both_files(places: &Places) -> Option<SideEffect> {
    let config = read_config(places).ok()?;
    let mut events = config.get("hooks")?.as_table()?.values().filter_map(toml::Value::as_array);
    (events.any(|groups| !groups.is_empty()) && HOOKS_FILE.path(places).exists()).then_some(SideEffect {
        effect: "Codex warns at each start, because your hooks are in config.toml and wb's in hooks.json",
        cure: "both kinds run; to end the warning, move your hooks to hooks.json",
    })
}

fn read_config(places: &Places) -> Result<toml::Table> {
    let path = CONFIG.path(places);
    let text = if path.exists() { read::text(&path, 64 << 20)? } else { String::new() };
    // The whole error would quote the line, which may hold a key.
    text.parse()
        .map_err(|error: toml::de::Error| Error::new(ErrorCode::BadSettings, error.message()).within(path.display()))
}

/// What Codex hashes: the event, the matcher and the handler with its defaults, as JSON with sorted keys.
fn trust_hash(hook: &RegisteredHook) -> Fingerprint {
    let mut handler = json!({ "async": false, "timeout": 600 });
    for (key, value) in &hook.handler {
        handler[key] = value.clone();
    }
    let mut identity = json!({ "event_name": snake_case(&hook.event), "hooks": [handler] });
    if let Some(matcher) = &hook.matcher {
        identity["matcher"] = matcher.clone();
    }
    identity.sort_all_objects();
    Fingerprint::of_bytes(identity.to_string().as_bytes())
}

fn snake_case(event: &str) -> String {
    let mut name = String::new();
    for letter in event.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
