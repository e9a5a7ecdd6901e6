//! Records, as they come down a pipe and as they lie in our logs.

use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wb_cli::input;
use wb_core::activity::{Activity, ActivityKind};
use wb_core::handoff::{Receipt, RunResult};
use wb_core::history::{Message, Session};
use wb_core::{Check, Incoming, Observed, Origin, Problem, Record, Time, text};
use wb_store::{Durability, Log, document};

use crate::fixtures;
use crate::scratch::Scratch;

pub fn check(bytes: &[u8]) {
    a_log_takes_a_record_after_anything(bytes);
    let Ok(text) = text::decode(bytes.to_vec()) else { return };
    let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
    assert_eq!(text::decode(utf16.collect()).as_ref(), Ok(&text));

    let records = match input::parse(&text) {
        Ok(records) => records,
        Err(error) => return assert!(error.message.contains("line "), "{error} names no line"),
    };
    let lines = text.split('\n').count();
    assert!(records.is_sorted_by_key(|record| record.line) && records.iter().all(|record| record.line <= lines));
    let error = input::parse(&format!("{text}\ntorn")).unwrap_err();
    assert!(error.message.starts_with(&format!("line {} ", lines + 1)), "{error}");

    // As `jq -c` and `jq` pass them on.
    let values = || records.iter().map(|record| Value::from(record.fields().clone()));
    for form in [values().map(|value| format!("{value}\n")).collect(), values().map(|it| format!("{it:#}")).collect()] {
        let (form, essence): (String, _) =
            (form, |records: &[Incoming]| records.iter().map(claims).collect::<Vec<_>>());
        assert_eq!(essence(&input::parse(&form).unwrap()), essence(&records));
    }
    for record in &records {
        assert!(record.observed().is_none_or(|claim| claim.origin() != Origin::Heuristic || !claim.may_alert()));
        survives_a_pipe::<Activity>(record);
        survives_a_pipe::<Check>(record);
        survives_a_pipe::<Message>(record);
        survives_a_pipe::<Problem>(record);
        survives_a_pipe::<Receipt>(record);
        survives_a_pipe::<RunResult>(record);
        survives_a_pipe::<Session>(record);
    }
}

fn claims(record: &Incoming) -> ([Option<String>; 4], Option<Observed>) {
    let texts = [record.kind(), record.id(), record.text(), record.title()];
    (texts.map(|text| text.map(str::to_owned)), record.observed().cloned())
}

fn survives_a_pipe<R: Record + DeserializeOwned + Debug>(record: &Incoming) {
    let Ok(Some(typed)) = record.parse::<R>() else { return };
    let line = String::from_utf8(document::to_line(&typed).unwrap()).unwrap();
    assert_eq!(line.find('\n'), Some(line.len() - 1));
    let again: R = input::parse(&line).unwrap()[0].parse().unwrap().unwrap();
    assert_eq!(String::from_utf8(document::to_line(&again).unwrap()).unwrap(), line);
}

fn a_log_takes_a_record_after_anything(bytes: &[u8]) {
    let scratch = Scratch::new();
    let log = Log::new(scratch.write("log.jsonl", bytes));
    let before = log.read_from::<Activity>(0).unwrap().count();
    assert!(before <= bytes.iter().filter(|byte| **byte == b'\n').count());
    let observed = Observed::unchecked("", Time::EPOCH);
    let event = Activity::new(wb_store::random_id(), ActivityKind::TurnStarted, "new", observed);
    log.append(&event, Durability::Unsynced).unwrap();
    assert_eq!(log.read_from::<Activity>(0).unwrap().last(), Some(Ok(event)));
}

pub fn seeds() -> Vec<Vec<u8>> {
    let (time, session) = ("2026-03-10T09:00:00.000Z", "claude:5b1e");
    let usage = json!({ "input": 1, "output": 2, "cacheRead": 3, "cacheWrite": 4 });
    let reason = json!({ "sourceRef": "file:a.rs#L4-9", "validity": "STALE", "message": "it changed" });
    let records = [
        json!({ "type": "activity", "id": "a", "kind": "turn-started", "run": "r1", "time": time, "paths": ["/a"] }),
        json!({ "type": "check", "id": "c", "subject": "packet:1", "validity": "STALE", "reasons": [reason] }),
        json!({ "type": "history.message", "id": "claude:5b1e#9f.0", "role": "user", "kind": "text", "score": 1.5 }),
        json!({ "type": "history.session", "id": session, "nativeId": "5b1e", "messages": 2, "usage": usage }),
        json!({ "type": "problem", "id": "p", "kind": "malformed", "message": "torn", "sourceRef": "file:a" }),
        json!({ "type": "receipt", "id": "r1", "status": "ACCEPTED", "message": "taken", "dispatchedAt": time }),
        json!({ "type": "result", "id": "r1", "run": "r1", "outcome": "completed", "denials": [], "usage": usage }),
    ];
    let observed = Observed::hook("event:hook/1".parse().unwrap(), Time::EPOCH).of_text("潮");
    let shared = json!({ "v": 1, "session": session, "harness": "claude", "text": "潮", "observed": observed });
    let complete = |mut record: Value| {
        record.as_object_mut().unwrap().extend(shared.as_object().unwrap().clone());
        format!("{record}\n").into_bytes()
    };
    let mut seeds: Vec<_> = records.into_iter().map(complete).collect();
    seeds.push(b"\xef\xbb\xbf[{\"text\":\"a\"},\r\n {\"title\":\"b\",\"text\":\"\\u6f6e\"}]\r\n\r\n{}".to_vec());
    seeds.extend(fixtures::pieces(&fixtures::read("releases/0.1.0/home/project/tides.lock")));
    seeds
}
