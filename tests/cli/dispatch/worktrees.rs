//! `--worktree`, and `rm` of one.

use std::path::Path;

use wb_test_support::stand_in;

use super::{assert_mentions, changes, configure, ends, home_with, in_worktree, repository_with, text};

const TRACES: &str =
    "git for-each-ref --format='%(refname)'; git worktree list | wc -l; ls ~/.local/state/wb/dispatch/worktrees";
const NO_TRACES: &str = "refs/heads/main\n1\n";

#[test]
fn it_starts_as_a_copy_of_the_present_tree_and_leaves_that_alone() {
    let home = repository_with("accept; (git status --short; cat *.log ready) > ~/seen; echo x > made; finish Done.");
    configure(
        &home,
        "worktree.prepare = 'false'\nworktree.projects.'~/project' = { copy = ['*.log', 'absent'], prepare = 'echo $WB_ORIGIN > ready' }",
    );
    home.run("echo 10 >> list; git rm -q old; echo s > staged; git add staged; echo t >> staged; echo key > a.log")
        .ok();
    home.run("(wb-observe git; wb-observe git --diff) | wb-packet freeze p - list a.log --task Go").ok();
    let status = home.run("git status --short").stdout;

    let (_, result) = ends(&home.run("wb-dispatch send p --worktree --wait").ok());
    let (run, tree) = (text(&result["run"]), text(&result["worktree"]));
    assert!(Path::new(tree).starts_with(home.state()) && tree.ends_with("/project"), "{tree}");
    let expected = format!(" M list\nD  old\nAM staged\n?? ready\nkey\n{}\n", home.project().display());
    assert_eq!(home.read("seen"), expected);
    assert_eq!((changes(&result), result.get("changesNote")), (vec!["added made".to_owned()], None));
    assert_eq!(home.run("git status --short").stdout, status);
    assert_eq!(home.run(&format!("git -C {tree} branch --show-current")).stdout, format!("wb/{run}\n"));

    home.run("git gc -q --prune=now").ok();
    assert_eq!(home.run("wb-dispatch list --here | wb-dispatch diff").ok().field("path"), ["made"]);
}

#[test]
fn a_run_in_a_subfolder_works_in_that_of_the_worktree() {
    let home = repository_with("accept; echo x > made; finish Done.");
    home.run("mkdir sub").ok();
    assert_eq!(changes(&in_worktree(&home, "-C sub --verify 'test -e made'").1), ["added sub/made"]);
}

#[test]
fn a_worktree_that_no_agent_used_is_not_left_behind() {
    let home = repository_with("accept; finish Done.");
    home.run("echo key > a.log; wb-packet freeze p a.log").ok();
    let rejected = home.run("wb-dispatch send p --worktree").exits(3).record();
    assert_mentions(&rejected["message"], "in the new worktree, which has no ignored file unless `copy`");
    assert_eq!(home.run("wb-dispatch send --text Go --worktree --to gemini").exits(1).field("status"), ["FAILED"]);
    configure(&home, "worktree.prepare = 'echo no network; exit 7'");
    let failed = home.run("wb-dispatch send --text Go --worktree").exits(1).record();
    assert_mentions(&failed["message"], "ended with exit 7: no network");
    assert_eq!((home.run(TRACES).stdout, stand_in::prompts(&home).len()), (NO_TRACES.to_owned(), 0));

    let plain = home_with("");
    assert_eq!(plain.run("wb-dispatch send --text Go --worktree").exits(1).error()["code"], "no-repository");
    assert_eq!(plain.run("git init -q; wb-dispatch send --text Go --worktree").exits(1).error()["code"], "no-commits");
}

#[test]
fn several_get_one_prompt_and_are_compared() {
    let home = repository_with("accept; if mkdir ~/first; then echo 10 >> list; else rm old; fi; finish Done.");
    home.run("wb-dispatch send --to claude,claude --text Go").exits(2);
    home.run("wb-dispatch send --to claude,nobody --text Go --worktree").exits(2);
    let send = "wb-dispatch send --to claude,claude --text Go --worktree --verify 'test -e old' --key k --wait";
    let sent = home.run(send).exits(1);
    assert_eq!(sent.field("type"), ["receipt", "receipt", "result", "result"]);
    assert_eq!(home.run(send).exits(1).stdout, sent.stdout);
    assert_eq!(stand_in::prompts(&home), ["Go", "Go"]);

    let compared = home.run_with_input("wb-dispatch compare", &sent.stdout).ok();
    let columns = ["outcome", "verify/exit", "verify/validity", "files", "insertions", "deletions", "cost"]
        .map(|name| compared.field(name));
    let mut rows = [0, 1].map(|row| columns.iter().map(|column| column[row].as_str()).collect::<Vec<_>>().join(" "));
    rows.sort();
    assert_eq!(rows, ["completed 0 CURRENT 1 1 0 null", "failed 1 CURRENT 1 0 1 null"]);
}

#[test]
fn rm_keeps_whatever_work_is_nowhere_else() {
    let home = repository_with("accept; echo 10 >> list; git commit -qam Ten; finish Done.");
    let (run, result) = in_worktree(&home, "");
    let tree = text(&result["worktree"]);
    let is_refused =
        |what: &str| assert_mentions(&home.run(&format!("wb-dispatch rm {run}")).exits(1).error()["message"], what);
    is_refused("changes that were not applied");
    assert_eq!(home.run("wb-dispatch rm --older-than 0").ok().stdout, "");
    home.run(&format!("wb-dispatch apply {run} && echo more > {tree}/later")).ok();
    is_refused("changes that were not applied");
    home.run(&format!("rm {tree}/later && git init -q {tree}/inner")).ok();
    is_refused("the repository inner/");
    home.run(&format!("mv {tree} ~/away")).ok();
    is_refused("commits on the branch");
    home.run(&format!("rm -r ~/away/inner && mv ~/away {tree} && echo 11 >> list")).ok();
    assert_eq!(home.run(&format!("wb-dispatch rm {run}")).ok().field("worktree"), [tree]);
    assert_eq!(home.run(TRACES).stdout, NO_TRACES);

    home.run("git checkout -q list").ok();
    let (merged, _) = in_worktree(&home, "");
    home.run(&format!("git merge -q wb/{merged} && wb-dispatch rm {merged}")).ok();
    let (unwanted, _) = in_worktree(&home, "");
    home.run(&format!("wb-dispatch rm {unwanted} --force")).ok();
    assert_eq!(home.run(TRACES).stdout, NO_TRACES);
}

#[test]
fn a_purge_cleans_the_stored_diff_and_only_names_the_worktree() {
    let home = repository_with("accept; echo zq7wombat41kx > key; finish Done.");
    let (_, result) = in_worktree(&home, "");
    let places = home.run_with_input("wb purge --apply", "zq7wombat41kx").ok().records();
    let fate =
        |name: &str| places.iter().find(|place| text(&place["path"]).ends_with(name)).map(|place| &place["removed"]);
    assert_eq!((fate("patch.json"), fate("project/key")), (Some(&true.into()), Some(&false.into())));
    assert_eq!(home.read(format!("{}/key", text(&result["worktree"]))), "zq7wombat41kx\n");
}

#[test]
fn work_that_is_only_staged_is_not_removed_unforced() {
    let home = repository_with("accept; echo 10 >> list; git add list; git show HEAD:list > list; finish Done.");
    let result = in_worktree(&home, "").1;
    let refusal = home.run(&format!("wb-dispatch rm {}", text(&result["run"]))).exits(1).error();
    assert_mentions(&refusal["message"], "a change to list that is only in its index");
}

#[test]
fn a_commit_that_only_the_reflog_has_is_not_removed_unforced() {
    let removal = |afterwards: &str| {
        let home =
            repository_with(&format!("accept; echo 10 >> list; git commit -qam Ten; {afterwards}; finish Done."));
        let run = in_worktree(&home, "").0;
        home.run(&format!("wb-dispatch apply {run} > /dev/null; wb-dispatch rm {run}"))
    };
    let detached = "git checkout -q --detach; echo 11 >> list; git commit -qam Eleven; git checkout -q -";
    for lost in ["git reset -q --hard HEAD~", detached] {
        assert_mentions(&removal(lost).exits(1).error()["message"], "which only its reflog has");
    }
    for kept in [
        "echo 11 >> list; git commit -qa --amend -m Both",
        "git reset -q HEAD~",
        "git tag t; git reset -q --hard HEAD~",
    ] {
        removal(kept).ok();
    }
}

#[test]
fn the_list_of_sessions_names_a_worktree_in_short() {
    let home = repository_with("accept; finish Done.");
    let run = in_worktree(&home, "").0;
    let listed = home.run("wb-attention sessions --format text").ok().stdout;
    assert!(listed.contains(&format!(" …/project (wb/{run})")), "{listed}");
}
