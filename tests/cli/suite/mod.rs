//! `wb` itself.

mod doctor;
mod entry;
mod gemini;
mod generated;
mod interface;
mod manual;
pub mod mcp;
mod other_harnesses;
mod profile;
mod purge;
mod rig;
mod secrets;
mod sessions_rig;
mod setup;
mod setup_faults;
mod validate;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};
use wb_test_support::Home;

const CLAUDE_SETTINGS: &str = r#"{
    "zebra": 1.50,
    "hooks": {
        "Stop": [
            { "hooks": [{ "type": "command", "command": "say done" }] }
        ]
    },
    "apple": "caf\u00e9"
}
"#;
const CLAUDE_STATE: &str =
    r#"{"userID":123456789012345678901234567890,"cut":"\ud83d","mcpServers":{"db":{"command":"db"}}}"#;
const CODEX_CONFIG: &str =
    "# Mine.\nmodel = 'x'  # the fast one\n\n[mcp_servers.db]\ncommand = \"db\"\n\n[tui]\n# theme = 1\n";

/// A home in which Claude Code and Codex have settings of the user's own.
fn home_with_harnesses() -> Home {
    let home = Home::new();
    home.write(".claude/settings.json", CLAUDE_SETTINGS);
    home.write(".claude.json", CLAUDE_STATE);
    home.write(".codex/config.toml", CODEX_CONFIG);
    home
}

/// Every file that is not wb's own.
fn foreign_files(home: &Home) -> BTreeMap<PathBuf, String> {
    let entries = fs_err::read_dir(home.root()).unwrap().map(|entry| entry.unwrap().path());
    let folders = entries.filter(|path| !path.ends_with(".local") && !path.ends_with("bin"));
    let files = folders.flat_map(|path| home.files_under(path));
    files.map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).into_owned())).collect()
}

fn json_in(home: &Home, path: &str) -> Value {
    serde_json::from_str(&home.read(path)).unwrap()
}

/// The doctor's finding of that name.
#[track_caller]
fn finding(home: &Home, id: &str) -> Value {
    let run = home.run("wb doctor");
    run.records().into_iter().find(|finding| finding["id"] == id).unwrap_or_else(|| panic!("no {id} in\n{run}"))
}

/// Put together here, so that this file does not trip a scan for secrets.
fn github_token() -> String {
    format!("ghp_{}", "aB3xY9".repeat(6))
}

/// Writes a Claude Code session in the home's project, in which the user and the model take turns.
fn write_session(home: &Home, id: &str, texts: &[&str]) -> PathBuf {
    let line = |(index, text): (usize, &&str)| {
        let role = if index % 2 == 0 { "user" } else { "assistant" };
        let message = json!({ "role": role, "content": [{ "type": "text", "text": text }] });
        let line = json!({
            "type": role, "uuid": format!("{id}-m{index}"), "sessionId": id, "cwd": home.project(),
            "timestamp": wb_store::now(), "message": message,
        });
        format!("{line}\n")
    };
    home.write(format!(".claude/projects/p/{id}.jsonl"), texts.iter().enumerate().map(line).collect::<String>())
}

/// Stands in for the adb server, so that no test meets a real one.
fn port_that_hangs_up() -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    port.to_string()
}
