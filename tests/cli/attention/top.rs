//! The full-screen board, in tmux.

use serde_json::json;
use wb_test_support::terminal::Terminal;
use wb_test_support::{Harness, Home, Model, Reply, eventually};

use super::{Supervisor, bash, hook, listed, payload, status};

/// Afterwards the shell says whether the terminal's modes are as they were.
const TOP: &str =
    r#"before=$(stty -g); wb-attention top; echo "ended $? $([ "$(stty -g)" = "$before" ] && echo restored)""#;

fn with_claude(model: &Model) -> Home {
    let mut home = Home::new();
    home.write("project/tides.txt", "ebb\nflood\n");
    home.git_init();
    Harness::Claude.install(&mut home, model);
    home
}

fn send(home: &Home, text: &str) -> String {
    home.run(&format!("wb-dispatch send --to claude --text '{text}'")).ok().field("id").remove(0)
}

/// The screen, once it shows `text` and offers a key. A key is offered only when it would act.
#[track_caller]
fn ready(terminal: &Terminal, text: &str, key: &str) -> String {
    eventually(&format!("`{text}` with `{key}`"), || {
        Some(terminal.screen()).filter(|screen| screen.contains(text) && screen.contains(key))
    })
}

#[test]
#[ignore = "rig"]
fn one_key_allows_denies_answers_dismisses_and_cancels() {
    let model = Model::start();
    let home = with_claude(&model);
    model.script([
        Reply::shell_with_approval("touch wrong"),
        Reply::question("Which colour?", &["Teal", "Plum"]),
        Reply::write(home.project().join("note.txt"), "high water\n"),
        Reply::text("Noted."),
        Reply::text("Looking at the quay.").and(Reply::shell("ls")),
        Reply::hang(),
    ]);
    let terminal = Terminal::open(&home, 80, 24);
    terminal.enter(TOP);
    terminal.wait_for("Nothing needs you.");
    let run = send(&home, "Write a note");

    ready(&terminal, "touch wrong", "d deny");
    terminal.press("d");
    terminal.enter("quit, use a note");
    ready(&terminal, "· Plum", "r reply");
    assert!(model.requests().pop().unwrap().contains("quit, use a note"));
    terminal.tmux(&["send-keys", "r", "Tab", "Tab", "Enter"]);
    ready(&terminal, "+high water", "a allow");
    assert!(home.run("wb-attention list").field("text")[0].starts_with("Write: /"));
    assert!(model.requests().pop().unwrap().tool_results().pop().unwrap().to_string().contains("Plum"));
    // A doubled key does no more than a single one.
    terminal.tmux(&["send-keys", "a", "a"]);
    home.run(&format!("wb-dispatch wait {run}")).ok();
    ready(&terminal, &format!("{run}: allow"), "x dismiss");
    assert!(home.project().join("note.txt").exists() && !home.project().join("wrong").exists());

    ready(&terminal, "1 to review", "x dismiss");
    terminal.tmux(&["resize-window", "-x", "200", "-y", "40"]);
    assert!(terminal.wait_for("│ +high water").contains("│ Noted."));
    terminal.press("x");
    terminal.wait_for("Nothing needs you.");

    let run = send(&home, "Take your time");
    ready(&terminal, "Looking at the quay.", "c cancel");
    terminal.press("c");
    terminal.wait_for(&format!("{run}: cancelled"));
    terminal.press("q");
    terminal.wait_for("ended 0 restored");
}

#[test]
#[ignore = "rig"]
fn inside_an_agents_shell_it_allows_nothing_and_a_hand_off_returns_to_it() {
    let model = Model::start();
    let home = with_claude(&model);
    model.script([Reply::shell_with_approval("touch made")]);
    let run = send(&home, "Make a file");
    let terminal = Terminal::open(&home, 100, 24);
    terminal.enter("CLAUDECODE=1 wb-attention top");
    assert!(!ready(&terminal, "touch made", "d deny").contains("a allow"));
    terminal.press("a");
    terminal.wait_for("refused inside an agent's shell");
    assert_eq!(status(&home), "1 approval");

    home.install_script("codex", "echo 'Codex here'; read -r line");
    terminal.press("h");
    terminal.wait_for("Hand off to: codex");
    terminal.press("z");
    terminal.wait_for("Hand off to: z");
    terminal.press("BSpace");
    "codex".chars().for_each(|letter| terminal.press(&letter.to_string()));
    terminal.wait_for("Hand off to: codex");
    terminal.press("Enter");
    assert!(terminal.wait_for("Codex here").contains("Handing “Make a file” to codex"));
    terminal.press("Enter");
    // The stand-in leaves no sign of having taken the prompt, so the outcome is unknown.
    terminal.wait_for("press Enter to go back");
    terminal.press("Enter");
    ready(&terminal, "the hand-off ended with exit status: 4", "q quit");
    home.run(&format!("wb-dispatch cancel {run}")).ok();
}

#[test]
#[ignore = "rig"]
fn a_key_does_not_land_on_the_item_that_took_anothers_place() {
    let home = Home::new();
    let supervisor = Supervisor::start(&home, "r1", json!({}));
    supervisor.say("approval-required", json!({"request": "a", "text": "Older"}));
    hook(&home, "PermissionRequest", bash("newer \u{1b}[2J"));
    let terminal = Terminal::open(&home, 80, 24);
    terminal.enter("wb-attention top");
    ready(&terminal, "Bash: newer ␛[2J", "x dismiss");

    terminal.type_text("xx");
    terminal.wait_for("that key did nothing");
    assert_eq!(listed(&home, "text"), ["Older"]);

    // Neither a paste nor the rest of a reason is taken for keys.
    ready(&terminal, "Older", "d deny");
    terminal.tmux(&["set-buffer", "x", ";", "paste-buffer", "-p"]);
    terminal.press("d");
    terminal.wait_for("Deny, because:");
    supervisor.say("request-resolved", json!({"request": "a"}));
    supervisor.say("approval-required", json!({"request": "b", "text": "Usurper"}));
    terminal.wait_for("Usurper");
    terminal.type_text("xx");
    assert!(terminal.wait_for("Deny, because: xx").contains("\nOlder"));
    assert_eq!(listed(&home, "text"), ["Usurper"]);
}

#[test]
#[ignore = "rig"]
fn enter_jumps_to_the_pane_and_the_terminal_survives_any_size_and_signal() {
    let home = Home::new();
    home.write("call", payload(&home, "s1", "PermissionRequest", bash("make")));
    let terminal = Terminal::open(&home, 80, 24);
    terminal.enter("wb-attention hook --harness claude < ~/call");
    terminal.tmux(&["new-window", "bash", "--norc"]);
    terminal.enter(&TOP.replace("wb-attention top", "sh -c 'echo $$ > ~/pid; exec wb-attention top'"));
    ready(&terminal, "Bash: make", "Enter jump");
    for (columns, rows) in [("2", "2"), ("200", "3"), ("80", "24")] {
        terminal.tmux(&["resize-window", "-x", columns, "-y", rows]);
    }
    terminal.press("a");
    terminal.wait_for("only in its own terminal");

    terminal.press("Enter");
    eventually("the jump", || (terminal.tmux(&["display-message", "-p", "#{pane_id}"]) == "%0\n").then_some(()));
    terminal.tmux(&["kill-pane", "-t", "%0"]);
    assert!(!ready(&terminal, "its pane is gone", "x dismiss").contains("Enter jump"));

    home.run("kill -TERM $(cat ~/pid)").ok();
    terminal.wait_for("ended 0 restored");
    assert_eq!(terminal.tmux(&["display-message", "-p", "#{alternate_on} #{cursor_flag}"]), "0 1\n");
}
