//! Inputs on which a check once failed.

use serde_json::json;

use crate::imports::{self, Import};
use crate::{adb, queries, transcripts};

#[test]
fn a_native_id_that_is_a_number_is_not_an_ordinal() {
    let [bare, numbered] = [json!(null), json!("0")]
        .map(|id| format!("{}\n", json!({ "type": "user", "uuid": id, "message": { "content": id.to_string() } })));
    for lines in [bare.clone() + &numbered, numbered.replace("\"0\"", "\"1\"") + &bare] {
        transcripts::check(&transcripts::input("1.jsonl", lines));
    }
}

#[test]
fn a_thousand_blocks_leave_room_for_a_preamble() {
    let blocks = [&["<ide_selection>a</ide_selection>Why?"][..], &[""; 999], &["And this"]].concat();
    transcripts::check(&transcripts::input(
        "1.jsonl",
        json!({ "type": "user", "message": { "content": blocks } }).to_string(),
    ));
}

#[test]
fn a_prefix_is_found_inside_a_longer_name_and_after_a_gap() {
    queries::check(&queries::indexed("getUserNa*\ndoGetUserName\nget_user_name\ngetUser name\ndoGetUser"));
    queries::check(&queries::indexed("\"the fooBar*\"\nthe xFooBarz\nthe foo"));
    queries::check(&queries::indexed("\"c++ 系。果*\"\nC++ 系。果\nC++ 系果"));
}

#[test]
fn a_label_from_a_resource_id_is_one_short_line() {
    let node = format!(r#"<node clickable="true" resource-id="a/{}&#10;" bounds="[0,0][99,99]"/>"#, "x".repeat(200));
    adb::check(&adb::dump(&format!("<hierarchy>{node}</hierarchy>")));
}

#[test]
fn a_title_puts_no_control_character_into_a_history() {
    let head = json!({ "recordType": "human_history_metadata", "title": "a\u{7f}b\u{9b}c" });
    imports::check(&imports::input(Import::Recording, head.to_string()));
}
