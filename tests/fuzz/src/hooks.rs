//! Hook payloads. An input is the calls of one session, one a line.

use serde_json::Value;
use wb_core::Harness;
use wb_harness::hook::{Dialect, Event, HookCall};
use wb_harness::without_lone_surrogates;
use wb_store::{ActivityLog, Cursor};
use wb_thread::{HookRequest, Workspace};

use crate::fixtures;
use crate::scratch::Scratch;

/// Added to each payload as what a tool printed, which no hook may store.
const OUTPUT: &str = "the output of a tool";

pub fn check(bytes: &[u8]) {
    for harness in wb_harness::ALL {
        if let Some(dialect) = harness.hooks {
            check_dialect(harness.id, dialect, bytes);
        }
    }
}

fn check_dialect(harness: &Harness, dialect: &'static Dialect, bytes: &[u8]) {
    let calls = bytes.split(|byte| *byte == b'\n').filter(|call| call.len() > 1);
    let payloads: Vec<_> = calls.filter_map(|call| parse(harness, dialect, call)).collect();
    // What means nothing in this dialect is some other's to check.
    if !dialect.reports_sessions() || payloads.iter().all(|call| matches!(call.event, Event::Other)) {
        return;
    }
    let scratch = Scratch::new();
    let (places, config) = (&scratch.places, scratch.config());
    scratch.write(places.threads.join("work/threads/tides/THREAD.yaml"), "goal: Predict them\n");
    let workspace = Workspace::open(places);
    for mut payload in payloads.iter().cloned() {
        // The hook looks for a repository round this folder, and must be kept to the scratch home.
        payload.cwd = payload.cwd.map(|_| places.home.display().to_string());
        wb_attention::fuzzing::hook(places, dialect, &payload, None).unwrap();
        let request = HookRequest { dialect, call: payload, wanted: Some("tides".into()), dispatched: false };
        workspace.hook(&config, &request).unwrap();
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

fn parse(harness: &Harness, dialect: &Dialect, call: &[u8]) -> Option<HookCall> {
    let mended = without_lone_surrogates(call);
    assert_eq!(without_lone_surrogates(&mended), mended);
    if serde_json::from_slice::<Value>(call).is_ok() {
        assert_eq!(mended, call, "good JSON was mended");
    }
    let payload = dialect.read(harness, call).ok()?;
    assert!(!payload.session.native.is_empty());
    let Some(members) = call.strip_prefix(b"{") else { return Some(payload) };
    let with_output = [format!("\u{feff}{{\"tool_response\":\"{OUTPUT}\\ud83d\",").as_bytes(), members].concat();
    let same = dialect.read(harness, &with_output).unwrap();
    assert_eq!(format!("{same:?}"), format!("{payload:?}"));
    Some(same)
}

pub fn seeds() -> Vec<Vec<u8>> {
    let sessions = fixtures::files_below(&fixtures::path("attention"));
    sessions.iter().flat_map(|file| fixtures::pieces(&fs_err::read(file).unwrap())).collect()
}
