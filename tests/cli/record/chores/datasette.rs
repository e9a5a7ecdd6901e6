//! A data browser: Datasette. It changes nothing, so the downloaded file decides.

use std::process::Command;

use wb_test_support::Home;
use wb_test_support::rig::installed;

use super::app::{App, execute};
use super::chore::Chore;
use super::chore::Variable::{Picked, Typed};
use super::outcome::Data;
use super::person::{Person, labelled, the};

const DATASETTE: App = App { name: "datasette", prepare, serve, read: |_| Data::default() };

const COLUMNS: [&str; 4] = ["id", "bird", "place", "seen"];
const SIGHTINGS: [[&str; 4]; 8] = [
    ["1", "Avocet", "Minsmere", "12"],
    ["2", "Bittern", "Minsmere", "1"],
    ["3", "Avocet", "Titchwell", "40"],
    ["4", "Curlew", "Titchwell", "7"],
    ["5", "Curlew", "Dungeness", "3"],
    ["6", "Curlew", "Slimbridge", "22"],
    ["7", "Bittern", "Titchwell", "2"],
    ["8", "Redshank", "Slimbridge", "9"],
];

fn prepare(home: &Home) {
    let rows = SIGHTINGS.map(|row| format!("('{}')", row.join("', '"))).join(", ");
    let table = "sightings (id INTEGER PRIMARY KEY, bird TEXT, place TEXT, seen INTEGER)";
    execute(home, "birds.db", &format!("CREATE TABLE {table}; INSERT INTO sightings VALUES {rows}"));
}

fn serve(home: &Home, port: u16) -> Command {
    let mut command = home.command(installed("datasette/bin/datasette"));
    command.args(["birds.db", "--port", &port.to_string()]);
    command
}

fn csv_where(column: &str, value: &str) -> String {
    let column = COLUMNS.iter().position(|name| *name == column).unwrap();
    let rows = SIGHTINGS.iter().filter(|row| row[column] == value);
    [&COLUMNS].into_iter().chain(rows).map(|row| row.join(",") + "\r\n").collect()
}

fn export(person: &mut Person<'_>) {
    person.clicks(&the("[name=_dl]"));
    person.downloads(&the("[value='Export CSV']"));
}

#[test]
#[ignore = "rig"]
fn filter_a_table_and_export_it() {
    Chore {
        app: DATASETTE,
        start: "",
        variables: [Picked(["bird", "bird", "place"]), Typed(["Avocet", "Curlew", "Slimbridge"])],
        respelled: &[],
        allow: &[],
        perform: |person, [column, value]| {
            person.follows(&labelled("a", "sightings"));
            person.chooses(&the("[name=_filter_column]"), column);
            person.fills(&the("[name=_filter_value]"), value);
            person.follows(&the("[value=Apply]"));
            export(person);
        },
        effect: |data, [column, value]| data.add("download", csv_where(column, value)),
    }
    .check();
}

#[test]
#[ignore = "rig"]
fn export_a_bookmarked_query() {
    Chore {
        app: DATASETTE,
        start: "birds/sightings?place={}",
        variables: [Typed(["Minsmere", "Titchwell", "Dungeness"])],
        respelled: &[],
        allow: &[],
        perform: |person, _| export(person),
        effect: |data, [place]| data.add("download", csv_where("place", place)),
    }
    .check();
}
