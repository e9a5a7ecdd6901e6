//! Through `wb mcp`, with the hook called as a harness would call it.

use super::*;
use crate::suite::mcp::Client;

/// One run of the server, for session `s1`.
struct Server<'a> {
    bench: &'a Bench,
    client: Client,
    /// What the hook is told beside the call.
    context: Value,
}

impl<'a> Server<'a> {
    fn start(bench: &'a Bench) -> Self {
        Self { bench, client: Client::start(&bench.home, &["--with", "phone"]), context: json!({}) }
    }

    /// The result's record.
    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let mut payload = self.context.clone();
        (payload["tool_name"], payload["tool_input"]) = (format!("mcp__wb__{tool}").into(), arguments);
        let bound = self.bench.hook("claude", "PreToolUse", payload)["hookSpecificOutput"]["updatedInput"].take();
        let result = self.client.call(tool, bound);
        let record: Value = serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
        assert_eq!(result["isError"], record["type"] == "phone.error");
        assert_eq!(result["content"][1]["mimeType"] == "image/jpeg", record["type"] == "phone.observation");
        record
    }

    fn open(&mut self, device: &str) -> Value {
        self.call("phone_open", json!({ "objective": "x", "devices": [device] }))
    }

    fn observe(&mut self, task: &Value) -> Value {
        self.call("phone_observe", json!({ "task": task["id"] }))
    }

    fn tap_nothing(&mut self, seen: &Value) -> Value {
        self.call("phone_act", json!({ "task": seen["task"], "seen": seen["id"], "action": "tap", "x": 125, "y": 400 }))
    }
}

#[test]
fn a_restart_keeps_the_budget_the_set_and_the_fruitless_tries_but_no_observation() {
    let bench = Bench::with(&["a", "b"]);
    let mut server = Server::start(&bench);
    let task = server.open("a");
    let first = server.observe(&task);
    let old = (0..3).fold(first, |seen, _| server.tap_nothing(&seen));
    assert_eq!((&old["changed"], &old["operationsLeft"]), (&json!(false), &json!(96)));
    drop(server);

    let mut server = Server::start(&bench);
    assert_eq!(server.tap_nothing(&old)["code"], "observation_required");
    let close = json!({ "task": task["id"], "outcome": "completed", "evidence": [old["id"]] });
    assert_eq!(server.call("phone_close", close)["code"], "completion_unverified");
    let seen = server.observe(&task);
    assert_eq!((&seen["operationsLeft"], &server.tap_nothing(&seen)["code"]), (&json!(94), &json!("no_progress")));

    assert_eq!(server.open("b")["code"], "device_frozen");
    let reopened = server.open("a");
    let seen = server.observe(&reopened);
    assert_eq!((&seen["operationsLeft"], &server.tap_nothing(&seen)["code"]), (&json!(92), &json!("no_progress")));
    assert_eq!(bench.phone().calls("input").len(), 3);
}

#[test]
fn only_a_new_interrupt_in_claude_codes_transcript_ends_the_task() {
    let bench = Bench::new();
    let line = |year: u32, role: &str, kind: &str, key: &str| {
        let message = json!({ "role": role, "content": [{ "type": kind, key: "[Request interrupted by user]" }] });
        format!("{}\n", json!({ "timestamp": format!("{year}-01-01T00:00:00.000Z"), "message": message }))
    };
    let earlier = line(2020, "user", "text", "text");
    let quoted = line(2200, "user", "tool_result", "content") + &line(2200, "assistant", "text", "text");
    let mut server = Server::start(&bench);
    server.context = json!({ "transcript_path": bench.home.write("s1.jsonl", earlier + &quoted) });
    let task = server.open("sim-1");
    let seen = server.observe(&task);
    assert_eq!(seen["type"], "phone.observation");

    bench.home.write("s1.jsonl", line(2200, "user", "text", "text"));
    assert_eq!(bench.run("devices").field("task"), ["null"]);
    assert_eq!(server.tap_nothing(&seen)["code"], "task_ended");
}

#[test]
fn an_app_can_be_tested_and_only_with_the_hooks_token() {
    let bench = Bench::new();
    let mut server = Server::start(&bench);
    let task = server.open("sim-1");
    let mut seen = server.observe(&task);
    for mut action in [
        json!({ "action": "launch", "link": "shop://cart" }),
        json!({ "action": "fill", "id": "name", "text": "Ada" }),
        json!({ "action": "tap", "text": "Pay" }),
        json!({ "action": "wait", "text": "Order placed" }),
        json!({ "action": "scroll-to", "text": "Item 3", "direction": "down", "swipes": 1 }),
        json!({ "action": "stop-app", "package": "org.example.shop" }),
    ] {
        (action["task"], action["seen"]) = (task["id"].clone(), seen["id"].clone());
        seen = server.call("phone_act", action);
        assert_eq!(seen["type"], "phone.observation", "{seen}");
    }
    let twice_named = json!({ "task": task["id"], "seen": seen["id"], "action": "tap", "id": "pay", "text": "Pay" });
    assert_eq!(server.call("phone_act", twice_named)["code"], "invalid_arguments");
    let logs = json!({ "task": task["id"] });
    assert_eq!(server.call("phone_logs", logs.clone())["package"], "com.android.launcher3");
    let call = json!({ "tool_name": "mcp__wb__phone_apps", "tool_input": {} });
    let bound = bench.hook("claude", "PreToolUse", call)["hookSpecificOutput"]["updatedInput"].take();
    assert!(server.client.call("phone_apps", bound).to_string().contains("user:\\norg.example.shop\\n"));

    server.context = json!({ "session_id": "other" });
    for (tool, arguments, code) in [("phone_logs", logs, "foreign_task"), ("phone_apps", json!({}), "device_busy")] {
        assert!(server.client.call(tool, arguments.clone()).to_string().contains("host_hook_required"));
        assert_eq!(server.call(tool, arguments)["code"], code);
    }
}
