//! `--verify` and `--attempts`.

use wb_test_support::stand_in;

use super::{
    assert_mentions, changes, ends, events, first, home_with, in_worktree, is_running, repository_with, start, text,
    wait_for_file,
};

#[test]
fn a_failure_overrules_the_agent_and_goes_back_no_more_often_than_allowed() {
    let home = home_with("accept; finish 'All pass.'; while hear; do finish 'Really.'; done");
    let verify = "--verify 'echo DB_PASSWORD=sword$?fish; echo 3 failed >&2; exit 9'";
    let (_, once) = ends(&home.run(&format!("wb-dispatch send --text Go --wait {verify}")).exits(1));
    assert_eq!(
        (text(&once["outcome"]), text(&once["text"]), &once["verify"]["exit"]),
        ("failed", "All pass.", &9.into())
    );
    assert_mentions(&once["verify"]["output"], "]\n3 failed\n");
    assert!(stand_in::heard(&home).is_empty());

    let (_, result) = ends(&home.run(&format!("wb-dispatch send --text Go --wait {verify} --attempts 2")).exits(1));
    let run = text(&result["run"]);
    let heard = stand_in::heard(&home);
    let told: Vec<_> = heard.iter().map(|message| text(&message["message"]["content"])).collect();
    assert_eq!((told.len(), &result["attempts"]), (2, &2.into()));
    assert!(told[0].contains("3 failed\n[exit 9]") && !told[0].contains("sword0fish"), "{}", told[0]);
    assert_eq!(home.run(&format!("wb-dispatch show {run} --sent")).ok().stdout, format!("Go\n\n{}", told.join("\n\n")));
    assert_mentions(&first(&events(&home, run), "turn-error")["text"], "the verification failed");
    home.run("wb-dispatch send --text Go --verify ' '").exits(2);
}

#[test]
fn a_second_attempt_passes_and_what_the_check_created_is_no_change() {
    let home = repository_with(
        "accept; echo x > first; finish Done.; hear; echo x > fixed; echo mine >> draft; finish Fixed.",
    );
    let (run, result) = in_worktree(&home, "--attempts 5 --verify 'date +%N > report; touch draft; test -e fixed'");
    assert_eq!((text(&result["text"]), &result["attempts"]), ("Fixed.", &1.into()));
    assert_eq!(changes(&result), ["added draft", "added first", "added fixed"]);
    assert_mentions(&result["verify"]["doubt"], "report changed while the command ran");
    home.run(&format!("wb-dispatch apply {run} && test ! -e report && wb-dispatch rm {run}")).ok();
}

#[test]
fn its_record_holds_for_the_tree_that_the_changes_were_applied_to() {
    let home = repository_with("accept; echo 10 >> list; finish Done.");
    let (run, result) = in_worktree(&home, "--verify 'grep -q 10 list'");
    let check = || home.run_with_input("wb-observe check - -C .", result["verify"].to_string()).field("validity");
    assert_eq!(check(), ["STALE"]);
    home.run(&format!("wb-dispatch apply {run}")).ok();
    assert_eq!(check(), ["CURRENT"]);
}

#[test]
fn a_check_that_is_cut_short_has_not_passed() {
    let home = home_with("accept; finish Done.; hear");
    let run = start(&home, "--text Go --verify 'sleep 600 & echo $! > ~/pid; wait'");
    wait_for_file(&home, "pid");
    let result = home.run(&format!("wb-dispatch cancel {run}")).ok().record();
    assert!(result.get("verify").is_none() && !is_running(&home, "pid"), "{result}");
    let (_, late) = ends(&home.run("wb-dispatch send --text Go --verify 'sleep 600' --timeout 1 --wait").exits(1));
    assert_mentions(&late["message"], "timed out after 1s");
}
