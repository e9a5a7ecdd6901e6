use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};
use wb_test_support::Home;

use super::{github_token, write_session};

/// The least that an MCP client does.
pub struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Client {
    pub fn start(home: &Home, arguments: &[&str]) -> Self {
        let mut command = home.command("wb");
        let mut server =
            command.arg("mcp").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Self { replies: BufReader::new(server.stdout.take().unwrap()), server };
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
        assert_eq!(client.request("initialize", hello)["result"]["serverInfo"]["name"], "wb");
        client.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    fn send(&mut self, message: &Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({ "name": tool, "arguments": arguments }))["result"].take()
    }

    /// The text of a call that succeeds.
    #[track_caller]
    pub fn text(&mut self, tool: &str, arguments: Value) -> String {
        let result = self.call(tool, arguments);
        assert_eq!((&result["isError"], &result["structuredContent"]), (&json!(false), &Value::Null), "{result}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    /// The record that a failed call gives.
    #[track_caller]
    pub fn failure(&mut self, tool: &str, arguments: Value) -> Value {
        let result = self.call(tool, arguments);
        assert_eq!(result["isError"], true, "{result}");
        serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap()
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // Waiting closes its stdin, which is how a server is told to end.
        assert!(self.server.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn by_default_nothing_can_be_changed_and_tools_narrows_the_list() {
    let home = Home::new();
    let tools = Client::start(&home, &[]).tools();
    assert!(tools.len() <= 10 && tools.iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));

    let mut client = Client::start(&home, &["--tools", "history"]);
    let names: Vec<_> = client.tools().iter().map(|tool| tool["name"].clone()).collect();
    assert_eq!(names, ["history_ask", "history_search", "history_read", "history_blame"]);
    assert_eq!(client.request("tools/call", json!({ "name": "packet_read" }))["error"]["code"], -32602);
    home.run("wb mcp < /dev/null").ok();
}

#[test]
fn each_tool_answers_from_the_real_stores_and_writes_only_to_the_cache() {
    let home = Home::new();
    write_session(&home, "s1", &["Why the logouts?", "The refresh token is sent twice."]);
    home.write("project/auth.rs", "fn refresh() {}\n");
    home.run("wb packet freeze auth auth.rs --task 'Fix the race' && wb thread new tides --goal 'Predict the tide'")
        .ok();
    let fact =
        home.run("wb history search twice | wb memory note 'Never retry a refresh' -").ok().field("id").remove(0);
    let waiting = json!({ "hook_event_name": "PermissionRequest", "session_id": "s2", "tool_name": "Bash" });
    home.run_with_input("wb attention hook --harness claude", waiting.to_string()).ok();
    let state = home.files_under(home.state());

    let mut client = Client::start(&home, &[]);
    let hit: Value =
        serde_json::from_str(&client.text("history_search", json!({ "query": "refresh", "here": true }))).unwrap();
    assert!(client.text("history_read", json!({ "id": hit["id"] })).contains("Why the logouts?"));
    assert!(!client.text("history_read", json!({ "id": "s1", "tail": 1 })).contains("Why the logouts?"));
    assert!(
        client.text("history_search", json!({ "query": "refresh", "role": "user" })).starts_with("No message matches")
    );
    assert!(client.text("memory_search", json!({ "query": "retry" })).contains(&fact));
    assert!(client.text("memory_gate", json!({ "id": fact })).contains("SUFFICIENT"));
    assert!(client.text("packet_read", json!({})).contains("Fix the race"));
    let packet = client.text("packet_read", json!({ "packet": "auth" }));
    assert!(packet.lines().next().unwrap().contains("CURRENT") && packet.contains("fn refresh() {}"), "{packet}");
    home.write("project/auth.rs", "changed\n");
    assert!(client.text("packet_check", json!({})).contains("STALE"));
    assert!(client.text("thread_context", json!({})).contains("tides"));
    assert!(client.text("thread_context", json!({ "thread": "tides" })).contains("Predict the tide"));
    assert!(client.text("attention_list", json!({})).contains("claude:s2"));
    assert_eq!(home.files_under(home.state()), state);
}

#[test]
fn blame_says_why_a_line_was_written_and_stays_in_the_project() {
    let home = Home::new();
    let file = home.write("project/auth.rs", "fn refresh_once() {}\n");
    let write = json!([{ "type": "tool_use", "id": "t", "name": "Write", "input": { "file_path": file, "content": "fn refresh_once() {}\n" } }]);
    let line = |role, content| json!({ "type": role, "cwd": home.project(), "message": { "content": content } });
    home.write(
        ".claude/projects/p/s1.jsonl",
        format!("{}\n{}\n", line("user", json!("Stop the logouts")), line("assistant", write)),
    );
    let mut client = Client::start(&home, &[]);
    let run: Value = serde_json::from_str(&client.text("history_blame", json!({ "path": "auth.rs:1" }))).unwrap();
    assert_eq!([&run["session"], &run["prompt"]], ["claude:s1", "Stop the logouts"]);
    assert!(client.text("history_read", json!({ "id": run["edit"] })).contains("refresh_once"));
    home.write("elsewhere.txt", "private\n");
    assert_eq!(client.failure("history_blame", json!({ "path": "../elsewhere.txt" }))["code"], "outside-project");
}

#[test]
fn mistakes_come_back_as_errors_that_a_model_can_read_and_the_server_goes_on() {
    let home = Home::new();
    let mut client = Client::start(&home, &[]);
    assert!(client.failure("history_search", json!({ "words": "x" }))["message"].to_string().contains("`query`"));
    assert_eq!(client.failure("packet_read", json!({ "packet": "none" }))["code"], "not-found");
    assert_eq!(client.failure("attention_list", json!({ "cursor": 9999 }))["code"], "bad-cursor");
    assert_eq!(client.text("attention_list", json!({})), "Nothing waits for the user.");
}

#[test]
fn a_long_reply_comes_in_bounded_pages_that_add_up_to_the_whole() {
    let home = Home::new();
    let long = "潮位 rises and falls. ".repeat(4000);
    write_session(&home, "s1", &[&long]);
    let mut client = Client::start(&home, &[]);
    let (mut whole, mut cursor, mut pages) = (String::new(), Some(0), 0);
    while let Some(at) = cursor {
        let page = client.text("history_read", json!({ "id": "s1", "cursor": at }));
        assert!(page.len() < 24_200);
        let (text, notice) = page.split_once("\n[").unwrap_or((&page, ""));
        whole.push_str(text);
        cursor =
            notice.split_once("\"cursor\": ").map(|(_, rest)| rest.split(' ').next().unwrap().parse::<u64>().unwrap());
        pages += 1;
    }
    assert_eq!((pages, &serde_json::from_str::<Value>(&whole).unwrap()["text"]), (5, &json!(long)));
}

#[test]
fn a_question_is_answered_and_every_hit_says_where_it_is_from() {
    let home = Home::new();
    write_session(&home, "s1", &["Fix the logouts", "The refresh token is sent twice."]);
    let mut client = Client::start(&home, &[]);
    assert!(client.text("history_search", json!({ "query": "why is it refreshing twice" })).contains("history_ask"));
    for (tool, text) in [("history_ask", "question"), ("history_search", "query")] {
        assert!(client.text(tool, json!({ text: "token", "role": "system" })).contains("the filters leave"));
    }
    let asked = client.text("history_ask", json!({ "question": "why is the cookie refreshing twcie?" }));
    let (hit, warning) = asked.split_once('\n').unwrap();
    assert_eq!(serde_json::from_str::<Value>(hit).unwrap()["missing"], json!(["cookie"]));
    assert!(warning.contains("`twcie` was not found, so it was read as `twice`"), "{warning}");
    for reply in [hit.to_owned(), client.text("history_search", json!({ "query": "twice" }))] {
        let hit: Value = serde_json::from_str(&reply).unwrap();
        assert_eq!([&hit["title"], &hit["project"]], [&json!("Fix the logouts"), &json!(home.project())]);
    }
}

#[test]
fn a_long_session_is_read_page_by_page_without_what_was_injected() {
    let home = Home::new();
    let mut texts: Vec<_> = (0..130).map(|number| format!("{number} {}", "word ".repeat(number * 3))).collect();
    texts[2] = "<system-reminder>Mind the gap</system-reminder>".to_owned();
    write_session(&home, "s1", &texts.iter().map(String::as_str).collect::<Vec<_>>());
    let mut client = Client::start(&home, &[]);
    let mut whole = String::new();
    let mut cursor = Some(0_u64);
    while let Some(at) = cursor {
        let page = client.text("history_read", json!({ "id": "last", "cursor": at }));
        let (text, notice) = page.split_once("\n[").unwrap_or((&page, ""));
        whole.push_str(text);
        cursor = notice.split_once("\"cursor\": ").map(|(_, rest)| rest.split(' ').next().unwrap().parse().unwrap());
    }
    let first_word =
        |line: &str| serde_json::from_str::<Value>(line).unwrap()["text"].as_str()?.split(' ').next()?.parse().ok();
    let numbers: Option<Vec<usize>> = whole.lines().map(first_word).collect();
    assert_eq!(numbers, Some((0..130).filter(|number| *number != 2).collect()));
    assert!(client.text("history_read", json!({ "id": "s1", "injected": true })).contains("Mind the gap"));
}

#[test]
fn secrets_are_masked_even_where_an_excerpt_cuts_one() {
    let (home, token) = (Home::new(), github_token());
    // Over these lengths, the excerpt's end moves through the token.
    let texts: Vec<_> =
        (270..310).step_by(4).map(|gap| format!("needle{}{token}{}", "-".repeat(gap), "-".repeat(99))).collect();
    write_session(&home, "s1", &texts.iter().map(String::as_str).collect::<Vec<_>>());
    assert!(home.run("wb history search needle").stdout.contains("-ghp_aB3x\""), "an excerpt is cut in the token");
    home.write("project/.env", format!("first\n{token}\n"));
    home.run("wb packet freeze env .env --allow-secrets").ok();

    let mut client = Client::start(&home, &[]);
    for (tool, arguments) in [
        ("history_search", json!({ "query": "needle" })),
        ("history_ask", json!({ "question": "needles" })),
        ("history_read", json!({ "id": "s1" })),
        ("packet_read", json!({ "packet": "env" })),
    ] {
        let text = client.text(tool, arguments);
        assert!(text.contains("[REDACTED GitHub token]") && !text.contains("ghp_"), "{text}");
    }
}

#[test]
fn an_agent_can_get_a_workflow_but_cannot_grant_itself_anything() {
    let home = Home::new();
    let flow = json!({ "title": "Export the report", "steps": [
        { "type": "navigate", "url": "http://shop.invalid/" },
        { "type": "click", "selectors": [["aria/Delete[role=\"button\"]"]], "offsetX": 1, "offsetY": 1 },
    ] });
    home.write("project/flow.json", flow.to_string());
    home.run("wb record import flow.json").ok();

    let mut client = Client::start(&home, &["--tools", "record"]);
    let record = |text: String| serde_json::from_str::<Value>(text.lines().next().unwrap()).unwrap();
    let recording = record(client.text("record_search", json!({ "query": "report" })));
    let workflow = record(client.text("record_workflow", json!({ "id": recording["id"], "request": "Do it" })));
    let gates = client.call("record_replay", json!({ "workflow": workflow["id"], "dryRun": true }));
    assert!(gates["content"][0]["text"].as_str().unwrap().contains("Delete"), "{gates}");
    let granted = client.failure("record_replay", json!({ "workflow": workflow["id"], "allow": ["delete"] }));
    assert_eq!(granted["code"], "invalid-arguments");
}
