//! `freeze --lock`, and checking it in another clone.

use super::*;

#[test]
fn a_lock_file_checks_and_refreshes_in_a_crlf_clone_with_no_state() {
    let home = project();
    home.write("project/docs/note.md", "Design\n");
    let records = session(&home, &["private words"]);
    let line = "wb-packet freeze p - src/auth.rs:5-8 docs --text typed --task Secret --lock docs/p.lock";
    assert!(home.run_with_input(line, records).ok().stderr.contains("leaves out 1 item"));
    let lock = home.read("project/docs/p.lock");
    for absent in ["line 5", "Design", "typed", "Secret", "history:", home.root().to_str().unwrap()] {
        assert!(!lock.contains(absent), "{absent} is in {lock}");
    }
    wb_test_support::schemas::assert_valid(&serde_json::from_str(&lock).unwrap());
    home.run("wb-packet check p docs/p.lock && git add -A && git commit -qm Lock").ok();
    home.run("git clone -q -c core.autocrlf=true . ../clone && rm -r ../.local src").ok();
    assert!(home.read("clone/docs/p.lock").contains("\r\n"));

    let in_clone = |line: &str| home.run(&format!("cd ../clone && {line}"));
    home.write("clone/src/auth.rs", numbered(3..=9).replace('\n', "\r\n"));
    in_clone("wb-packet check docs/p.lock").ok();
    in_clone("echo new > docs/new.md && wb-packet check docs/p.lock").exits(1);
    in_clone("wb-packet refresh docs/p.lock && wb-packet check docs/p.lock").ok();
    let lock = home.read("clone/docs/p.lock");
    assert!(lock.contains("file:docs/new.md") && lock.contains("file:src/auth.rs#L3-6"), "{lock}");

    in_clone("rm src/auth.rs && wb-packet refresh docs/p.lock").exits(3);
    assert_eq!(home.read("clone/docs/p.lock"), lock);
    in_clone("wb-packet refresh docs/p.lock --prune").ok();
    assert!(home.files_under(".local").is_empty());
}

#[test]
fn a_lock_file_replaces_no_other_file_and_reaches_nothing_outside() {
    let home = project();
    assert_eq!(home.run("wb-packet freeze p src --lock src/main.rs").exits(2).error()["code"], "not-a-lock-file");
    home.run("wb-packet freeze p src/main.rs --lock p.lock && cp src/main.rs ../main.rs").ok();
    let lock = home.read("project/p.lock");
    home.write("project/p.lock", lock.replace("file:src/", "file:../"));
    home.run("wb-packet check p.lock").exits(3);
    home.run("wb-packet refresh p.lock").exits(1);
    home.write("project/p.lock", format!("<<<<<<< HEAD\n{lock}"));
    home.run("wb-packet check p.lock").exits(3);
}
