//! Sending, and following a run from other processes.

use serde_json::json;
use wb_test_support::stand_in;

use super::{
    assert_mentions, configure, ends, events, first, home_with, is_running, kinds, start, text, wait, wait_for_file,
};

const UNTIL_TOLD: &str =
    "accept; say Working.; until [ -e go ] || [ ! -d ~ ]; do sleep 0.05; done; finish 'Done \\u001b[2J.'";

#[test]
fn a_packet_is_sent_as_rendered_and_run_where_it_was_frozen() {
    let home = home_with("pwd > ~/cwd; accept; finish Mended.");
    home.write("project/a.rs", "fn a() {}\n");
    let sent = home.run("wb-packet freeze auth a.rs --task 'Fix it' | (cd / && wb-dispatch send --wait)").ok();
    let (receipt, result) = ends(&sent);
    let run = text(&receipt["id"]);
    assert_eq!(stand_in::prompts(&home), [home.run("wb-packet render auth").ok().stdout]);
    assert_eq!(home.read("cwd").trim(), home.project().to_str().unwrap());
    assert_eq!(receipt["packet"], home.run("wb-packet show auth").records()[0]["id"]);
    assert_eq!(result["observed"]["sourceRef"], format!("run:{run}#reply"));

    let events = events(&home, run);
    let dispatched = first(&events, "handoff-dispatched");
    assert_eq!((&dispatched["title"], &dispatched["packet"]), (&json!("auth@1: Fix it"), &receipt["packet"]));
    assert!(home.state().join(text(&dispatched["lock"])).exists());
    assert_eq!(first(&events, "handoff-accepted")["packet"], receipt["packet"]);

    let next = home.run(&format!("wb-dispatch wait {run} | wb-packet freeze next - | wb-packet render")).ok();
    assert!(next.stdout.contains("Mended."), "{next}");
}

#[test]
fn send_returns_at_the_receipt_and_the_run_goes_on() {
    let home = home_with(UNTIL_TOLD);
    let run = start(&home, "--text Go");
    let short = &run[..4];
    assert_eq!(home.run("wb-dispatch list --running").ok().field("id"), [&*run]);
    assert_eq!(home.run(&format!("wb-dispatch wait {short} --timeout 0.1")).exits(4).error()["code"], "timed-out");
    home.run(&format!("wb-dispatch show {short} --reply")).exits(4);

    let followed = home.run(&format!("wb-dispatch events {short} --follow | (read -r first; touch go; cat)")).ok();
    assert_eq!(followed.field("kind").last().unwrap(), "run-ended");
    assert_eq!(home.run(&format!("wb-dispatch show {short} --reply")).ok().stdout, "Done \u{1b}[2J.");
    assert_eq!(home.run(&format!("wb-dispatch show {short}")).ok().field("type"), ["run", "receipt", "result"]);
    home.run("wb-dispatch list --running").exits(1);
    assert_eq!(home.run(&format!("wb-dispatch cancel {short}")).exits(1).field("outcome"), ["completed"]);
    assert!(!home.run(&format!("wb-dispatch events {short} --format text")).ok().stdout.contains('\u{1b}'));
}

#[test]
fn wait_takes_receipts_and_gives_the_worst_status() {
    let home = home_with("accept; if [[ $prompt == *bad* ]]; then fail Broken.; else finish Fine.; fi");
    let both = home.run("{ wb-dispatch send --text bad; wb-dispatch send --text good; } | wb-dispatch wait").exits(1);
    assert_eq!(both.field("outcome"), ["failed", "completed"]);
    assert_eq!(home.run("wb-dispatch list").ok().field("title"), ["good", "bad"]);
    home.run("wb-dispatch wait < /dev/null").exits(1);
    assert_eq!(home.run("wb-dispatch wait nothing").exits(2).error()["code"], "not-found");
}

#[test]
fn events_are_paged_by_cursor_and_damage_stays_local() {
    let home = home_with("accept; finish Fine.");
    home.run("wb-dispatch send --text one --wait").ok();
    home.run("for log in ~/.local/state/wb/activity/*.jsonl; do printf '{not json' >> $log; done").ok();
    home.run("wb-dispatch send --text two --wait").ok();
    let whole = home.run("wb-dispatch events").ok();
    assert!(whole.stderr.contains("warning") && whole.records().len() == 12, "{whole}");

    let (mut paged, mut cursor) = (Vec::new(), "0:0".to_owned());
    while let Some(last) = {
        let page = home.run(&format!("wb-dispatch events -n 5 --cursor {cursor}"));
        paged.extend(page.field("id"));
        page.field("cursor").pop()
    } {
        cursor = last;
    }
    assert_eq!(paged, whole.field("id"));
}

#[test]
fn a_damaged_run_does_not_hide_the_others() {
    let home = home_with("accept; finish Fine.");
    let runs = ["one", "two"].map(|word| start(&home, &format!("--text {word}")));
    wait(&home, &runs.join(" ")).ok();
    home.write(home.state().join(format!("dispatch/runs/{}/plan.json", runs[0])), "{");
    let listed = home.run("wb-dispatch list").ok();
    assert_eq!(listed.field("id"), [&*runs[1]]);
    assert!(listed.stderr.contains("plan.json"), "{listed}");
}

#[test]
fn cancel_interrupts_first_and_then_ends_what_is_left() {
    let home = home_with("set -m; (trap '' TERM; exec sleep 600) & echo $! > ~/child; accept; hear; sleep 600");
    let run = start(&home, "--text Go");
    assert!(is_running(&home, "child"));
    assert_eq!(home.run("wb-dispatch list | wb-dispatch cancel").ok().field("outcome"), ["cancelled"]);
    assert_eq!(stand_in::heard(&home)[0]["request"]["subtype"], "interrupt");
    assert!(!is_running(&home, "child"));
    assert!(kinds(&events(&home, &run)).ends_with(&["process-cancelled", "run-ended"]));
}

#[test]
fn what_a_completed_run_left_running_stays() {
    let home = home_with("sleep 600 & echo $! > ~/server; accept; finish Serving.");
    home.run("wb-dispatch send --text Go --wait").ok();
    assert!(is_running(&home, "server"));
    home.run("kill $(cat ~/server)").ok();
}

#[test]
fn a_run_cancelled_before_its_receipt_says_so() {
    let home = home_with("echo yes > ~/began; hear");
    let sender = home.command("wb-dispatch").args(["send", "--text", "Go"]).stdout(std::process::Stdio::null()).spawn();
    wait_for_file(&home, "began");
    home.run("wb-dispatch list | wb-dispatch cancel").ok();
    assert_eq!(sender.unwrap().wait().unwrap().code(), Some(1));
    assert_eq!(home.run("wb-dispatch list").field("status"), ["CANCELLED"]);
}

#[test]
fn a_harness_that_never_starts_to_speak_is_given_up() {
    let home = home_with("");
    home.install_script("claude", "exec sleep 600");
    configure(&home, "receipt_timeout = '0.2s'");
    let receipt = home.run("wb-dispatch send --text Go").exits(1).record();
    assert_eq!(receipt["status"], "FAILED");
    assert_mentions(&receipt["message"], "claude gave no receipt in 0.2s");
}

#[test]
fn capabilities_tell_what_is_installed() {
    let home = home_with("");
    configure(&home, "agents.codex.command = ['no-such-codex']");
    let found = home.run("wb-dispatch capabilities claude codex").exits(1);
    assert_eq!(found.field("version"), ["9.9.9", "null"]);
    assert_eq!(found.field("abilities/fork"), ["yes", "unknown"]);
    assert_eq!(home.run("wb-dispatch capabilities nothing").exits(2).error()["code"], "unknown-harness");
}

#[test]
fn a_threads_first_turn_takes_the_configured_harness() {
    let home = home_with("accept; finish Fine.");
    home.run("wb-thread new t --goal Tables && wb-thread start t").ok();
    assert_eq!(home.run("wb-thread turn t Go").ok().records().pop().unwrap()["text"], "Fine.");
}
