//! Items from dispatched runs, phone tasks, replays and recordings.

use serde_json::json;
use wb_store::Lock;
use wb_test_support::Home;

use super::{Supervisor, listed, log, status};

#[test]
fn a_request_stays_until_it_is_resolved_by_name() {
    let home = Home::new();
    let run = Supervisor::start(&home, "r1", json!({}));
    run.say("approval-required", json!({"request": "a 1", "text": "Bash: rm -r build"}));
    run.say("approval-required", json!({"request": "a 1", "text": "Bash: rm -r build"}));
    run.say("tool-completed", json!({})).say("turn-completed", json!({}));
    insta::assert_snapshot!(home.run("wb-attention list --format text"), @r#"
    $ wb-attention list --format text
    approval  Fix it
      Bash: rm -r build
      320b04 · claude · ~/project (main) %4 · just now
      wb-dispatch answer r1 --request 'a 1' --allow
    "#);

    run.say("needs-user-input", json!({"request": "q", "agent": "helper", "text": "Which colour?"}));
    assert_eq!(status(&home), "1 approval, 1 question");
    run.say("request-resolved", json!({"request": "a 1"}));
    assert_eq!(listed(&home, "command"), ["wb-dispatch answer r1 --request q --text ANSWER"]);
    run.end();
    assert_eq!(status(&home), "");
}

#[test]
fn a_free_lock_with_no_end_is_a_lost_run_until_its_session_is_resumed() {
    let home = Home::new();
    let run = Supervisor::start(&home, "r1", json!({"session": "claude:s"}));
    run.say("turn-started", json!({})).say("approval-required", json!({"request": "a"}));
    assert_eq!(home.run("wb-attention sessions").field("state"), ["working"]);
    drop(run);
    // A child that another test is starting may hold the lock for an instant.
    wb_test_support::eventually("the loss", || (listed(&home, "kind") == ["run-lost"]).then_some(()));
    assert_eq!(home.run("wb-attention sessions").field("state"), ["unknown"]);

    let id = listed(&home, "id");
    log(&home, "run-lost", json!({"run": "r1"}));
    assert_eq!(listed(&home, "id"), id);

    let again = Supervisor::start(&home, "r2", json!({"session": "claude:s"}));
    again.say("turn-started", json!({}));
    assert_eq!(status(&home), "");
}

#[test]
fn the_same_failure_merges_and_a_later_success_clears_it() {
    let home = Home::new();
    let neighbour = Supervisor::start(&home, "r0", json!({}));
    for name in ["r1", "r2", "r3"] {
        let run = Supervisor::start(&home, name, json!({}));
        run.say("harness-error", json!({"text": "no key"})).say("handoff-failed", json!({"text": "no key"}));
        run.end();
    }
    let item = home.run("wb-attention list").record();
    assert_eq!((&item["kind"], &item["count"], &item["run"]), (&json!("receipt-failed"), &json!(3), &json!("r3")));

    neighbour.say("handoff-accepted", json!({}));
    let other = Supervisor::start(&home, "r4", json!({"title": "Something else"}));
    other.say("handoff-accepted", json!({}));
    assert_eq!(status(&home), "1 failed send");

    let retry = Supervisor::start(&home, "r5", json!({}));
    retry.say("handoff-accepted", json!({}));
    assert_eq!(status(&home), "");
}

#[test]
fn an_error_clears_when_the_run_recovers_and_outlives_a_run_that_does_not() {
    let home = Home::new();
    let run = Supervisor::start(&home, "r1", json!({}));
    run.say("harness-error", json!({"text": "429, trying again"}));
    assert_eq!(status(&home), "1 error");
    run.say("agent-response", json!({}));
    assert_eq!(status(&home), "");
    run.say("turn-error", json!({"text": "429"})).say("turn-completed", json!({"agent": "helper"}));
    run.end();
    assert_eq!(listed(&home, "text"), ["429"]);

    let retry = Supervisor::start(&home, "r2", json!({}));
    retry.say("turn-completed", json!({}));
    assert_eq!(status(&home), "");
}

#[test]
fn one_runs_recovery_does_not_hide_its_neighbours_failure() {
    let home = Home::new();
    let [failing, recovering, cancelled] = ["r1", "r2", "r3"].map(|name| Supervisor::start(&home, name, json!({})));
    failing.say("harness-error", json!({})).say("turn-error", json!({}));
    recovering.say("harness-error", json!({})).say("agent-response", json!({})).say("turn-completed", json!({}));
    cancelled.say("harness-error", json!({})).say("process-cancelled", json!({}));
    assert_eq!(listed(&home, "run"), ["r1"]);
}

#[test]
fn only_a_run_that_changed_files_is_up_for_review() {
    let home = Home::new();
    Supervisor::start(&home, "reader", json!({})).end();
    let run = Supervisor::start(&home, "writer", json!({}));
    let paths = ["a.rs", "b.rs", "a.rs", "c.rs", "d.rs"].map(|name| home.project().join(name));
    run.say("file-change", json!({"paths": paths}));
    assert_eq!(status(&home), "");
    run.end();
    assert_eq!(listed(&home, "text"), ["changed 4 files: a.rs, b.rs, c.rs, …"]);
}

#[test]
fn the_most_urgent_comes_first_and_filters_narrow_it() {
    let home = Home::new();
    let failed = Supervisor::start(&home, "failed", json!({"title": "One"}));
    failed.say("turn-error", json!({}));
    let asking = Supervisor::start(&home, "asking", json!({"binding": {"machine": "here", "cwd": "/elsewhere"}}));
    asking.say("approval-required", json!({"request": "a"}));
    failed.say("file-change", json!({"paths": ["/a"]}));
    failed.end();
    super::hook(&home, "Stop", json!({}));
    assert_eq!(listed(&home, "level"), ["alert", "action", "review", "info"]);
    assert_eq!(status(&home), "1 error, 1 approval, 1 to review, 1 waiting");
    assert_eq!(home.run("wb-attention list --level action --here").field("run"), ["failed"]);

    log(&home, "phone-blocked", json!({"request": "task"}));
    assert_eq!(status(&home), "1 error, 1 approval, 1 blocked phone task, 1 to review, 1 more");
    assert_eq!(home.run("wb-attention status --format jsonl").record()["counts"]["waiting"], 1);
}

#[test]
fn a_dismissal_holds_until_something_newer_whatever_the_clock_says() {
    let home = Home::new();
    let run = Supervisor::start(&home, "r1", json!({}));
    run.say("turn-error", json!({}));
    let id = listed(&home, "id").remove(0);

    assert_eq!(home.run(&format!("wb-attention dismiss {id} nothing")).exits(2).error()["code"], "not-found");
    assert_eq!(status(&home), "1 error");
    home.run(&format!("wb-attention dismiss {}", &id[..4])).ok();
    home.run("rm -rf ~/.cache").ok();
    assert_eq!(status(&home), "");
    assert_eq!(home.run("wb-attention list --all").field("dismissed"), ["true"]);

    run.say("turn-error", json!({"time": "2020-01-01T00:00:00Z"}));
    assert_eq!(listed(&home, "id"), [id]);
    home.run("wb-attention list | wb-attention dismiss -").ok();
    home.run("wb-attention list | wb-attention dismiss -").exits(1);
}

#[test]
fn a_phone_task_and_a_replay_outlive_their_session_and_bring_their_command() {
    let home = Home::new();
    log(&home, "phone-blocked", json!({"session": "claude:s1", "request": "p", "command": "wb-phone status p"}));
    log(&home, "replay-stopped", json!({"request": "w", "command": "wb-record replay w"}));
    super::hook(&home, "PostToolBatch", json!({}));
    super::hook(&home, "SessionEnd", json!({}));
    assert_eq!(status(&home), "1 blocked phone task, 1 stopped replay");
    log(&home, "request-resolved", json!({"request": "w", "session": "workbuddy:unheard"}));
    assert_eq!(home.run("wb-attention sessions").field("id"), ["claude:s1"]);
    assert_eq!(listed(&home, "command"), ["wb-phone status p"]);
}

#[test]
fn a_recording_shows_for_as_long_as_its_lock_is_held() {
    let home = Home::new();
    let lock = Lock::acquire(&home.state().join("recorder.lock")).unwrap();
    let started = json!({"request": "demo", "lock": "recorder.lock"});
    log(&home, "recording-started", started.clone());
    assert_eq!(status(&home), "recording");
    log(&home, "recording-stopped", json!({"request": "demo"}));
    assert_eq!(status(&home), "");
    log(&home, "recording-started", started);
    drop(lock);
    wb_test_support::eventually("the recorder's death", || status(&home).is_empty().then_some(()));
}

#[test]
fn a_guess_raises_nothing() {
    let home = Home::new();
    let guess = json!({"source": "heuristic", "sourceRef": "event:x", "observedAt": wb_store::now(), "verification": "INFERRED"});
    log(&home, "approval-required", json!({"session": "claude:s", "request": "a", "observed": guess}));
    assert_eq!(status(&home), "");
}
