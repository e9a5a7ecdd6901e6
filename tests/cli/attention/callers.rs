//! The process that calls a hook: whether it still lives, and whether its environment is the session's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::{Value, json};
use wb_test_support::Home;

use super::{bash, hook, listed, payload, status};

/// A shell that goes by a harness's name and arguments. It calls the hook, and lives until it is killed.
fn harness(home: &Home, name: &str, arguments: &[&str], payload: &str) -> Child {
    use std::os::unix::process::CommandExt;
    let script = r#"wb-attention hook --harness "$HARNESS" <<<"$PAYLOAD"; echo; read"#;
    let mut command = home.command("bash");
    command.arg0(name).args(["-c", script]).args(arguments).env("PAYLOAD", payload);
    command.env("HARNESS", if name == "codex" { "codex" } else { "claude" });
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    child
}

fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

/// This test's process stands for the tmux server, so each child is a pane's first process.
fn in_tmux() -> Home {
    let mut home = Home::new();
    home.set_env("TMUX", format!("/no/socket,{},0", std::process::id())).set_env("TMUX_PANE", "%7");
    home
}

fn only_item(home: &Home) -> Value {
    home.run("wb-attention list").ok().record()
}

#[test]
fn an_item_says_when_its_process_is_gone_and_clears_when_the_session_is_resumed() {
    let home = in_tmux();
    let claude = harness(&home, "claude", &[], &payload(&home, "s1", "PermissionRequest", bash("make")));
    assert_eq!((status(&home).as_str(), &only_item(&home)["pane"]), ("1 approval", &json!("%7")));

    kill(claude);
    let item = only_item(&home);
    let resume = format!("cd {} && claude --resume s1", home.project().display());
    assert_eq!(json!([item["gone"], item["pane"], item["command"]]), json!(["process", null, resume]));
    assert!(home.run("wb-attention list --format text").stdout.contains("its process is gone"));
    assert_eq!(status(&home), "1 gone");
    assert_eq!(home.run("wb-attention status --short").ok().stdout, "");
    let session = home.run("wb-attention sessions").record();
    assert_eq!(json!([session["state"], session["running"], session["attention"]]), json!(["stopped", false, "none"]));

    let resumed = harness(&home, "claude", &[], &payload(&home, "s1", "SessionStart", json!({"source": "resume"})));
    assert_eq!(status(&home), "");
    assert_eq!(home.run("wb-attention sessions").field("running"), ["true"]);
    kill(resumed);
}

#[test]
fn a_pane_that_is_gone_is_noticed_under_a_harness_of_another_name() {
    let home = in_tmux();
    let renamed = harness(&home, "my-agent", &[], &payload(&home, "s1", "Stop", json!({})));
    assert_eq!(status(&home), "1 waiting");
    kill(renamed);
    assert_eq!((listed(&home, "gone"), status(&home)), (vec!["pane".to_owned()], String::new()));
}

#[test]
fn the_end_of_a_wrapper_is_not_the_end_of_a_session() {
    let home = Home::new();
    kill(harness(&home, "claude-hooks", &[], &payload(&home, "s1", "PermissionRequest", bash("make"))));
    assert_eq!(status(&home), "1 approval");
}

#[test]
fn the_pane_of_a_shared_daemon_is_no_sessions() {
    for (arguments, pane) in
        [(&["app-server", "--listen", "unix://"][..], Value::Null), (&["--no-daemon"], json!("%7"))]
    {
        let home = in_tmux();
        let codex = harness(&home, "codex", arguments, &payload(&home, "s1", "PermissionRequest", bash("make")));
        assert_eq!(only_item(&home)["pane"], pane);
        kill(codex);
    }
}

#[test]
fn a_question_that_is_not_waited_for_stays_until_the_user_types() {
    let home = Home::new();
    let ask = json!({"tool_name": "request_user_input_async", "tool_input": {"questions": [{"title": "Teal?"}]}});
    hook(&home, "PreToolUse", ask.clone());
    hook(&home, "PostToolUse", ask);
    hook(&home, "Stop", json!({"last_assistant_message": "I have asked."}));
    hook(&home, "UserPromptSubmit", json!({"prompt": "<subagent_notification>done"}));
    assert_eq!((status(&home), listed(&home, "text")), ("1 question".to_owned(), vec!["Teal?".to_owned()]));
    hook(&home, "UserPromptSubmit", json!({"prompt": "Yes"}));
    assert_eq!(status(&home), "");
}

#[test]
fn copilots_subagents_are_no_sessions_and_an_error_that_it_recovers_from_clears() {
    let home = Home::new();
    let reply = json!({"type": "assistant.message", "timestamp": "2026-03-10T09:00:00.000Z", "data": {"content": "Mended.", "toolRequests": []}});
    let transcript = home.write(".copilot/session-state/s1/events.jsonl", format!("{reply}\n"));
    let call = |session, event, fields| {
        home.run_with_input("wb-attention hook --harness copilot", payload(&home, session, event, fields)).ok();
    };
    call("s1", "UserPromptSubmit", json!({"prompt": "Mend it"}));
    call("child", "Stop", json!({"agent_id": "child", "parent_agent_id": "s1"}));
    call("grandchild", "Stop", json!({"agent_id": "grandchild", "parent_agent_id": "child"}));
    assert_eq!(home.run("wb-attention sessions").field("state"), ["working"]);

    let error = json!({"message": r#"{"type":"api_error","message":"overloaded"}"#});
    call("s1", "ErrorOccurred", json!({"error": error, "error_context": "model_call", "recoverable": true}));
    assert_eq!(listed(&home, "text"), ["api_error: overloaded"]);
    call("s1", "Stop", json!({"transcript_path": transcript, "timestamp": "2026-03-10T09:00:00.000Z"}));
    assert_eq!((status(&home), listed(&home, "text")), ("1 waiting".to_owned(), vec!["Mended.".to_owned()]));

    // The transcript has not reached this stop, so its last reply is the earlier turn's.
    call("s1", "UserPromptSubmit", json!({"prompt": "Again"}));
    call("s1", "Stop", json!({"transcript_path": transcript, "timestamp": "2026-03-10T09:01:00.000Z"}));
    assert_eq!(listed(&home, "text"), ["its turn has ended"]);
}
