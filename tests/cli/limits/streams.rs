//! Stdin, hook payloads, MCP messages and what a harness prints.

use serde_json::json;
use wb_store::{Places, hook_failures};
use wb_test_support::{Home, stand_in};

use super::{assert_refused, capped, deep, wide_json};

#[test]
fn endless_stdin_is_refused_by_every_reader() {
    let home = Home::new();
    for command in [
        "wb-attention dismiss -",
        "wb-dispatch send --to claude --text -",
        "wb-history search -",
        "wb-history show -",
        "wb-memory gate -",
        "wb-observe check -",
        "wb-packet add p --files-from -",
        "wb-packet freeze p -",
        "wb-record import -",
        "wb profile import -",
        "wb purge",
        "wb validate -",
    ] {
        assert_refused(&home, &format!("{command} < /dev/zero"), 2, "over the limit of 256 MiB");
    }
    assert_refused(&home, r#"yes '{"text":"y"}' | wb-packet freeze p -"#, 2, "over the limit of 256 MiB");
}

#[test]
fn records_that_are_too_deep_too_wide_or_too_many_are_refused() {
    let home = Home::new();
    home.write("deep", format!("{{}}\n{}", deep(r#"{"a":"#, "}")));
    home.write("wide", format!("{{}}\n{{\"a\":{}}}", wide_json()));
    home.write("many", "{\"text\":\"y\"}\n".repeat(3_000_000));
    for command in ["wb-packet freeze p - <", "wb-observe check"] {
        assert_refused(&home, &format!("{command} ~/deep"), 2, "line 2 of the input is not JSON: recursion limit");
        assert_refused(
            &home,
            &format!("{command} ~/wide"),
            2,
            "line 2 of the input: it is over the limit of 1,000,000",
        );
        assert_refused(&home, &format!("{command} ~/many"), 2, "over the limit of 1,000,000 records");
    }
    assert_refused(&home, "wb validate ~/wide", 2, "line 2: it is over the limit of 1,000,000 JSON values");
    assert!(capped(&home, "wb validate ~/deep").exits(1).stdout.contains("over the limit of 128 levels"));
}

#[test]
fn a_long_query_or_a_deep_pattern_is_refused() {
    let home = Home::new();
    assert_refused(&home, "seq 3000000 | wb-history search -", 2, "the query is over the limit of 16 KiB");
    assert_refused(&home, "wb-history search --regex '((a{1000}){1000}){1000}'", 2, "size limit");
    assert_refused(
        &home,
        &format!("wb-history search --regex '{}'", "(".repeat(2000) + &")".repeat(2000)),
        2,
        "nested",
    );
    let braces = |depth| format!("wb-observe files '{}b{}'", "{a,".repeat(depth), "}".repeat(depth));
    assert_refused(&home, &braces(1000), 2, "nested");
    assert_refused(&home, &braces(2000), 2, "over the limit of 4096 bytes");
}

#[test]
fn a_hook_exits_0_past_every_limit_and_logs_why() {
    let home = Home::new();
    let payload =
        |key: &str, value: String| format!(r#"{{"hook_event_name":"Stop","session_id":"s","{key}":{value}}}"#);
    let cases = [
        ("/dev/zero".into(), "over the limit of 256 MiB"),
        (
            home.write("long", payload("prompt", format!("\"\\n{}\"", "x".repeat(250 << 20)))),
            "over the limit of 64 MiB",
        ),
        (home.write("wide", payload("tool_input", wide_json())), "over the limit of 1,000,000 JSON values"),
        (home.write("deep", payload("tool_input", deep("[", "]"))), "recursion limit"),
    ];
    for tool in ["attention", "phone", "thread"] {
        for (file, cause) in &cases {
            let run = capped(&home, &format!("wb-{tool} hook --harness claude < {}", file.display())).ok();
            assert_eq!(run.stdout + &run.stderr, "");
            let failure = hook_failures::read(&Places::in_home(home.root())).unwrap().pop().unwrap();
            assert!(failure.tool == tool && failure.message.contains(cause), "{failure:?}");
        }
    }
}

#[test]
fn the_mcp_server_refuses_a_huge_or_deep_message_and_serves_the_next() {
    let home = Home::new();
    let hello =
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "t", "version": "1" } });
    let request = |id: u8, method: &str, params: &str| {
        format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"method\":\"{method}\",\"params\":{params}}}\n")
    };
    let call = |id, query: &str| {
        request(id, "tools/call", &format!(r#"{{"name":"history_search","arguments":{{"query":{query}}}}}"#))
    };
    let messages = [
        request(1, "initialize", &hello.to_string()),
        call(2, &format!("[{}0]", "0,".repeat(8_000_000))),
        call(3, &deep("[", "]")),
        call(4, &format!("[{}0]", "0,".repeat(1_000_000))),
        request(5, "ping", "{}"),
    ];
    home.write("messages", messages.concat());
    // A server that sees its stdin close may drop the replies that it owes.
    let client = "cat ~/messages; \
        for id in 4 5; do timeout 100 sh -c \"until grep -q '\\\"id\\\":$id' ~/replies; do sleep 0.1; done\"; done";
    let run = capped(&home, &format!("touch ~/replies; ({client}) | wb mcp > ~/replies && cat ~/replies")).ok();
    let reply = |id: u8| run.records().into_iter().find(|reply| reply["id"] == id).unwrap_or_else(|| panic!("{run}"));
    assert_eq!(reply(2)["error"]["message"], "Invalid request");
    assert_eq!(reply(4)["result"]["isError"], true);
    assert_eq!(reply(5)["result"], json!({}));
}

#[test]
fn a_run_goes_on_past_a_line_that_is_too_long_or_too_wide() {
    let home = Home::new();
    home.write("wide", format!("{{\"type\":\"assistant\",\"a\":{}}}\n", wide_json()));
    stand_in::install(&home, "accept; head -c 1100M /dev/zero; echo; cat ~/wide; finish Done");
    let run = capped(&home, "wb-dispatch send --to claude --text Go").ok().field("id").remove(0);
    assert_eq!(home.run(&format!("wb-dispatch wait {run} --timeout 200")).ok().field("text"), ["Done"]);
    let events = home.run(&format!("wb-dispatch events {run}")).ok().stdout;
    assert!(events.contains("over 64 MiB") && events.contains("1,000,000 JSON values"), "{events}");
}
