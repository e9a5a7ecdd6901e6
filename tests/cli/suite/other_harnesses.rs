//! Set-up for Copilot CLI, OpenCode and Cursor, and for the releases of Claude Code that know fewer events.

use serde_json::json;
use wb_test_support::Home;

use super::{finding, foreign_files, json_in};

const PLUGIN: &str = ".config/opencode/plugins/wb.js";

#[test]
fn each_gets_its_own_shapes_and_gives_them_back() {
    let home = Home::new();
    home.write(".cursor/mcp.json", "{\n  \"mcpServers\": {\n    \"db\": { \"command\": \"db\" }\n  }\n}\n");
    home.write(".copilot/config.json", "{}");
    home.write(".config/opencode/opencode.json", "{\n  // Mine.\n  \"model\": \"x\"\n}\n");
    let before = foreign_files(&home);
    assert_eq!(finding(&home, "setup.cursor")["message"], "wb's MCP server is not registered");

    home.run("wb setup --with record && wb setup").ok();
    assert!(home.run("wb setup").ok().field("action").iter().all(|action| action == "unchanged"));
    let program = home.state().join("setup/current/wb");
    let entry = json!({"type": "stdio", "command": program, "args": ["mcp", "--with", "record"]});
    assert_eq!(json_in(&home, ".cursor/mcp.json")["mcpServers"], json!({"db": {"command": "db"}, "wb": entry}));
    assert_eq!(json_in(&home, ".copilot/mcp-config.json")["mcpServers"]["wb"], entry);
    let config: serde_json::Value =
        serde_json::from_str(&home.read(".config/opencode/opencode.json").replace("// Mine.", "")).unwrap();
    assert_eq!(config["mcp"]["wb"], json!({"type": "local", "command": [program, "mcp", "--with", "record"]}));
    for harness in ["copilot", "cursor", "opencode"] {
        assert_eq!(finding(&home, &format!("setup.{harness}"))["status"], "PASS");
    }

    home.run("wb setup --remove").ok();
    assert_eq!(foreign_files(&home), before);
    assert!(!home.path(".config/opencode/plugins").exists() && !home.path(".copilot/hooks").exists());
}

#[test]
fn a_plugin_is_brought_up_to_date_until_the_user_makes_it_their_own() {
    let home = Home::new();
    home.run("wb setup --harness opencode").ok();
    let ours = home.read(PLUGIN);
    home.write(PLUGIN, format!("// older\n{ours}"));
    assert_eq!(finding(&home, "setup.opencode")["message"], "missing or out of date: hooks");
    home.run("wb setup").ok();
    assert_eq!(home.read(PLUGIN), ours);

    let theirs = ours.trim_end().rsplit_once('\n').unwrap().0;
    home.write(PLUGIN, theirs);
    home.run("wb setup && wb setup --remove").ok();
    assert_eq!(home.read(PLUGIN), theirs);
}

#[test]
fn the_doctor_finds_copilots_switch_in_its_other_file() {
    let home = Home::new();
    home.write(".copilot/settings.json", "// Mine.\n{\"disableAllHooks\": true}");
    home.run("wb setup").ok();
    assert_eq!(finding(&home, "setup.copilot")["hint"], "change it in ~/.copilot/settings.json");
}

#[test]
fn claude_code_is_given_only_the_events_that_its_release_knows() {
    let home = Home::new();
    let newer_events_with = |answer: &str| {
        home.install_script("claude", answer);
        home.run("wb setup").ok();
        let hooks = json_in(&home, ".claude/settings.json")["hooks"].take();
        assert!(hooks["Stop"].is_array());
        ["PostToolBatch", "Interrupt"].map(|event| hooks[event].is_array())
    };
    assert_eq!(newer_events_with("exit 1"), [true, false], "a release that is not known");
    let first = json_in(&home, ".claude/settings.json")["hooks"].take();
    assert_eq!(newer_events_with("echo '2.1.358 (Claude Code)'"), [true, true]);
    for (event, groups) in first.as_object().unwrap() {
        assert_eq!(&json_in(&home, ".claude/settings.json")["hooks"][event], groups);
    }
    assert_eq!(newer_events_with("exit 1"), [true, true], "what was found out stands");

    home.install_script("claude", "echo '2.1.99 (Claude Code)'");
    assert_eq!(finding(&home, "setup.claude")["status"], "WARN");
    assert_eq!(newer_events_with("echo '2.1.99 (Claude Code)'"), [false, false]);
}
