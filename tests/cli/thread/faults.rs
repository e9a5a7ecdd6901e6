//! Kills, full disks, clocks and crowds.

use super::*;

const KILLED: i32 = 137;

fn assert_seq_rises_by_one(home: &Home, session: &str) {
    let numbers: Vec<u64> = events(home, session).iter().map(|event| event["seq"].as_u64().unwrap()).collect();
    assert_eq!(numbers, (1..=numbers.len() as u64).collect::<Vec<_>>());
}

#[test]
fn a_brief_is_all_or_nothing_whichever_write_fails() {
    for fault in ["kill", "full"] {
        let home = workspace();
        let session = work_a_turn(&home);
        home.run("cp -a ~/hal ~/saved").ok();
        let (before, mut outcomes) = (work_files(&home), Vec::new());
        for step in 1.. {
            let run = home
                .run(&format!("rm -r ~/hal && cp -a ~/saved ~/hal && WB_FAULT={fault}:{step} wb-thread brief tides"));
            if run.status == 2 {
                assert_eq!(work_files(&home), before, "{run}");
            }
            let ended = home.run("wb-thread list --sessions").ok().field("status") == ["ended"];
            assert!(run.status == KILLED || ended == (run.status == 0), "{run}");
            if !ended {
                assert_eq!(work_files(&home), before, "{run}");
                home.run("wb-thread brief tides").ok();
            }
            assert_eq!(home.read(BRIEF).matches("](episodes/").count(), 1);
            assert_eq!(
                home.run("wb-thread show tides").ok().field("type"),
                ["thread", "thread.episode", "thread.session"]
            );
            assert_eq!(home.run("wb-thread rebuild").ok().stdout, "", "{run}");
            assert_seq_rises_by_one(&home, &session);
            outcomes.push(ended);
            if run.status == 0 && run.stderr.is_empty() {
                break;
            }
        }
        assert!(outcomes.iter().filter(|ended| !**ended).count() >= 8, "{outcomes:?}");
    }
}

#[test]
fn undoing_a_killed_brief_keeps_an_edit_made_since() {
    let home = workspace();
    work_a_turn(&home);
    let original = home.read(BRIEF);
    (1..30).find(|step| {
        home.run(&format!("WB_FAULT=kill:{step} wb-thread brief tides")).exits(KILLED);
        home.read(BRIEF) != original
    });
    home.write(BRIEF, "# Edited since\n");
    let page = home.run("wb-thread show tides").ok();
    assert_eq!(
        (page.field("text")[0].as_str(), home.read(&page.field("earlierBriefs/0")[0])),
        ("# Edited since\n", original)
    );
}

#[test]
fn a_hook_that_fails_at_any_write_injects_nothing_unlogged() {
    for fault in ["kill", "full", "read-only"] {
        for step in 1..12 {
            let home = workspace();
            let line = format!("WB_FAULT={fault}:{step} WB_THREAD=tides wb-thread hook --harness claude");
            let first = home.run_with_input(&line, payload("UserPromptSubmit", json!({ "prompt": "One" })));
            assert!(first.status == 0 || fault == "kill", "{first}");
            let second = prompt(&home, "Two");
            let session = home.run("wb-thread list --sessions").ok().record()["id"].as_str().unwrap().to_owned();
            assert_eq!(home.run("wb-thread log tides --injected").ok().records().len(), 1);
            assert!(first.stdout.is_empty() == second.is_some() || first.status == KILLED, "{first}");
            assert_seq_rises_by_one(&home, &session);
        }
    }
}

#[test]
fn seq_rises_when_the_clock_steps_back() {
    let home = workspace();
    let session = work_a_turn(&home);
    home.run("export WB_FAULT_CLOCK=-90000; wb-thread mount tides boats && wb-thread brief tides").ok();
    assert_seq_rises_by_one(&home, &session);
}

#[test]
fn a_crowd_of_hooks_shares_one_session_and_loses_nothing() {
    let home = workspace();
    std::thread::scope(|scope| {
        for number in 0..32 {
            let fields = json!({ "session_id": format!("c{}", number % 8), "prompt": format!("Request {number}") });
            scope.spawn(|| call_hook(&home, "WB_THREAD=tides", "UserPromptSubmit", fields));
        }
    });
    let session = home.run("wb-thread list --sessions").ok().record();
    assert_eq!(session["turns"], 32);
    assert_seq_rises_by_one(&home, session["id"].as_str().unwrap());
    assert_eq!(home.run("wb-thread log tides --injected").ok().records().len(), 8);
    assert_eq!(hook_failures(&home), "");
}

#[test]
fn sessions_that_end_at_once_all_reach_the_brief() {
    let home = workspace();
    let sessions: Vec<String> = (0..6).map(|_| start(&home, "tides")).collect();
    home.write("project/e.md", "# Done\nAll of it.\n");
    std::thread::scope(|scope| {
        for session in &sessions {
            scope.spawn(|| home.run(&format!("wb-thread brief {} --episode e.md", session.clone())).ok());
        }
    });
    assert!(sessions.iter().all(|session| home.read(BRIEF).contains(session)), "{}", home.read(BRIEF));
}
