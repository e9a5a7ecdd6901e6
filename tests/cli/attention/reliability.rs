//! Crowds, kills, damage, and the cache that must never change an answer.

use serde_json::json;
use wb_test_support::Home;

use super::{Supervisor, bash, hook, listed, log, payload, status};

const SEGMENT: &str = ".local/state/wb/activity/0000000001.jsonl";
const SNAPSHOT: &str = ".cache/wb/attention/board.json";

/// Logs an open approval, and enough after it that the next look saves a snapshot.
fn busy_session(home: &Home, session: &str) {
    log(home, "approval-required", json!({"session": session, "request": "a", "text": session}));
    for _ in 0..40 {
        log(home, "agent-response", json!({"session": session}));
    }
}

#[test]
fn fifty_hooks_at_once_lose_nothing() {
    let home = Home::new();
    for n in 0..50 {
        home.write(format!("project/{n}.json"), payload(&home, &format!("s{n}"), "PermissionRequest", bash("make")));
    }
    home.run("for call in *.json; do wb-attention hook --harness claude < $call & wb-attention status & done; wait")
        .ok();
    assert_eq!(status(&home), "50 approvals");

    home.run("wb-attention list | cut -d'\"' -f10 | xargs -P 50 -n 1 wb-attention dismiss").ok();
    assert_eq!(status(&home), "");
}

#[test]
fn a_look_reads_only_what_is_new_and_a_spoilt_snapshot_costs_nothing() {
    let home = Home::new();
    busy_session(&home, "claude:a");
    let fresh = home.run("wb-attention list").stdout;
    let (log, snapshot) = (home.read(SEGMENT), home.read(SNAPSHOT));

    home.write(SEGMENT, log.replacen("approval-required", "not-read-any-more", 1));
    assert_eq!(home.run("wb-attention list").stdout, fresh);

    home.write(SEGMENT, log);
    home.write(SNAPSHOT, &snapshot[..snapshot.len() / 2]);
    assert_eq!(home.run("wb-attention list").stdout, fresh);
}

#[test]
fn a_snapshot_of_another_log_is_not_believed() {
    let home = Home::new();
    busy_session(&home, "claude:a");
    assert_eq!(listed(&home, "text"), ["claude:a"]);
    fs_err::remove_file(home.path(SEGMENT)).unwrap();
    busy_session(&home, "claude:b");
    assert_eq!(listed(&home, "text"), ["claude:b"]);
}

#[test]
fn damage_is_reported_and_its_neighbours_are_read() {
    let home = Home::new();
    hook(&home, "PermissionRequest", bash("one"));
    home.run(&format!("printf '{{not json' >> ~/{SEGMENT}")).ok();
    hook(&home, "PermissionRequest", bash("two"));
    home.write(".local/state/wb/attention/dismissed.json", "{");
    let run = home.run("wb-attention list").ok();
    assert_eq!(run.records().len(), 2);
    assert!(run.stderr.contains("0000000001.jsonl, at byte") && run.stderr.contains("dismissed.json"), "{run}");
    assert_eq!(home.run("wb-attention status").stderr, "");
}

#[test]
fn a_look_or_a_dismissal_that_is_stopped_at_any_step_leaves_a_true_answer() {
    for fault in ["kill", "full", "read-only"] {
        for step in 1..=4 {
            let home = Home::new();
            busy_session(&home, "claude:a");
            let faulty = |command| home.run(&format!("WB_FAULT={fault}:{step} wb-attention {command}"));
            let look = faulty("status");
            assert!(look.stdout == "1 approval\n" || fault == "kill", "{look}");

            let (dismissal, left) = (faulty("dismiss --all"), status(&home));
            assert!(
                matches!((dismissal.status, left.as_str()), (0 | 137, "") | (2 | 137, "1 approval")),
                "{dismissal}"
            );
        }
    }
}

#[test]
fn a_flood_of_sessions_pushes_out_neither_an_approval_nor_a_live_run() {
    let home = Home::new();
    hook(&home, "PermissionRequest", bash("make"));
    let _run = Supervisor::start(&home, "live", json!({}));
    for n in 0..500 {
        log(&home, "turn-error", json!({"session": format!("codex:{n}")}));
    }
    assert_eq!(status(&home), "199 errors, 1 approval");
    let sessions = home.run("wb-attention sessions").field("id");
    assert_eq!(sessions.len(), 200);
    assert!(["live", "claude:s1", "codex:499"].iter().all(|id| sessions.iter().any(|known| known == id)));
}
