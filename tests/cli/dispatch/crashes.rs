//! Kills, a full disk and a clock that steps back.

use wb_test_support::{Home, stand_in};

use super::{ends, events, home_with, kinds, start, text, wait};

#[test]
fn a_killed_supervisor_is_lost_at_the_next_look() {
    let home = home_with("echo $PPID > ~/supervisor; accept; ask build; hear");
    let run = start(&home, "--text Go");
    home.run("kill -9 $(cat ~/supervisor)").ok();
    let looks = home.run(&format!("for n in 1 2 3 4; do wb-dispatch wait {run} & done; wait"));
    assert_eq!(looks.field("outcome"), ["lost"; 4]);
    wait(&home, &run).exits(4);
    assert_eq!(kinds(&events(&home, &run)).iter().filter(|kind| **kind == "run-lost").count(), 1);
    assert_eq!(home.run("wb-dispatch list").ok().field("status"), ["ACCEPTED"]);
    home.run(&format!("wb-dispatch answer {run} --allow")).exits(1);
    home.run(&format!("wb-dispatch supervise ~/.local/state/wb {run}")).exits(2);
}

#[test]
fn a_crash_between_sending_and_the_receipt_is_unknown_and_never_resent() {
    let home = home_with("kill -9 $PPID");
    for _ in 0..2 {
        let (receipt, result) = ends(&home.run("wb-dispatch send --text Go --key k --retry-failed --wait").exits(4));
        assert_eq!((text(&receipt["status"]), text(&result["outcome"])), ("UNKNOWN", "lost"));
    }
    assert_eq!(stand_in::prompts(&home), ["Go"]);
}

/// After any fault, every run has ended exactly once, and repeating the command has sent the prompt at most once.
fn assert_recovers(home: &Home, context: &str) {
    let repeat = home.run("wb-dispatch send --text Go --key k --wait");
    let (receipt, _) = ends(&repeat);
    let sent = stand_in::prompts(home).len();
    assert!(sent == 1 || (sent == 0 && receipt["status"] == "UNKNOWN"), "{context}: sent {sent} times\n{repeat}");
    let listed = home.run("wb-dispatch list | wb-dispatch wait --timeout 100");
    assert_eq!(listed.stderr, "", "{context}");
    for run in listed.field("run") {
        let log = home.run("wb-dispatch events").ok().records();
        let is_end = |event: &&serde_json::Value| event["run"] == *run && text(&event["kind"]).starts_with("run-");
        assert_eq!(log.iter().filter(is_end).count(), 1, "{context}: {:?}", kinds(&log));
    }
}

/// Each process counts its own write steps, so the supervisor's are reached by giving the fault to it alone.
fn at_every_write_step(fault: &str, only_supervisor: bool) {
    for step in 1.. {
        let home = home_with("accept; finish Fine.");
        let plan = format!("{fault}:{step}");
        let mut line = format!("WB_FAULT={plan} wb-dispatch send --text Go --key k --wait");
        if only_supervisor {
            let real = wb_test_support::bin_dir().join("wb-dispatch");
            // A sender by another name starts the `wb-dispatch` that lies beside it.
            let sender = home.path("bin/sender");
            fs_err::hard_link(&real, &sender)
                .unwrap_or_else(|_| drop(home.run(&format!("cp {real:?} {sender:?}")).ok()));
            home.install_script("wb-dispatch", &format!("WB_FAULT={plan} {real:?} \"$@\" || touch ~/faulted"));
            line = "sender send --text Go --key k --wait".to_owned();
        }
        let first = home.run(&line);
        assert_recovers(&home, &plan);
        if first.status == 0 && !home.path("faulted").exists() {
            return assert!(step > 5, "faults are injected");
        }
    }
}

#[test]
fn a_kill_at_any_write_of_the_sender_loses_nothing() {
    at_every_write_step("kill", false);
}

#[test]
fn a_kill_at_any_write_of_the_supervisor_loses_nothing() {
    at_every_write_step("kill", true);
}

#[test]
fn a_disk_that_fills_under_the_sender_loses_nothing() {
    at_every_write_step("full", false);
}

#[test]
fn a_disk_that_fills_under_the_supervisor_loses_nothing() {
    at_every_write_step("full", true);
}

#[test]
fn a_lost_run_is_reported_even_if_that_cannot_be_stored() {
    let home = home_with("echo $PPID > ~/supervisor; accept; hear");
    let run = start(&home, "--text Go");
    home.run("kill -9 $(cat ~/supervisor)").ok();
    assert_eq!(home.run(&format!("WB_FAULT=read-only:1 wb-dispatch wait {run}")).exits(4).field("outcome"), ["lost"]);
}

#[test]
fn the_order_of_runs_holds_when_the_clock_steps_back() {
    let home = home_with("accept; finish Fine.");
    home.run("wb-dispatch send --text one --wait && WB_FAULT_CLOCK=-3600 wb-dispatch send --text two --wait").ok();
    assert_eq!(home.run("wb-dispatch list").ok().field("title"), ["two", "one"]);
}
