//! Crowds and damage.

use wb_test_support::Home;

use super::{found, note, show, transcript, user};

#[test]
fn many_writers_at_once_lose_nothing() {
    let home = Home::new();
    transcript(&home, "s1", &[user("[memory fact] Shared")]);
    let id = home.run("wb-memory search").field("id").remove(0);
    let one = format!(r#"wb-memory note "Fact $0" | wb-memory pin - && wb-memory use {id}"#);
    home.run(&format!("seq 16 | xargs -P 16 -n 1 sh -c '{one}'")).ok();
    assert_eq!(found(&home, "--pinned").len(), 16);
    assert_eq!(show(&home, &id)["uses"], 16);
}

#[test]
fn search_answers_when_nothing_can_be_written() {
    let home = Home::new();
    transcript(&home, "s1", &[user("[memory fact] Typed")]);
    home.run("wb-history index").ok();
    let run = home.run("WB_FAULT=read-only:1 wb-memory search").ok();
    assert_eq!(run.field("statement"), ["Typed"]);
    assert!(run.stderr.contains("packets may lag"), "{run}");
}

#[test]
fn a_damaged_note_is_reported_and_its_neighbours_are_read() {
    let home = Home::new();
    note(&home, "Spoilt", "");
    note(&home, "Whole", "");
    home.run("truncate -s 20 $(grep -l Spoilt ~/.local/state/wb/memory/notes/*)").ok();
    let run = home.run("wb-memory search").ok();
    assert_eq!(run.field("statement"), ["Whole"]);
    assert!(run.stderr.contains("a note is left out") && run.stderr.contains("/notes/"), "{run}");
}
