//! The real harnesses, in their own terminal interfaces, with their real hooks.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use wb_test_support::terminal::Terminal;
use wb_test_support::{Harness, Home, Model, Reply, codex_hooks, eventually};

use super::status;

fn hooks_file(harness: Harness) -> &'static str {
    if harness == Harness::Claude { ".claude/settings.json" } else { ".codex/hooks.json" }
}

fn install(harness: Harness, model: &Model) -> Home {
    let mut home = Home::new();
    home.git_init();
    harness.install(&mut home, model);
    harness.trust_project(&home);
    let entry =
        json!([{"hooks": [{"type": "command", "command": format!("wb-attention hook --harness {}", harness.name())}]}]);
    let file = hooks_file(harness);
    let mut settings: Value =
        fs_err::read(home.path(file)).map_or(json!({}), |old| serde_json::from_slice(&old).unwrap());
    for (point, _) in wb_attention::HOOKS.points(wb_harness::hook_dialect(&harness.name().parse().unwrap()).unwrap()) {
        settings["hooks"][point.name] = entry.clone();
    }
    home.write(file, settings.to_string());
    home
}

#[track_caller]
fn await_status(home: &Home, wanted: &str) {
    eventually(&format!("the status `{wanted}`"), || (status(home) == wanted).then_some(()));
}

/// Presses Enter, and again if nothing comes of it: the interfaces drop keys while they are busy. They also hold a
/// dialog back for as long as keys keep coming, hence the long wait in between.
#[track_caller]
fn enter_until(terminal: &Terminal, mut done: impl FnMut() -> bool) {
    let mut next_press = Instant::now() + Duration::from_millis(500);
    eventually("Enter to take effect", || {
        if done() {
            return Some(());
        }
        if Instant::now() >= next_press {
            terminal.press("Enter");
            next_press = Instant::now() + Duration::from_secs(4);
        }
        None
    });
}

fn raises_and_clears(harness: Harness, command_line: &str, ready: &str, quit: &str) {
    let model = Model::start();
    let home = install(harness, &model);
    let terminal = Terminal::open(&home, 120, 40);
    let submit = |prompt: &str| {
        let before = model.requests().len();
        terminal.type_text(prompt);
        terminal.wait_for(prompt);
        enter_until(&terminal, || model.requests().len() > before);
    };
    terminal.enter(command_line);
    terminal.wait_for(ready);

    model.script([Reply::shell_with_approval("touch made"), Reply::text("Made it.").held()]);
    submit("Make a file");
    await_status(&home, "1 approval");
    let item = home.run("wb-attention list").record();
    for (field, value) in [("text", "Bash: touch made"), ("title", "Make a file"), ("branch", "main"), ("pane", "%0")] {
        assert_eq!(item[field], value, "{item}");
    }
    terminal.wait_for("1. Yes");
    // The model's next reply is held back, so it is the tool's running that clears the item.
    enter_until(&terminal, || home.project().join("made").exists());
    await_status(&home, "");
    model.release();
    await_status(&home, "1 waiting");
    assert_eq!(home.run("wb-attention list").field("text"), ["Made it."]);

    model.script([Reply::question("Which colour?", &["Teal", "Plum"]), Reply::text("Teal it is.")]);
    submit("Ask me");
    await_status(&home, "1 question");
    assert_eq!(home.run("wb-attention list").field("text"), ["Which colour?"]);
    terminal.wait_for("Plum");
    enter_until(&terminal, || status(&home) == "1 waiting");

    let note = home.project().join("note.txt");
    model.script([Reply::write(&note, "hello"), Reply::text("Written.")]);
    submit("Write a note");
    enter_until(&terminal, || note.exists());
    await_status(&home, "1 waiting");
    let change = home.run("grep -h file-change ~/.local/state/wb/activity/*.jsonl").record();
    assert_eq!(change["paths"], json!([note]));

    terminal.type_text(quit);
    enter_until(&terminal, || status(&home).is_empty());
    assert_eq!(home.run("wb-attention sessions").field("state"), ["stopped"]);
    assert!(!home.state().join("hook-failures.jsonl").exists());
}

#[test]
#[ignore = "rig"]
fn claude_codes_hooks_raise_and_clear_items() {
    raises_and_clears(Harness::Claude, "claude", "Claude Code", "/exit");
}

#[test]
#[ignore = "rig"]
fn codexs_hooks_raise_and_clear_items() {
    // A catalogue model has no question that the turn waits on.
    raises_and_clears(
        Harness::Codex,
        "codex -m mock-model --dangerously-bypass-hook-trust",
        "mock-model default",
        "/quit",
    );
}

/// Sends a run to a harness that has the hooks too, and answers it with the command that its item gives.
fn a_dispatched_run_counts_once(harness: Harness) {
    let model = Model::start();
    let home = install(harness, &model);
    // Shows that the hooks really ran, since for this run they must log nothing.
    let (ours, spy) = ("wb-attention hook", "touch ~/hooked; wb-attention hook");
    let file = hooks_file(harness);
    home.write(file, home.read(file).replace(ours, spy));
    if harness == Harness::Codex {
        codex_hooks::trust(&home);
    }
    model.script([Reply::shell_with_approval("touch made"), Reply::text("Made it.")]);

    let send = format!("wb-dispatch send --to {} --text 'Make a file'", harness.name());
    let run = home.run(&send).ok().field("id").remove(0);
    await_status(&home, "1 approval");
    home.run(&home.run("wb-attention list").field("command")[0]).ok();
    home.run(&format!("wb-dispatch wait {run}")).ok();
    assert!(home.project().join("made").exists() && home.path("hooked").exists());
    await_status(&home, "1 to review");
    assert_eq!(home.run("wb-attention sessions").field("id"), [run]);
    home.run("grep -r event:hook/ ~/.local/state/wb/activity").exits(1);
}

#[test]
#[ignore = "rig"]
fn a_claude_code_run_with_hooks_counts_once() {
    a_dispatched_run_counts_once(Harness::Claude);
}

#[test]
#[ignore = "rig"]
fn a_codex_run_with_hooks_counts_once() {
    a_dispatched_run_counts_once(Harness::Codex);
}
