//! `CURRENT`, `STALE` and `INVALID`.

use wb_core::Validity;
use wb_store::Places;

use super::*;

#[test]
fn each_source_that_changed_or_vanished_is_named() {
    let home = project();
    home.run("wb-packet freeze p src/auth.rs src/main.rs --text note && wb-packet freeze q --task Ask").ok();
    home.run("touch src/* && wb-packet check --all").ok();
    home.run("echo more >> src/auth.rs && wb-packet check p").exits(1);
    assert!(home.run("wb-packet render p").ok().stderr.contains("p@1 is STALE"));
    let run = home.run("rm src/main.rs && wb-packet check --all --format text").exits(3);
    assert_eq!(run.stdout, "INVALID p@1\n  src/auth.rs  it has changed\n  src/main.rs  it is gone\nCURRENT q@1\n");
    home.run("git checkout -q . && wb-packet check p q").ok();
}

#[test]
fn lines_are_checked_by_their_content() {
    let home = project();
    home.run("wb-packet freeze p src/auth.rs:5-8").ok();
    home.write("project/src/auth.rs", format!("new\nnewer\n{}", numbered(4..=8)));
    home.run("wb-packet check p").ok();
    home.write("project/src/auth.rs", numbered(1..=20).replace("line 7", "seven"));
    let check = home.run("wb-packet check p").exits(1);
    assert_eq!(check.field("reasons/0/sourceRef"), ["file:src/auth.rs#L5-8"]);
}

#[test]
fn a_new_matching_file_makes_a_glob_stale() {
    let home = project();
    home.write("project/.gitignore", "*.log\n");
    home.run("wb-packet freeze glob 'src/*.rs' && wb-packet freeze folder src && touch src/ignored.log").ok();
    home.run("wb-packet check --all").ok();
    assert_eq!(
        home.run("touch src/a.md && wb-packet check glob folder").exits(1).field("validity"),
        ["CURRENT", "STALE"]
    );
    let check = home.run("touch src/new.rs && wb-packet check glob").exits(1);
    assert_eq!(check.field("reasons/0/message"), ["a new file matches: src/new.rs"]);
}

#[test]
fn a_copy_of_a_frozen_file_is_checked_in_the_project_round_it() {
    let home = project();
    let packet = home.run("wb-packet freeze p src/auth.rs").ok().record();
    home.run(&format!("git clone -q . ../clone && cp {} ../clone/src/p.jsonl", packet["path"])).ok();
    home.run("echo x >> src/auth.rs && wb-packet check ../clone/src/p.jsonl").ok();
    home.run("wb-packet show ../clone/src/p.jsonl | wb-packet check -").ok();
    home.run("wb-packet check ../clone/src/p.jsonl -C .").exits(1);
}

#[test]
fn the_last_check_of_a_newest_version_is_recorded() {
    let home = project();
    let failed = || wb_packet::failed_checks(&Places::in_home(home.root()));
    home.run("wb-packet freeze p src/auth.rs --keep && git clone -q . ../clone && rm ../clone/src/auth.rs").ok();
    let id = home.run("wb-packet list").field("id").remove(0);
    home.run(&format!("wb-packet check {id} -C ../clone")).exits(3);
    assert_eq!(failed(), []);

    home.run("echo x >> src/auth.rs && wb-packet check p").exits(1);
    let first = failed();
    assert_eq!((first.len(), first[0].validity, first[0].kept), (1, Validity::Stale, true));
    home.run("wb-packet check p").exits(1);
    assert_eq!(failed(), first);

    home.run("wb-packet refresh p && wb-packet check p@1").exits(1);
    assert_eq!(failed(), []);
}

#[test]
fn checks_can_be_piped_to_refresh() {
    let home = project();
    home.run("wb-packet freeze p src/auth.rs --lock p.lock && wb-packet freeze q src/main.rs").ok();
    home.write("project/src/auth.rs", "changed\n");
    let checks = home.run("wb-packet check p q p.lock").exits(1).stdout;
    assert_eq!(home.run_with_input("wb-packet refresh -", &checks).ok().field("version"), ["2", "1", "null"]);
    home.run("wb-packet check p q p.lock").ok();
    assert_eq!(home.run_with_input("wb-packet rm -", &checks).exits(2).error()["code"], "not-a-packet");
}
