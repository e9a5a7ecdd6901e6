use wb_cli::mcp::Part;
use wb_store::{Config, Places};

use super::*;

fn open_as(bench: &Bench, variable: &str) -> String {
    id(&bench.home.run(&format!("{variable}=s1 wb-phone open --objective x")))
}

#[test]
fn each_harness_gets_its_own_reply_and_no_other_tool_is_touched() {
    let bench = Bench::new();
    let bind = |harness, name: &str, input| {
        bench.hook(harness, "PreToolUse", json!({ "tool_name": name, "tool_input": input }))["hookSpecificOutput"]
            .take()
    };
    let input = json!({ "task": "t", "hostContext": "mine" });
    for (harness, key, decision) in [
        ("claude", "updatedInput", None),
        ("codex", "updatedInput", Some("allow")),
        ("workbuddy", "modifiedInput", None),
    ] {
        let reply = bind(harness, "mcp__wb__phone_observe", input.clone());
        assert_eq!((reply["permissionDecision"].as_str(), &reply[key]["task"]), (decision, &json!("t")));
        assert_eq!(reply[key]["hostContext"].as_str().unwrap().len(), 64);
        for other in ["Bash", "mcp__other__phone_observe", "mcp__wb__history_search"] {
            assert_eq!(bind(harness, other, input.clone()), Value::Null);
        }
        assert_eq!(bind(harness, "mcp__wb__phone_act", json!([1]))["permissionDecision"], "deny");
        for (tool, decision) in [("mcp__wb__phone_act", Some("deny")), ("Bash", None)] {
            let nameless = bench.hook(harness, "PreToolUse", json!({ "tool_name": tool, "session_id": "" }));
            assert_eq!(nameless["hookSpecificOutput"]["permissionDecision"].as_str(), decision);
        }
    }
    let wrapped = bind("workbuddy", "DeferExecuteTool", json!({ "toolName": "phone_status", "arguments": "{}" }));
    assert!(wrapped["modifiedInput"]["arguments"].as_str().unwrap().starts_with(r#"{"hostContext":""#));
    let nameless =
        json!({ "session_id": "", "tool_name": "DeferExecuteTool", "tool_input": { "toolName": "phone_act" } });
    assert_eq!(bench.hook("workbuddy", "PreToolUse", nameless)["hookSpecificOutput"]["permissionDecision"], "deny");
    let payload = r#"{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"mcp__wb__phone_act"}"#;
    let no_room = bench.home.run_with_input("WB_FAULT=full:1 wb-phone hook --harness codex", payload).ok();
    assert_eq!(no_room.field("hookSpecificOutput/permissionDecision"), ["deny"]);
    assert!(bench.home.run_with_input("wb-phone hook --harness codex", "{").ok().stdout.is_empty());
}

#[test]
fn a_token_is_good_once_for_one_call_and_a_minute() {
    let mut bench = Bench::new();
    let places = Places::in_home(bench.home.root());
    // `phone_status` speaks to no adb server, so it can run in this process.
    let call = |input: &Value| {
        let reply =
            wb_phone::mcp::call(&places, &Config::default(), "phone_status", input.as_object().unwrap().clone());
        let [Part::Json(record)] = &reply.parts[..] else { panic!("{reply:?}") };
        record.to_string()
    };
    let bound = |bench: &Bench, tool: &str, mut payload: Value| {
        payload["tool_name"] = format!("mcp__wb__{tool}").into();
        bench.hook("claude", "PreToolUse", payload)["hookSpecificOutput"]["updatedInput"].take()
    };
    let task = open_as(&bench, "CLAUDE_CODE_SESSION_ID");
    let asking = json!({ "tool_input": { "task": task } });

    let input = bound(&bench, "phone_status", asking.clone());
    assert!(call(&input).starts_with(r#"{"type":"phone.task""#));
    let mut altered = bound(&bench, "phone_status", asking.clone());
    altered["task"] = "other".into();
    let for_another_tool = bound(&bench, "phone_observe", asking.clone());
    for stranger in ["session_id", "agent_id"] {
        let payload = json!({ "tool_input": { "task": task }, stranger: "other" });
        assert!(call(&bound(&bench, "phone_status", payload)).contains("foreign_task"));
    }
    assert!(
        call(&bound(&bench, "phone_status", json!({ "tool_input": { "sessionId": "s1" } })))
            .contains("invalid_arguments")
    );
    bench.home.set_env("WB_FAULT_CLOCK", "-61");
    for bad in
        [input, altered, for_another_tool, bound(&bench, "phone_status", asking), json!({ "hostContext": "../x" })]
    {
        assert!(call(&bad).contains("invalid_host_context"), "{bad}");
    }
    assert!(call(&json!({})).contains("host_hook_required"));
}

#[test]
fn an_agent_is_sent_back_a_limited_number_of_times() {
    for (harness, variable, most) in [("claude", "CLAUDE_CODE_SESSION_ID", 8), ("codex", "CODEX_SESSION_ID", 10)] {
        let bench = Bench::new();
        assert_eq!(bench.hook(harness, "Stop", json!({})), Value::Null);
        assert!(!bench.home.state().exists(), "a hook with nothing to do writes nothing");
        let task = open_as(&bench, variable);
        assert_eq!(bench.hook(harness, "Stop", json!({ "session_id": "other" })), Value::Null);
        assert_eq!(bench.hook(harness, "SubagentStop", json!({ "agent_id": "helper" })), Value::Null);
        let blocks = (0..20).take_while(|_| bench.hook(harness, "Stop", json!({}))["decision"] == "block").count();
        assert_eq!((blocks, &bench.task(&task)["outcome"]), (most, &json!("unknown")));
        assert_eq!(bench.activity(), ["phone-blocked"]);
    }
}

#[test]
fn an_agent_that_cannot_go_on_is_not_sent_back() {
    let mut bench = Bench::new();
    bench.home.set_env("CODEX_SESSION_ID", "s1");
    bench.phone().state().denies_input = true;
    let task = bench.open();
    bench.step(&task, ICON).exits(1);
    assert_eq!(bench.hook("codex", "Stop", json!({})), Value::Null);
    assert_eq!(bench.task(&task)["outcome"], "blocked");
}

#[test]
fn the_end_of_a_session_or_an_interrupt_closes_its_task() {
    let (claude, codex) = (("claude", "CLAUDE_CODE_SESSION_ID"), ("codex", "CODEX_SESSION_ID"));
    for ((harness, variable), event, fields, outcome) in [
        (claude, "SessionEnd", json!({}), json!("cancelled")),
        (claude, "PostToolUseFailure", json!({ "is_interrupt": true }), json!("cancelled")),
        (claude, "PostToolUseFailure", json!({ "is_interrupt": false }), Value::Null),
        (claude, "UserPromptSubmit", json!({}), json!("cancelled")),
        (claude, "StopFailure", json!({}), json!("unknown")),
        (codex, "Interrupt", json!({}), json!("cancelled")),
        (codex, "FinalStop", json!({ "final_stop_reason": "interrupted" }), json!("cancelled")),
        (codex, "SessionEnd", json!({ "session_id": "other" }), Value::Null),
    ] {
        let bench = Bench::new();
        let task = open_as(&bench, variable);
        bench.hook(harness, event, fields);
        assert_eq!(bench.task(&task)["outcome"], outcome, "{harness} {event}");
    }
}
