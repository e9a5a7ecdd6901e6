//! The small pages in `pages/`. Each posts what it saves, and shows it at the next visit.

use std::collections::BTreeMap;
use std::process::Command;

use wb_test_support::rig::installed;
use wb_test_support::{Home, repo_path};

use super::outcome::Data;
use super::person::{Person, labelled};

/// `libraries` is the rig's folder of the npm packages that the pages load.
pub fn serve(home: &Home, port: u16, libraries: &str) -> Command {
    let mut command = home.command("python3");
    command.arg(repo_path("tests/cli/record/chores/pages/server.py"));
    command.arg(port.to_string()).arg(installed(&format!("{libraries}/node_modules")));
    command
}

pub fn read(home: &Home) -> Data {
    let saved: BTreeMap<String, String> = serde_json::from_str(&home.read("project/saved.json")).unwrap();
    let mut data = Data::default();
    for (name, text) in saved {
        data.add(name, text);
    }
    data
}

pub fn save(person: &mut Person<'_>) {
    finish_with(person, "Save");
}

/// Clicks a button, and waits for the page's answer.
pub fn finish_with(person: &mut Person<'_>, button: &str) {
    person.clicks(&labelled("button", button));
    person.sees("document.querySelector('[role=status]').textContent");
}
