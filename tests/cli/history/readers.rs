//! Who said what, what a session is called, and what it spent, in each harness's way of writing those down.

use serde_json::{Value, json};
use wb_test_support::Home;

use super::{Transcript, found};

pub(super) fn jsonl(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// Claude Code 2.1.358, Codex 0.177.3 and Copilot CLI 1.0.102 wrote these, with vendors' prompts since taken out. Each
/// call of their scripted model had 10 tokens of output.
pub(super) fn side_calls() -> Home {
    let home = Home::new();
    home.copy_fixture("history/side-calls", "");
    home
}

#[track_caller]
fn typed(home: &Home) -> Vec<String> {
    home.run("wb-history export --role user --kind text").field("text")
}

#[track_caller]
fn title(home: &Home) -> String {
    home.run("wb-history list --all").record()["title"].as_str().unwrap().to_owned()
}

/// Checks a packet that quotes `text` under this id, as one from release 0.1.0 does.
#[track_caller]
fn assert_still_cited(home: &Home, id: &str, text: &str) {
    let record = |text: &str| {
        let observed = json!({
            "source": "canonical-file", "sourceRef": format!("history:{id}"), "observedAt": "2020-03-10T09:00:00.000Z",
            "verification": "OBSERVED", "fingerprint": wb_core::Fingerprint::of_text(text),
        });
        json!({ "type": "other", "v": 1, "id": id, "text": text, "observed": observed }).to_string()
    };
    home.run_with_input("wb-observe check -", record(text)).ok();
    assert_ne!(home.run_with_input("wb-observe check -", record("Never said")).field("validity"), ["CURRENT"]);
}

pub(super) fn codex(home: &Home, header: Value, lines: &[(&str, Value)]) {
    let mut payload = json!({ "id": "t1", "cwd": "/work" });
    payload.as_object_mut().unwrap().extend(header.as_object().unwrap().clone());
    let name = format!(".codex/sessions/rollout-{}.jsonl", payload["id"].as_str().unwrap());
    let line = |kind, payload: &Value| json!({ "timestamp": "2026-03-10T09:00:00Z", "type": kind, "payload": payload });
    let mut all = vec![line("session_meta", &payload)];
    all.extend(lines.iter().map(|(kind, payload)| line(kind, payload)));
    home.write(name, jsonl(&all));
}

pub(super) fn codex_prompt(text: &str) -> (&'static str, Value) {
    ("response_item", json!({ "type": "message", "role": "user", "content": [{ "type": "input_text", "text": text }] }))
}

fn gemini(home: &Home, lines: &[Value]) {
    let header = jsonl(&[json!({ "sessionId": "g1", "startTime": "2020-03-10T09:00:00Z" })]);
    home.write(".gemini/tmp/p/chats/session-g1.jsonl", header + &jsonl(lines));
}

fn copilot(home: &Home, events: &[(&str, Value)]) {
    let event =
        |(id, (kind, data)): (usize, &(&str, Value))| json!({ "type": kind, "id": format!("e{id}"), "data": data });
    home.write(
        ".copilot/session-state/c1/events.jsonl",
        jsonl(&events.iter().enumerate().map(event).collect::<Vec<_>>()),
    );
}

#[test]
fn a_packet_is_no_part_of_what_the_user_typed() {
    for markup in ["md", "xml"] {
        let home = Home::new();
        home.write("project/a.md", "# Task\n\n```\npersimmon\n```\n");
        home.run("wb-packet freeze k a.md --task 'Prune <the> quince'").ok();
        let packet = home.run(&format!("wb-packet render k --format {markup}")).ok().stdout;
        Transcript::new(&home, "s1").user(&packet);
        assert_eq!((typed(&home), title(&home)), (vec!["Prune <the> quince".into()], "Prune <the> quince".into()));
        assert_eq!(home.run("wb-history search persimmon").field("kind"), ["injected"]);
        assert_eq!(found(&home, "quince").len(), 1);
        assert_still_cited(&home, "claude:s1#s1-0.0", &packet);
    }
}

#[test]
fn a_threads_context_is_no_part_of_what_the_user_typed() {
    let home = Home::new();
    wb_test_support::stand_in::install(&home, "accept; finish Done");
    home.run("wb-thread new orchard --goal 'Tend the persimmon' && wb-thread start orchard").ok();
    home.run("wb-thread turn orchard --to claude 'Do these:\n- prune'").ok();
    let prompt = &wb_test_support::stand_in::prompts(&home)[0];
    assert!(prompt.contains("persimmon"), "{prompt}");
    codex(&home, json!({}), &[codex_prompt(prompt)]);
    assert_eq!((typed(&home), title(&home)), (vec!["Do these:\n- prune".into()], "Do these: - prune".into()));
    assert_eq!(home.run("wb-history search persimmon").field("kind"), ["injected"]);
}

#[test]
fn a_command_is_the_title_if_the_model_answers_it_or_nothing_else_was_asked() {
    let command = |name: &str| format!("<command-name>/{name}</command-name><command-args>now</command-args>");
    let home = Home::new();
    let mut transcript = Transcript::new(&home, "s1");
    transcript.user(&command("model"));
    assert_eq!(title(&home), "/model now");
    transcript.user(&command("prune")).reply("Which?").user("The quince");
    assert_eq!(title(&home), "/prune now");
    Transcript::new(&home, "s1").user(&command("clear")).user("The quince").reply("Yes");
    assert_eq!(title(&home), "The quince");
}

#[test]
fn claudes_notices_and_reminders_are_not_typed() {
    let home = Home::new();
    let prompt = "<terminal name=\"zsh\">ls</terminal>\nWhy?\n<system-reminder>Be brief</system-reminder>";
    let peer = json!({ "type": "user", "uuid": "p", "origin": { "kind": "peer" }, "message": { "content": "Hello" } });
    let note = "These files differ from what this session saw. Read them again before relying on them.\n- a.rs: gone";
    Transcript::new(&home, "s1").user("Operation stopped by hook: no").raw(jsonl(&[peer])).user(prompt).user(note);
    assert_eq!((typed(&home), title(&home)), (vec!["Why?".into()], "Why?".into()));
    assert_still_cited(&home, "claude:s1#s1-1.0", prompt);
}

#[test]
fn codexs_goals_reviewers_and_attachments_are_not_typed() {
    let home = Home::new();
    let goal = "<codex_internal_context source=\"goal\"><objective>Tend it</objective></codex_internal_context>";
    codex(&home, json!({}), &[codex_prompt(goal)]);
    assert_eq!((typed(&home).len(), title(&home)), (0, "Tend it".into()));

    codex(&home, json!({ "source": { "subagent": { "other": "guardian" } } }), &[codex_prompt("Assess this")]);
    assert!(typed(&home).is_empty());

    let prompt = "# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request:\nPrune\n";
    codex(&home, json!({}), &[codex_prompt(prompt)]);
    assert_eq!(typed(&home), ["Prune"]);
    assert_still_cited(&home, "codex:t1#1.0", prompt);
}

#[test]
fn the_real_programs_prompts_and_titles_are_the_users() {
    let home = side_calls();
    let of = |harness: &str, command: &str, field| {
        home.run(&format!("wb-history {command} --harness {harness}")).field(field)
    };
    assert_eq!(of("codex", "export --role user --kind text", "text"), ["Translate the files"]);
    assert_eq!(of("codex", "list", "title"), ["/review current changes", "Translate the files"]);
    assert_eq!(of("copilot", "export --role user --kind text", "text"), ["Prune the quince", "Now the medlar"]);
    assert_eq!(of("copilot", "list", "title"), ["Winter: rota's plan"]);
    assert_eq!(of("claude", "list", "title"), ["one", "/init", "Rota", "Rota"]);
}

#[test]
fn a_copilot_session_keeps_its_new_name_also_in_the_archive() {
    let home = Home::new();
    let skill = json!({ "content": "<skill-context name=\"prune\">Cut</skill-context>", "source": "skill-prune" });
    copilot(
        &home,
        &[("user.message", skill), ("user.message", json!({ "content": "Go on", "isAutopilotContinuation": true }))],
    );
    home.write(".copilot/session-state/c1/workspace.yaml", "name: Cut\nuser_named: false\n");
    assert_eq!((typed(&home).len(), title(&home)), (0, "/prune".into()));
    home.write(".copilot/session-state/c1/workspace.yaml", "name: Rota\nuser_named: true\n");
    assert_eq!(title(&home), "Rota");
    home.run("wb-history archive && rm -r ~/.copilot").ok();
    assert_eq!(title(&home), "Rota");
    assert_eq!(home.run("wb-history problems").stdout, "");
}

#[test]
fn copilots_totals_count_once_whether_or_not_a_resume_resets_them() {
    let reply = || ("assistant.message", json!({ "model": "m", "content": "Hi" }));
    let shutdown = |calls: u64| {
        let metrics = json!({ "m": { "requests": { "count": calls }, "usage": { "inputTokens": calls * 100 } } });
        ("session.shutdown", json!({ "modelMetrics": metrics }))
    };
    for calls in [3, 2] {
        let home = Home::new();
        copilot(&home, &[reply(), shutdown(1), ("session.resume", json!({})), reply(), reply(), shutdown(calls)]);
        assert_eq!(home.run("wb-history list").field("usage/input"), ["300"]);
    }
}

#[test]
fn what_gemini_compresses_shortens_or_rewinds_is_found_once() {
    let user = |id: &str, text: &str| json!({ "id": id, "type": "user", "content": [{ "text": text }] });
    let reply = |output: &str| {
        let result = json!([{ "functionResponse": { "response": { "output": output } } }]);
        json!({ "id": "g", "type": "gemini", "content": "Yes", "toolCalls": [{ "id": "c", "name": "ls", "result": result }] })
    };
    let before = [
        user("u1", "quince"),
        reply("damson and more"),
        json!({ "$set": { "messages": [user("u1", "quince"), reply("damson [masked]")] } }),
        user("u2", "medlar"),
    ];
    let summary = user("s", "<state_snapshot>Trees</state_snapshot>");
    let thanks = json!({ "id": "t", "type": "gemini", "content": [{ "text": "Noted." }] });
    let compressed = [summary, thanks, user("copy", "medlar")];
    let by_patch = [&compressed[..], &[json!({ "$patch": { "removeIds": ["u1", "g", "u2"] } })]].concat();
    for compression in [by_patch, vec![json!({ "$set": { "messages": compressed } })]] {
        let home = Home::new();
        let after = [user("u3", "sloe"), json!({ "$rewindTo": "u3" }), user("u4", "medlar")];
        gemini(&home, &[&before[..], &compression, &after].concat());
        assert_eq!(typed(&home), ["quince", "medlar", "sloe", "medlar"]);
        assert_eq!(home.run("wb-history export --role assistant --kind text").field("text"), ["Yes"]);
        assert_eq!(found(&home, "damson"), ["damson and more"]);
        assert_still_cited(&home, "gemini:g1#copy.0", "medlar");
        assert_still_cited(&home, "gemini:g1#g.2001", "damson [masked]");
    }
}

#[test]
fn the_prompt_of_a_gemini_subagent_is_not_typed() {
    let home = Home::new();
    let header = json!({ "sessionId": "child", "kind": "subagent" });
    let prompt = json!({ "id": "u", "type": "user", "content": "Count the quinces" });
    home.write(".gemini/tmp/p/chats/parent/child.jsonl", jsonl(&[header, prompt]));
    assert_eq!(home.run("wb-history search quinces").ok().field("kind"), ["injected"]);
    assert_eq!(home.run("wb-history list --all").ok().field("title"), ["Count the quinces"]);
}

#[test]
fn a_file_is_not_gone_from_a_folder_that_the_transcript_does_not_name() {
    let home = Home::new();
    let arguments = json!({ "file_path": "count.sh", "content": "wc -l\n" });
    let result = json!([{ "functionResponse": { "response": { "output": "Written." } } }]);
    let call = json!({ "id": "c", "name": "write_file", "args": arguments, "status": "success", "result": result });
    gemini(&home, &[json!({ "id": "m", "type": "gemini", "toolCalls": [call] })]);
    let check = home.run("wb-history check g1").exits(3).record();
    assert!(check["unchecked"].to_string().contains("names no folder"), "{check}");
    home.run("wb-history check g1 -C .").exits(3);
}

#[test]
fn geminis_attached_files_and_expanded_commands_are_not_typed() {
    let home = Home::new();
    let marker = "\n--- Content from referenced files ---";
    gemini(
        &home,
        &[
            json!({ "id": "1", "type": "user", "content": "Sterilise the saw", "displayContent": "/prune quince" }),
            json!({ "id": "2", "type": "user", "content": [{ "text": "See @a" }, { "text": marker }, { "text": "medlar" }] }),
            json!({ "id": "3", "type": "user", "content": format!("See @b{marker}\nsloe") }),
        ],
    );
    assert_eq!(typed(&home), ["/prune quince", "See @a", "See @b"]);
    assert_eq!(["saw", "medlar", "sloe"].map(|word| found(&home, word).len()), [1, 1, 1]);
    assert_still_cited(&home, "gemini:g1#1.0", "Sterilise the saw");
}

#[test]
fn pi_parts_a_skill_from_its_prompt_and_counts_every_call() {
    let home = Home::new();
    let prompt = "<skill name=\"prune\" location=\"/s\">\nSterilise the saw\n</skill>\n\nthe quince";
    let message = |id: &str, message: Value| json!({ "type": "message", "id": id, "message": message });
    let log = jsonl(&[
        json!({ "type": "session", "id": "p1" }),
        message("1", json!({ "role": "user", "content": prompt })),
        message("2", json!({ "role": "assistant", "model": "m", "content": "Yes", "usage": { "output": 1 } })),
        message("3", json!({ "role": "toolResult", "content": "Ran", "usage": { "output": 20 } })),
        json!({ "type": "compaction", "id": "4", "summary": "Trees", "usage": { "output": 300 } }),
        json!({ "type": "usage", "id": "5", "model": "m", "usage": { "output": 4000 } }),
    ]);
    home.write(".pi/agent/sessions/p/t_p1.jsonl", log);
    assert_eq!((typed(&home), title(&home)), (vec!["the quince".into()], "/skill:prune the quince".into()));
    assert_eq!(home.run("wb-history usage --by model").field("usage/output"), ["4301", "20"]);
    assert_still_cited(&home, "pi:p1#1.0", prompt);
}

#[test]
fn deepseek_keeps_the_users_name_a_scripts_edits_and_a_summarys_tokens() {
    let home = Home::new();
    let event = |kind: &str, data: Value| json!({ "type": kind, "time": 1_773_133_200_000_u64, "data": data });
    let arguments = json!({ "file_path": "/work/a.rs", "content": "new" });
    let log = jsonl(&[
        json!({ "type": "session", "id": "d1", "cwd": "/work" }),
        event("session/title", json!({ "title": "Rota", "source": { "kind": "user" } })),
        event("session/title", json!({ "title": "Pruning", "source": { "kind": "provider" } })),
        event(
            "tool/ptc-dispatch",
            json!({ "subCallId": "c", "name": "write", "arguments": arguments, "isError": false }),
        ),
        event("compaction/summary", json!({ "model": "m", "usage": { "outputTokens": 7 } })),
    ]);
    home.write(".dsh/sessions/p/d1/session.v4.jsonl", log);
    assert_eq!(title(&home), "Rota");
    assert_eq!(home.run("wb-history touched /work/a.rs").field("observed/verification"), ["OBSERVED"]);
    assert_eq!(home.run("wb-history list").field("usage/output"), ["7"]);
}

#[test]
fn of_a_codex_scripts_patches_only_those_that_applied_are_edits() {
    let home = side_calls();
    let edits = |name: &str| home.run(&format!("wb-history touched {name} --harness codex")).field("text");
    assert_eq!(
        edits("/home/dev/project/a.txt"),
        ["*** Update File: /home/dev/project/a.txt\n@@ -1 +1 @@\n-one\n+uno\n"]
    );
    assert_eq!(["b", "c", "d"].map(|name| edits(&format!("/home/dev/project/{name}.txt")).len()), [1, 1, 1]);
    assert!(edits("/proc/nope/e.txt").is_empty());
}
