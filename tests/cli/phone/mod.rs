//! Plain tests reach simulated phones through a stand-in for the adb server. `rig` uses the real one.

mod apps;
mod devices;
mod doctor;
mod faults;
mod guards;
mod hooks;
mod kills;
mod mcp;
mod mirror;
mod rig;
mod screens;
mod typing;
mod wall;

use std::process::{Child, Stdio};

use serde_json::{Value, json};
use wb_phone_sim::{Phone, server};
use wb_test_support::{Home, Run};

/// Points in the default screen's picture.
const ICON: &str = "tap 50 125";
const TICK_BOX: &str = "tap 221 115";
const NOTHING: &str = "tap 125 400";

/// A home, and the phones that it reaches.
struct Bench {
    home: Home,
    phones: Vec<Phone>,
}

impl Bench {
    fn new() -> Self {
        Self::with(&["sim-1"])
    }

    fn with(serials: &[&str]) -> Self {
        let phones: Vec<_> = serials.iter().map(|serial| Phone::new(serial)).collect();
        let mut home = Home::new();
        home.set_env("ANDROID_ADB_SERVER_PORT", server::listen(&phones).to_string()).set_env("ADB", "no-adb");
        Self { home, phones }
    }

    fn phone(&self) -> &Phone {
        &self.phones[0]
    }

    #[track_caller]
    fn run(&self, arguments: &str) -> Run {
        self.home.run(&format!("wb-phone {arguments}"))
    }

    fn spawn(&self, arguments: &str) -> Child {
        let line = format!("exec wb-phone {arguments}");
        self.home.command("sh").args(["-c", &line]).stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap()
    }

    #[track_caller]
    fn open(&self) -> String {
        id(&self.run("open --objective 'Turn on dark mode'"))
    }

    #[track_caller]
    fn observe(&self, task: &str) -> String {
        id(&self.run(&format!("observe {task}")))
    }

    #[track_caller]
    fn act(&self, task: &str, seen: &str, action: &str) -> Run {
        self.run(&format!("act {task} --seen {seen} {action}"))
    }

    /// Observes, then acts.
    #[track_caller]
    fn step(&self, task: &str, action: &str) -> Run {
        self.act(task, &self.observe(task), action)
    }

    #[track_caller]
    fn task(&self, task: &str) -> Value {
        self.run(&format!("status {task}")).ok().records().remove(0)
    }

    /// The kinds of the events in the activity log.
    fn activity(&self) -> Vec<String> {
        self.home.run("cat ~/.local/state/wb/activity/*.jsonl 2>/dev/null; true").field("kind")
    }

    /// The hook's reply, or `null`. `fields` are added to the payload of session `s1`.
    #[track_caller]
    fn hook(&self, harness: &str, event: &str, fields: Value) -> Value {
        let mut payload = json!({ "hook_event_name": event, "session_id": "s1" });
        payload.as_object_mut().unwrap().extend(fields.as_object().cloned().unwrap_or_default());
        let run = self.home.run_with_input(&format!("wb-phone hook --harness {harness}"), payload.to_string());
        run.ok().records().pop().unwrap_or_default()
    }
}

#[track_caller]
fn id(run: &Run) -> String {
    run.clone().ok().record()["id"].as_str().unwrap().to_owned()
}

/// A `phone.error` as `code execution recovery`, after checking its exit status.
#[track_caller]
fn failure(run: &Run) -> String {
    let record = run.record();
    assert_eq!(record["type"], "phone.error", "{run}");
    assert_eq!(run.status, if record["execution"] == "outcome_unknown" { 4 } else { 1 }, "{run}");
    ["code", "execution", "recovery"].map(|key| record[key].as_str().unwrap()).join(" ")
}

fn record_of(child: Child) -> Value {
    serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn the_schemas_are_current() {
    wb_test_support::schemas::assert_current(&(wb_phone::TOOL.schemas)());
}

#[test]
fn a_task_from_start_to_finish() {
    let bench = Bench::new();
    let task = bench.open();
    let first = bench.run(&format!("observe {}", &task[..3])).ok().record();
    assert_eq!((&first["width"], &first["height"]), (&json!(250), &json!(500)));
    assert_eq!(first["foreground"], "com.android.launcher3");
    assert!(fs_err::read(first["path"].as_str().unwrap()).unwrap().starts_with(b"\xff\xd8"));

    let second = bench.act(&task, &first["id"].as_str().unwrap()[..6], ICON);
    assert_eq!([second.field("foreground"), second.field("settled")], [["com.android.settings"], ["true"]]);
    assert_eq!(bench.phone().calls("screencap").len(), 1 + 3, "an action on a still screen takes three captures");
    let third = id(&bench.act(&task, &id(&second), TICK_BOX));
    assert!(bench.phone().state().screen.ticked);

    let closed = bench.run(&format!("close {task} --outcome completed --evidence {third}")).ok();
    assert_eq!(closed.field("outcome"), ["completed"]);
    assert_eq!(bench.run(&format!("status {task}")).field("action")[1..], ["observe", ICON, TICK_BOX]);
    assert_eq!(failure(&bench.run(&format!("observe {task}"))), "task_ended not_executed stop");
    assert!(bench.run("status").ok().stdout.is_empty() && bench.activity().is_empty());
}
