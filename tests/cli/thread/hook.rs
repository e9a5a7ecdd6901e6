use super::*;

#[test]
fn without_the_variable_or_a_binding_it_does_nothing() {
    let home = workspace();
    let before = home.files_under("");
    for event in ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"] {
        assert_eq!(call_hook(&home, "", event, json!({ "prompt": "private" })), None);
    }
    assert_eq!(home.files_under(""), before);
}

#[test]
fn a_notice_that_the_harness_submits_is_not_logged_as_the_users_words() {
    let home = workspace();
    prompt(&home, "Ask the pangolin");
    prompt(&home, "<task-notification>The ocelot's job is done</task-notification>");
    call_hook(&home, "", "Stop", json!({ "last_assistant_message": "All green." }));
    let digest = home.run("wb-thread brief tides --dry-run").ok().field("text").remove(0);
    assert!(digest.contains("pangolin") && digest.contains("All green.") && !digest.contains("ocelot"), "{digest}");
}

#[test]
fn only_what_changed_is_injected_and_each_injection_is_logged() {
    let home = workspace();
    let whole = call_hook(&home, "WB_THREAD=tides", "SessionStart", json!({ "source": "startup" })).unwrap();
    assert!(
        whole.contains("Goal of tides") && whole.contains("Brief of tides") && !whole.contains("dinghy"),
        "{whole}"
    );
    assert_eq!(prompt(&home, "One"), None);

    home.write(BRIEF, "# Tides\nEight terms.\n");
    let edited = prompt(&home, "Two").unwrap();
    assert!(edited.contains("Eight terms.") && !edited.contains("Goal of"), "{edited}");
    home.write(BRIEF, "\u{feff}# Tides\r\nEight terms.\r\n");
    assert_eq!(prompt(&home, "Three"), None);

    home.run("wb-thread mount tides boats").ok();
    let mounted = prompt(&home, "Four").unwrap();
    assert!(mounted.contains("Mend the dinghy") && !mounted.contains("Eight"), "{mounted}");
    home.run("wb-thread unmount tides boats").ok();
    let unmounted = prompt(&home, "Five").unwrap();
    assert!(unmounted.ends_with("No longer in the context: Brief of boats; Goal of boats"), "{unmounted}");

    assert_eq!(home.run("wb-thread log tides --injected").ok().field("text"), [whole, edited, mounted, unmounted]);
    assert_eq!(hook_failures(&home), "");
}

#[test]
fn a_binding_outlasts_the_variable_and_compaction_brings_everything_again() {
    let home = workspace();
    let whole = prompt(&home, "One").unwrap();
    assert_eq!(call_hook(&home, "", "SessionStart", json!({ "source": "resume" })), None);
    assert_eq!(call_hook(&home, "", "SessionStart", json!({ "source": "compact" })), Some(whole.clone()));
    home.run("rm -r ~/hal/wb && wb-thread rebuild").ok();
    assert_eq!(call_hook(&home, "WB_RUN=r1", "SessionStart", json!({ "source": "compact" })), Some(whole));
    assert_eq!(call_hook(&home, "", "SessionStart", json!({ "source": "compact", "session_id": "other" })), None);
}

#[test]
fn turns_are_logged_without_tool_output_or_a_subagents_talk() {
    let home = workspace();
    let session = work_a_turn(&home);
    call_hook(&home, "", "UserPromptSubmit", json!({ "prompt": "unseen", "agent_id": "a1" }));
    call_hook(&home, "WB_RUN=r1", "UserPromptSubmit", json!({ "prompt": "unseen" }));
    prompt(&home, "Again");
    call_hook(
        &home,
        "",
        "PostToolUse",
        json!({ "tool_name": "Bash", "tool_input": { "command": "ls" }, "tool_response": "unseen" }),
    );
    call_hook(&home, "", "StopFailure", json!({ "error": "rate_limit" }));
    assert!(!home.read(log_file(&session)).contains("unseen"));
    let line =
        format!(r"wb-thread log {session} --format text | sed -E 's/^[0-9]{{2}}:[0-9]{{2}} //; /^[0-9-]{{10}}$/d'");
    insta::assert_snapshot!(home.run(&line).ok().stdout);
}

#[test]
fn each_conversation_has_its_own_turns_and_context() {
    let home = workspace();
    let (session, routed) = (start(&home, "tides"), start(&home, "tides --channel chat:1"));
    prompt(&home, "First");
    call_hook(&home, "WB_THREAD=tides", "UserPromptSubmit", json!({ "session_id": "../c2", "prompt": "Second" }))
        .unwrap();
    call_hook(&home, "", "Stop", json!({ "last_assistant_message": "To the first" }));
    let last = events(&home, &session).pop().unwrap();
    assert_eq!((&last["turn_id"], &last["refs"]["harness_session"]), (&json!("t_0001"), &json!("claude:c1")));
    assert_eq!(events(&home, &routed).len(), 1);
}

#[test]
fn after_its_session_ends_a_conversation_goes_on_only_with_the_variable() {
    let home = workspace();
    work_a_turn(&home);
    home.run("wb-thread brief tides").ok();
    assert_eq!(call_hook(&home, "", "UserPromptSubmit", json!({ "prompt": "More" })), None);
    assert_eq!(call_hook(&home, "WB_THREAD=tides", "Stop", json!({})), None);
    home.run("wb-thread list --open").exits(1);
    assert!(prompt(&home, "More").unwrap().contains("Recent episodes of tides"));
    assert!(call_hook(&home, "WB_THREAD=boats", "SessionStart", json!({})).unwrap().contains("dinghy"));
}

#[test]
fn an_injection_fits_what_a_harness_passes_on_and_holds_no_secret() {
    let home = workspace();
    let key = format!("ghp_{}", "a1B2c3".repeat(6));
    home.write(BRIEF, format!("# Tides\n{key}\n{}", "潮位很高，船不能进港。\n".repeat(3000)));
    let injection = prompt(&home, "Go").unwrap();
    assert!((6000..10_000).contains(&injection.len()), "{}", injection.len());
    assert!(injection.contains("Cut short") && injection.contains("Print tide tables") && !injection.contains(&key));
}

#[test]
fn failures_exit_zero_and_are_logged() {
    let home = workspace();
    home.run_with_input("WB_THREAD=tides wb-thread hook --harness claude", "{").ok();
    home.run("wb-thread hook --no-such-flag").ok();
    assert_eq!(call_hook(&home, "WB_THREAD=nothing", "SessionStart", json!({})), None);
    let failures = hook_failures(&home);
    assert!(failures.lines().count() == 3 && failures.contains("there is no thread `nothing`"), "{failures}");
}
