use serde_json::json;
use wb_test_support::Home;

use super::not_current;

fn repository() -> Home {
    let home = Home::new();
    for name in ["a", "b", "c", "sub/d"] {
        home.write(format!("project/{name}"), format!("the file {name}\nhas\nthree lines\n"));
    }
    home.git_init();
    home
}

#[track_caller]
fn assert_agrees_with_git(home: &Home) {
    let status = home.run("wb-observe git").ok().record();
    let mut ours: Vec<_> = status["text"].as_str().unwrap().lines().filter(|line| !line.contains(": ")).collect();
    let theirs = home.run("git -c core.quotePath=false status --porcelain -uall").ok().stdout;
    let mut theirs: Vec<_> = theirs.lines().collect();
    ours.sort_unstable();
    theirs.sort_unstable();
    assert_eq!(ours, theirs);
}

#[test]
fn status_and_diff_agree_with_git() {
    let home = repository();
    home.run(
        "echo more >> a; git mv b moved; rm c; ln -sf ../a sub/d; echo x > staged; git add staged; echo y >> staged",
    )
    .ok();
    home.run(
        "mkdir new; echo z > new/潮; echo i > intended; git add -N intended; echo '*.log' > .gitignore; touch x.log",
    )
    .ok();
    assert_agrees_with_git(&home);
    assert_eq!(home.run("wb-observe git --diff").ok().field("text"), [home.run("git diff HEAD").ok().stdout]);
    assert!(home.run("wb-observe git --diff --untracked").ok().field("text")[0].contains("\n+z\n"));

    home.run("git checkout -qb topic && git add -A && git commit -qm Topic && git checkout -q main").ok();
    home.run("echo other >> a && git commit -qam Other").ok();
    for rev in ["topic", "HEAD~1", "main..topic", "main...topic"] {
        let theirs = home.run(&format!("git diff {rev}")).ok().stdout;
        assert_eq!(home.run(&format!("wb-observe git --diff {rev} --format text")).ok().stdout, theirs, "{rev}");
    }
    home.run("git merge -q topic").exits(1);
    assert_agrees_with_git(&home);
    assert_eq!(home.run("wb-observe git").ok().field("operation"), ["merge"]);
    assert_eq!(home.run("wb-observe git --diff").ok().field("text"), [home.run("git diff HEAD").ok().stdout]);
    home.run("git commit -qam Merge").ok();
    let log = home.run("git log --format=%H").ok().stdout;
    assert_eq!(home.run("wb-observe git --log 9").ok().field("commit"), log.lines().collect::<Vec<_>>());
}

#[test]
fn credentials_stay_out() {
    let home = repository();
    home.run("git remote add origin https://mira:hunter2@example.invalid/tide.git").ok();
    let run = home.run("wb-observe git").ok();
    assert_eq!(run.field("remote"), ["https://example.invalid/tide.git"]);
    assert!(!run.stdout.contains("hunter2") && !run.stdout.contains("mira"));
}

#[test]
fn no_repository_and_no_commit_are_a_clean_no() {
    let home = Home::new();
    assert_eq!(home.run("wb-observe git").exits(1).error()["code"], "no-repository");
    home.run("git init -q -b trunk && echo one > a && git add a").ok();
    let status = home.run("wb-observe git").ok().record();
    assert_eq!((&status["branch"], &status["head"]), (&json!("trunk"), &json!(null)));
    assert!(home.run("wb-observe git --diff").ok().field("text")[0].contains("+one"));
    assert_eq!(home.run("wb-observe git --log 1").exits(1).error()["code"], "no-commits");
    assert_eq!(home.run("wb-observe git --diff nowhere").exits(2).error()["code"], "bad-revision");
}

#[test]
fn detached_linked_shallow_and_sparse_trees() {
    let home = repository();
    home.run("echo more >> a && git commit -qam Second && git worktree add -q --detach ../linked").ok();
    let linked = home.run("wb-observe git -C ../linked/sub").ok().record();
    assert_eq!(linked["branch"], json!(null));
    assert_eq!(linked["head"], home.run("git rev-parse HEAD").stdout.trim());
    assert_eq!((&linked["worktree"], &linked["linkedTo"]), (&json!(home.path("linked")), &json!(home.project())));

    home.run("git clone -q --depth 1 file://$PWD ../shallow").ok();
    assert_eq!(home.run("wb-observe git -C ../shallow").ok().field("shallow"), ["true"]);
    assert_eq!(home.run("wb-observe git -C ../shallow --log 5").ok().field("title"), ["Second"]);

    home.run("git sparse-checkout set elsewhere && test ! -e sub/d").ok();
    assert_agrees_with_git(&home);
    assert_eq!(home.run("wb-observe git --diff").exits(1).error()["code"], "no-changes");
}

#[test]
fn a_submodule_is_a_change_to_its_parent_and_a_project_of_its_own() {
    let home = repository();
    home.run("git clone -q . ../lib && git -c protocol.file.allow=always submodule add -q ~/lib && git commit -qm Lib")
        .ok();
    assert_agrees_with_git(&home);
    home.run("echo more >> lib/a").ok();
    assert_agrees_with_git(&home);
    assert_eq!(home.run("wb-observe git").ok().field("submodules/0/path"), ["lib"]);
    let inner = home.run("cd lib && wb-observe git").ok().record();
    assert_eq!((&inner["root"], &inner["changes"][0]["path"]), (&json!(home.path("project/lib")), &json!("a")));
    home.run("git submodule deinit -q -f lib").ok();
    assert_agrees_with_git(&home);
    assert_eq!(home.run("wb-observe git").ok().field("submodules/0/head"), ["null"]);
}

#[test]
fn each_record_goes_stale_with_its_own_source() {
    let home = repository();
    let seen = home.run("echo more >> a; wb-observe git; wb-observe git --diff --log 1").ok().stdout;
    assert!(not_current(&home, &seen).is_empty());
    home.run("echo again >> a").ok();
    assert_eq!(not_current(&home, &seen), ["git:status STALE", "git:diff/HEAD STALE"]);
    home.run("git commit -qam Second").ok();
    assert_eq!(not_current(&home, &seen), ["git:status STALE", "git:diff/HEAD STALE"]);
    home.run("rm -rf .git").ok();
    assert_eq!(not_current(&home, &seen).iter().filter(|line| line.ends_with("INVALID")).count(), 3);
}
