//! A real session hits its rate limit, and `wb handoff` carries it into the other harness.

use wb_test_support::terminal::Terminal;
use wb_test_support::{Harness, Reply};

use super::Rig;
use crate::dispatch::{ends, text};

const REQUEST: &str = "Mend the marmalade race in src/auth.rs";
const LATEST: &str = "Now add a quince test";

/// Works a turn, and meets a 429 in the next. Gives the other harness, which is then ready to be used.
fn work_until_the_limit(rig: &Rig) -> Harness {
    let lock = rig.home.path("project/src/lock.rs");
    rig.model.script([
        Reply::shell("cat src/auth.rs"),
        Reply::write(&lock, "fn lock() {}\n"),
        Reply::shell("echo 'the kumquat is missing'; exit 3"),
        Reply::text("The lock is written. Next: call it from refresh."),
    ]);
    let (receipt, _) = ends(&rig.send(&format!("--text '{REQUEST}' --on-approval allow")).ok());
    rig.model.always(Reply::http_error(429));
    rig.send(&format!("--text '{LATEST}' --resume {}", text(&receipt["session"]))).exits(1);
    rig.model.always(Reply::text("Carried on."));
    if rig.harness == Harness::Claude { Harness::Codex } else { Harness::Claude }
}

fn with_both(first: Harness) -> (Rig, Harness) {
    let mut rig = Rig::new(first);
    let second = work_until_the_limit(&rig);
    second.install(&mut rig.home, &rig.model);
    (rig, second)
}

fn carries_over(first: Harness) {
    let (rig, second) = with_both(first);
    let home = &rig.home;
    home.write("project/src/lock.rs", "fn lock() { edited_by_hand() }\n");

    let (receipt, result) = ends(&home.run(&format!("wb handoff --to {} --wait", second.name())).ok());
    assert_eq!((text(&receipt["status"]), text(&result["text"])), ("ACCEPTED", "Carried on."));
    assert!(text(&receipt["session"]).starts_with(second.name()));
    let packet = home.run("wb-packet list").ok().field("id").remove(0);
    let rendered = home.run(&format!("wb-packet render {packet}")).ok().stdout;
    assert!(rig.last_request().user_texts().contains(&&*rendered), "the model got exactly the packet");
    for expected in [
        "Its latest request got no reply",
        &format!("```user\n{REQUEST}\n```"),
        &format!("```user\n{LATEST}\n```"),
        "Files changed:\n  - src/lock.rs [#",
        "Last failing command, exit 3",
        "Not tested",
        "Next: call it from refresh.",
        "429",
        "src/lock.rs, changed since the session saw it\nSource: file:src/lock.rs\n\n```\nfn lock() { edited_by_hand() }",
        "+++ b/src/lock.rs",
        "- file:src/auth.rs",
    ] {
        assert!(rendered.contains(expected), "no {expected:?} in\n{rendered}");
    }

    // The way back still has the first request, though the second session never typed it.
    home.run(&format!("wb handoff --to {} --wait", first.name())).ok();
    assert!(rig.last_request().contains(REQUEST) && rig.last_request().contains("Carried on."));

    home.run(&format!("wb-packet check {packet}")).ok();
    home.write("project/src/auth.rs", "fn refresh() { lock() }\n");
    home.run(&format!("wb-packet check {packet}")).exits(1);
}

#[test]
#[ignore = "rig"]
fn a_claude_code_session_that_hit_its_limit_goes_on_in_codex() {
    carries_over(Harness::Claude);
}

#[test]
#[ignore = "rig"]
fn a_codex_session_that_hit_its_limit_goes_on_in_claude_code() {
    carries_over(Harness::Codex);
}

#[test]
#[ignore = "rig"]
fn on_a_terminal_it_opens_the_harnesss_own_interface() {
    let (rig, second) = with_both(Harness::Codex);
    second.trust_project(&rig.home);
    let terminal = Terminal::open(&rig.home, 120, 50);
    terminal.enter("wb handoff --to claude");
    terminal.wait_for("Carried on.");
    assert!(rig.last_request().contains(LATEST));
    assert_eq!(rig.home.run("wb-dispatch list --running").ok().field("interactive"), ["true"]);
}
