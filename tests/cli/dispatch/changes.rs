//! A run's changes come from its tree.

use wb_test_support::stand_in;

use super::{assert_mentions, changes, ends, home_with, repository_with, start, text, wait, wait_for_file};

#[test]
fn what_a_shell_wrote_is_listed_shown_and_reviewed_but_not_what_was_there_before() {
    let home = repository_with(
        r"accept; sed -i s/9/nine/ list; mv old new; rm notes; echo x > run.log; echo x > $'odd\n name'; finish Done.",
    );
    home.run("sed -i s/1/one/ list; echo mine > notes; echo staged > staged; git add staged").ok();
    let repository = home.files_under("project/.git");
    let (_, result) = ends(&home.run("wb-dispatch send --text Go --wait").ok());
    assert_eq!(changes(&result), ["modified list", "renamed new", "deleted notes", "added odd\n name"]);
    assert_mentions(&result["changesNote"], "you or another program may have written these too");
    assert!(home.files_under("project/.git") == repository, "the repository was written to");
    assert_mentions(&home.run("wb-attention list").record()["text"], "changed 4 files: list, new, notes");

    let run = text(&result["run"]);
    home.write("project/list", "later\n");
    let diffs = home.run(&format!("wb-dispatch diff {run}")).ok().records();
    assert!(
        text(&diffs[0]["text"]).ends_with(" 8\n-9\n+nine\n") && !text(&diffs[0]["text"]).contains("+one"),
        "{}",
        diffs[0]
    );
    assert_eq!(
        (&diffs[2]["deletions"], &diffs[3]["insertions"], text(&diffs[1]["from"])),
        (&1.into(), &1.into(), "old")
    );
    let packet =
        format!("wb-dispatch diff {run} | wb-packet freeze p - >&2 && wb-packet check p >&2 && wb-packet render p");
    assert!(home.run(&packet).ok().stdout.contains("+nine"));
    assert_eq!(home.run(&format!("wb-dispatch apply {run}")).exits(1).error()["code"], "no-worktree");
    assert!(!home.state().join(format!("dispatch/runs/{run}/objects")).exists());
}

#[test]
fn a_commit_a_flag_or_a_new_ignore_rule_neither_hides_nor_invents_a_change() {
    let home = repository_with(
        "accept; echo 10 >> list; git commit -qm Ten list; echo x >> old; echo notes >> .gitignore
         rm -r folder; ln -s /tmp folder; git init -q inner; finish Done.",
    );
    home.run(
        "echo mine > notes; mkdir folder; touch folder/a; git add folder; git update-index --assume-unchanged old",
    )
    .ok();
    let (_, result) = ends(&home.run("wb-dispatch send --text Go --wait").ok());
    assert_eq!(
        changes(&result),
        ["modified .gitignore", "added folder", "deleted folder/a", "modified list", "modified old"]
    );
    assert_mentions(&result["changesNote"], "changes inside inner/ are not seen");
}

#[test]
fn a_run_beside_it_is_named_and_a_cancelled_run_has_its_changes() {
    let home = repository_with("accept; echo x > first; hear; finish Stopped.");
    let first = start(&home, "--text First");
    wait_for_file(&home, "project/first");
    stand_in::install(&home, "accept; echo x > second; finish Done.");
    let second = start(&home, "--text Second");
    assert_mentions(&wait(&home, &second).ok().record()["changesNote"], &format!("run {first}"));
    assert_eq!(home.run(&format!("wb-dispatch diff {first}")).exits(4).error()["code"], "still-running");
    let cancelled = home.run(&format!("wb-dispatch cancel {first}")).record();
    assert_eq!(changes(&cancelled), ["added first", "added second"]);
    assert_mentions(&cancelled["changesNote"], &format!("run {second}"));
}

#[test]
fn none_is_told_apart_from_unknown() {
    let mut home = home_with("accept; finish Done.");
    let state = home.path("project/state");
    home.set_env("WB_STATE_DIR", state);
    let diff = || home.run("wb-dispatch send --text Go --wait | tee ~/sent | wb-dispatch diff");
    assert_mentions(&diff().exits(4).error()["message"], "did not work in a Git repository");
    home.run("git init -q").ok();
    assert_eq!(diff().exits(1).error()["code"], "no-changes");
    assert!(home.read("sent").contains(r#""changes":[]"#) && home.run("wb-attention list").stdout.is_empty());
    home.run("truncate -s 600M data").ok();
    assert_mentions(&diff().exits(4).error()["message"], "over the limit of 20000 files or 512 MiB");
    assert!(home.read("sent").contains(r#""outcome":"completed""#));
}

#[test]
fn a_run_that_used_no_tool_beside_another_raises_no_review() {
    let home = repository_with("accept; until [ -e made ]; do sleep 0.05; done; finish Done.");
    let runs = [(); 2].map(|()| start(&home, "--text Go"));
    home.run("echo x > made").ok();
    for run in runs {
        assert_eq!(changes(&wait(&home, &run).ok().record()), ["added made"]);
    }
    assert!(!home.run("wb-attention list").ok().stdout.contains("changed 1 file"));
}
