//! Sessions that people start themselves.

use serde_json::json;
use wb_test_support::{Home, repo_path};

use super::{Supervisor, bash, hook, listed, merged, payload, status};

/// Plays calls captured from a real harness, and gives each that changed the status, with the new status.
fn play(home: &Home, capture: &str) -> String {
    let harness = capture.split('-').next().unwrap();
    let (mut story, mut before) = (Vec::new(), String::new());
    for call in fs_err::read_to_string(repo_path(&format!("fixtures/attention/{capture}.jsonl"))).unwrap().lines() {
        let run = home.run_with_input(&format!("wb-attention hook --harness {harness}; wb-attention status"), call);
        let now = run.ok().stdout.trim_end().to_owned();
        if now != before {
            let event = &serde_json::from_str::<serde_json::Value>(call).unwrap()["hook_event_name"];
            story.push(format!("{}: {}", event.as_str().unwrap(), if now.is_empty() { "-" } else { &now }));
        }
        before = now;
    }
    assert!(!home.state().join("hook-failures.jsonl").exists());
    story.join("; ")
}

#[test]
fn captured_sessions_raise_and_clear_at_the_right_calls() {
    let home = Home::new();
    let subagent = "PermissionRequest: 1 approval; PostToolUse: -; Stop: 1 waiting; SessionEnd: -";
    assert_eq!(play(&home, "claude-subagent"), subagent);
    assert_eq!(play(&home, "codex-subagent"), subagent);
    assert_eq!(play(&home, "claude-interrupt"), "PermissionRequest: 1 approval; SessionEnd: -");
    assert_eq!(play(&home, "codex-interrupt"), ["PermissionRequest: 1 approval; Interrupt: -"; 2].join("; "));
    assert_eq!(play(&home, "claude-stop-failure"), "StopFailure: 1 error; SessionEnd: -");
    assert_eq!(play(&home, "claude-compact"), "Stop: 1 waiting; UserPromptSubmit: -; Stop: 1 waiting; SessionEnd: -");
}

#[test]
fn gemini_clis_captured_session_raises_and_clears_and_no_files_content_is_stored() {
    let home = Home::new();
    let story = [
        "Notification: 1 approval; AfterTool: -; AfterAgent: 1 waiting; BeforeAgent: -",
        // Esc at a request runs no hook.
        "Notification: 1 approval; BeforeAgent: -",
        "Notification: 1 approval; AfterTool: -; BeforeTool: 1 question; AfterTool: -; AfterAgent: 1 waiting",
        "BeforeAgent: -; AfterAgent: 1 waiting",
        "BeforeAgent: -; AfterAgent: 1 error; SessionEnd: -",
        "AfterAgent: 1 waiting; SessionEnd: -",
    ];
    assert_eq!(play(&home, "gemini-session"), story.join("; "));
    let log = home.run("cat ~/.local/state/wb/activity/*.jsonl").ok().stdout;
    assert!(log.contains(r#""Again @a.txt please""#) && log.contains(r#""paths":["/home/dev/project/note.txt"]"#));
    assert!(!log.contains("A FILE") && !log.contains("hello"), "{log}");
}

#[test]
fn late_and_doubled_hooks_leave_nothing_open_and_no_tool_output_is_stored() {
    let home = Home::new();
    insta::assert_snapshot!(play(&home, "claude-hooks-mcp").replace("; ", "\n"), @r#"
    PermissionRequest: 1 approval
    PostToolUse: -
    PermissionRequest: 1 approval
    PostToolBatch: -
    PermissionRequest: 1 approval
    PostToolUse: -
    PermissionRequest: 1 approval
    PostToolUse: -
    Stop: 1 waiting
    UserPromptSubmit: -
    "#);
    let stored: Vec<u8> = home.files_under("").into_values().flatten().collect();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains("touch hookallowed") && !stored.contains("vermilion"));
}

#[test]
fn an_item_says_where_it_came_from_and_how_to_get_there() {
    let mut home = Home::new();
    home.git_init();
    home.set_env("TMUX_PANE", "%7");
    hook(&home, "UserPromptSubmit", json!({"prompt": "Ship the\n潮位 fix \u{1b}[2J"}));
    hook(&home, "UserPromptSubmit", json!({"prompt": "yes"}));
    hook(&home, "PermissionRequest", bash("cargo publish"));
    insta::assert_snapshot!(home.run("wb-attention list --format text; wb-attention sessions --format text").stdout, @r#"
    approval  Ship the 潮位 fix ␛[2J
      Bash: cargo publish
      64fdf5 · claude · ~/project (main) %7 · just now
      tmux switch-client -t %7
    approval  claude:s1  just now  ~/project (main) %7  Ship the 潮位 fix ␛[2J
    "#);
}

#[test]
fn only_its_own_call_or_agent_clears_a_request() {
    let home = Home::new();
    hook(&home, "PermissionRequest", bash("one"));
    hook(&home, "PermissionRequest", merged(bash("two"), json!({"agent_id": "helper"})));
    hook(&home, "PostToolUse", bash("another"));
    hook(&home, "PostToolUse", bash("two"));
    assert_eq!(status(&home), "2 approvals");
    hook(&home, "Stop", json!({}));
    assert_eq!(listed(&home, "text"), ["Bash: two"]);
    hook(&home, "UserPromptSubmit", json!({"prompt": "<task-notification>done</task-notification>"}));
    assert_eq!(status(&home), "1 approval");
    hook(&home, "UserPromptSubmit", json!({"prompt": "Never mind"}));
    assert_eq!(status(&home), "");
}

#[test]
fn a_silent_session_is_unknown_and_its_approval_unconfirmed() {
    let mut home = Home::new();
    hook(&home, "PermissionRequest", bash("make"));
    hook(&home, "Stop", json!({"session_id": "s2", "last_assistant_message": "All done."}));
    assert_eq!(listed(&home, "unconfirmed"), ["false", "false"]);
    assert_eq!(home.run("wb-attention sessions").field("state"), ["idle", "working"]);

    home.set_env("WB_FAULT_CLOCK", "7200");
    let item = home.run("wb-attention list").record();
    assert_eq!((&item["kind"], &item["unconfirmed"]), (&json!("approval-required"), &json!(true)));
    assert_eq!(home.run("wb-attention sessions").field("state"), ["unknown", "unknown"]);
    assert_eq!(home.run("wb-attention sessions --since 1h").field("id"), ["claude:s1"]);

    home.write_config("[attention]\nsilent_after = '3h'");
    assert_eq!(status(&home), "1 approval, 1 waiting");
    home.write_config("[attention]\nsilent_after = 'soon'");
    assert_eq!(home.run("wb-attention list").exits(2).error()["code"], "bad-config");
}

#[test]
fn a_reminder_does_not_bring_back_what_was_dismissed() {
    let home = Home::new();
    hook(&home, "Stop", json!({"last_assistant_message": "Done."}));
    home.run("wb-attention dismiss --all").ok();
    hook(&home, "Notification", json!({"notification_type": "idle_prompt"}));
    assert_eq!(status(&home), "");
    hook(&home, "UserPromptSubmit", json!({"prompt": "More"}));
    hook(&home, "Stop", json!({"last_assistant_message": "Done."}));
    assert_eq!(status(&home), "1 waiting");
}

#[test]
fn a_run_seen_by_its_protocol_and_by_hooks_counts_once() {
    let home = Home::new();
    let in_run = |run: &str, session, event, fields| {
        let line = format!("WB_RUN={run} wb-attention hook --harness claude");
        home.run_with_input(&line, payload(&home, session, event, fields)).ok();
    };
    in_run("r1", "own", "SessionStart", json!({"source": "startup"}));
    let headless = Supervisor::start(&home, "r1", json!({"session": "claude:own"}));
    in_run("r1", "own", "PermissionRequest", bash("make"));
    headless.say("approval-required", json!({"request": "a"}));
    assert_eq!(status(&home), "1 approval");
    assert_eq!(home.run("wb-attention sessions").field("id"), ["r1"]);
    headless.say("request-resolved", json!({"request": "a"}));

    in_run("r1", "started-by-the-agent", "Stop", json!({}));
    assert_eq!(listed(&home, "run"), ["null"]);

    let _interactive = Supervisor::start(&home, "r2", json!({"interactive": true}));
    in_run("r2", "opened", "PermissionRequest", bash("make"));
    assert_eq!(listed(&home, "run"), ["r2", "null"]);
    assert_eq!(home.run("wb-attention sessions").records().len(), 3);
}

#[test]
fn edits_are_logged_with_absolute_paths_and_without_their_content() {
    let home = Home::new();
    let patch =
        "*** Begin Patch\n*** Update File: ./a b.rs\n*** Move to: /c.rs\n+*** Add File: marmalade\n*** End Patch";
    hook(&home, "PostToolUse", json!({"tool_name": "apply_patch", "tool_input": {"command": patch}}));
    let write = json!({"tool_name": "Write", "tool_input": {"file_path": "/d.rs", "content": "marmalade"}});
    for event in ["PermissionRequest", "PostToolUseFailure", "PostToolUse"] {
        hook(&home, event, write.clone());
    }
    let log = home.run("cat ~/.local/state/wb/activity/*.jsonl");
    assert!(!log.stdout.contains("marmalade"));
    let changes: Vec<_> = log.records().into_iter().filter(|event| event["kind"] == "file-change").collect();
    let paths: Vec<_> = changes.iter().map(|change| change["paths"].clone()).collect();
    assert_eq!(paths, [json!([home.project().join("a b.rs"), "/c.rs"]), json!(["/d.rs"])]);
    assert_eq!(changes[0]["binding"]["cwd"], json!(home.project()));
}

#[test]
fn a_secret_is_masked_before_it_is_cut_or_stored() {
    let home = Home::new();
    let token = format!("ghp_{}", "aB3".repeat(12));
    hook(&home, "UserPromptSubmit", json!({"prompt": format!("{} {token}", "word ".repeat(16))}));
    hook(&home, "PermissionRequest", bash(&format!("curl -u me:{token} example.com")));
    assert_eq!(listed(&home, "text"), ["Bash: curl -u me:[REDACTED GitHub token] example.com"]);
    home.run("grep -r ghp_ ~/.local").exits(1);
}

#[test]
fn the_hook_exits_0_and_prints_nothing_whatever_it_is_given() {
    let home = Home::new();
    let good = payload(&home, "s", "Stop", json!({}));
    let calls = [("--harness claude", "{"), ("--harness claude", ""), ("--harness vim", &good), ("--what", &good)];
    for (flags, stdin) in calls {
        let run = home.run_with_input(&format!("wb-attention hook {flags}"), stdin).ok();
        assert_eq!(run.stdout + &run.stderr, "");
    }
    assert_eq!(home.run("cat ~/.local/state/wb/hook-failures.jsonl").records().len(), calls.len());
    assert_eq!(status(&home), "");
}
