//! What is not sent, and why.

use serde_json::Value;
use wb_test_support::{Home, stand_in};

use super::{assert_mentions, configure, events, home_with, kinds, text};

const FINE: &str = "accept; finish Fine.";

#[track_caller]
fn rejected(home: &Home, flags: &str, status: i32, cause: &str) -> Value {
    let sent_before = stand_in::prompts(home).len();
    let receipt = home.run(&format!("wb-dispatch send {flags}")).exits(status).record();
    assert_eq!(receipt["status"], "REJECTED");
    assert_mentions(&receipt["message"], cause);
    assert_eq!(stand_in::prompts(home).len(), sent_before);
    receipt
}

#[test]
fn a_stale_packet_needs_a_flag_that_never_covers_an_invalid_one() {
    let home = home_with(FINE);
    home.write("project/a.rs", "old\n");
    home.run("wb-packet freeze auth a.rs --task Fix && echo new > a.rs").ok();
    let receipt = rejected(&home, "auth", 1, "auth@1 is STALE (file:a.rs");
    let run = text(&receipt["id"]);
    let events = events(&home, run);
    assert_eq!(kinds(&events), ["handoff-failed", "run-ended"]);
    assert!(events[0]["binding"].is_object() && events[0]["title"] == "auth@1: Fix");
    assert_eq!(home.run(&format!("wb-dispatch show {run} --sent")).exits(1).error()["code"], "not-sent");

    home.run("wb-dispatch send auth --allow-stale --wait && rm a.rs").ok();
    assert!(stand_in::prompts(&home)[0].contains("old"));
    rejected(&home, "auth --allow-stale", 3, "auth@1 is INVALID");
    home.run("wb-dispatch send auth --wait").exits(3);
}

#[test]
fn a_damaged_packet_is_rejected() {
    let home = home_with(FINE);
    home.write("project/a.rs", "text\n");
    let path = home.run("wb-packet freeze auth a.rs").ok().field("path").remove(0);
    let altered = home.read(&path).replace("text\\n", "else\\n");
    fs_err::remove_file(&path).unwrap();
    home.write(&path, altered);
    rejected(&home, "auth", 3, "INVALID");
}

#[test]
fn a_failed_stage_stops_the_pipeline_and_leaves_nothing() {
    let home = home_with(FINE);
    for flags in ["", "-", "--text -"] {
        assert_eq!(home.run(&format!("true | wb-dispatch send {flags}")).exits(1).error()["code"], "no-input");
    }
    home.run("echo nonsense | wb-dispatch send").exits(2);
    assert!(home.files_under(home.state()).is_empty());
}

#[test]
fn a_secret_is_neither_sent_nor_stored() {
    let home = home_with(FINE);
    let secret = format!("ghp_{}", "aB3dE6gH9".repeat(4));
    rejected(&home, &format!("--text 'Use {secret}'"), 1, "line 1 of the text holds a secret");
    assert!(home.files_under(home.state()).values().all(|bytes| !String::from_utf8_lossy(bytes).contains(&secret)));

    home.run(&format!("wb-dispatch send --text 'Use {secret}' --allow-secrets --wait")).ok();
    assert_eq!(stand_in::prompts(&home), [format!("Use {secret}")]);
    assert!(!home.run("wb-dispatch events").ok().stdout.contains(&secret));
}

#[test]
fn grants_are_refused_in_an_agents_shell() {
    let home = home_with("echo \"${CLAUDECODE-} ${WB_THREAD-}\" > ~/inherited; accept; finish Fine.");
    for grant in ["--on-approval allow", "--trust-project", "--allow-secrets", "-- --dangerously-skip-permissions"] {
        let refused = home.run(&format!("CLAUDECODE=1 wb-dispatch send --text Go {grant}")).exits(1);
        assert_eq!(refused.error()["code"], "agent-may-not-grant");
    }
    home.run("CLAUDECODE=1 WB_THREAD=t wb-dispatch send --text Go --wait").ok();
    assert_eq!(home.read("inherited"), " \n");
}

#[test]
fn a_projects_own_programs_need_trust() {
    let home = home_with(FINE);
    home.write(".claude/settings.json", r#"{"hooks":{"Stop":[]}}"#);
    home.write("project/.claude/settings.json", r#"{"model":"opus","hooks":{}}"#);
    home.run("wb-dispatch send --text Go --wait").ok();

    home.write("project/.mcp.json", "\u{feff}{\"mcpServers\":{\"x\":{}}}\r\n");
    home.run("mkdir deep").ok();
    rejected(&home, "--text Go -C deep", 1, "the `mcpServers` in ~/project/.mcp.json");
    home.write("project/.mcp.json", "{ // a comment\n}");
    rejected(&home, "--text Go", 1, "settings that we can't read");
    home.run("wb-dispatch send --text Go --wait --trust-project").ok();
    configure(&home, "trusted_projects = ['~/project']");
    home.run("wb-dispatch send --text Go --wait -C deep").ok();
}

#[test]
fn what_a_harness_cannot_do_is_refused_by_name() {
    let home = home_with(FINE);
    rejected(&home, "--to gemini --text Go --fork abc", 1, "gemini can't fork a session");
    rejected(&home, "--to opencode --text Go --read-only", 1, "opencode can't be held to a read-only run");
    rejected(&home, "--to opencode --text '/init now'", 1, "leading `/`");
    rejected(&home, "--to deepseek --text Go --interactive", 1, "deepseek can't be opened on a terminal");
    home.run("wb-dispatch send --to codex --resume claude:abc --text Go").exits(2);
    home.run("wb-dispatch send --resume=--dangerously-skip-permissions --text Go").exits(2);
}

#[test]
fn a_prompt_past_the_limit_is_refused() {
    let home = home_with(FINE);
    home.write("huge", "word ".repeat(7_000_000));
    rejected(&home, "--text - < ~/huge", 1, "the prompt is too large");
}

#[test]
fn the_users_permission_mode_is_left_alone() {
    let home = home_with(FINE);
    home.run("wb-dispatch send --text Go --wait --model m -- --effort low").ok();
    let arguments = stand_in::arguments(&home).join(" ");
    assert!(arguments.ends_with("--model=m --effort low") && !arguments.contains("--permission-mode"), "{arguments}");
}
