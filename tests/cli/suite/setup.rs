use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};
use wb_test_support::{Home, bin_dir, repo_path};

use super::{CLAUDE_SETTINGS, CLAUDE_STATE, CODEX_CONFIG, finding, foreign_files, home_with_harnesses, json_in};

fn commands(settings: &Value, event: &str) -> Vec<String> {
    let handlers =
        settings["hooks"][event].as_array().into_iter().flatten().flat_map(|group| group["hooks"].as_array());
    handlers.flatten().map(|handler| handler["command"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn it_merges_changes_nothing_the_second_time_and_is_removed_to_the_byte() {
    let home = home_with_harnesses();
    home.run("chmod 644 ~/.claude/settings.json").ok();
    let before = foreign_files(&home);
    let first = home.run("wb setup").ok();
    assert!(first.stderr.contains("/hooks"), "it says how to trust the hooks in Codex:\n{first}");

    let program = home.state().join("setup/current/wb").display().to_string();
    let stop = commands(&json_in(&home, ".claude/settings.json"), "Stop");
    assert_eq!(stop[..2], ["say done".to_owned(), format!("{program} attention hook --harness claude")]);
    assert!(home.read(".claude/settings.json").starts_with("{\n    \"zebra\": 1.50,\n"));
    assert_eq!(home.path(".claude/settings.json").metadata().unwrap().permissions().mode() & 0o777, 0o644);
    let entry = json!({ "type": "stdio", "command": program, "args": ["mcp"] });
    assert_eq!(home.read(".claude.json"), format!("{},\"wb\":{entry}}}}}", &CLAUDE_STATE[..CLAUDE_STATE.len() - 2]));
    let config = home.read(".codex/config.toml");
    assert!(config.starts_with(&format!("{CODEX_CONFIG}\n[mcp_servers.wb]\ncommand = \"{program}\"\n")), "{config}");
    assert!(!config.contains("trust"));
    assert!(home.read(".codex/skills/wb/SKILL.md").starts_with("---\nname: wb\n"));
    let backups = home.files_under(home.state().join("setup/backups"));
    assert!(before.values().all(|text| backups.values().any(|backup| backup == text.as_bytes())));

    let set_up = foreign_files(&home);
    assert!(home.run("wb setup").ok().field("action").iter().all(|action| action == "unchanged"));
    assert_eq!((foreign_files(&home), home.files_under(home.state().join("setup/backups"))), (set_up, backups));

    home.run("wb setup --remove").ok();
    assert_eq!(foreign_files(&home), before);
    assert_eq!(home.run("wb setup --remove --format text").ok().stdout, "There is nothing to remove.\n");
}

/// Codex asks for trust again if any of this changes, and people's own settings may name the matchers.
#[test]
fn the_hooks_stay_as_they_were_released() {
    let home = Home::new();
    home.run("wb setup --harness claude,codex,workbuddy --with phone").ok();
    let program = home.state().join("setup/current/wb").display().to_string();
    let files = [".claude/settings.json", ".codex/hooks.json", ".workbuddy/settings.json"];
    let written = files.map(|file| (file, home.read(file).replace(&program, "WB")));
    let released: Value =
        serde_json::from_slice(&fs_err::read(repo_path("fixtures/suite/hooks-0.1.0.json")).unwrap()).unwrap();
    for (file, text) in written {
        let settings: Value = serde_json::from_str(&text).unwrap();
        for (event, groups) in released[file]["hooks"].as_object().unwrap() {
            assert_eq!(&settings["hooks"][event], groups, "{event} in {file}");
        }
    }
}

#[test]
fn codexs_server_is_given_every_harnesss_variables() {
    let home = Home::new();
    home.run("wb setup --harness codex").ok();
    let config = home.read(".codex/config.toml");
    let variables = "CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME DSH_HOME GEMINI_CLI_HOME OPENCODE_DB XDG_DATA_HOME \
                     PI_CODING_AGENT_DIR PI_CODING_AGENT_SESSION_DIR WB_CLAUDE_HISTORY_ROOT WB_STATE_DIR";
    for name in variables.split_whitespace() {
        assert!(config.contains(&format!("\"{name}\"")), "{name} is not in {config}");
    }
}

#[test]
fn a_dry_run_writes_nothing_at_all() {
    let home = home_with_harnesses();
    let before = home.files_under("");
    insta::assert_snapshot!(home.run("wb setup --dry-run --format text"), @r"
    $ wb setup --dry-run --format text
    wb      program  would create  ~/.local/state/wb/setup/current/wb
    claude  hooks    would update  ~/.claude/settings.json
    claude  mcp      would update  ~/.claude.json
    claude  skill    would create  ~/.claude/skills/wb/SKILL.md
    codex   hooks    would create  ~/.codex/hooks.json
    codex   mcp      would update  ~/.codex/config.toml
    codex   skill    would create  ~/.codex/skills/wb/SKILL.md

    Nothing was changed.
    ");
    assert_eq!(home.files_under(""), before);
    assert!(!home.state().exists());
}

#[test]
fn only_harnesses_that_are_found_or_named_are_set_up() {
    let home = Home::new();
    assert_eq!(home.run("wb setup").exits(1).error()["code"], "no-harness");
    home.install_script("codex", "exit 0");
    home.run("mkdir ~/.workbuddy-ai && wb setup").ok();
    assert!(home.path(".codex/hooks.json").exists() && !home.path(".claude").exists());
    let server = &json_in(&home, ".workbuddy-ai/mcp.json")["mcpServers"]["wb"];
    assert_eq!((&server["timeout"], &server["disabled"]), (&json!(120_000), &json!(false)));
    assert!(!home.path(".workbuddy").exists());

    home.run("CLAUDE_CONFIG_DIR=~/elsewhere wb setup --harness claude").ok();
    assert!(home.path("elsewhere/.claude.json").exists() && home.path("elsewhere/settings.json").exists());
}

#[test]
fn a_file_that_does_not_parse_is_named_and_its_harness_is_left_whole() {
    for (file, content, cause) in [
        (".claude/settings.json", &b"{\n  // mine\n}"[..], "line 2"),
        (".claude/settings.json", b"{\"hooks\": []}", "`hooks` is not an object"),
        (".claude.json", b"[]", "not a JSON object"),
        (".claude.json", b"\xff\xfe{\0}\0", "UTF-16"),
        (".codex/config.toml", b"a = 1\nkey = hunter2hunter2\n", "line 2"),
    ] {
        let home = home_with_harnesses();
        home.write(file, content);
        let (broken, other) = if file.contains("claude") { (".claude", ".codex") } else { (".codex", ".claude") };
        let before = home.files_under(broken);
        let message = home.run("wb setup").exits(2).error()["message"].to_string();
        assert!(message.contains(file) && message.contains(cause) && !message.contains("hunter2"), "{message}");
        assert_eq!((home.files_under(broken), fs_err::read(home.path(file)).unwrap()), (before, content.to_vec()));
        assert!(home.path(other).join("skills/wb/SKILL.md").exists());
    }
}

#[test]
fn what_the_user_left_empty_is_there_after_a_removal() {
    let home = home_with_harnesses();
    home.write(".claude/settings.json", "{\n  \"hooks\": {},\n  \"model\": \"opus\"\n}\n");
    home.write(".claude.json", r#"{"mcpServers":{}}"#);
    home.write(".codex/hooks.json", r#"{"hooks":{"Stop":[]}}"#);
    let before = foreign_files(&home);
    home.run("wb setup && wb setup --with phone && wb setup --remove --with phone && wb setup --remove").ok();
    assert_eq!(foreign_files(&home), before);
}

#[test]
fn settings_that_hold_only_a_comment_are_set_up() {
    let home = Home::new();
    home.write(".gemini/settings.json", "// Nothing yet");
    home.run("wb setup --harness gemini").ok();
    assert!(home.read(".gemini/settings.json").contains("attention hook"));
    home.run("wb setup --harness gemini --remove").ok();
    assert_eq!(home.read(".gemini/settings.json"), "// Nothing yet\n{}\n");
}

#[test]
fn a_bom_crlf_and_a_missing_final_newline_are_kept() {
    let home = home_with_harnesses();
    let saved = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    home.write(".claude/settings.json", saved(CLAUDE_SETTINGS));
    home.write(".codex/config.toml", saved(CODEX_CONFIG) + "\r\n");
    let before = foreign_files(&home);
    home.run("wb setup").ok();
    for text in [home.read(".claude/settings.json"), home.read(".codex/config.toml")] {
        assert!(text.starts_with('\u{feff}') && text.contains("setup/current/wb"));
        assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    }
    home.run("wb setup --remove").ok();
    assert_eq!(foreign_files(&home), before);
}

#[test]
fn links_are_refused_with_their_target_unless_followed() {
    for linked in [".claude/settings.json", ".claude"] {
        let home = home_with_harnesses();
        fs_err::rename(home.path(linked), home.path("dotfile")).unwrap();
        symlink(home.path("dotfile"), home.path(linked)).unwrap();
        let before = foreign_files(&home);

        let error = home.run("wb setup --harness claude").exits(1).error();
        let leads = format!("{} is a symlink to {}", home.path(linked).display(), home.path("dotfile").display());
        assert!(error["message"].as_str().unwrap().contains(&leads), "{error}");
        assert_eq!(foreign_files(&home), before);

        home.run("wb setup --harness claude --follow-symlinks").ok();
        assert!(home.path(linked).is_symlink() && home.read(".claude/settings.json").contains("attention hook"));
    }
}

#[test]
fn what_the_user_wrote_or_changed_stays_theirs() {
    let home = home_with_harnesses();
    home.write(".claude/skills/wb/SKILL.md", "my own");
    home.write(".claude.json", "{}");
    assert!(home.run("wb setup --harness claude").ok().field("action").contains(&"kept".to_owned()));

    let (mut settings, mut state) = (json_in(&home, ".claude/settings.json"), json_in(&home, ".claude.json"));
    let beside = json!({ "type": "command", "command": "wb-attention hook --harness claude" });
    settings["hooks"]["Stop"][1]["hooks"][0]["timeout"] = 99.into();
    settings["hooks"]["Stop"][1]["hooks"].as_array_mut().unwrap().push(beside);
    state["mcpServers"]["wb"]["args"] = json!(["mcp", "--tools", "history"]);
    home.write(".claude/settings.json", settings.to_string());
    home.write(".claude.json", state.to_string());
    let edited = foreign_files(&home);
    home.run("wb setup --harness claude").ok();
    assert_eq!(foreign_files(&home), edited);

    home.run("wb setup --remove").ok();
    assert_eq!(
        commands(&json_in(&home, ".claude/settings.json"), "Stop"),
        ["say done", "wb-attention hook --harness claude"]
    );
    assert_eq!((home.read(".claude/skills/wb/SKILL.md"), home.read(".claude.json")), ("my own".into(), "{}".into()));

    home.write(".claude.json", r#"{"mcpServers":{"wb":{"command":"whiteboard"}}}"#);
    assert_eq!(home.run("wb setup --harness claude").exits(1).error()["code"], "name-taken");
    home.run("chmod 444 ~/.codex/config.toml").ok();
    assert_eq!(home.run("wb setup --harness codex").exits(1).error()["code"], "read-only-settings");
}

#[test]
fn removal_moves_no_codex_hook_because_trust_goes_by_position() {
    let home = home_with_harnesses();
    home.run("wb setup --harness codex").ok();
    let mut hooks = json_in(&home, ".codex/hooks.json");
    let theirs = json!({ "hooks": [{ "type": "command", "command": "say done" }] });
    let position = hooks["hooks"]["Stop"].as_array().unwrap().len();
    hooks["hooks"]["Stop"].as_array_mut().unwrap().push(theirs.clone());
    home.write(".codex/hooks.json", hooks.to_string());

    home.run("wb setup --remove").ok();
    let left = json_in(&home, ".codex/hooks.json");
    assert_eq!((commands(&left, "Stop"), &left["hooks"]["Stop"][position]), (vec!["say done".into()], &theirs));
    home.run("wb setup --harness codex").ok();
    assert_eq!(json_in(&home, ".codex/hooks.json"), hooks);
}

#[test]
fn an_upgrade_switches_the_program_and_changes_no_setting() {
    let home = home_with_harnesses();
    home.run("wb setup").ok();
    let (settings, old) = (foreign_files(&home), home.state().join("setup/current/wb").canonicalize().unwrap());
    assert_eq!(finding(&home, "setup.program")["status"], "PASS");

    // Another build: the same program, with other bytes.
    let upgrade = format!("cp '{}' ~/bin/new && echo more >> ~/bin/new", bin_dir().join("wb").display());
    home.run(&upgrade).ok();
    let skew = home.run("new doctor").records().into_iter().find(|finding| finding["id"] == "setup.program").unwrap();
    assert_eq!(skew["status"], "WARN");
    home.run("new setup").ok();
    assert_eq!(foreign_files(&home), settings);
    assert_ne!(home.state().join("setup/current/wb").canonicalize().unwrap(), old);
    assert!(old.exists(), "a harness may still be running the old one");

    home.run("echo again >> ~/bin/new && new setup").ok();
    assert!(!old.exists());
    home.run("rm ~/bin/new && ~/.local/state/wb/setup/current/wb --version").ok();
}

#[test]
fn a_hook_runs_from_a_path_with_spaces_and_quotes() {
    let mut home = home_with_harnesses();
    let state = home.path("it's a \"$(touch pwned)\" 潮 \\ folder");
    home.set_env("WB_STATE_DIR", &state).run("wb setup").ok();
    let payload = json!({ "hook_event_name": "PermissionRequest", "session_id": "s", "tool_name": "Bash" });
    let hook = commands(&json_in(&home, ".codex/hooks.json"), "PermissionRequest").remove(0);
    home.run_with_input(&hook, payload.to_string()).ok();
    assert_eq!(home.run("wb attention list").field("session"), ["codex:s"]);
    assert!(!home.project().join("pwned").exists());
    assert!(home.run("wb setup").ok().field("action").iter().all(|action| action == "unchanged"));
}

#[test]
fn the_phone_and_the_recorder_come_and_go_only_when_asked() {
    let home = home_with_harnesses();
    home.run("mkdir ~/.workbuddy && wb setup").ok();
    let plain = foreign_files(&home);
    assert!(!plain.values().any(|text| text.contains("phone hook")));

    home.run("wb setup --with record,phone && wb setup").ok();
    assert_eq!(
        json_in(&home, ".workbuddy/mcp.json")["mcpServers"]["wb"]["args"],
        json!(["mcp", "--with", "phone,record"])
    );
    for file in [".claude/settings.json", ".codex/hooks.json", ".workbuddy/settings.json"] {
        assert!(commands(&json_in(&home, file), "PreToolUse").iter().any(|command| command.contains(" phone hook ")));
    }
    home.run("wb setup --remove --with phone").ok();
    assert!(home.path(".claude/skills/wb-record/SKILL.md").exists() && !home.path(".claude/skills/wb-phone").exists());
    home.run("wb setup --remove --with record").ok();
    assert_eq!(foreign_files(&home), plain);
}

#[test]
fn removal_takes_the_folders_that_it_created_and_no_others() {
    let home = home_with_harnesses();
    home.run("mkdir ~/.codex/skills && wb setup --harness claude,codex,workbuddy --with phone").ok();
    home.run("wb setup --remove --with phone").ok();
    assert!(home.path(".claude/skills/wb/SKILL.md").exists());
    home.run("wb setup --remove").ok();
    let left = [".claude/skills", ".workbuddy", ".codex/skills/wb", ".codex/skills", ".claude"];
    assert_eq!(left.map(|folder| home.path(folder).exists()), [false, false, false, true, true]);
}
