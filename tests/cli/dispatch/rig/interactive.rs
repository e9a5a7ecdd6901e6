//! `send --interactive`, in the harnesses' own interfaces.

use serde_json::json;
use wb_test_support::terminal::Terminal;
use wb_test_support::{Reply, codex_hooks, eventually};

use super::Rig;

/// Opens the interface at the end of a pipe, and waits for the model's reply on the screen.
fn open(rig: &Rig) -> Terminal<'_> {
    rig.harness.trust_project(&rig.home);
    rig.model.script([Reply::text("Quince is done.")]);
    let terminal = Terminal::open(&rig.home, 120, 40);
    let send = format!("wb-dispatch send --to {} --interactive --wait > ~/sent", rig.harness.name());
    terminal.enter(&format!("wb-packet freeze auth src/auth.rs --task 'Fix it' | {send}; echo status=$?"));
    terminal.wait_for("Quince is done.");
    let rendered = rig.home.run("wb-packet render auth").ok().stdout;
    assert!(rig.model.requests()[0].user_texts().iter().any(|text| text.trim() == rendered.trim()));
    terminal
}

/// Leaves as a person does, and gives the screen.
fn leave(terminal: &Terminal<'_>) -> String {
    terminal.type_text("/exit");
    terminal.wait_for("/exit");
    eventually("the interface to close", || {
        terminal.press("Enter");
        // The shell gets the keys that were pressed while the harness was closing, and they scroll the status away.
        Some(terminal.scrollback()).filter(|screen| screen.lines().any(|line| line.starts_with("status=")))
    })
}

for_each!(the_transcript_is_the_evidence: claude = Claude);
fn the_transcript_is_the_evidence(rig: &Rig) {
    let terminal = open(rig);
    eventually("a receipt", || (rig.home.run("wb-dispatch list").field("status") == ["ACCEPTED"]).then_some(()));
    assert!(leave(&terminal).contains("status=0"));
    let sent = rig.home.run("cat ~/sent");
    assert_eq!(sent.field("observed/source")[0], "canonical-file");
    assert_eq!(sent.field("text")[1], "Quince is done.");
}

for_each!(without_evidence_the_receipt_is_unknown: codex = Codex);
fn without_evidence_the_receipt_is_unknown(rig: &Rig) {
    assert!(leave(&open(rig)).contains("status=4"));
    assert_eq!(rig.home.run("cat ~/sent").field("status")[0], "UNKNOWN");
}

for_each!(a_hook_is_evidence: codex = Codex);
fn a_hook_is_evidence(rig: &Rig) {
    let hook = json!({"type": "command", "command": "wb-attention hook --harness codex"});
    rig.home.write(".codex/hooks.json", json!({"hooks": {"UserPromptSubmit": [{"hooks": [hook]}]}}).to_string());
    codex_hooks::trust(&rig.home);
    assert!(leave(&open(rig)).contains("status=0"));
    assert_eq!(rig.home.run("cat ~/sent").field("observed/source")[0], "hook");
}

for_each!(cancel_closes_the_interface: gemini = Gemini, opencode = OpenCode);
fn cancel_closes_the_interface(rig: &Rig) {
    let _terminal = open(rig);
    assert_eq!(rig.home.run("wb-dispatch list | wb-dispatch cancel").ok().field("outcome"), ["cancelled"]);
}

for_each!(a_worktree_is_verified_when_the_interface_closes: claude = Claude);
fn a_worktree_is_verified_when_the_interface_closes(rig: &Rig) {
    rig.harness.trust_project(&rig.home);
    rig.model.script([Reply::shell("touch made"), Reply::text("Quince is done.")]);
    let terminal = Terminal::open(&rig.home, 120, 40);
    let flags = "--interactive --worktree --verify 'test ! -e made' --wait -- --allowedTools=Bash";
    terminal.enter(&format!("wb-dispatch send --to claude --text Go {flags} > ~/sent; echo status=$?"));
    terminal.wait_for("Quince is done.");
    assert!(leave(&terminal).contains("status=1"));
    let result = rig.home.run("cat ~/sent").records().remove(1);
    assert_eq!(
        (&result["verify"]["exit"], &result["changes"]),
        (&json!(1), &json!([{"path": "made", "status": "added"}]))
    );
    assert!(!rig.has("made"));
}
