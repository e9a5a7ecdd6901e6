mod callers;
mod hooks;
mod noise;
mod packets;
mod reliability;
mod rig;
mod runs;
mod top;
mod watch;

use serde_json::{Value, json};
use wb_core::activity::Activity;
use wb_store::{ActivityLog, Durability, Lock, Places};
use wb_test_support::Home;

/// Appends an event as another tool would. `fields` are laid over the least that an event needs.
fn log(home: &Home, kind: &str, fields: Value) {
    let (id, now) = (wb_store::random_id(), wb_store::now());
    let observed = json!({"source": "protocol", "sourceRef": format!("event:{id}"), "observedAt": now, "verification": "VERIFIED"});
    let event = merged(json!({"id": id, "kind": kind, "time": now, "text": "", "observed": observed}), fields);
    let event: Activity = serde_json::from_value(event).unwrap();
    ActivityLog::new(&Places::in_home(home.root())).append(&[event], Durability::Unsynced).unwrap();
}

fn merged(mut base: Value, fields: Value) -> Value {
    base.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    base
}

/// Plays the part of a run's supervisor. Dropping it is that process's death.
struct Supervisor<'a> {
    home: &'a Home,
    run: &'a str,
    _lock: Lock,
}

impl<'a> Supervisor<'a> {
    fn start(home: &'a Home, run: &'a str, fields: Value) -> Self {
        let lock = format!("runs/{run}/lock");
        let supervisor = Self { home, run, _lock: Lock::acquire(&home.state().join(&lock)).unwrap() };
        let binding = json!({"machine": "here", "cwd": home.project(), "branch": "main", "pane": "%4"});
        supervisor
            .say("handoff-dispatched", merged(json!({"title": "Fix it", "binding": binding, "lock": lock}), fields));
        supervisor
    }

    fn say(&self, kind: &str, fields: Value) -> &Self {
        log(self.home, kind, merged(json!({"run": self.run, "harness": "claude"}), fields));
        self
    }

    fn end(self) {
        self.say("run-ended", json!({}));
    }
}

fn payload(home: &Home, session: &str, event: &str, fields: Value) -> String {
    merged(json!({"hook_event_name": event, "session_id": session, "cwd": home.project()}), fields).to_string()
}

/// Calls the hook as Claude Code would, for the session `s1`.
fn hook(home: &Home, event: &str, fields: Value) {
    let run = home.run_with_input("wb-attention hook --harness claude", payload(home, "s1", event, fields)).ok();
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("", ""));
}

fn bash(command: &str) -> Value {
    json!({"tool_name": "Bash", "tool_input": {"command": command}})
}

/// One field of each item, most urgent first.
#[track_caller]
fn listed(home: &Home, field: &str) -> Vec<String> {
    home.run("wb-attention list").ok().field(field)
}

#[track_caller]
fn status(home: &Home) -> String {
    home.run("wb-attention status").ok().stdout.trim_end().to_owned()
}

#[test]
fn the_schemas_are_current() {
    wb_test_support::schemas::assert_current(&(wb_attention::TOOL.schemas)());
}

#[test]
fn with_nothing_to_say_it_is_silent_and_writes_nothing() {
    let home = Home::new();
    for command in ["list", "status", "sessions"] {
        assert_eq!(home.run(&format!("wb-attention {command}")).ok().stdout, "");
    }
    assert_eq!(home.run("wb-attention list --format text").ok().stdout, "Nothing needs you.\n");
    assert!(!home.state().exists());
}
