//! Where the harnesses keep their own files.

use std::path::PathBuf;

use wb_store::Places;

/// Holds `settings.json`, `projects/` and `skills/`.
pub fn claude_dir(places: &Places) -> PathBuf {
    places.variable("CLAUDE_CONFIG_DIR").unwrap_or_else(|| places.home.join(".claude"))
}

/// Holds the user's MCP servers, and which projects they trust. By default it lies beside the folder, not in it.
pub fn claude_state_file(places: &Places) -> PathBuf {
    places.variable("CLAUDE_CONFIG_DIR").unwrap_or_else(|| places.home.clone()).join(".claude.json")
}

/// Holds `config.toml`, `hooks.json` and `sessions/`.
pub fn codex_dir(places: &Places) -> PathBuf {
    places.variable("CODEX_HOME").unwrap_or_else(|| places.home.join(".codex"))
}

/// WorkBuddy's folder and WorkBuddy AI's. Each holds `settings.json`, `mcp.json` and `skills/`.
pub fn workbuddy_dirs(places: &Places) -> [PathBuf; 2] {
    [".workbuddy", ".workbuddy-ai"].map(|name| places.home.join(name))
}
