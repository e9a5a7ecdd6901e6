//! Imports: Chrome DevTools Recorder JSON, Memmy's events, profile bundles and the tables of `replay --each`.

use serde_json::{Value, json};
use wb_core::Fingerprint;
use wb_record::replay::rows;
use wb_record::{Library, Status, interchange};
use wb_suite::fuzzing::Bundle;

use crate::scratch::Scratch;
use crate::{fixtures, pick, picking, text_of};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Import {
    Recording,
    Bundle,
    Table,
}

const IMPORTS: &[Import] = &[Import::Recording, Import::Bundle, Import::Table];

/// Typed into a field in each Recorder flow.
const TYPED: &str = "what-was-typed";

pub fn check(input: &[u8]) {
    match pick(IMPORTS, input) {
        Some((Import::Recording, bytes)) => recording(&text_of(bytes)),
        Some((Import::Bundle, bytes)) => bundle(&text_of(bytes)),
        Some((Import::Table, bytes)) => table(&text_of(bytes)),
        None => {}
    }
}

fn recording(text: &str) {
    let scratch = Scratch::new();
    let library = Library::new(&scratch.places);
    let Ok(recording) = interchange::import(library, &with_typing(text), None, false) else {
        return assert!(!scratch.places.state.exists(), "a refused import left something");
    };
    let events = library.events(&recording.id).unwrap();
    assert_eq!(events.warnings, [""; 0]);
    assert!(recording.steps <= events.value.len() && events.value.len() <= text.len());
    assert_eq!(library.recordings().unwrap().value.len(), 1);
    assert!(!scratch.state_holds(TYPED) || text.contains(TYPED));
    assert!(!recording.text.contains(|c: char| c.is_control() && c != '\n'), "{:?}", recording.text);

    let workflow = match library.make_workflow(&recording.id, None, None) {
        Ok(workflow) => workflow,
        Err(error) => return assert!(recording.status != Status::Completed || recording.steps == 0, "{error}"),
    };
    assert_eq!(library.workflow(&workflow.id).unwrap().gates, workflow.gates);
    let _ = interchange::export_test(&workflow, Default::default());
    if let Ok(exported) = interchange::export(&workflow, Default::default()) {
        interchange::import(library, &exported.to_string(), None, false).unwrap();
    }
}

/// Rows read the same once they are written as JSONL.
fn table(text: &str) {
    let Ok(table) = rows::parse(text) else { return };
    let cells = |table: &[rows::Row]| {
        table.iter().map(|row| row.cells.iter().map(|(_, cell)| cell.clone()).collect()).collect::<Vec<Vec<_>>>()
    };
    let line = |row: &Vec<String>| {
        Value::from_iter(row.iter().enumerate().map(|(at, cell)| (format!("c{at}"), cell.as_str()))).to_string() + "\n"
    };
    let again = rows::parse(&cells(&table).iter().map(line).collect::<String>()).unwrap();
    assert_eq!(cells(&again), cells(&table));
}

fn with_typing(text: &str) -> String {
    let mut flow: Value = serde_json::from_str(text).unwrap_or_default();
    let Some(steps) = flow.get_mut("steps").and_then(Value::as_array_mut) else { return text.to_owned() };
    steps.insert(steps.len() / 2, json!({ "type": "change", "selectors": [["aria/Note"]], "value": TYPED }));
    flow.to_string()
}

fn bundle(text: &str) {
    let Ok((bundle, _)) = Bundle::open(&resealed(text), None) else { return };
    // As it would leave this machine again.
    let bundle = Bundle { producer: "wb".to_owned(), ..bundle };
    let (mut document, digest) = bundle.sealed().unwrap();
    let (again, same) = Bundle::open(&format!("{document:#}"), None).unwrap();
    assert_eq!((again.sealed().unwrap().0, same), (document.clone(), digest));
    document["producer"] = "another".into();
    assert!(Bundle::open(&document.to_string(), None).unwrap_err().message.contains("digest"));
}

/// With the right digest, which a mutation would otherwise never get past.
fn resealed(text: &str) -> String {
    fn sort_by_lower_case(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(sort_by_lower_case),
            Value::Object(fields) => {
                let mut sorted: Vec<_> = std::mem::take(fields).into_iter().collect();
                sorted.sort_by_key(|(key, _)| key.to_lowercase());
                fields.extend(sorted);
                fields.values_mut().for_each(sort_by_lower_case);
            }
            _ => {}
        }
    }
    let Ok(Value::Object(mut fields)) = serde_json::from_str(text) else { return text.to_owned() };
    fields.remove("digest");
    let mut document = Value::from(fields);
    let digest_of = |document: &Value| Fingerprint::of_bytes(document.to_string().as_bytes());
    document["digest"] = if document["producer"] == "Yunmin Workbench" {
        sort_by_lower_case(&mut document);
        digest_of(&document).hex().into()
    } else {
        document.sort_all_objects();
        digest_of(&document).to_string().into()
    };
    document.to_string()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let save = json!([["aria/Save[role=\"button\"]"], ["#save"], ["pierce/#save"], ["text/Save"]]);
    let flow = json!({ "title": "导出 report", "steps": [
        { "type": "navigate", "url": "https://user:pw@app.test/reports/12345?year=2026&token=abc#top" },
        { "type": "change", "selectors": [["aria/Password"]], "value": "reports" },
        { "type": "keyDown", "key": "Control" }, { "type": "keyDown", "key": "Enter" },
        { "type": "keyUp", "key": "Control" }, { "type": "scroll" },
        { "type": "click", "selectors": save, "assertedEvents": [{ "url": "https://app.test/saved" }] },
        { "type": "doubleClick", "selectors": ["xpath///a"], "target": "https://app.test/" },
        { "type": "hover", "selectors": [["text/Send to a@b.test"]] }, { "type": "waitForExpression" },
    ] });
    let field = json!({ "role": "AXTextField", "subrole": "AXSecureTextField", "title": "Key" });
    let events = [
        ("page_context", json!({ "url": "https://mail.test/inbox", "title": "Inbox" })),
        ("mouse_click", json!({ "button": "left", "clickCount": 1, "accessibility": field })),
        ("text_input", json!({ "text": "Inbox", "redacted": false })),
        ("key_press", json!({ "keys": ["cmd+s", "return"] })),
        ("mouse_click", json!({ "clickCount": 2, "accessibility": { "role": "AXButton", "title": "发送" } })),
        ("recording_stopped", json!({ "reason": "user_stop" })),
    ];
    let event = |(kind, details)| {
        let time = "2026-03-10T09:00:00Z";
        json!({ "timestamp": time, "eventType": kind, "application": { "name": "Mail" }, "details": details })
    };
    let head = json!({ "recordType": "human_history_metadata", "schemaVersion": 1, "title": "Write a mail" });
    let memmy: String = [head].into_iter().chain(events.map(event)).map(|line| format!("{line}\n")).collect();

    let theirs = resealed(&text_of(&fixtures::read("suite/yunmin-workbench-profile-v1.json")));
    let (mut bundle, _) = Bundle::open(&theirs, None).unwrap();
    bundle.producer = "wb".to_owned();
    bundle.settings.insert("dispatch.to".to_owned(), "codex".into());
    let ours = bundle.sealed().unwrap().0.to_string();
    assert!(Bundle::open(&resealed(&ours), None).is_ok());
    vec![
        input(Import::Recording, flow.to_string()),
        input(Import::Recording, memmy),
        input(Import::Bundle, theirs),
        input(Import::Bundle, ours),
        input(Import::Table, "sep=;\nName;\"Due date\"\n\"Ada \"\"A\"\"\n\";12,50\n;\n"),
        input(Import::Table, "{\"name\":\"Ada\",\"count\":3}\n{\"name\":null}\n"),
    ]
}

pub(crate) fn input(import: Import, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    picking(IMPORTS, import, bytes)
}
