//! A supervisor that dies, and a clock that steps back. `reliability` has the kills at every step.

use wb_test_support::stand_in;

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
fn a_run_whose_lock_cannot_be_read_is_not_lost() {
    let home = home_with("accept; hear");
    let run = start(&home, "--text Go");
    let lock = home.state().join(format!("dispatch/runs/{run}/lock"));
    // A link to itself can't be opened, even by root.
    fs_err::remove_file(&lock).unwrap();
    std::os::unix::fs::symlink("lock", &lock).unwrap();
    assert_eq!(home.run("wb-dispatch list --running").ok().field("outcome"), ["null"]);
    assert_eq!(home.run(&format!("wb-dispatch rm {run}")).exits(1).error()["code"], "still-running");
    // Its death would go unnoticed, so a wait names the lock and does not hang.
    assert!(text(&wait(&home, &run).exits(2).error()["message"]).contains("lock"));

    home.run(&format!("wb-dispatch cancel {run}"));
    let has_ended = || home.run("wb-dispatch list").ok().field("outcome") == ["cancelled"];
    wb_test_support::eventually("the run's end", || has_ended().then_some(()));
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
