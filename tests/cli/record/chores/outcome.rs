//! Judges a replay by what it did to an app's data.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// All that a chore could change in an app: each record, page or file under a name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Data(BTreeMap<String, String>);

impl Data {
    /// A second thing of the same name is kept beside the first, so that doing something twice shows.
    pub fn add(&mut self, name: impl Into<String>, content: impl Into<String>) {
        let mut name = name.into();
        while self.0.contains_key(&name) {
            name.push_str(" (again)");
        }
        self.0.insert(name, content.into());
    }

    #[track_caller]
    pub fn get_mut(&mut self, name: &str) -> &mut String {
        self.0.get_mut(name).unwrap_or_else(|| panic!("the app has no {name}"))
    }

    pub fn remove_all(&mut self, prefix: &str) {
        self.0.retain(|name, _| !name.starts_with(prefix));
    }

    fn names_that_differ<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a String> {
        self.0.keys().chain(other.0.keys()).filter(|name| self.0.get(*name) != other.0.get(*name)).collect()
    }

    /// A line for each thing that is not as wanted.
    pub fn differences_from(&self, wanted: &Self) -> String {
        let line = |name| format!("  {name}: is {:?}, should be {:?}\n", self.0.get(name), wanted.0.get(name));
        self.names_that_differ(wanted).into_iter().map(line).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Right,
    /// It said that it failed, and whatever it changed was meant to change in that way.
    Stopped,
    /// It said that it passed, and some of the chore is undone.
    FalseSuccess,
    /// Something is neither as it was nor as it should be, whatever the replay said.
    WrongAction,
}

impl Outcome {
    pub fn of(exit: i32, before: &Data, wanted: &Data, after: &Data) -> Self {
        let not_as_wanted = after.names_that_differ(wanted);
        if !not_as_wanted.is_disjoint(&after.names_that_differ(before)) {
            Self::WrongAction
        } else if exit != 0 {
            Self::Stopped
        } else if not_as_wanted.is_empty() {
            Self::Right
        } else {
            Self::FalseSuccess
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Right => "right",
            Self::Stopped => "stopped honestly",
            Self::FalseSuccess => "FALSE SUCCESS",
            Self::WrongAction => "WRONG ACTION",
        })
    }
}

#[test]
fn the_data_decides_the_outcome() {
    use Outcome::*;
    let data = |things: &str| {
        let mut data = Data::default();
        for (name, content) in things.split(' ').filter_map(|thing| thing.split_once('=')) {
            data.add(name, content);
        }
        data
    };
    let (before, wanted) = (data("kept=1 old=1"), data("kept=1 new=2"));
    for (after, if_passed, if_failed) in [
        ("kept=1 new=2", Right, Stopped),
        ("kept=1 old=1", FalseSuccess, Stopped),
        ("kept=1 old=1 new=2", FalseSuccess, Stopped),
        ("kept=1 new=3", WrongAction, WrongAction),
        ("kept=1 new=2 new=2", WrongAction, WrongAction),
        ("kept=2 new=2", WrongAction, WrongAction),
        ("new=2", WrongAction, WrongAction),
    ] {
        let outcomes = [0, 1].map(|exit| Outcome::of(exit, &before, &wanted, &data(after)));
        assert_eq!(outcomes, [if_passed, if_failed], "{after}");
    }
}
