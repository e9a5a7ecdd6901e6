//! Headless, Claude Code acts on a project's settings without asking whether the user trusts the project.

use std::path::Path;

use serde_json::Value;
use wb_core::RecordPath;
use wb_store::{Places, read};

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

/// `own_folder` holds the user's settings, and `state_file` the projects that they trust.
pub fn headless_risk(
    places: &Places,
    own_folder: &Path,
    state_file: &Path,
    dir: &Path,
    trust_paths: &[RecordPath],
) -> Option<String> {
    // Claude Code looks upwards too, but what lies in or above the home folder is the user's own.
    let above = dir.ancestors().take_while(|folder| !places.home.starts_with(folder));
    let folders = trust_paths.iter().map(AsRef::as_ref).chain(above);
    let files = folders.flat_map(|folder| PROJECT_SETTINGS.map(|name| folder.join(name)));
    let risk = files.filter(|file| !file.starts_with(own_folder)).find_map(|file| risk_in(places, &file))?;

    let state = read_json(state_file).unwrap_or_default();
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
