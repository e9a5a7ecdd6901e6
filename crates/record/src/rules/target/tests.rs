use super::*;
use crate::model::{FieldKind, Neighbour};
use crate::rules::describe::{describe, pin_down};
use crate::rules::redact::Redactor;

fn table(rows: &[&str]) -> Scene {
    let button = |row: &&str| Node {
        handle: (*row).to_owned(),
        row: row.split('|').map(str::to_owned).collect(),
        ..Node::new("button", "Open")
    };
    Scene { nodes: rows.iter().map(button).collect(), ..Scene::default() }
}

/// A button after these texts, each a paragraph.
fn card(texts: &[&str]) -> Scene {
    let neighbour = |text: &&str| Neighbour {
        text: (*text).to_owned(),
        shape: if text.ends_with('!') { "div" } else { "p" }.to_owned(),
    };
    let near = Some(texts.iter().map(|text| (*text).to_owned()).collect());
    let button = Node {
        handle: "it".to_owned(),
        near,
        around: texts.iter().rev().map(neighbour).collect(),
        ..Node::new("button", "Open")
    };
    Scene { nodes: vec![button], ..Scene::default() }
}

/// Records a click on the first node after typing Ada, and gives the nodes that fit later, with Cy typed instead.
fn fitting(recorded: &Scene, later: &Scene) -> Vec<String> {
    let mut redactor = Redactor::default();
    redactor.learn(Some("who"), "Ada", FieldKind::Text);
    let node = &recorded.nodes[0];
    let target = pin_down(describe(node, recorded, &redactor), node, recorded, &redactor).unwrap();
    let values = Values::from([("who".to_owned(), "Cy".to_owned())]);
    find(&target, later, &values, Care::Utmost).iter().map(|node| node.handle.clone()).collect()
}

#[test]
fn only_a_relative_time_or_a_count_may_differ_in_a_row() {
    let later = table(&["Bo|3 days ago|2 notes", "Bo|Refunded|3 days ago|1 note", "Bo|1 note"]);
    assert_eq!(fitting(&table(&["Bo|just now|1 note"]), &later), ["Bo|3 days ago|2 notes"]);
    assert_eq!(fitting(&table(&["Bo|1 note", "Bo|2 notes"]), &table(&["Bo|2 notes"])), [""; 0]);
    assert_eq!(fitting(&table(&["Bo|100"]), &table(&["Bo|200"])), [""; 0]);
}

#[test]
fn typed_text_names_a_row_only_in_its_column_and_if_it_was_alone() {
    assert_eq!(fitting(&table(&["Ada|Oslo", "Bo|Rome"]), &table(&["Cy|Lima", "Lima|Cy"])), ["Cy|Lima"]);
    assert_eq!(fitting(&table(&["Ada|Oslo", "Bo|Rome"]), &table(&["Cy", "Lima|Cy"])), ["Cy"]);
    assert_eq!(fitting(&table(&["Ada|Oslo", "Ada|Rome"]), &table(&["Cy|Rome", "Cy|Oslo"])), ["Cy|Oslo"]);
}

#[test]
fn texts_may_come_or_go_around_a_control_but_none_may_be_replaced() {
    let recorded = card(&["Alpha", "3 invoices", "Active"]);
    let is_found = |later: &[&str]| fitting(&recorded, &card(later)).len() == 1;
    assert!(is_found(&["Alpha", "1 invoice", "Active"]));
    assert!(is_found(&["Alpha", "4 invoices", "Active", "Saved!"]));
    assert!(is_found(&["Alpha", "4 invoices"]));
    assert!(!is_found(&["Beta", "3 invoices", "Active"]));
    assert!(!is_found(&["Alpha", "3 invoices", "Active", "Beta", "3 invoices", "Active"]));
    assert_eq!(fitting(&card(&["Invoice 17"]), &card(&["Invoice 18"])), [""; 0]);
}

#[test]
fn twins_that_nothing_tells_apart_are_known_at_once() {
    let mut scene = table(&["Bo", "Bo"]);
    scene.nodes[1].handle = "twin".to_owned();
    let redactor = Redactor::default();
    let pin = |scene: &Scene| pin_down(describe(&scene.nodes[0], scene, &redactor), &scene.nodes[0], scene, &redactor);
    assert_eq!(pin(&scene).unwrap_err().1, "nothing tells it from 1 other");
    scene.nodes[0].traits = vec!["button.icon".to_owned(), "icon i.pencil".to_owned()];
    scene.nodes[1].traits = vec!["button.icon".to_owned(), "icon i.bin".to_owned()];
    assert_eq!(pin(&scene).unwrap().marks, [Template::literal("icon i.pencil")]);
}

#[test]
fn a_code_on_the_screen_is_not_kept_as_a_landmark() {
    let scene = table(&["Your verification code|481 516|Or use the backup code 23420815"]);
    let row = describe(&scene.nodes[0], &scene, &Redactor::default()).row;
    assert_eq!(
        row.iter().map(Template::as_str).collect::<Vec<_>>(),
        ["Your verification code", "{{*}}", "Or use the backup code {{*}}"]
    );
}
