//! `apply`: all of a run's changes, or none.

use super::{assert_mentions, in_worktree, repository_with, text};

/// Every file but Git's own, with its mode and content.
const LISTING: &str = r"find . -path ./.git -prune -o -printf '%p %y %m %l\n' -type f -exec cksum {} \; | sort";

#[test]
fn every_kind_of_change_arrives_and_is_merged_with_the_users_own() {
    let home = repository_with(
        r"accept; sed -i s/9/nine/ list; rm old; mkdir old; echo x > old/a; rm -r folder; printf '\0\1' > folder
          ln -s list link; chmod +x tool; printf 'caf\xe9\n' > $'caf\xe9'; echo two >> dos.bat; finish Done.",
    );
    home.run(r"mkdir -p folder/deep; echo x > folder/deep/a; echo x > tool; echo '*.bat eol=crlf' > .gitattributes; printf 'one\r\n' > dos.bat").ok();
    let (run, result) = in_worktree(&home, "");
    home.run("sed -i s/1/one/ list; chmod 600 list").ok();
    let index = fs_err::read(home.path("project/.git/index")).unwrap();

    let applied = home.run(&format!("cd ~ && wb-dispatch apply {run}")).ok().record();
    assert_eq!(applied["root"], home.project().to_str().unwrap());
    assert_eq!(home.read("project/list"), "one\n2\n3\n4\n5\n6\n7\n8\nnine\n");
    assert_eq!(home.read("project/dos.bat"), "one\r\ntwo\r\n");
    home.run(&format!(
        "diff -r --no-dereference -x .git -x list -x dos.bat . {} && test -x tool",
        text(&result["worktree"])
    ))
    .ok();
    assert!(home.run("ls -l list").stdout.starts_with("-rw-------"));
    assert!(fs_err::read(home.path("project/.git/index")).unwrap() == index, "something was staged");

    let once = home.run(LISTING).stdout;
    home.run(&format!("wb-dispatch apply {run}")).ok();
    assert_eq!(home.run(LISTING).stdout, once);
}

#[test]
fn a_conflict_of_any_kind_changes_nothing() {
    let home = repository_with(
        "accept; echo x > a; sed -i s/5/five/ list; rm old; mkdir new; echo x > new/file; echo x > b.log; git add -f b.log; finish Done.",
    );
    let (run, _) = in_worktree(&home, "");
    for (own_change, path) in [
        ("sed -i s/5/V/ list", "list"),
        ("rm list", "list"),
        ("echo kept >> old", "old"),
        ("echo ignored > b.log", "b.log"),
        ("touch new", "new/file"),
        ("ln -s ~/tmp new", "new/file"),
        ("mkdir -p new/file; touch new/file/own.log", "new/file"),
    ] {
        let before =
            home.run(&format!("git checkout -q . && git clean -qfdx && {own_change} && {LISTING}")).ok().stdout;
        let refused = home.run(&format!("wb-dispatch apply {run}")).exits(1).error();
        assert_mentions(&refused["message"], &format!("a conflict in {path}"));
        assert_eq!(home.run(LISTING).stdout, before, "{own_change}");
    }
}

#[test]
fn sparse_and_sha256_repositories_work_too() {
    let home = repository_with("accept; echo more >> in/a; test ! -e out && finish Done.");
    home.run("rm -rf .git; git init -q --object-format=sha256; mkdir in out; echo a > in/a; echo b > out/b").ok();
    home.run("git add -A && git commit -qm Start && git sparse-checkout set --sparse-index in").ok();
    let (run, _) = in_worktree(&home, "");
    assert_eq!(home.run(&format!("wb-dispatch apply {run} >&2 && git status --short")).ok().stdout, " M in/a\n");
}
