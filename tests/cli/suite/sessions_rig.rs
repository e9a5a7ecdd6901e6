//! Sessions in the real harnesses' own interfaces, after `wb setup`.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use wb_test_support::terminal::Terminal;
use wb_test_support::{Harness, Home, Model, Reply, codex_hooks, eventually, rig};

use super::{finding, write_session};

fn set_up(harness: Harness, model: &Model) -> Home {
    let mut home = Home::new();
    let state = home.path("it's \"my\" state");
    home.set_env("WB_STATE_DIR", state);
    home.git_init();
    harness.install(&mut home, model);
    harness.trust_project(&home);
    home.remove_env("OPENCODE_PURE");
    home.run(&format!("wb thread new tides --goal 'Predict the ebb' && wb setup --harness {}", harness.name())).ok();
    home
}

fn status(home: &Home) -> String {
    home.run("wb attention status").ok().stdout.trim().to_owned()
}

#[track_caller]
fn await_status(home: &Home, wanted: &str) {
    eventually(&format!("the status `{wanted}`"), || {
        std::thread::sleep(Duration::from_millis(100));
        (status(home) == wanted).then_some(())
    });
}

/// Presses a key, and again if nothing comes of it: the interfaces drop keys while they are busy.
#[track_caller]
fn press_until(terminal: &Terminal, key: &str, mut done: impl FnMut() -> bool) {
    let mut next_press = Instant::now() + Duration::from_millis(500);
    eventually(&format!("{key} to take effect"), || {
        if done() {
            return Some(());
        }
        if Instant::now() >= next_press {
            terminal.press(key);
            next_press = Instant::now() + Duration::from_secs(4);
        }
        None
    });
}

#[track_caller]
fn submit(terminal: &Terminal, model: &Model, prompt: &str) {
    let before = model.requests().len();
    terminal.type_text(prompt);
    terminal.wait_for(prompt);
    press_until(terminal, "Enter", || model.requests().len() > before);
}

/// The transcripts hold nothing that we don't know, and no hook has failed.
#[track_caller]
fn assert_healthy(home: &Home, harness: Harness) {
    home.run("wb history index").ok();
    let findings = home.run("wb doctor").records();
    for id in ["history.lines", "hooks.failures", &format!("setup.{}", harness.name())] {
        let found = findings.iter().find(|finding| finding["id"] == id).unwrap();
        assert_eq!(found["status"], "PASS", "{found}");
    }
}

#[test]
#[ignore = "rig"]
fn esc_clears_claude_codes_approval_and_its_death_is_noticed() {
    let model = Model::start();
    let home = set_up(Harness::Claude, &model);
    let terminal = Terminal::open(&home, 120, 40);
    model.script([Reply::shell_with_approval("touch one"), Reply::shell_with_approval("touch two")]);
    terminal.enter("claude 'Make a file'");
    await_status(&home, "1 approval");
    terminal.wait_for("1. Yes");
    press_until(&terminal, "Escape", || status(&home).is_empty());
    terminal.wait_for("Interrupted");

    submit(&terminal, &model, "Make another");
    await_status(&home, "1 approval");
    // A harness that is hung up on may still run its last hook, but not one that is killed.
    let log = home.run("tail -qn 1 \"$WB_STATE_DIR\"/activity/*.jsonl").record();
    home.run(&format!("kill -KILL {}", log["binding"]["process"]["pid"])).ok();
    await_status(&home, "1 gone");
    assert_healthy(&home, Harness::Claude);
}

#[test]
#[ignore = "rig"]
fn an_older_claude_code_keeps_its_settings() {
    let model = Model::start();
    let home = set_up(Harness::Claude, &model);
    // The mode that the other tests choose is newer than this release too.
    home.write(".claude/settings.json", home.read(".claude/settings.json").replace("manual", "default"));
    let platform = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    let node = rig::installed(&format!("node/node_modules/node-linux-{platform}/bin/node"));
    let script = rig::installed("claude-2.1.89/node_modules/@anthropic-ai/claude-code/cli.js");
    fs_err::remove_file(home.path("bin/claude")).unwrap();
    home.install_script("claude", &format!("exec '{}' '{}' \"$@\"", node.display(), script.display()));
    home.run("wb setup && claude -p Hello").ok();
    assert_eq!(home.run("wb attention sessions").ok().field("title"), ["Hello"]);
}

/// Ends the daemon and its updater, which a test's Codex started and which outlive their terminal.
struct Daemon<'a>(&'a Home);

impl Drop for Daemon<'_> {
    fn drop(&mut self) {
        self.0.run("kill $(jq .pid ~/.codex/app-server-daemon/daemon{-updater,}.pid)");
    }
}

#[test]
#[ignore = "rig"]
fn codexs_daemon_gives_no_session_another_terminals_thread_or_pane() {
    let model = Model::start();
    let home = set_up(Harness::Codex, &model);
    codex_hooks::trust(&home);
    assert_eq!(finding(&home, "setup.codex.daemon")["status"], "PASS");
    let _daemon = Daemon(&home);
    let terminal = Terminal::open(&home, 160, 40);
    let open_window = |command: &str| {
        terminal.tmux(&["new-window", "bash", "--norc"]);
        terminal.enter(command);
    };
    terminal.enter("WB_THREAD=tides codex 'First terminal'");
    terminal.wait_for("this session has no thread");
    await_status(&home, "1 waiting");
    home.run("wb attention dismiss --all").ok();

    let ask = json!({"questions": [{"title": "Which colour?", "options": ["Teal"]}]});
    model.script([Reply::call("request_user_input_async", ask), Reply::text("I have asked.")]);
    open_window("codex 'Second terminal'");
    terminal.wait_for("I have asked.");
    await_status(&home, "1 question");
    assert_eq!(home.run("wb attention list").record()["pane"], Value::Null);
    assert!(!model.requests().iter().any(|request| request.contains("Predict the ebb")));
    assert_eq!(home.run("wb thread list --sessions").records().len(), 0);
    assert_eq!(finding(&home, "setup.codex.daemon")["status"], "WARN");
    submit(&terminal, &model, "Make it teal");
    await_status(&home, "1 waiting");
    home.run("wb attention dismiss --all").ok();

    model.script([Reply::shell_with_approval("touch made")]);
    open_window("wb thread open tides --to codex -- 'Third terminal'");
    await_status(&home, "1 approval");
    assert_eq!(home.run("wb attention list").field("pane"), ["%2"]);
    assert!(model.requests().iter().any(|request| request.contains("Predict the ebb")));
    terminal.wait_for("1. Yes");
    press_until(&terminal, "Escape", || status(&home).is_empty());
    let log = home.run("wb thread log tides").ok().stdout;
    assert!(log.contains("Third terminal") && !log.contains("Second terminal"), "{log}");
    assert_healthy(&home, Harness::Codex);
}

/// How one harness's interface and tools differ.
struct Interface {
    harness: Harness,
    first_prompt: &'static str,
    approval_dialog: &'static str,
    approval_text: &'static str,
    /// Shows once a refused call has ended its turn.
    refusal: &'static str,
    search_tool: &'static str,
    question: Reply,
}

fn carries_a_thread_raises_items_and_calls_our_server(interface: Interface) {
    let Interface { harness, first_prompt, approval_dialog, .. } = interface;
    let model = Model::start();
    let home = set_up(harness, &model);
    write_session(&home, "old", &["Why the logouts?", "The refresh token is sent twice."]);
    let terminal = Terminal::open(&home, 120, 50);
    model.script([Reply::shell("touch made"), Reply::text("Made it.").held()]);
    terminal.enter(&format!("wb thread open tides --to {} -- {first_prompt} 'Make a file'", harness.name()));

    await_status(&home, "1 approval");
    let item = home.run("wb attention list").record();
    assert_eq!(
        json!([item["title"], item["text"], item["pane"]]),
        json!(["Make a file", interface.approval_text, "%0"])
    );
    terminal.wait_for(approval_dialog);
    press_until(&terminal, "Enter", || home.project().join("made").exists());
    await_status(&home, "");
    model.release();
    await_status(&home, "1 waiting");
    assert_eq!(home.run("wb attention list").field("text"), ["Made it."]);
    let injected = home.run("wb thread log tides --injected").ok().field("text");
    let request = model.requests().pop().unwrap();
    assert!(injected.len() == 1 && request.contains(injected[0].trim_end()), "{:?}", request.user_texts());
    assert!(request.contains("Recall what earlier agent"), "the skill did not reach the model");

    let search = Reply::call(interface.search_tool, json!({"query": "refresh"}));
    model.script([search, interface.question, Reply::text("Teal it is.")]);
    submit(&terminal, &model, "Look it up");
    await_status(&home, "1 question");
    assert_eq!(home.run("wb attention list").field("text"), ["Which colour?"]);
    assert!(model.requests().pop().unwrap().contains("sent twice"));
    terminal.wait_for("Plum");
    press_until(&terminal, "Enter", || status(&home) == "1 waiting");

    model.script([Reply::http_error(400)]);
    submit(&terminal, &model, "Now fail");
    await_status(&home, "1 error");
    model.script([Reply::shell("touch other")]);
    submit(&terminal, &model, "Make another");
    await_status(&home, "1 approval");
    terminal.wait_for(approval_dialog);
    press_until(&terminal, "Escape", || !terminal.screen().contains(approval_dialog));
    terminal.wait_for(interface.refusal);
    eventually("the turn's end", || (!terminal.screen().contains("interrupt")).then_some(()));

    terminal.type_text("/exit");
    press_until(&terminal, "Enter", || status(&home).is_empty());
    let log = home.run("wb thread log tides").ok().stdout;
    assert!(["Look it up", "touch made", "Teal it is."].iter().all(|text| log.contains(text)), "{log}");
    assert_healthy(&home, harness);
    home.run(&format!("wb history search ebb --role user --kind text --harness {}", harness.name())).exits(1);
}

#[test]
#[ignore = "rig"]
fn copilot_cli_runs_our_hooks_server_and_skill() {
    let form = json!({"properties": {"colour": {"type": "string", "enum": ["Teal", "Plum"]}}});
    carries_a_thread_raises_items_and_calls_our_server(Interface {
        harness: Harness::Copilot,
        first_prompt: "--allow-tool wb -i",
        approval_dialog: "1. Yes",
        approval_text: "Run command: touch made",
        refusal: "Operation cancelled by user",
        search_tool: "wb-history_search",
        question: Reply::call("ask_user", json!({"message": "Which colour?", "requestedSchema": form})),
    });
}

#[test]
#[ignore = "rig"]
fn opencode_runs_our_plugin_server_and_skill() {
    let options = ["Teal", "Plum"].map(|label| json!({"label": label, "description": label}));
    let question = json!({"question": "Which colour?", "header": "Colour", "options": options});
    carries_a_thread_raises_items_and_calls_our_server(Interface {
        harness: Harness::OpenCode,
        first_prompt: "--prompt",
        approval_dialog: "Allow once",
        approval_text: "bash: touch made",
        refusal: "touch other",
        search_tool: "wb_history_search",
        question: Reply::call("question", json!({"questions": [question]})),
    });
}
