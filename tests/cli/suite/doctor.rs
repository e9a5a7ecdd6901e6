use std::io::Write;

use wb_test_support::Home;

use super::{finding, github_token, home_with_harnesses, write_session};

#[track_caller]
fn assert_finds(home: &Home, id: &str, status: &str, words: &str) {
    let found = finding(home, id);
    assert!(found["status"] == status && found.to_string().contains(words), "{found}");
    assert!(matches!(status, "PASS" | "UNKNOWN") || found["hint"].is_string(), "there is no cure in {found}");
}

#[test]
fn it_writes_nothing_in_a_new_home_or_a_used_one() {
    let home = Home::new();
    home.run("wb doctor").ok();
    assert_eq!(home.run("ls -A ~").stdout, "bin\nproject\ntmp\n");

    write_session(&home, "s1", &["hello"]);
    home.install_script("claude", "echo '2.1.358 (Claude Code)'");
    home.run("wb setup && wb history index && wb packet freeze notes --text hello").ok();
    let listing = || home.run("ls -lAR --time-style=full-iso ~ 2> /dev/null || ls -lART ~").stdout;
    let before = listing();
    let calm = home.run("wb doctor --format text").ok().stdout;
    assert!(calm.lines().count() == 1 && !calm.contains("WARN"), "{calm}");
    assert_finds(&home, "harness.claude", "PASS", "2.1.358");
    assert_eq!(listing(), before);
}

#[test]
fn it_follows_the_registration_and_the_hooks() {
    let home = home_with_harnesses();
    assert_finds(&home, "harness.codex", "WARN", "not on the PATH");
    assert_finds(&home, "setup.claude", "WARN", "not registered");
    home.run("wb setup && rm ~/.codex/skills/wb/SKILL.md").ok();
    assert_finds(&home, "setup.claude", "PASS", "~/.claude");
    assert_finds(&home, "setup.codex", "WARN", "skill");
    assert_finds(&home, "setup.codex.trust", "WARN", "/hooks");

    home.write(
        ".claude/settings.json",
        home.read(".claude/settings.json").replace("\"zebra\": 1.50", "\"disableAllHooks\": true"),
    );
    assert_finds(&home, "setup.claude", "WARN", "disableAllHooks");
    home.run("echo '{' > ~/.codex/hooks.json && rm -r ~/.local/state/wb/setup/versions").ok();
    assert_finds(&home, "setup.codex", "FAIL", "hooks.json");
    assert_finds(&home, "setup.program", "FAIL", "missing");
    home.run("wb doctor").exits(1);
}

#[test]
fn it_reports_a_hooks_failure_without_its_secret() {
    let home = Home::new();
    home.run(&format!("wb attention hook --harness claude --{}", github_token())).ok();
    assert_finds(&home, "hooks.failures", "WARN", "REDACTED");
    assert!(!home.run("wb doctor").to_string().contains("ghp_"));
    assert!(!home.run("WB_FAULT_CLOCK=400000 wb doctor").stdout.contains("REDACTED"));
}

#[test]
fn it_notices_new_line_types_and_transcripts_about_to_be_deleted() {
    let home = Home::new();
    assert_finds(&home, "history.roots", "WARN", "no transcript");
    let mut file = fs_err::OpenOptions::new().append(true).open(write_session(&home, "s1", &["hello"])).unwrap();
    file.write_all(b"{\"type\":\"hologram\"}\n").unwrap();
    file.file().set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(25 * 24 * 3600)).unwrap();
    assert_finds(&home, "history.lines", "UNKNOWN", "wb history index");
    assert_finds(&home, "history.expiry", "WARN", "1 transcript");
    home.write(".claude/settings.json", r#"{"cleanupPeriodDays": 365}"#);
    assert_finds(&home, "history.expiry", "PASS", "");

    home.run("rm ~/.claude/settings.json && wb history index && wb history archive").ok();
    assert_finds(&home, "history.lines", "WARN", "hologram");
    assert_finds(&home, "history.expiry", "PASS", "");
    home.files_under(".cache/wb/history-3").keys().for_each(|path| fs_err::write(path, "spoilt").unwrap());
    assert!(finding(&home, "history.index").to_string().contains("search builds it"));
}

#[test]
fn it_finds_damaged_state_and_misplaced_settings() {
    let home = Home::new();
    home.write_config("[histroy]\n");
    assert_finds(&home, "config", "WARN", "histroy");
    home.write(
        home.state().join("activity/0000000001.jsonl"),
        "{}\nnot json\n{\"type\":\"activity\",\"v\":9}\n{\"unfin",
    );
    assert_finds(&home, "state.integrity", "WARN", "0000000001.jsonl, line 2: it is not JSON (and 1 more)");
    home.run("chmod 755 ~/.local/state/wb").ok();
    assert_finds(&home, "state.access", "WARN", "chmod 700");
    assert!(
        home.run("WB_STATE_DIR=~/.config/wb/config.toml/x wb doctor").exits(1).stdout.contains("no writable folder")
    );
}

#[test]
fn a_setting_that_its_tool_would_refuse_fails_the_config() {
    let home = Home::new();
    for (table, key) in [
        ("agents", "may_grant"),
        ("attention", "silent_after"),
        ("dispatch", "timeout"),
        ("history", "prices"),
        ("phone", "keep_days"),
        ("record", "time_limit"),
        ("thread", "budget"),
    ] {
        home.write_config(&format!("[{table}]\n{key} = 'banana'\n"));
        assert_finds(&home, "config", "FAIL", &format!("[{table}]"));
    }
}

#[test]
fn it_checks_the_overlay_and_the_project_roots() {
    let mut home = Home::new();
    assert_finds(&home, "project-roots", "UNKNOWN", "none");
    let overlay = home.path("overlay");
    home.set_env("GOV_OVERLAY", overlay);
    assert_finds(&home, "overlay", "FAIL", "overlay");

    super::profile::write_overlay(&mut home);
    home.write("lantern/project.yaml", "project_id: lantern\n");
    home.run("wb profile rebind lantern ~/lantern").ok();
    assert_finds(&home, "project-roots", "PASS", "1 folder");
    assert_finds(&home, "overlay", "WARN", "missing");
    home.run("mv ~/lantern ~/moved").ok();
    assert_finds(&home, "project-roots", "FAIL", "wb profile rebind lantern");
}

#[test]
fn it_looks_at_the_phone_and_the_recorder_only_once_they_are_wanted() {
    let mut home = Home::new();
    // A server of our own that hangs up, and a browser that is not there.
    home.set_env("ANDROID_ADB_SERVER_PORT", super::port_that_hangs_up())
        .write_config("[record]\nbrowser = '/nowhere'\n");
    let ids = |line: &str| home.run(line).field("id").join(" ");
    assert!(!ids("wb doctor").contains("phone") && ids("wb doctor --with phone").contains("phone.adb phone.scrcpy"));
    home.run("wb setup --harness claude --with record").ok();
    assert_finds(&home, "record.browser", "WARN", "nowhere");
    assert_finds(&home, "record.library", "PASS", "0 recordings");
}

#[test]
fn hooks_in_both_of_codexs_files_are_explained() {
    let home = Home::new();
    home.write(".codex/config.toml", "[hooks.state.some-key]\nenabled = true\n");
    assert!(!home.run("wb setup --harness codex").ok().stderr.contains("config.toml"));
    assert!(!home.run("wb doctor").field("id").contains(&"setup.codex.hooks".to_owned()));

    home.write(".codex/config.toml", "[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = 'command'\ncommand = 'true'\n");
    assert!(home.run("wb setup --harness codex").ok().stderr.contains("your hooks are in config.toml"));
    assert!(home.run("wb doctor").field("id").contains(&"setup.codex.hooks".to_owned()));
}
