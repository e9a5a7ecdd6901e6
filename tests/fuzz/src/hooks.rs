//! Hook payloads. An input is the calls of one session, one a line.

use serde_json::Value;
use wb_core::Harness;
use wb_harness::hook::{Payload, without_lone_surrogates};
use wb_store::{ActivityLog, Cursor};
use wb_thread::{HookCall, Workspace};

use crate::fixtures;
use crate::scratch::Scratch;

/// Added to each payload as what a tool printed, which no hook may store.
const OUTPUT: &str = "the output of a tool";

pub fn check(bytes: &[u8]) {
    let calls = bytes.split(|byte| *byte == b'\n').filter(|call| call.len() > 1);
    let payloads: Vec<_> = calls.filter_map(parse).collect();
    if payloads.is_empty() {
        return;
    }
    let scratch = Scratch::new();
    let (places, config) = (&scratch.places, scratch.config());
    scratch.write(places.threads.join("work/threads/tides/THREAD.yaml"), "goal: Predict them\n");
    let workspace = Workspace::open(places);
    for mut payload in payloads.iter().cloned() {
        // The hook looks for a repository round this folder, and must be kept to the scratch home.
        payload.cwd = payload.cwd.map(|_| places.home.display().to_string());
        wb_attention::fuzzing::hook(places, &Harness::CLAUDE, &payload, None).unwrap();
        let call = HookCall { harness: Harness::CLAUDE, payload, wanted: Some("tides".into()), dispatched: false };
        workspace.hook(&config, &call).unwrap();
    }

    let log = ActivityLog::new(places).read_from(Cursor::default()).unwrap();
    let events: Vec<_> = log.collect::<Result<_, _>>().unwrap();
    assert!(events.len() <= 2 * payloads.len() + 2);
    assert!(events.iter().all(|event| event.text.chars().count() <= 300));
    assert_eq!(wb_attention::list(places, &config, &Default::default()).unwrap().warnings, [""; 0]);
    for session in wb_store::read::names_in(&places.threads.join("work/sessions")).unwrap() {
        workspace.entries(&session.parse().unwrap()).unwrap().for_each(|entry| drop(entry.unwrap()));
    }
    assert_eq!(workspace.take_problems(), []);
    assert!(!scratch.state_holds(OUTPUT) || String::from_utf8_lossy(bytes).contains(OUTPUT));
}

fn parse(call: &[u8]) -> Option<Payload> {
    let mended = without_lone_surrogates(call);
    assert_eq!(without_lone_surrogates(&mended), mended);
    if serde_json::from_slice::<Value>(call).is_ok() {
        assert_eq!(mended, call, "good JSON was mended");
    }
    let payload = Payload::parse(call).ok()?;
    assert!(!payload.session_id.is_empty());
    let Some(members) = call.strip_prefix(b"{") else { return Some(payload) };
    let with_output = [format!("\u{feff}{{\"tool_response\":\"{OUTPUT}\\ud83d\",").as_bytes(), members].concat();
    let same = Payload::parse(&with_output).unwrap();
    assert_eq!(format!("{same:?}"), format!("{payload:?}"));
    Some(same)
}

pub fn seeds() -> Vec<Vec<u8>> {
    let sessions = fixtures::files_below(&fixtures::path("attention"));
    sessions.iter().flat_map(|file| fixtures::pieces(&fs_err::read(file).unwrap())).collect()
}
