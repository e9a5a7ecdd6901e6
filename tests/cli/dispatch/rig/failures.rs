//! Each failure gives a true receipt, and names its cause.

use serde_json::{Value, json};
use wb_test_support::{Harness, Reply, codex_hooks, eventually};

use super::Rig;
use crate::dispatch::{assert_mentions, ends, events, first, kinds, text, wait};

/// Expects a failed run whose result and error event both name the cause. Gives the receipt's status.
#[track_caller]
fn fails(rig: &Rig, flags: &str, cause: &str) -> Value {
    let (mut receipt, result) = ends(&rig.send(flags).exits(1));
    assert_eq!((&result["outcome"], &result["text"]), (&json!("failed"), &json!("")));
    assert_mentions(&result["message"], cause);
    let events = events(&rig.home, text(&receipt["id"]));
    let kind = if receipt["status"] == "ACCEPTED" { "turn-error" } else { "handoff-failed" };
    assert_mentions(&first(&events, kind)["text"], cause);
    assert!(kinds(&events).ends_with(&[kind, "run-ended"]) && !kinds(&events).contains(&"turn-completed"));
    receipt["status"].take()
}

for_each!(a_missing_program);
fn a_missing_program(rig: &Rig) {
    fs_err::remove_file(rig.home.path("bin").join(rig.harness.name())).unwrap();
    assert_eq!(fails(rig, "--text Go", "was not found"), "FAILED");
}

for_each!(a_flag_that_the_harness_refuses);
fn a_flag_that_the_harness_refuses(rig: &Rig) {
    assert_eq!(fails(rig, "--text Go --key k -- --no-such-flag", "--no-such-flag"), "FAILED");
    rig.send("--text Go --key k").ok();
}

for_each!(bad_credentials);
fn bad_credentials(rig: &Rig) {
    rig.model.always(Reply::http_error(401));
    assert_eq!(fails(rig, "--text Go", "the credentials were refused (HTTP 401)"), "ACCEPTED");
}

for_each!(a_rate_limit);
fn a_rate_limit(rig: &Rig) {
    rig.model.always(Reply::http_error(429));
    assert_eq!(fails(rig, "--text Go", "rate limited (HTTP 429)"), "ACCEPTED");
}

for_each!(an_error_before_any_work: deepseek = DeepSeek, opencode = OpenCode);
fn an_error_before_any_work(rig: &Rig) {
    rig.model.always(Reply::http_error(401));
    assert_eq!(fails(rig, "--text Go", "invalid API key"), "FAILED");
}

for_each!(a_hang);
fn a_hang(rig: &Rig) {
    rig.model.always(Reply::hang());
    // On a loaded machine the time may be up at any stage, and each has its own true receipt.
    let sent = rig.send("--text Go --timeout 4");
    let (receipt, result) = ends(&sent);
    assert_eq!(sent.status, if receipt["status"] == "UNKNOWN" { 4 } else { 1 });
    assert_eq!(result["outcome"], "failed");
    assert_mentions(&result["message"], "timed out after 4s");
}

for_each!(retries_without_end: codex = Codex);
fn retries_without_end(rig: &Rig) {
    // The rig's network has nothing on this port.
    rig.edit_codex_config(|config| config.replace(&rig.model.url(), "http://127.0.0.1:9"));
    rig.home.write_config("[dispatch]\nretry_timeout = '1s'");
    assert_eq!(fails(rig, "--text Go", "gave up after 1s while retrying: Connection failed"), "ACCEPTED");
}

for_each!(a_prompt_blocked_by_a_hook);
fn a_prompt_blocked_by_a_hook(rig: &Rig) {
    let hook = rig.home.install_script("block", r#"echo '{"decision":"block","reason":"Not on Fridays."}'"#);
    let hooks = json!({"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": hook}]}]}}).to_string();
    // Claude Code acknowledges a prompt before its hooks see it.
    let status = if rig.harness == Harness::Claude {
        rig.home.write(".claude/settings.json", hooks);
        "ACCEPTED"
    } else {
        rig.home.write(".codex/hooks.json", hooks);
        codex_hooks::trust(&rig.home);
        "FAILED"
    };
    assert_eq!(fails(rig, "--text Go", "a hook blocked the prompt: Not on Fridays."), status);
    assert!(rig.model.requests().is_empty());
}

for_each!(an_oversized_prompt);
fn an_oversized_prompt(rig: &Rig) {
    rig.home.write("huge", "many words ".repeat(500_000));
    let (cause, status) = match rig.harness {
        Harness::Claude => ("too long", "ACCEPTED"),
        _ => ("maximum length", "FAILED"),
    };
    assert_eq!(fails(rig, "--text - < ~/huge", cause), status);
    assert!(rig.model.requests().is_empty());
}

for_each!(an_unknown_session);
fn an_unknown_session(rig: &Rig) {
    let id = "00000000-0000-4000-8000-000000000999";
    assert_eq!(fails(rig, &format!("--text Go --resume {id}"), id), "FAILED");
}

for_each!(a_garbage_line);
fn a_garbage_line(rig: &Rig) {
    let name = rig.harness.name();
    let noisy = rig.home.install_script("noisy", &format!("echo 'Update available!'; exec {name} \"$@\""));
    rig.home.write_config(&format!("[dispatch.agents.{name}]\ncommand = [{noisy:?}]"));
    let (receipt, _) = ends(&rig.send("--text Go").ok());
    let events = events(&rig.home, text(&receipt["id"]));
    assert_mentions(&first(&events, "harness-error")["text"], "not its protocol: Update available!");
}

for_each!(a_killed_supervisor_takes_its_harness_along);
fn a_killed_supervisor_takes_its_harness_along(rig: &Rig) {
    let name = rig.harness.name();
    let wrapper = rig
        .home
        .install_script("noted", &format!("echo $PPID > ~/supervisor; echo $$ > ~/harness; exec {name} \"$@\""));
    rig.home.write_config(&format!("[dispatch.agents.{name}]\ncommand = [{wrapper:?}]"));
    rig.model.always(Reply::hang());
    let run = rig.start("--text Go");
    rig.model.wait_for_requests(1);
    rig.home.run("kill -9 $(cat ~/supervisor)").ok();
    assert_eq!(wait(&rig.home, &run).exits(4).field("outcome"), ["lost"]);
    eventually("the harness to end", || (!crate::dispatch::is_running(&rig.home, "harness")).then_some(()));
}

for_each!(a_session_takes_one_run_at_a_time: claude = Claude);
fn a_session_takes_one_run_at_a_time(rig: &Rig) {
    rig.model.always(Reply::hang());
    let run = rig.start("--text First");
    rig.model.wait_for_requests(1);
    let session = rig.home.run(&format!("wb-dispatch show {run}")).field("session").remove(0);
    assert_eq!(fails(rig, &format!("--text Second --resume {session}"), "another run is at work"), "REJECTED");
    assert_eq!(rig.home.run(&format!("wb-dispatch cancel {run}")).ok().field("outcome"), ["cancelled"]);
}
