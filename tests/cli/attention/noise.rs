//! What looks like a need for the user, and is none; and what the user should be offered.

use wb_test_support::stand_in;

use super::*;
use crate::sweep::screen::Screen;

#[test]
fn the_idle_reminder_changes_nothing_while_subagents_or_workflows_work() {
    for kind in ["subagent", "workflow"] {
        let home = Home::new();
        let remind = || hook(&home, "Notification", json!({"notification_type": "idle_prompt", "message": "Waiting"}));
        hook(&home, "UserPromptSubmit", json!({"prompt": "Count the buoys"}));
        hook(&home, "Stop", json!({"background_tasks": [{"id": "a", "type": kind}]}));
        hook(&home, "PreToolUse", merged(bash("ls"), json!({"agent_id": "a"})));
        remind();
        assert_eq!(status(&home), "", "{kind}");
        assert_eq!(home.run("wb-attention sessions").field("state"), ["working"]);

        hook(&home, "Stop", json!({"background_tasks": []}));
        assert_eq!(status(&home), "1 waiting");
        // A turn whose `Stop` was missed.
        hook(&home, "UserPromptSubmit", json!({"prompt": "Again"}));
        remind();
        assert_eq!(status(&home), "1 waiting");
    }
}

#[test]
fn an_approval_that_codex_reviews_by_itself_needs_nobody() {
    let home = Home::new();
    let context = |turn: &str, reviewer: &str| json!({"type": "turn_context", "payload": {"turn_id": turn, "approvals_reviewer": reviewer}});
    let long_output = json!({"type": "response_item", "payload": {"output": "x".repeat(300_000)}});
    let rollout = format!("{}\n{}\n{long_output}\n", context("by-hand", "user"), context("by-model", "auto_review"));
    let transcript = home.write("rollout.jsonl", rollout);
    for (turn, expected) in [("by-model", ""), ("by-hand", "1 approval"), ("unknown", "2 approvals")] {
        let fields = merged(bash("make"), json!({"turn_id": turn, "transcript_path": transcript}));
        home.run_with_input("wb-attention hook --harness codex", payload(&home, turn, "PermissionRequest", fields))
            .ok();
        assert_eq!(status(&home), expected, "{turn}");
    }
}

#[test]
fn a_rate_limit_offers_a_handoff_to_the_other_harness_that_was_used_last() {
    let home = Home::new();
    hook(&home, "StopFailure", json!({"error": "server_error", "last_assistant_message": "API Error: 500"}));
    assert!(listed(&home, "command")[0].starts_with("wb-attention dismiss"));
    hook(&home, "StopFailure", json!({"error": "rate_limit", "last_assistant_message": "Come back at 3pm"}));
    assert_eq!(listed(&home, "text"), ["rate limited: Come back at 3pm"]);
    assert_eq!(listed(&home, "command"), ["wb handoff claude:s1 --to codex"]);

    log(&home, "session-started", json!({"session": "gemini:g1"}));
    let run = Supervisor::start(&home, "0123456789ab", json!({"harness": "codex"}));
    run.say("turn-error", json!({"harness": "codex", "session": "codex:c1", "text": "You've hit your usage limit."}));
    run.say("run-ended", json!({"harness": "codex"}));
    assert_eq!(listed(&home, "command")[0], "wb handoff codex:c1 --to gemini");
}

#[test]
fn a_rejection_alerts_only_if_no_terminal_showed_it() {
    let mut home = Home::new();
    stand_in::install(&home, "accept; finish Done.");
    home.set_env("TOKEN", format!("ghp_{}", "aB3".repeat(12)));
    let line = r#"wb-dispatch send --to claude --text "Use $TOKEN""#;
    let mut on_terminal = home.command("bash");
    on_terminal.args(["-c", line]);
    let screen = Screen::of(on_terminal);
    assert!(screen.status == Some(1) && screen.text.contains("holds a secret"), "{}", screen.text);
    assert_eq!(status(&home), "");
    home.run(line).exits(1);
    assert_eq!(status(&home), "1 failed send");
}

#[test]
fn the_short_status_counts_only_what_is_blocked_on_the_user() {
    let home = Home::new();
    let short = || home.run("wb-attention status --short").ok().stdout;
    log(&home, "turn-error", json!({"session": "claude:failed", "text": "Overloaded"}));
    log(&home, "turn-completed", json!({"session": "claude:done", "text": "Done"}));
    assert_eq!(status(&home), "1 error, 1 waiting");
    assert_eq!(short(), "");
    hook(&home, "PermissionRequest", bash("make"));
    assert_eq!(short(), "1 approval\n");
    log(&home, "needs-user-input", json!({"session": "claude:asks", "text": "Which?"}));
    assert_eq!(short(), "2 blocked\n");
}
