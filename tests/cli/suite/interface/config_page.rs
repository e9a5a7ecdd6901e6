//! doc/config.md has every setting and variable, and no other.

use std::collections::BTreeSet;

use wb_test_support::Home;

use super::{settings, variables};
use crate::suite::manual::Page;

/// The cells of each row that starts with code, in the tables of a section.
fn rows(heading: &str) -> Vec<Vec<String>> {
    let section = Page::read("doc/config.md").section(heading);
    let rows = section.text.lines().filter_map(|line| line.strip_prefix("| ").filter(|row| row.starts_with('`')));
    rows.map(|row| row.split(" | ").map(str::to_owned).collect()).collect()
}

fn code_in(cell: &str) -> impl Iterator<Item = String> {
    cell.split('`').skip(1).step_by(2).map(str::to_owned)
}

#[track_caller]
fn assert_lists(heading: &str, all: &BTreeSet<String>) {
    let listed: BTreeSet<_> = rows(heading).iter().flat_map(|row| code_in(&row[0])).collect();
    let (missing, stray): (Vec<_>, Vec<_>) = (all.difference(&listed).collect(), listed.difference(all).collect());
    assert!(missing.is_empty() && stray.is_empty(), "doc/config.md lacks {missing:?}, and wb lacks {stray:?}");
}

#[test]
fn it_lists_every_setting() {
    assert_lists("Settings", &settings::all());
}

#[test]
fn it_lists_every_variable() {
    assert_lists("Variables", &variables::all());
}

#[test]
fn its_examples_and_defaults_are_accepted() {
    let home = Home::new();
    let has_a_value = |row: &Vec<String>| row[1].starts_with('`') && !row[0].contains("prices");
    let as_toml = |row: Vec<String>| format!("{} = {}", row[0].trim_matches('`'), row[1].trim_matches('`'));
    let defaults: Vec<_> = rows("Settings").into_iter().filter(has_a_value).map(as_toml).collect();
    assert!(defaults.len() > 10, "{defaults:?}");
    for toml in defaults.into_iter().chain(Page::read("doc/config.md").blocks("toml")) {
        assert_eq!(settings::refusal(&home, &toml), None, "{toml}");
    }
}
