//! The rig's real harnesses, set up in a [`Home`] to talk to a [`Model`] with a dummy key.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::{Home, Model, rig};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harness {
    Claude,
    Codex,
    Copilot,
    DeepSeek,
    Gemini,
    OpenCode,
}

/// From Codex's own catalogue, so that it works in code mode, as it does for its users.
pub const CODEX_MODEL: &str = "gpt-6.3-astra";

/// Claude Code remembers an approved key by its last twenty characters.
const DUMMY_KEY: &str = "dummy-key-for-tests-";

impl Harness {
    /// What `--to` and `--harness` take.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Copilot => "copilot",
            Self::DeepSeek => "deepseek",
            Self::Gemini => "gemini",
            Self::OpenCode => "opencode",
        }
    }

    /// Puts the program on the home's PATH, with settings in their usual places. The project is not trusted.
    pub fn install(self, home: &mut Home, model: &Model) {
        link(home, &self.program(), if self == Self::DeepSeek { "dsh" } else { self.name() });
        let url = model.url();
        match self {
            Self::Claude => configure_claude(home, &url),
            Self::Codex => configure_codex(home, &url),
            Self::Copilot => configure_copilot(home, &url),
            Self::DeepSeek => {
                home.set_env("DEEPSEEK_API_KEY", DUMMY_KEY).set_env("DEEPSEEK_BASE_URL", url);
                let folder = home.path(".dsh");
                home.set_env("DSH_HOME", folder).set_env("DSH_PERMISSION_MODE", "read-only");
            }
            Self::Gemini => configure_gemini(home, &url),
            Self::OpenCode => configure_opencode(home, &url),
        }
    }

    /// Marks the home's project as trusted, as answering the harness's own question does.
    pub fn trust_project(self, home: &Home) {
        let project = home.project().display().to_string();
        match self {
            Self::Claude => {
                let mut state: serde_json::Value = serde_json::from_str(&home.read(".claude.json")).unwrap();
                state["projects"][project]["hasTrustDialogAccepted"] = true.into();
                home.write(".claude.json", state.to_string());
            }
            Self::Codex => {
                let config = home.read(".codex/config.toml");
                home.write(
                    ".codex/config.toml",
                    format!("{config}\n[projects.{project:?}]\ntrust_level = \"trusted\"\n"),
                );
            }
            Self::Gemini => {
                drop(home.write(".gemini/trustedFolders.json", json!({project: "TRUST_FOLDER"}).to_string()))
            }
            Self::Copilot => drop(home.write(".copilot/config.json", json!({"trustedFolders": [project]}).to_string())),
            Self::DeepSeek | Self::OpenCode => {}
        }
    }

    fn program(self) -> PathBuf {
        let machine = std::env::consts::ARCH;
        let platform = if machine == "aarch64" { "linux-arm64" } else { "linux-x64" };
        match self {
            Self::Claude => rig::installed(&format!("claude/node_modules/@anthropic-ai/claude-code-{platform}/claude")),
            Self::Codex => rig::installed(&format!(
                "codex/node_modules/@openai/codex-{platform}/vendor/{machine}-unknown-linux-musl/bin/codex"
            )),
            Self::Copilot => rig::installed(&format!("copilot/node_modules/@github/copilot-{platform}/copilot")),
            Self::DeepSeek => rig::installed("dsh/bin/dsh"),
            Self::Gemini => rig::installed("gemini/node_modules/.bin/gemini"),
            Self::OpenCode => rig::installed(&format!("opencode/node_modules/opencode-{platform}/bin/opencode")),
        }
    }
}

fn link(home: &Home, program: &Path, name: &str) {
    std::os::unix::fs::symlink(program, home.path("bin").join(name)).unwrap();
}

fn configure_claude(home: &mut Home, url: &str) {
    home.set_env("ANTHROPIC_API_KEY", DUMMY_KEY).set_env("ANTHROPIC_BASE_URL", url);
    for switch in ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"] {
        home.set_env(switch, "1");
    }
    home.set_env("CLAUDE_CODE_MAX_RETRIES", "1");
    let state = json!({"hasCompletedOnboarding": true, "customApiKeyResponses": {"approved": [DUMMY_KEY]}});
    home.write(".claude.json", state.to_string());
    home.write(".claude/settings.json", json!({"permissions": {"defaultMode": "manual"}}).to_string());
}

fn configure_codex(home: &mut Home, url: &str) {
    home.set_env("MOCK_KEY", DUMMY_KEY);
    let config = format!(
        r#"model = "{CODEX_MODEL}"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {{ plugins = false, apps = false, default_mode_request_user_input = true }}

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
request_max_retries = 0
stream_max_retries = 1
"#
    );
    home.write(".codex/config.toml", config);
}

fn configure_gemini(home: &mut Home, url: &str) {
    let path = std::env::var_os("PATH").unwrap();
    let node = std::env::split_paths(&path).map(|folder| folder.join("node")).find(|node| node.exists());
    link(home, &node.expect("Gemini CLI needs Node.js"), "node");
    home.set_env("GEMINI_API_KEY", DUMMY_KEY).set_env("GOOGLE_GEMINI_BASE_URL", url);
    let settings = json!({
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "model": {"name": "gemini-2.5-flash"},
        "privacy": {"usageStatisticsEnabled": false},
    });
    home.write(".gemini/settings.json", settings.to_string());
}

fn configure_copilot(home: &mut Home, url: &str) {
    home.set_env("COPILOT_PROVIDER_BASE_URL", url).set_env("COPILOT_PROVIDER_API_KEY", DUMMY_KEY);
    home.set_env("COPILOT_PROVIDER_TYPE", "anthropic").set_env("COPILOT_MODEL", "claude-sonnet-4.5");
    home.set_env("COPILOT_OFFLINE", "true").set_env("COPILOT_AUTO_UPDATE", "false");
}

fn configure_opencode(home: &mut Home, url: &str) {
    let config = json!({
        "model": "mock/first",
        "permission": {"bash": "ask", "edit": "ask"},
        "provider": {"mock": {
            "npm": "@ai-sdk/anthropic",
            "options": {"baseURL": format!("{url}/v1"), "apiKey": DUMMY_KEY},
            "models": {"first": {}, "second": {}},
        }},
    });
    home.set_env("OPENCODE_CONFIG_CONTENT", config.to_string()).set_env("OPENCODE_DISABLE_MODELS_FETCH", "1");
    // It would otherwise wait on a download for its plugins.
    home.set_env("OPENCODE_PURE", "1")
        .set_env("npm_config_offline", "true")
        .set_env("OPENCODE_DISABLE_AUTOUPDATE", "1");
}
