//! Status, diffs, logs and file lists, compared with Git's own in every kind of repository.

use wb_test_support::Home;

use super::not_current;

const FILES: &str = r#"
    mkdir -p in/deep in/build out
    for name in in/a in/deep/b in/gone in/kind in/mode in/touched in/unstaged 'in/sp ace' in/潮 out/c; do
        seq 12 | sed "s|^|$name |" > "$name"
    done
    printf '\0\1' > in/binary; printf '\0\2' > in/same-binary; echo plan > in/build/plan; echo kept > in/kept.log
    printf '*.log\nbuild/\n!wanted.log\n' > .gitignore
    git add -f . && git commit -qm One && git branch start
    echo two >> out/c && git commit -qam 'Two' -m 'With a body.'
"#;

const EDITS: &str = r#"
    echo more | tee -a in/a 'in/sp ace' in/潮 in/binary in/build/plan > /dev/null
    git mv in/deep/b in/moved && echo more >> in/moved
    rm in/gone; ln -sf a in/kind; chmod +x in/mode; git rm -q --cached in/unstaged
    touch -d '1 hour ago' in/touched in/same-binary
    echo staged > in/staged && git add in/staged && echo again >> in/staged
    echo intended > in/intended && git add -N in/intended
    mkdir in/new; echo new | tee in/new/file in/x.log in/wanted.log in/build/made in/-p > /dev/null; touch in/empty
"#;

/// A project made by `git init OPTIONS`, changed by `setup`, and then edited in every way.
fn repository(options: &str, setup: &str) -> Home {
    repository_in(Home::new(), options, setup)
}

fn repository_in(home: Home, options: &str, setup: &str) -> Home {
    home.write(".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n[protocol \"file\"]\nallow = always\n");
    home.run(&format!("set -e\ngit init -q -b main {options}\n{FILES}\n{setup}\n{EDITS}")).ok();
    home
}

/// Git's answer, taken on a copy of the index, because Git would bring the real one up to date.
fn git(home: &Home, line: &str) -> String {
    let copy = "cp -p \"$(git rev-parse --git-path index)\" ~/index && export GIT_INDEX_FILE=~/index";
    home.run(&format!("{copy} && {line}")).ok().stdout
}

fn sorted(lines: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut lines: Vec<_> = lines.into_iter().map(|line| line.to_string()).collect();
    lines.sort();
    lines
}

#[track_caller]
fn assert_status_agrees(home: &Home, wb: &str) {
    let status = home.run(&format!("{wb} git")).ok().record();
    let ours = status["text"].as_str().unwrap().lines().filter(|line| !line.contains(": "));
    let theirs = git(home, "git -c core.quotePath=false status --porcelain -uall").replace('"', "");
    assert_eq!(sorted(ours), sorted(theirs.lines()));
    assert_eq!(status["head"], git(home, "git rev-parse HEAD").trim());
    assert_eq!(status["branch"], git(home, "git branch --show-current").trim());
}

#[track_caller]
fn assert_diff_agrees(home: &Home, arguments: &str, theirs: &str) {
    let diff = home.run(&format!("wb-observe git --diff {arguments}")).ok().record();
    assert_eq!(diff["text"], git(home, theirs), "{theirs}");
    let names = git(home, &format!("{theirs} --name-only -z"));
    assert_eq!(diff["files"], serde_json::json!(names.split_terminator('\0').collect::<Vec<_>>()), "{theirs}");
    let numbers = git(home, &format!("{theirs} --numstat"));
    let added: u64 = numbers.lines().filter_map(|line| line.split('\t').next()?.parse::<u64>().ok()).sum();
    // Git prints a line for a submodule with uncommitted changes, and does not count it.
    let dirty = diff["text"].as_str().unwrap().matches("\n-Subproject commit").count() as u64;
    assert_eq!(diff["insertions"], added + dirty, "{theirs}");
}

/// The regular files that Git tracks or would offer to add, here and in submodules.
#[track_caller]
fn assert_files_agree(home: &Home, wb: &str) {
    let list = "git -c core.quotePath=false ls-files -co --exclude-standard";
    let inner = format!("git submodule foreach -q '{list} | sed \"s|^|$sm_path/|\"'");
    let all = home.run(&format!("{list} && {inner}")).ok().stdout;
    let is_regular = |name: &&str| home.project().join(name).symlink_metadata().is_ok_and(|found| found.is_file());
    let mut theirs = sorted(all.lines().filter(is_regular));
    theirs.dedup();
    assert_eq!(sorted(home.run(&format!("{wb} files --no-text")).ok().field("path")), theirs);
}

#[track_caller]
fn assert_all_agrees(home: &Home) {
    let everything = "wb-observe git && wb-observe git --diff --untracked --log 2 && wb-observe files --lists";
    let before = home.files_under("");
    let seen = home.run(everything).ok().stdout;
    assert!(not_current(home, &seen).is_empty());
    assert!(before == home.files_under(""), "something was written");

    assert_status_agrees(home, "wb-observe");
    assert_files_agree(home, "wb-observe");
    for rev in ["HEAD", "start", "start..main", "start...HEAD", "start.."] {
        assert_diff_agrees(home, rev, &format!("git diff {rev}"));
    }
    let add_untracked = "git ls-files -oz --exclude-standard | git add -N --pathspec-from-file=- --pathspec-file-nul";
    assert_diff_agrees(home, "--untracked", &format!("{add_untracked} && git diff HEAD"));
    let log = home.run("wb-observe git --log 9").ok();
    assert_eq!(log.field("commit"), git(home, "git log --format=%H").lines().collect::<Vec<_>>());
    assert_eq!(log.field("title"), git(home, "git log --format=%s").lines().collect::<Vec<_>>());

    home.run("echo later >> in/build/plan && echo later > in/later").ok();
    let stale = ["git:status", "git:diff/HEAD#untracked", "glob:**", "file:in/build/plan"];
    assert_eq!(not_current(home, &seen), stale.map(|subject| format!("{subject} STALE")));
}

macro_rules! agree_with_git {
    ($($name:ident: $options:literal, $setup:literal;)*) => {$(
        #[test]
        fn $name() {
            assert_all_agrees(&repository($options, $setup));
        }
    )*};
}

agree_with_git! {
    plain: "", "";
    sha256: "--object-format=sha256", "";
    separate_git_folder: "--separate-git-dir=../elsewhere", "";
    split_index: "", "git config core.splitIndex true; git update-index --split-index";
    sparse_checkout: "", "git sparse-checkout set in";
    sparse_index: "", "git sparse-checkout set --sparse-index in";
    many_files: "", "git config feature.manyFiles true; git update-index --index-version 4; git status -s";
    linked_worktree: "", "git checkout -q --detach; cd; mv project first; git -C first worktree add -q ../project main
        cd project";
    submodule: "--object-format=sha256", "git clone -q . ../lib; git submodule add -q -f ~/lib lib.log
        git commit -qm Lib; echo more | tee -a lib.log/in/{a,new,y.log} > /dev/null";
    clean_filter: "", "git config filter.rot.clean 'tr a-z n-za-m'; git config filter.rot.smudge 'tr a-z n-za-m'
        echo 'in/** filter=rot' > .gitattributes; git add --renormalize .; git add .; git commit -qm Filter";
    line_endings_and_encodings: "", "printf 'crlf text eol=crlf\nwide working-tree-encoding=UTF-16\n' > .gitattributes
        printf 'a\\r\\n' > crlf; printf '\\xff\\xfea\\0\\n\\0' > wide; git add .; git commit -qm Text
        printf 'b\\r\\n' >> crlf; printf 'b\\0\\n\\0' >> wide";
    replaced_commit: "", "git replace start $(git commit-tree -m Replaced 'start^{tree}')";
    excludes_from_an_include: "", "printf 'file\\n*.PRIVATE\\ntouched\\n' > ~/personal; touch in/a.private
        git config -f ~/included core.excludesFile '~/personal'; git config include.path ~/included
        git config core.ignoreCase true; echo empty >> .git/info/exclude";
    patterns_that_globs_read_otherwise: "", "printf '{p,q}\\nn[[:digit:]]\\n\\xff\\nlate\\n/top\\n' > in/.gitignore
        mkdir in/sub; touch in/{p,q,n1,nx,late,top,sub/top} 'in/{p,q}'";
}

/// These need Git LFS and Git 2.45, the first with reftables.
mod rig {
    use super::*;

    #[test]
    #[ignore = "rig"]
    fn reftable() {
        let home = Home::new();
        let git = wb_test_support::rig::installed("git/env/bin/git");
        home.install_script("git", &format!("exec '{}' \"$@\"", git.display()));
        let home = repository_in(home, "--ref-format=reftable", "");
        assert_all_agrees(&home);
        home.run("git add -A && git commit -qm Three").ok();
        home.run("git revert --no-commit HEAD").ok();
        assert_eq!(home.run("wb-observe git").ok().field("operation"), ["revert"]);
    }

    #[test]
    #[ignore = "rig"]
    fn large_file_storage() {
        let setup = "git lfs install --skip-repo; git lfs track '*.csv'; seq 5000 | tee same.csv > edited.csv
            git add .; git commit -qm Tables; touch -d '1 hour ago' same.csv; echo 0 >> edited.csv; rm -r .git/hooks";
        assert_all_agrees(&repository("", setup));
    }
}

#[test]
fn conflicts_have_gits_letters_with_or_without_git() {
    let home = repository("", "");
    home.run(
        "set -e; git add -A; git commit -qm Base; git checkout -qb topic
         echo theirs | tee in/both in/a in/mode; git rm -q in/touched; git add -A; git commit -qm Theirs
         git checkout -q main; echo ours | tee in/both in/a in/touched; git rm -q in/mode; git add -A; git commit -qm Ours",
    )
    .ok();
    home.run("git merge -q topic").exits(1);
    assert_status_agrees(&home, "wb-observe");
    assert_status_agrees(&home, &without_git());
    assert_diff_agrees(&home, "", "git diff HEAD");
}

/// `wb-observe`, on a machine where Git is not installed.
fn without_git() -> String {
    format!("PATH={} wb-observe", wb_test_support::bin_dir().display())
}

#[test]
fn without_git_a_plain_repository_is_read_and_any_other_is_refused() {
    let home = repository("", "");
    let wb = without_git();
    assert_status_agrees(&home, &wb);
    assert_files_agree(&home, &wb);
    // The two word the rename differently, and what was seen without Git still holds with it.
    let seen = home.run(&format!("{wb} git && {wb} git --diff --untracked --log 2")).ok().stdout;
    assert!(not_current(&home, &seen).is_empty());
    home.run("echo later >> in/moved").ok();
    assert_eq!(not_current(&home, &seen), ["git:status STALE", "git:diff/HEAD#untracked STALE"]);

    home.run("echo 'a filter=crypt' > in/.gitattributes").ok();
    for home in [home, repository("--object-format=sha256", "")] {
        let error = home.run(&format!("{wb} git --diff")).exits(2).error();
        assert!(error["hint"].as_str().unwrap().contains("install Git"), "{error}");
    }
}

#[test]
fn a_filter_that_fails_shows_no_plain_text() {
    let home = repository("", "echo 'a filter=crypt' > in/.gitattributes; git config filter.crypt.clean false");
    let run = home.run("wb-observe git --diff").exits(2);
    assert!(run.stdout.is_empty() && run.stderr.contains("filter"), "{run}");
}

#[test]
fn settings_and_variables_run_nothing_and_change_no_diff() {
    let home = repository("", "git clone -q . ../other");
    let everything = "{ wb-observe git && wb-observe git --diff --untracked --log 2 && wb-observe files; }";
    let expected = home.run(everything).ok().field("text");
    home.install_script("trap", "touch ~/ran");
    home.run(
        "set -e; cp ~/bin/trap .git/hooks/post-index-change; echo '* diff=own' > .git/info/attributes
         for key in core.fsmonitor core.pager diff.external diff.own.command diff.own.textconv gpg.program; do
             git config $key ~/bin/trap
         done
         for key in diff.noprefix log.showSignature diff.suppressBlankEmpty; do git config $key true; done
         git config color.ui always; git config diff.context 9; git config core.abbrev 12
         git config status.showUntrackedFiles no; git config status.renames false; git config core.quotePath false",
    )
    .ok();
    let variables =
        "GIT_DIR=~/other/.git GIT_INDEX_FILE=~/none GIT_EXTERNAL_DIFF=trap GIT_DIFF_OPTS=-u0 GIT_TRACE=~/ran";
    assert_eq!(home.run(&format!("export {variables}; {everything}")).ok().field("text"), expected);
    assert!(!home.path("ran").exists());
}

#[test]
fn a_revision_is_never_an_option() {
    let home = repository("", "");
    for rev in ["--output=../written", "-p", "HEAD..--output=../written", "--all...HEAD", "^HEAD", "HEAD:in/a", "in/a"]
    {
        assert_eq!(
            home.run(&format!("wb-observe git --diff='{rev}'")).exits(2).error()["code"],
            "bad-revision",
            "{rev}"
        );
    }
    assert!(!home.path("written").exists());
    assert_diff_agrees(&home, ":/One", "git diff start");
}

#[test]
fn a_partial_clone_fetches_nothing() {
    let home = repository("", "git config uploadpack.allowFilter true");
    home.run("git clone -q --filter=blob:none file://$PWD ../partial").ok();
    let before = home.files_under("partial");
    let error = home.run("wb-observe git -C ../partial --diff HEAD~1").exits(2).error();
    assert!(error["hint"].as_str().unwrap().contains("never fetches"), "{error}");
    assert!(before == home.files_under("partial"));
}

#[test]
fn a_damaged_repository_is_not_taken_for_the_one_round_it() {
    let home = repository("", "mkdir -p inner/.git; echo nonsense > inner/.git/HEAD");
    assert_eq!(home.run("wb-observe git -C inner").exits(2).error()["code"], "git");
}

#[test]
fn a_damaged_branch_is_not_taken_for_a_new_one() {
    let home = repository("", "");
    home.write("project/.git/refs/heads/main", "nonsense\n");
    assert_eq!(home.run("wb-observe git --diff").exits(2).error()["code"], "git");
}

#[test]
fn safe_directory_decides_whether_another_users_repository_is_read() {
    let home = repository("", "");
    let files = home.run("wb-observe files --no-text").ok().field("path");
    home.install_script("git", "GIT_TEST_ASSUME_DIFFERENT_OWNER=1 PATH=/usr/bin:/bin exec git \"$@\"");
    let error = home.run("wb-observe git").exits(2).error();
    assert!(error["hint"].as_str().unwrap().contains("safe.directory"), "{error}");
    assert_eq!(home.run("wb-observe files --no-text").ok().field("path"), files);
    home.run("git config --global safe.directory '*'").ok();
    assert_status_agrees(&home, "wb-observe");
}
