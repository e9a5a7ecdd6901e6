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

#[test]
fn a_twin_whose_changes_are_all_there_already_is_removed_freely() {
    let home = repository_with("accept; git mv old Old; finish Done.");
    let [(first, _), (second, _)] = [(); 2].map(|()| in_worktree(&home, ""));
    home.run(&format!("wb-dispatch apply {first} && wb-dispatch rm {second} && grep -q old Old")).ok();
}

#[test]
fn a_merge_under_way_is_copied_as_it_stands_and_can_be_resolved() {
    let home = repository_with("accept; grep -q '^<<<<' old; echo both > old; finish Done.");
    home.run("git checkout -qb other; echo a > old; git commit -qam A; git checkout -q main; echo b > old; git commit -qam B").ok();
    home.run("git merge other").exits(1);
    let (run, _) = in_worktree(&home, "");
    assert_eq!(
        home.run(&format!("wb-dispatch apply {run} >&2 && cat old && git status --short")).ok().stdout,
        "both\nUU old\n"
    );
}

#[test]
fn work_in_a_submodule_is_neither_half_applied_nor_deleted() {
    let home = repository_with("accept; echo 10 >> list; echo more >> sub/old; finish Done.");
    home.run("git config --global protocol.file.allow always; git clone -q . ~/library").ok();
    home.run("git submodule -q add ~/library sub && git commit -qm Sub").ok();
    super::configure(&home, "worktree.prepare = 'git submodule update --init'");
    let (run, result) = in_worktree(&home, "");
    assert_eq!(result["changesNote"], "changes inside sub are not seen");
    for verb in ["apply", "rm"] {
        assert_mentions(&home.run(&format!("wb-dispatch {verb} {run}")).exits(1).error()["message"], "sub ");
    }
    home.run(&format!("git -C {}/sub checkout -q .", text(&result["worktree"]))).ok();
    let status = format!(
        "wb-dispatch apply {run} >&2 && wb-dispatch rm {run} >&2 && git status --short && git worktree list | wc -l"
    );
    assert_eq!(home.run(&status).ok().stdout, " M list\n1\n");
}
