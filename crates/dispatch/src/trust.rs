//! Whether the user has trusted a project. A harness asks that on its terminal, but not when it runs headless.

use std::path::Path;

use serde_json::Value;
use wb_harness::settings;
use wb_source::Project;
use wb_store::{Places, read};

const FILE_LIMIT: u64 = 64 << 20;

/// Claude Code's settings that run a program or decide where its requests go.
const POTENT_SETTINGS: &[&str] = &[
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

pub fn refusal(risk: &str, harness: &str) -> String {
    format!("{risk}; trust the project in {harness} first, or pass --trust-project")
}

/// The paths under which a harness may have noted its trust in `dir`: the folder, and the repository round it.
pub fn paths(dir: &Path, project: &Project) -> Vec<String> {
    let inside = dir.ancestors().take_while(|folder| folder.starts_with(project.root()));
    inside.chain([project.identity()]).map(|folder| folder.display().to_string()).collect()
}

/// Why headless Claude Code must not start in `dir`, if there is a reason.
pub fn claude_objection(places: &Places, dir: &Path, trust_paths: &[String]) -> Option<String> {
    let own_settings = settings::claude_dir(places);
    let in_folder = |folder: &Path| {
        [".claude/settings.json", ".claude/settings.local.json", ".mcp.json"].map(|name| folder.join(name))
    };
    // Claude Code looks upwards too, but what lies in or above the home folder is the user's own.
    let above = dir.ancestors().take_while(|folder| !places.home.starts_with(folder));
    let folders = trust_paths.iter().map(Path::new).chain(above);
    let risk = folders.flat_map(in_folder).filter(|file| !file.starts_with(&own_settings)).find_map(|file| {
        let what = match json(&file) {
            Some(settings) => format!("the `{}` in", potent_setting(&settings)?),
            None if file.exists() => "settings that we can't read, in".to_owned(),
            None => return None,
        };
        Some(format!("Claude Code would use {what} {} without asking", places.abbreviate(&file)))
    })?;
    let state = json(&settings::claude_state_file(places)).unwrap_or_default();
    let trusted = trust_paths.iter().any(|path| state["projects"][path]["hasTrustDialogAccepted"] == true);
    (!trusted).then(|| refusal(&risk, "claude"))
}

fn potent_setting(settings: &Value) -> Option<&'static str> {
    let is_set = |value: &Value| value.as_object().map_or(!value.is_null(), |members| !members.is_empty());
    POTENT_SETTINGS.iter().copied().find(|key| is_set(&settings[key]))
}

fn json(path: &Path) -> Option<Value> {
    let text = read::text(path, FILE_LIMIT).ok()?;
    read::check_json_size(text.as_bytes()).ok()?;
    if text.trim().is_empty() { Some(Value::Null) } else { serde_json::from_str(&text).ok() }
}
