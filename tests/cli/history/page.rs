//! `show --format html`.

use serde_json::{Value, json};
use wb_test_support::Home;

use super::{Transcript, captured};

fn page(home: &Home, arguments: &str) -> String {
    home.run(&format!("wb-history show {arguments} --format html")).ok().stdout
}

/// What the page says of each call: its tool, and then its badges.
fn calls(page: &str) -> Vec<String> {
    let row = regex::Regex::new(r#"class="row call[^>]*><summary[^>]*><b>(.*?)</b>(.*?)</summary>"#).unwrap();
    let badge = regex::Regex::new(r#"class="badge \w+">(.*?)<"#).unwrap();
    let in_words = |row: regex::Captures<'_>| {
        let badges: String = badge.captures_iter(&row[2]).map(|badge| format!(" {}", &badge[1])).collect();
        format!("{}{badges}", &row[1])
    };
    row.captures_iter(page).map(in_words).collect()
}

/// The calls of the home's only session, which is these records.
fn calls_in(file: &str, records: &[Value]) -> Vec<String> {
    let home = Home::new();
    home.write(file, records.iter().map(|record| format!("{record}\n")).collect::<String>());
    calls(&home.run("wb-history list | wb-history show --format html").ok().stdout)
}

#[test]
fn a_page_has_markdown_diffs_statuses_and_a_list_of_prompts() {
    let home = Home::new();
    let edit =
        json!({ "file_path": home.path("project/a.rs"), "old_string": "keep\n1 < 2", "new_string": "keep\n2 > 1" });
    Transcript::new(&home, "s1")
        .user("Fix the **pump**")
        .call("Edit", edit.clone())
        .result("The user said no.", true)
        .call("Edit", edit)
        .result("Done.", false)
        .call("Bash", json!({ "command": "make test" }))
        .result("Exit code 2\n1 failed", true)
        .shell("true", "")
        .reply("# Done\n| a |\n|---|\n| `b` |")
        .user("Thanks")
        .call("Bash", json!({ "command": "git push" }));

    let page = page(&home, "s1");
    assert_eq!(calls(&page), ["Edit failed", "Edit +1 −1", "Bash exit 2", "Bash ok", "Bash outcome unknown"]);
    for part in [
        "<strong>pump</strong>",
        "<h3>Done</h3>",
        "<td><code>b</code></td>",
        "<span class=\"subject\">a.rs</span>",
        "<span>keep\n</span><del>1 &lt; 2\n</del><ins>2 &gt; 1\n</ins>",
        "make test</pre><pre id=\"s1-6.0\" class=\"result\">Exit code 2\n1 failed</pre>",
        "<article id=\"s1-10.0\"",
    ] {
        assert!(page.contains(part), "{part} is not in:\n{page}");
    }
    let (_, prompts) = page.split_once("<nav").unwrap();
    assert_eq!(prompts.matches("<li>").count(), 2);
    assert!(prompts.contains("<a href=\"#s1-10.0\""), "{prompts}");
}

#[test]
fn markdown_loads_nothing_runs_nothing_and_hides_nothing() {
    let home = Home::new();
    Transcript::new(&home, "s1").user("Look").reply(
        "![chart](https://example.com/a.png) [one](javascript:go()) [two](JaVa&#x53;cript:go()) <data:text/html,x> \
         [docs](https://example.com/\"onclick=\"go) Vec<String> &#x202e;\n\n<iframe src=x>\n</iframe>\n\n\
         <!-- aside -->\n\n```\"><b>\ncode\n```\n\n[1]: notes.txt",
    );
    let page = page(&home, "s1");
    let (_, content) = page.split_once("<main>").unwrap();
    for absent in ["<img", "<iframe", "<!--", "<b>", "\"onclick", "\u{202e}"] {
        assert!(!content.contains(absent), "{absent} is in:\n{content}");
    }
    for target in content.split("href=\"").skip(1) {
        assert!(target.starts_with('#') || target.starts_with("https://example.com/"), "{target}");
    }
    for shown in ["[image] chart", "(javascript:go())", "Vec&lt;String&gt;", "&lt;!-- aside --&gt;", "[1]: notes.txt"] {
        assert!(content.contains(shown), "{shown} is not in:\n{content}");
    }
}

#[test]
fn a_result_without_its_call_is_still_shown() {
    let home = Home::new();
    Transcript::new(&home, "s1").user("Go").shell("ls", "quince.txt");
    let page = page(&home, "s1 --tail 1");
    assert!(calls(&page).is_empty() && page.contains("<pre>quince.txt</pre>"), "{page}");
}

#[test]
fn the_calls_of_the_real_harnesses_have_their_outcomes() {
    let page = captured().run("wb-history list -n 0 | wb-history show --format html").ok().stdout;
    let calls = calls(&page);
    for call in ["Bash exit 0", "Write +1", "exec_command exit 0", "exec_command +1", "bash exit 0"] {
        assert!(calls.iter().any(|found| found == call), "{call} is not in {calls:?}");
    }
}

#[test]
fn codex_states_an_exit_status_in_an_output_or_only_in_an_event() {
    let line = |kind: &str, payload: Value| json!({ "type": kind, "payload": payload });
    let call = |id: &str| {
        let arguments = r#"{"cmd":"make"}"#;
        line(
            "response_item",
            json!({ "type": "function_call", "name": "exec_command", "call_id": id, "arguments": arguments }),
        )
    };
    let output = |id: &str, header: &str| {
        let output = format!("{header}\nOutput:\nExit code: 9");
        line("response_item", json!({ "type": "function_call_output", "call_id": id, "output": output }))
    };
    let changes = json!({ "/p/a": { "type": "update", "unified_diff": "@@ -1 +1 @@\n-x\n+y\n", "move_path": "/p/b" } });
    let records = [
        line("session_meta", json!({ "id": "t1", "cwd": "/p" })),
        call("a"),
        output("a", "Process exited with code 2"),
        call("b"),
        output("b", "Process running with session ID 7"),
        call("c"),
        output("c", "Process running with session ID 8"),
        line("event_msg", json!({ "type": "exec_command_end", "call_id": "c", "exit_code": 3 })),
        line("event_msg", json!({ "type": "patch_apply_end", "call_id": "d", "success": true, "changes": changes })),
    ];
    assert_eq!(
        calls_in(".codex/sessions/rollout-t1.jsonl", &records),
        ["exec_command exit 2", "exec_command outcome unknown", "exec_command exit 3", "apply_patch +1 −1"]
    );
}

#[test]
fn the_other_harnesses_state_an_exit_status_after_the_output() {
    let command = json!({ "command": "make" });

    let gemini = |id: &str, output: &str| {
        let result = json!([{ "functionResponse": { "response": { "output": output } } }]);
        json!({ "id": id, "name": "run_shell_command", "args": command, "status": "success", "result": result })
    };
    let tool_calls = [
        gemini("a", "Output: no\nExit Code: 2\nProcess Group PGID: 7"),
        gemini("b", "Output: yes\nProcess Group PGID: 8"),
        gemini("c", "Command moved to background (PID: 9)."),
    ];
    let records = [json!({ "sessionId": "g1" }), json!({ "id": "m", "type": "gemini", "toolCalls": tool_calls })];
    assert_eq!(
        calls_in(".gemini/tmp/p/chats/session-g1.jsonl", &records),
        ["run_shell_command exit 2", "run_shell_command exit 0", "run_shell_command outcome unknown"]
    );

    let request = json!({ "toolCallId": "a", "name": "bash", "arguments": command });
    let result = json!({ "content": "no\n<shellId: 0 completed with exit code 2>" });
    let records = [
        json!({ "type": "assistant.message", "id": "1", "data": { "toolRequests": [request] } }),
        json!({ "type": "tool.execution_complete", "id": "2", "data": { "toolCallId": "a", "success": true, "result": result } }),
    ];
    assert_eq!(calls_in(".copilot/session-state/c1/events.jsonl", &records), ["bash exit 2"]);

    let block = json!({ "type": "toolCall", "id": "a", "name": "bash", "arguments": command });
    let pi = |message: Value| json!({ "type": "message", "message": message });
    let records = [
        pi(json!({ "role": "assistant", "content": [block] })),
        pi(
            json!({ "role": "toolResult", "toolCallId": "a", "isError": true, "content": "no\n\nCommand exited with code 2" }),
        ),
        pi(json!({ "role": "bashExecution", "command": "false", "output": "", "exitCode": 1 })),
    ];
    assert_eq!(calls_in(".pi/agent/sessions/p/1_p1.jsonl", &records), ["bash exit 2", "bash exit 1"]);

    let records = [
        json!({ "type": "assistant/message", "data": { "content": [block] } }),
        json!({ "type": "tool/result", "data": { "toolCallId": "a", "isError": false, "content": "no\n[exit code: 2]" } }),
    ];
    assert_eq!(calls_in(".dsh/sessions/p/d1/session.v4.jsonl", &records), ["bash exit 2"]);

    let home = Home::new();
    let state = json!({ "status": "completed", "input": command, "output": "", "metadata": { "exit": 2 } });
    for (file, object) in [
        ("session/p/ses_1", json!({ "directory": "/p" })),
        ("message/ses_1/msg_1", json!({ "role": "assistant" })),
        ("part/msg_1/prt_1", json!({ "type": "tool", "tool": "bash", "callID": "a", "state": state })),
    ] {
        home.write(format!(".local/share/opencode/storage/{file}.json"), object.to_string());
    }
    assert_eq!(calls(&page(&home, "opencode:ses_1")), ["bash exit 2"]);
}
