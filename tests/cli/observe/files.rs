use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use wb_test_support::Home;

use super::not_current;

#[test]
fn ignore_files_hold_unless_a_file_is_named() {
    let home = Home::new();
    for (name, text) in [(".gitignore", "*.log\n/out\n"), ("src/.ignore", "made.rs\n")] {
        home.write(format!("project/{name}"), text);
    }
    home.run("mkdir out .github; touch out/x .github/ci src/{a.rs,a.log,made.rs}").ok();
    home.git_init();
    assert_eq!(
        home.run("wb-observe files").ok().field("path"),
        [".github/ci", ".gitignore", "src/.ignore", "src/a.rs"]
    );
    assert_eq!(home.run("cd src; wb-observe files 'a.*' a.rs made.rs").ok().field("path"), ["src/a.rs", "src/made.rs"]);
    assert_eq!(home.run("wb-observe files '*.py'").exits(1).error()["code"], "no-match");
    assert_eq!(home.run("wb-observe files src gone").exits(2).stdout, "");
}

#[test]
fn lines_are_followed_and_lists_see_new_files() {
    let home = Home::new();
    home.write("project/a.rs", "one\ntwo\nthree\n");
    home.write("project/doc/x.md", "x");
    let run = home.run("wb-observe files a.rs:2-3").ok();
    assert_eq!((run.field("text"), run.field("title")), (vec!["two\nthree".into()], vec!["a.rs:2-3".into()]));
    let lists = home.run("wb-observe files doc --lists --no-text").ok();
    assert_eq!(lists.field("text"), ["doc/x.md\n", "null"]);
    let seen = run.stdout + &lists.stdout;

    home.write("project/a.rs", "zero\r\none\r\ntwo\r\nthree\r\n");
    assert!(not_current(&home, &seen).is_empty());
    home.run("sed -i s/two/2/ a.rs; touch doc/y.md; rm doc/x.md").ok();
    assert_eq!(not_current(&home, &seen), ["file:a.rs#L2-3 STALE", "glob:doc/** STALE", "file:doc/x.md INVALID"]);
}

#[test]
fn odd_files_are_read_rightly_or_named() {
    let home = Home::new();
    home.write("project/a-utf16", b"\xff\xfeh\0i\0\r\0\n\0");
    home.write("project/b-latin", b"caf\xe9\n");
    home.write("project/c-binary", b"\0\x01\x02");
    home.write(OsStr::from_bytes(b"project/d #1%\xff\x1b[2J"), "text");
    home.run("mkfifo pipe").ok();
    let run = home.run("wb-observe files").ok();
    assert_eq!(run.field("text"), ["hi\n", "null", "null", "text"]);
    assert!(run.field("notText")[1].contains("Latin-1") && run.stderr.contains("pipe"), "{run}");
    assert_eq!(run.field("id")[3], "file:d %231%25%FF%1B[2J");
    assert!(not_current(&home, &run.stdout).is_empty());
    assert!(!home.run("wb-observe files --format text").ok().stdout.contains('\x1b'));
    assert_eq!(home.run("wb-observe files pipe").exits(2).error()["code"], "not-a-file");
}

#[test]
fn leaving_the_project_takes_a_flag_each_time() {
    let home = Home::new();
    home.write("notes", "private");
    home.run("ln -s ../notes link; touch own").ok();
    for operand in ["../notes", "link", "'../n*'"] {
        assert_eq!(home.run(&format!("wb-observe files {operand}")).exits(1).error()["code"], "outside-project");
    }
    assert_eq!(home.run("wb-observe files .").ok().field("path"), ["own"]);
    home.run("wb-observe files --outside link | wb-observe check -").exits(3);
    home.run("wb-observe files --outside link | wb-observe check - --outside").ok();
}
