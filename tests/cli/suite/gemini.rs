//! Gemini CLI, whose hooks and MCP servers share one file, and whose hooks have a dialect of their own.

use std::time::{Duration, Instant};

use serde_json::json;
use wb_test_support::terminal::Terminal;
use wb_test_support::{Harness, Home, Model, Reply};

use super::{finding, foreign_files, json_in, write_session};

const SETTINGS: &str = ".gemini/settings.json";

#[test]
fn one_file_gets_both_parts_and_keeps_its_comments() {
    let home = Home::new();
    let own = "{\n  // Mine.\n  \"mcpServers\": {\n    \"db\": { \"command\": \"db\" } // slow\n  }\n}\n";
    home.write(SETTINGS, own);
    let before = foreign_files(&home);
    let first = home.run("wb setup").ok();
    assert_eq!(first.field("part"), ["program", "hooks", "mcp", "skill"]);
    assert_eq!(first.field("action"), ["created", "updated", "updated", "created"]);
    assert_ne!(first.field("id")[1], first.field("id")[2]);
    assert!(home.read(SETTINGS).contains("\"db\" }, // slow\n    \"wb\": {"), "{}", home.read(SETTINGS));
    assert!(home.run("wb setup").ok().field("action").iter().all(|action| action == "unchanged"));

    home.run("wb setup --with phone && wb setup --remove").ok();
    assert_eq!(foreign_files(&home), before);
}

#[test]
fn a_new_file_has_its_names_and_units_and_goes_again() {
    let home = Home::new();
    home.run("mkdir -p ~/.gemini/antigravity").ok();
    assert_eq!(home.run("wb setup").exits(1).error()["code"], "no-harness");
    home.run("GEMINI_CLI_HOME=~/elsewhere wb setup --harness gemini").ok();
    let settings = json_in(&home, "elsewhere/.gemini/settings.json");
    let program = home.state().join("setup/current/wb").display().to_string();
    let hook =
        json!({ "type": "command", "command": format!("{program} thread hook --harness gemini"), "timeout": 10_000 });
    assert_eq!(settings["hooks"]["PreCompress"], json!([{ "matcher": "manual", "hooks": [hook] }]));
    assert_eq!(settings["mcpServers"]["wb"]["command"], program);

    home.run("GEMINI_CLI_HOME=~/elsewhere wb setup --remove").ok();
    assert!(!home.path("elsewhere/.gemini").exists());
}

#[test]
fn the_doctor_names_the_part_that_is_missing_or_switched_off() {
    let home = Home::new();
    home.write(SETTINGS, "{}");
    let verdict = || {
        let found = finding(&home, "setup.gemini");
        format!("{} {}", found["status"].as_str().unwrap(), found["message"].as_str().unwrap())
    };
    assert_eq!(verdict(), "WARN wb's hooks and MCP server are not registered");
    home.run("wb setup").ok();
    assert_eq!(verdict(), "PASS registered in ~/.gemini");

    let set_up = json_in(&home, SETTINGS);
    let command = &set_up["hooks"]["AfterAgent"][0]["hooks"][0]["command"];
    for (key, value, expected) in [
        ("mcpServers", json!({}), "WARN missing or out of date: mcp"),
        ("hooks", json!({}), "WARN missing or out of date: hooks"),
        ("hooksConfig", json!({ "enabled": false }), "WARN `hooksConfig.enabled`"),
        ("hooksConfig", json!({ "disabled": [command] }), "WARN `hooksConfig.disabled`"),
        ("hooksConfig", json!({ "disabled": ["another"] }), "PASS"),
        ("mcp", json!({ "excluded": ["wb"] }), "WARN `mcp.excluded`"),
        ("mcp", json!({ "allowed": ["db"] }), "WARN `mcp.allowed`"),
        ("mcp", json!({ "allowed": ["db", "wb"] }), "PASS"),
    ] {
        let mut settings = set_up.clone();
        settings[key] = value;
        home.write(SETTINGS, settings.to_string());
        let verdict = verdict();
        assert!(verdict.starts_with(expected), "{verdict}, not {expected}");
    }
}

/// The real Gemini CLI after `wb setup`, with a state folder that it can learn of only from the environment.
fn set_up(model: &Model) -> Home {
    let mut home = Home::new();
    let state = home.path("it's \"my\" state");
    home.set_env("WB_STATE_DIR", state);
    Harness::Gemini.install(&mut home, model);
    Harness::Gemini.trust_project(&home);
    home.run("wb thread new tides --goal 'Predict the ebb' && wb setup --harness gemini").ok();
    home
}

/// Node.js is slow to start, and slower on a busy machine.
#[track_caller]
fn wait_until(what: &str, terminal: &Terminal, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(180), "no {what}:\n{}", terminal.screen());
        std::thread::sleep(Duration::from_millis(200));
    }
}

/// Waits for `text` to show, then presses Enter. One that follows typing at once would count as part of a paste.
#[track_caller]
fn enter_at(terminal: &Terminal, text: &str) {
    wait_until(text, terminal, || terminal.screen().contains(text));
    std::thread::sleep(Duration::from_secs(1));
    terminal.press("Enter");
}

#[test]
#[ignore = "rig"]
fn it_raises_and_clears_an_item_gets_a_threads_context_and_calls_our_server() {
    let model = Model::start();
    let home = set_up(&model);
    write_session(&home, "old", &["Why the logouts?", "The refresh token is sent twice."]);
    let terminal = Terminal::open(&home, 120, 50);
    let await_status = |wanted: &str| {
        wait_until(&format!("status `{wanted}`"), &terminal, || {
            home.run("wb attention status").stdout.trim() == wanted
        });
    };
    model.script([Reply::shell("touch made"), Reply::text("Made it.").held()]);
    terminal.enter("WB_THREAD=tides gemini -i 'Make a file'");

    await_status("1 approval");
    let item = home.run("wb attention list").record();
    assert_eq!(
        json!([item["harness"], item["title"], item["text"]]),
        json!(["gemini", "Make a file", "run_shell_command: touch made"])
    );
    // The model's next reply is held back, so it is the tool's running that clears the item.
    enter_at(&terminal, "Allow once");
    await_status("");
    assert!(home.project().join("made").exists());
    model.release();
    await_status("1 waiting");
    assert_eq!(home.run("wb attention list").field("text"), ["Made it."]);

    let injected = home.run("wb thread log tides --injected").ok().field("text");
    assert!(injected.len() == 1 && injected[0].contains("Predict the ebb"), "{injected:?}");
    let request = model.requests().into_iter().rfind(|request| !request.is_errand()).unwrap();
    assert!(request.contains(&injected[0].replace('<', "&lt;").replace('>', "&gt;")), "{:?}", request.user_texts());
    assert!(request.contains("Recall what earlier agent"), "the skill did not reach the model");

    model.script([Reply::call("mcp_wb_history_search", json!({ "query": "refresh" })), Reply::text("Found.")]);
    terminal.type_text("Look it up");
    enter_at(&terminal, "Look it up");
    await_status("1 approval");
    assert_eq!(home.run("wb attention list").field("text"), ["mcp_wb_history_search"]);
    enter_at(&terminal, "Allow once");
    await_status("1 waiting");
    assert!(model.requests().iter().any(|request| request.contains("sent twice")));
    let digest = home.run("wb thread brief tides --dry-run").ok().field("text").remove(0);
    assert!(["Make a file", "Found."].iter().all(|text| digest.contains(text)), "{digest}");
    assert!(home.run("wb thread log tides").ok().stdout.contains("touch made"));

    model.script([Reply::shell("touch other")]);
    terminal.type_text("Make another");
    enter_at(&terminal, "Make another");
    wait_until("approval", &terminal, || terminal.screen().contains("Allow once"));
    terminal.press("Escape");
    wait_until("refusal", &terminal, || terminal.screen().contains("cancelled"));

    terminal.type_text("/quit");
    enter_at(&terminal, "/quit");
    await_status("");
    home.run("wb history index").ok();
    for id in ["setup.gemini", "hooks.failures", "history.lines"] {
        assert_eq!(finding(&home, id)["status"], "PASS");
    }
    home.run("wb setup --remove").ok();
    assert!(!home.read(SETTINGS).contains("wb") && !home.path(".gemini/skills").exists());
}

#[test]
#[ignore = "rig"]
fn a_resumed_session_still_holds_its_context_and_gets_only_what_changed() {
    let model = Model::start();
    let home = set_up(&model);
    home.run("WB_THREAD=tides gemini -p One").ok();
    home.write("it's \"my\" state/threads/work/threads/tides/BRIEF.md", "# Tides\nA heron came.\n");
    home.run("gemini --resume latest -p Two").ok();
    let injected = home.run("wb thread log tides --injected").ok().field("text");
    assert!(injected.len() == 2 && !injected[1].contains("Predict the ebb"), "{injected:?}");
    let request = model.requests().into_iter().rfind(|request| !request.is_errand()).unwrap();
    assert!(request.contains("Predict the ebb") && request.contains("A heron came."), "{:?}", request.user_texts());
}

#[test]
#[ignore = "rig"]
fn a_dispatched_run_with_hooks_counts_once() {
    let model = Model::start();
    let home = set_up(&model);
    home.run("wb dispatch send --to gemini --text Hello --wait").ok();
    home.run("grep -r event:hook/ \"$WB_STATE_DIR/activity\"").exits(1);
    assert_eq!(home.run("wb attention sessions").ok().records().len(), 1);
}
