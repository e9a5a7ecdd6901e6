//! A fact whose evidence has changed says so wherever it reaches a model.

use super::*;

const MARK: &str = "This may no longer hold. Since it was noted, file:datum.ini has changed.";

/// A pinned fact that rests on `datum.ini`, and its id.
fn pinned_fact() -> (Home, String) {
    let home = Home::new();
    home.write("project/datum.ini", "datum = chart\n");
    let id =
        home.run("wb-observe files datum.ini | wb-memory note 'Depths are below chart datum' -").field("id").remove(0);
    home.run(&format!("wb-thread new tides --goal 'Print tide tables' && wb-memory pin {id}")).ok();
    (home, id)
}

#[test]
fn every_way_to_a_model_carries_the_mark() {
    let (home, _) = pinned_fact();
    let ways = [
        "wb-thread context tides --format text",
        "wb-memory search depths",
        "wb-packet freeze new - < ../fact > /dev/null && wb-packet render new",
        "wb-packet refresh old > /dev/null && wb-packet render old",
    ];
    home.run("wb-memory search depths | tee ../fact | wb-packet freeze old -").ok();
    let is_marked = |line: &&str| {
        let text = home.run(line).ok().stdout;
        assert!(text.contains("Depths are below chart datum"), "{line}");
        text.contains(MARK)
    };
    assert!(!ways.iter().any(is_marked));

    home.write("project/datum.ini", "datum = mean\n");
    home.run("wb-packet check old").exits(1);
    home.run("wb-observe check ../fact").exits(1);
    assert!(ways.iter().all(is_marked));
    home.run("wb-memory search depths | wb-observe check -").ok();

    home.run("wb-observe files datum.ini | wb-memory note 'Depths are below chart datum' -").ok();
    assert!(!ways.iter().any(is_marked));
}

#[test]
fn a_stale_pinned_fact_asks_for_attention_until_it_is_unpinned() {
    let (home, id) = pinned_fact();
    assert!(home.run("wb-attention list").records().is_empty());
    home.run("rm datum.ini").ok();
    let item = home.run("wb-attention list --here").record();
    assert_eq!(item["kind"], "fact-stale");
    assert_eq!(item["text"], "file:datum.ini has gone or can't be checked");
    assert_eq!(item["title"], "Depths are below chart datum");
    assert_eq!(home.run("wb-attention status --format jsonl").field("text"), ["1 stale fact"]);
    assert_eq!(
        home.run(&format!("wb-memory pin --remove {id} > /dev/null && wb-attention status --format jsonl"))
            .field("text"),
        [""]
    );
}

#[test]
fn doubt_passes_to_a_fact_that_rests_on_another_even_in_a_circle() {
    let (home, id) = pinned_fact();
    let second = home.run(&format!("wb-memory show {id} | wb-memory note 'Add the tide' -")).field("id").remove(0);
    let line = format!(
        "(wb-memory show {second}; wb-observe files datum.ini) | wb-memory note 'Depths are below chart datum' -"
    );
    home.run(&line).ok();
    assert_eq!(home.run("wb-memory search").field("currentness"), ["CURRENT"; 2]);
    home.write("project/datum.ini", "datum = mean\n");
    assert_eq!(home.run("wb-memory search").field("currentness"), ["STALE"; 2]);
}

#[test]
fn a_fact_is_not_current_if_its_evidence_lies_too_deep_to_be_checked() {
    let (home, mut id) = pinned_fact();
    for link in 1..=16 {
        id = home.run(&format!("wb-memory show {id} | wb-memory note 'Buoy {link} is red' -")).field("id").remove(0);
    }
    // No fact can be put on top of so long a chain, but one can be put under it.
    home.run("wb-observe files datum.ini | wb-memory note 'The datum is set' - | wb-memory show - > ../base").ok();
    home.run("wb-memory note 'Depths are below chart datum' - < ../base").ok();
    home.write("project/datum.ini", "datum = mean\n");
    let currentness = home.run("wb-memory search -n 50").field("currentness");
    assert_eq!(currentness.len(), 18);
    assert!(currentness.iter().all(|one| one != "CURRENT"), "{currentness:?}");
}

#[test]
fn a_note_is_found_whether_or_not_it_is_in_the_index_of_notes() {
    let (home, _) = pinned_fact();
    home.run("for n in $(seq 32); do wb-memory note \"Buoy $n is red\"; done; wb-thread context tides").ok();
    assert!(home.path(".cache/wb/memory/facts-of-notes").exists());
    home.write("project/datum.ini", "datum = mean\n");
    assert!(home.run("wb-thread context tides").stdout.contains(MARK));
    home.run("wb-observe files datum.ini | wb-memory note 'Depths are below chart datum' -").ok();
    assert!(!home.run("wb-thread context tides").stdout.contains(MARK));
}
