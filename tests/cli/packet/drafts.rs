//! `add`, `drop` and `draft`.

use super::*;

#[test]
fn a_freeze_takes_what_the_draft_includes_and_then_its_operands() {
    let home = project();
    home.run("touch a b src/skip.rs && mkdir src/gen && touch src/gen/x.rs").ok();
    home.run(
        "wb-packet add p src --task Fix && wb-packet add p a --available && wb-packet add p src/main.rs --ref --pin",
    )
    .ok();
    let draft = home.run("wb-packet drop p src/skip.rs src/gen").ok().record();
    assert_eq!(of_items(&draft, "state"), ["included", "available", "included", "excluded", "excluded"]);
    let stored = home.files_under(".local/state/wb/drafts").into_values().flatten().collect();
    assert!(!String::from_utf8(stored).unwrap().contains("line 1"));

    let packet = home.run("wb-packet freeze p b").ok().record();
    assert_eq!(of_items(&packet, "title"), ["src/auth.rs", "src/main.rs", "b"]);
    assert_eq!(of_items(&packet, "reference"), ["null", "asked", "null"]);
    assert_eq!((&packet["task"], &packet["items"][1]["pinned"]), (&json!("Fix"), &json!(true)));
    home.run("rm src/skip.rs && touch src/gen/y.rs && wb-packet check p").ok();
    assert_eq!(home.run("wb-packet refresh p").ok().record()["id"], packet["id"]);
}

#[test]
fn items_are_decided_again_by_number_or_title() {
    let home = project();
    home.run("wb-packet add p src/main.rs --text one --pin").ok();
    assert_eq!(of_items(&home.run("wb-packet drop p Note").ok().record(), "pinned"), ["true", "false"]);
    let draft = home.run("wb-packet add p 1 2 --unpin").ok().record();
    assert_eq!(
        (of_items(&draft, "state"), of_items(&draft, "pinned")),
        (vec!["included".into(); 2], vec!["false".into(); 2])
    );
    home.run("wb-packet drop p 1 nothing").exits(1);
    assert_eq!(of_items(&home.run("wb-packet drop p 1 --forget").ok().record(), "title"), ["Note"]);
    home.run("wb-packet draft p --clear").ok();
    home.run("wb-packet draft p").exits(2);
}

#[test]
fn a_vanished_item_is_reported_and_not_lost() {
    let home = project();
    home.run("wb-packet add p src/main.rs src/auth.rs:3-4 && mv src/main.rs . && sed -i.old 1d src/auth.rs").ok();
    assert_eq!(of_items(&home.run("wb-packet draft p").ok().record(), "problem"), ["it is gone", "null"]);
    assert!(home.run("wb-packet freeze p").exits(3).stderr.contains("src/main.rs"));
    assert_eq!(home.run("cd src && wb-packet drop p main.rs").ok().field("items/0/state"), ["excluded"]);
    let packet = home.run("mv main.rs src && wb-packet add p 1 >&2 && wb-packet freeze p").ok().record();
    assert_eq!(of_items(&packet, "title"), ["src/main.rs", "src/auth.rs:2-3"]);
}

#[test]
fn the_same_lines_are_one_item_and_the_same_text_under_two_titles_is_two() {
    let home = project();
    home.run("wb-packet add p src/auth.rs:3-4 && echo ok | wb-packet add p --stdin-text Unit").ok();
    home.write("project/src/auth.rs", numbered(2..=20));
    let packet = home.run("echo ok | wb-packet freeze p src/auth.rs:2-3 --stdin-text Rig").ok().record();
    assert_eq!(of_items(&packet, "title"), ["src/auth.rs:2-3", "Unit", "Rig"]);
}

#[test]
fn additions_at_once_are_all_kept() {
    let home = project();
    home.run("for n in $(seq 10); do wb-packet add p --text \"note $n\" & done; wait").ok();
    assert_eq!(of_items(&home.run("wb-packet draft").ok().record(), "title").len(), 10);
}
