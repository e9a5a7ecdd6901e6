use std::time::Duration;

use serde_json::json;
use wb_core::activity::ActivityKind;
use wb_test_support::Home;

use super::activity::{binding, change_of, dispatch, kill, log, write};

/// Each collision's kind and grade.
#[track_caller]
fn found(home: &Home, flags: &str) -> Vec<String> {
    let run = home.run(&format!("wb-observe collisions {flags}")).ok();
    run.field("kind")
        .iter()
        .zip(run.field("observed/verification"))
        .map(|(kind, grade)| format!("{kind} {grade}"))
        .collect()
}

#[test]
fn only_live_runs_that_both_write_collide() {
    let home = Home::new();
    home.git_init();
    home.run("git worktree add -q nested && ln -s project ~/alias").ok();
    let (_first, second) = (dispatch(&home, "r1", "project", |_| {}), dispatch(&home, "r2", "project", |_| {}));
    write(&home, "r1", "project/src/a.rs");
    write(&home, "r2", "project/nested/src/a.rs");
    assert!(found(&home, "").is_empty());
    assert_eq!(found(&home, "--shared"), ["shared INFERRED"]);
    write(&home, "r2", "project/b.rs");
    assert_eq!(found(&home, ""), ["worktree OBSERVED"]);
    write(&home, "r2", "alias/src/a.rs");
    assert_eq!(home.run("wb-observe collisions").ok().record()["files"], json!([home.path("project/src/a.rs")]));
    insta::assert_snapshot!(home.run("wb-observe collisions --format text"), @r"
    $ wb-observe collisions --format text
    Writing the same files  ~/project
      src/a.rs
      r1  running  wrote 1 file
      r2  running  wrote 2 files
    ");
    kill(second);
    assert!(found(&home, "").is_empty());

    let _third = dispatch(&home, "r3", "project", |_| {});
    write(&home, "r3", "project/src/a.rs");
    assert_eq!(found(&home, ""), ["file OBSERVED"]);
    log(&home, "r3", ActivityKind::RunEnded, |_| {});
    write(&home, "r3", "project/src/a.rs");
    assert!(found(&home, "").is_empty());
}

#[test]
fn a_session_seen_by_hooks_is_only_inferred_to_live() {
    let home = Home::new();
    let _run = dispatch(&home, "r1", "project", |event| event.session = "claude:own".parse().ok());
    write(&home, "r1", "project/a");
    write(&home, "claude:own", "project/a");
    assert!(found(&home, "").is_empty(), "a run does not collide with its own session");
    log(&home, "codex:other", change_of(&home, "project/a"), |event| {
        event.binding = binding(&home, "project");
        event.time = event.time.minus(Duration::from_secs(5400));
    });
    assert!(found(&home, "").is_empty());
    assert_eq!(found(&home, "--within 2h"), ["file INFERRED"]);
    log(&home, "codex:other", ActivityKind::SessionEnded, |_| {});
    assert!(found(&home, "--within 2h").is_empty());
}

#[test]
fn one_file_is_contested_from_different_folders() {
    let home = Home::new();
    let _runs = (dispatch(&home, "r1", "project", |_| {}), dispatch(&home, "r2", "tmp", |_| {}));
    write(&home, "r1", "project/a");
    write(&home, "r2", "project/a");
    assert_eq!(found(&home, ""), ["file OBSERVED"]);
}

#[test]
fn the_cache_and_a_damaged_line_change_no_answer() {
    let home = Home::new();
    let _runs = (dispatch(&home, "r1", "project", |_| {}), dispatch(&home, "r2", "project", |_| {}));
    home.run("echo '{torn' >> ~/.local/state/wb/activity/*.jsonl").ok();
    write(&home, "r1", "project/a");
    write(&home, "r2", "project/a");
    // Enough events for a cache to be worth writing.
    (0..40).for_each(|_| log(&home, "r2", ActivityKind::AgentResponse, |_| {}));
    for _ in 0..2 {
        assert!(home.run("wb-observe collisions").ok().stderr.contains("at byte"));
    }
    home.run("test -s ~/.cache/wb/observe/*.json && echo spoilt | tee ~/.cache/wb/observe/*.json").ok();
    assert_eq!(found(&home, ""), ["file OBSERVED"]);
    home.run("sed -i '/file-change.*r1/d' ~/.local/state/wb/activity/*.jsonl").ok();
    assert!(found(&home, "").is_empty());
}
