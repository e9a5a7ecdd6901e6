//! Versions, names and ids.

use super::*;

#[test]
fn a_change_is_a_new_version_and_equal_content_is_not() {
    let home = project();
    let freeze = || home.run("wb-packet freeze auth src/auth.rs --task Fix").ok().record();
    let first = freeze();
    home.write("project/src/auth.rs", numbered(1..=20).replace('\n', "\r\n"));
    assert_eq!(freeze()["id"], first["id"]);
    home.write("project/src/auth.rs", "changed\n");
    let second = freeze();
    assert_eq!((&first["version"], &second["version"]), (&json!(1), &json!(2)));
    assert!(render(&home, "auth").contains("changed") && render(&home, "auth@1").contains("line 20"));
    assert!(home.run("wb-packet show auth@3").exits(2).stderr.contains("the newest is auth@2"));

    let elsewhere = project().run("wb-packet freeze other src/auth.rs --task Fix").ok().record();
    assert_eq!(elsewhere["hash"], first["hash"]);
}

#[test]
fn names_belong_to_the_project_and_ids_work_anywhere() {
    let home = project();
    let packet = home.run("cd src && wb-packet freeze auth auth.rs").ok().record();
    assert_eq!(of_items(&packet, "sourceRef"), ["file:src/auth.rs"]);
    let (id, path) = (packet["id"].as_str().unwrap(), packet["path"].as_str().unwrap());
    home.run("cd ~/tmp && wb-packet check auth").exits(2);
    for operand in [id, &id[..12], &id[7..], path] {
        assert_eq!(home.run(&format!("cd ~/tmp && wb-packet check {operand}")).ok().field("subject"), [id]);
    }
    home.run("wb-packet show auth | (cd ~/tmp && wb-packet check)").ok();
    assert!(home.run("cd ~/tmp && wb-packet list").ok().records().is_empty());
    assert_eq!(home.run("cd ~/tmp && wb-packet list --all-projects").ok().field("id"), [id]);
}

#[test]
fn worktrees_share_names_and_each_packet_keeps_its_own_tree() {
    let home = project();
    home.run("wb-packet freeze auth src/auth.rs && git worktree add -q ../side && echo x >> ../side/src/auth.rs").ok();
    home.run("cd ../side && wb-packet check auth").ok();
    home.run("wb-packet check auth -C ../side").exits(1);
    let there = home.run("cd ../side && git checkout -q . && wb-packet freeze auth src/auth.rs").ok().record();
    assert_eq!((&there["version"], &there["root"]), (&json!(2), &json!(home.path("side"))));
}

#[test]
fn an_excerpt_becomes_its_whole_message_and_an_edited_one_stays_as_it_is() {
    let home = project();
    let records = session(&home, &["first prompt in full", "second prompt in full"]);
    let records = records.replace(r#""text":"second""#, r#""text":"hidden""#);
    let packet = home.run_with_input("wb-packet freeze p src/main.rs -", records).ok().record();
    assert_eq!(of_items(&packet, "provenance"), ["source", "source", "edited"]);
    assert_eq!(of_items(&packet, "verification"), ["OBSERVED", "OBSERVED", "UNKNOWN"]);
    let text = render(&home, "p");
    assert!(text.contains("first prompt in full") && text.contains("hidden") && !text.contains("second prompt"));

    session(&home, &["first prompt in full", "the edited item stands alone"]);
    home.run("wb-packet check p").ok();
    session(&home, &["rewritten"]);
    home.run("wb-packet check p").exits(1);
}

#[test]
fn a_snapshot_outlives_its_transcript() {
    let home = project();
    let records = session(&home, &["one two", "three four"]);
    home.run_with_input("wb-packet freeze live -", &records).ok();
    let packet = home.run_with_input("wb-packet freeze copy - --snapshot", &records).ok().record();
    fs_err::remove_file(home.path(TRANSCRIPT)).unwrap();
    assert_eq!(home.run("wb-packet check live").exits(3).record()["reasons"].as_array().unwrap().len(), 2);
    home.run("wb-packet check copy").ok();
    assert!(render(&home, "copy").contains("(snapshot; no longer checked)"));
    assert_eq!(home.run("wb-packet refresh copy").ok().record()["id"], packet["id"]);
    home.run_with_input("wb-packet freeze late -", &records).exits(3);
}

#[test]
fn keeping_is_a_mark_outside_the_frozen_file() {
    let home = project();
    let packet = home.run("wb-packet freeze p src").ok().record();
    let before = home.read(packet["path"].as_str().unwrap());
    let kept = home.run("wb-packet freeze p src --keep").ok().record();
    assert_eq!((&packet["kept"], &kept["kept"], &kept["id"]), (&json!(false), &json!(true), &packet["id"]));
    assert_eq!(home.read(packet["path"].as_str().unwrap()), before);
    assert_eq!(home.run("touch src/new && wb-packet refresh p").ok().field("kept"), ["true"]);
    assert_eq!(home.run("wb-packet refresh p --no-keep").ok().field("kept"), ["false"]);
}

#[test]
fn a_refresh_follows_lines_and_expands_globs_again() {
    let home = project();
    home.write("project/docs/a.md", "a\n");
    home.run("wb-packet freeze p src/auth.rs:5-8 docs src/main.rs --text Note --task Fix").ok();
    home.write("project/src/auth.rs", format!("top\n{}", numbered(1..=20).replace("line 6\n", "six\nand more\n")));
    home.run("mv docs/a.md docs/b.md && rm src/main.rs").ok();
    assert!(home.run("wb-packet refresh p").exits(3).stderr.contains("file:src/main.rs: it is gone"));

    let refresh = home.run("wb-packet refresh p --prune").ok();
    assert_eq!(of_items(&refresh.record(), "title"), ["src/auth.rs:6-10", "docs/b.md", "Note"]);
    assert!(refresh.stderr.contains("src/auth.rs:5-8 was edited") && refresh.stderr.contains("left out src/main.rs"));
    assert_eq!(refresh.record()["task"], "Fix");
    assert_eq!(home.run("wb-packet check p >&2 && wb-packet refresh p").ok().field("version"), ["2"]);
}
