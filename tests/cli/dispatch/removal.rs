//! `rm`, and what must outlive it.

use wb_test_support::stand_in;

use super::{home_with, start, wait};

#[test]
fn an_old_run_goes_whole_and_a_packet_that_cites_it_stays_current() {
    let home = home_with("accept; finish Fine.");
    assert_eq!(home.run("wb-dispatch list").ok().stdout, "");
    let run = start(&home, "--text Go");
    home.run(&format!("wb-dispatch wait {run} | wb-packet freeze reply -")).ok();
    home.run("wb-dispatch list --here --harness codex,claude").ok();
    home.run("wb-dispatch list --here -C ~/tmp").exits(1);
    assert_eq!(home.run("wb-dispatch rm --older-than 1d").ok().stdout, "");

    let removed = home.run("WB_FAULT_CLOCK=90000 wb-dispatch rm --older-than 1d").ok();
    assert_eq!((removed.field("run"), removed.field("keptFor")), (vec![run], vec!["null".to_owned()]));
    assert_eq!(fs_err::read_dir(home.state().join("dispatch/runs")).unwrap().count(), 0);
    assert!(home.run("wb-packet check reply && wb-packet render reply").ok().stdout.contains("Fine."));
}

#[test]
fn a_key_and_a_thread_keep_their_receipts_and_replies() {
    let home = home_with("accept; finish Fine.");
    let keyed = start(&home, "--text Go --key k");
    wait(&home, &keyed).ok();
    home.run("wb-thread new t --goal Tables && wb-thread start t && wb-thread turn t --to claude Go").ok();
    assert_eq!(home.run("wb-dispatch rm --older-than 0").ok().field("keptFor"), ["thread", "key"]);
    assert_eq!(home.run("wb-dispatch rm --older-than 0").ok().stdout, "");

    assert_eq!(home.run("wb-dispatch list | wb-dispatch wait").ok().field("text"), ["Fine.", "Fine."]);
    assert_eq!(home.run(&format!("wb-dispatch show {keyed} --sent")).exits(1).error()["code"], "prompt-removed");
    assert_eq!(start(&home, "--text Go --key k"), keyed);
    home.run("wb-dispatch list | wb-dispatch rm - --force").ok();
    assert_eq!(home.run("wb-dispatch send --text Go --key k").exits(4).error()["code"], "key-used");
    assert_eq!(stand_in::prompts(&home).len(), 2);
}

#[test]
fn a_run_that_goes_on_stays() {
    let home = home_with("accept; hear; finish Stopped.");
    let run = start(&home, "--text Go");
    assert_eq!(home.run(&format!("wb-dispatch rm {run} --force")).exits(1).error()["code"], "still-running");
    assert_eq!(home.run("wb-dispatch rm --older-than 0").ok().stdout, "");
    home.run(&format!("wb-dispatch cancel {run}"));
    home.run(&format!("wb-dispatch rm {run}")).ok();
}

#[test]
fn a_deleted_run_asks_for_no_review() {
    let home = super::repository_with("accept; echo x > a; finish Done.");
    let (run, _) = super::in_worktree(&home, "");
    assert_eq!(home.run("wb-attention list").field("kind"), ["execution-review"]);
    home.run(&format!("wb-dispatch apply {run} && wb-dispatch rm {run}")).ok();
    assert_eq!(home.run("wb-attention list").stdout, "");
}
