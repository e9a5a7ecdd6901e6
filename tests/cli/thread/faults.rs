//! Crowds, and an edit after a kill. `reliability` has the kills at every step.

use super::*;

const KILLED: i32 = 137;

fn assert_seq_rises_by_one(home: &Home, session: &str) {
    let numbers: Vec<u64> = events(home, session).iter().map(|event| event["seq"].as_u64().unwrap()).collect();
    assert_eq!(numbers, (1..=numbers.len() as u64).collect::<Vec<_>>());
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
