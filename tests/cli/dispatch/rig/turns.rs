//! Turns that go well.

use serde_json::json;
use wb_store::Lock;
use wb_test_support::{Harness, Reply};

use super::Rig;
use crate::dispatch::{assert_mentions, ends, events, first, kinds, requests, text, wait, wait_for_file};

for_each!(the_text_reaches_the_model_unchanged);
fn the_text_reaches_the_model_unchanged(rig: &Rig) {
    let prompt = "/compact @src/auth.rs 改 it\n\n  now\t\"$HOME\"\n";
    rig.home.write("prompt", prompt);
    rig.model.script([Reply::shell("echo run=$WB_RUN thread=$WB_THREAD."), Reply::text("Mended.")]);
    let sent = rig.home.run(&format!(
        "WB_THREAD=t wb-dispatch send --to {} --wait --on-approval allow --text - < ~/prompt",
        rig.harness.name()
    ));
    let (receipt, result) = ends(&sent.ok());
    let run = text(&receipt["id"]);

    let request = &rig.model.requests()[0];
    assert!(request.user_texts().contains(&prompt), "{:?}", request.user_texts());
    assert!(!request.contains("fn refresh"));
    assert_eq!(rig.home.run(&format!("wb-dispatch show {run} --sent")).ok().stdout, prompt);
    assert_eq!((&result["outcome"], &result["text"]), (&json!("completed"), &json!("Mended.")));
    assert!(rig.last_request().contains(&format!("run={run} thread=.")));
    assert_eq!(result["usage"], json!({"input": 240, "output": 50, "cacheRead": 80, "cacheWrite": 0}));

    let mut events = events(&rig.home, run);
    events.retain(|event| event["kind"] != "request-resolved");
    let expected = "handoff-dispatched handoff-accepted turn-started tool-started tool-completed agent-response turn-completed run-ended";
    assert_eq!(kinds(&events).join(" "), expected);
    assert!(events.iter().all(|event| event["session"] == receipt["session"] && event["run"] == run));
    assert_eq!(events[0]["binding"]["branch"], "main");
}

for_each!(a_whole_conversation: claude = Claude, codex = Codex, deepseek = DeepSeek, gemini = Gemini, opencode = OpenCode);
/// One scenario, because the ACP harnesses take seconds to start.
fn a_whole_conversation(rig: &Rig) {
    let home = &rig.home;
    let touch = |file| Reply::shell_with_approval(&format!("touch {file}"));
    rig.model.script([touch("allowed"), touch("denied"), Reply::text("Half done.")]);
    let run = rig.start("--text 'Touch the urchin, @src/auth.rs'");
    assert_mentions(&requests(home, &run, 1)[0]["text"], "touch allowed");
    assert!(!rig.has("allowed") && !rig.last_request().contains("fn refresh"));
    home.run(&format!("wb-dispatch answer {run} --allow")).ok();
    assert_mentions(&requests(home, &run, 1)[0]["text"], "touch denied");
    home.run(&format!("wb-dispatch answer {run} --deny")).ok();
    let result = wait(home, &run).ok().record();
    assert!(rig.has("allowed") && !rig.has("denied"));
    assert_eq!(result["denials"].as_array().unwrap().len(), 1, "{result}");
    assert_mentions(&result["denials"][0]["text"], "touch denied");
    // OpenCode ends its turn at a denial.
    if rig.harness == Harness::OpenCode {
        rig.model.clear_script();
    } else {
        assert_eq!(result["text"], "Half done.");
    }

    let session = text(&result["session"]);
    let sleeper = Reply::shell_with_approval("flock held sh -c 'echo yes > began; sleep 600'");
    rig.model.script([Reply::text("Back again.").and(sleeper)]);
    let resumed = rig
        .start(&format!("--resume {} --text 'Watch the vulture' --on-approval allow", &session[..session.len() - 4]));
    wait_for_file(home, "project/began");
    assert!(Lock::is_held(&home.path("project/held")).unwrap());
    assert!(rig.last_request().contains("Touch the urchin"));
    let result = home.run(&format!("wb-dispatch cancel {resumed}")).ok().record();
    assert_eq!((text(&result["outcome"]), text(&result["session"])), ("cancelled", session));
    assert!(!Lock::is_held(&home.path("project/held")).unwrap(), "the command was ended");

    let events = events(home, &resumed);
    let said: Vec<_> =
        events.iter().filter(|event| event["kind"] == "agent-response").map(|event| &event["text"]).collect();
    assert_eq!(said, ["Back again."], "replayed history is not this run's");
    assert!(kinds(&events).ends_with(&["process-cancelled", "run-ended"]));
}

for_each!(a_fork_with_another_model: claude = Claude, codex = Codex, opencode = OpenCode);
fn a_fork_with_another_model(rig: &Rig) {
    let (original, _) = ends(&rig.send("--text 'Remember the gazelle'").ok());
    let model = if rig.harness == Harness::OpenCode { "mock/second" } else { "second" };
    let (fork, result) =
        ends(&rig.send(&format!("--fork {} --model {model} --text Again", text(&original["session"]))).ok());
    assert_ne!(fork["session"], original["session"]);
    assert!(rig.last_request().contains("Remember the gazelle"));
    assert_eq!(rig.last_request().body["model"], "second");
    assert_eq!(result["usage"]["output"], 25, "only this run's usage counts");
}

for_each!(a_session_from_a_terminal_is_resumed);
fn a_session_from_a_terminal_is_resumed(rig: &Rig) {
    let started = match rig.harness {
        Harness::Claude => "claude -p --output-format json 'Mind the heron' | jq -r .session_id",
        _ => "codex exec --json 'Mind the heron' | jq -r '.thread_id // empty'",
    };
    let native = rig.home.run(started).ok().stdout.trim().to_owned();
    let (receipt, _) = ends(&rig.send(&format!("--resume {} --text 'Go on'", &native[..13])).ok());
    assert_eq!(receipt["session"], format!("{}:{native}", rig.harness.name()));
    assert!(rig.last_request().contains("Mind the heron") && rig.last_request().contains("Go on"));
}

for_each!(a_question_is_answered);
fn a_question_is_answered(rig: &Rig) {
    rig.model.script([Reply::question("Which colour?", &["Teal", "Ochre"]), Reply::text("Painted.")]);
    // Codex's catalogue models have only the question that does not wait, which the next test covers.
    let run = rig.start(if rig.harness == Harness::Codex { "--text Paint --model plain" } else { "--text Paint" });
    let asked = requests(&rig.home, &run, 1).remove(0);
    assert_eq!(asked["questions"], json!([{"text": "Which colour?", "options": ["Teal", "Ochre"]}]));
    rig.home.run(&format!("wb-dispatch answer {run} --allow")).exits(2);
    rig.home.run(&format!("wb-dispatch answer {run} --text Vermilion")).ok();
    assert_eq!(wait(&rig.home, &run).ok().field("text"), ["Painted."]);
    assert!(rig.last_request().tool_results()[0].to_string().contains("Vermilion"));
    let events = events(&rig.home, &run);
    assert_eq!(first(&events, "needs-user-input")["request"], first(&events, "request-resolved")["request"]);
}

for_each!(a_question_that_the_turn_does_not_wait_on: codex = Codex);
fn a_question_that_the_turn_does_not_wait_on(rig: &Rig) {
    rig.model.script([Reply::question("Which colour?", &["Teal", "Ochre"]), Reply::text("Asked.")]);
    let run = rig.start("--text Paint");
    assert_eq!(requests(&rig.home, &run, 1)[0]["kind"], "question");
    rig.model.always(Reply::text("Painted."));
    rig.home.run(&format!("wb-dispatch answer {run} --text Vermilion")).ok();
    assert_eq!(wait(&rig.home, &run).ok().field("text"), ["Painted."]);
    assert!(rig.last_request().user_texts().contains(&"Vermilion"));
}

for_each!(a_subagent_asks_after_the_first_turn_has_ended);
fn a_subagent_asks_after_the_first_turn_has_ended(rig: &Rig) {
    rig.model.when("narwhal", [Reply::shell_with_approval("touch sub").held(), Reply::text("Surveyed.")]);
    rig.model.when("manatee", [Reply::subagent("Survey the narwhal"), Reply::text("Delegated.")]);
    let run = rig.start("--text 'Delegate the manatee'");
    rig.model.wait_for_requests(3);
    rig.model.release();
    assert!(requests(&rig.home, &run, 1)[0]["agent"].is_string());
    rig.home.run(&format!("wb-dispatch answer {run} --allow")).ok();
    let result = wait(&rig.home, &run).ok().record();
    assert!(rig.has("sub"));
    assert_ne!(result["text"], "Surveyed.", "the reply is the main agent's");
    assert_eq!(result["usage"]["output"], 25 * rig.model.all_requests().len(), "the subagent's tokens count");
    assert!(events(&rig.home, &run).iter().any(|event| event["text"] == "Surveyed." && event["agent"].is_string()));
}

for_each!(only_a_change_that_happened_is_logged: claude = Claude, codex = Codex, gemini = Gemini, opencode = OpenCode);
fn only_a_change_that_happened_is_logged(rig: &Rig) {
    let [made, refused] = ["made.txt", "refused.txt"].map(|name| rig.home.project().join(name));
    rig.model.script([Reply::write(&made, "a\n"), Reply::write(&refused, "b\n")]);
    let model = if rig.harness == Harness::Gemini { "--model gemini-2.5-pro" } else { "" };
    let run = rig.start(&format!("--text Write {model}"));
    for (file, decision) in [("made.txt", "--allow"), ("refused.txt", "--deny --text 'Not that file'")] {
        let request = requests(&rig.home, &run, 1).remove(0);
        assert_mentions(&request["text"], file);
        assert!(
            request["diff"].as_str().is_some_and(|diff| diff.contains(&format!("+++ {file}\n@@ -0,0 +1 @@\n+"))),
            "{request}"
        );
        rig.home.run(&format!("wb-dispatch answer {run} {decision}")).ok();
    }
    wait(&rig.home, &run).ok();
    assert!(rig.last_request().contains("Not that file"), "the agent is told why");
    let mut changes = events(&rig.home, &run);
    changes.retain(|event| event["kind"] == "file-change");
    assert_eq!(changes.iter().map(|event| &event["paths"]).collect::<Vec<_>>(), [&json!([made])]);
    assert!(made.exists() && !refused.exists());
    assert!(rig.harness != Harness::Gemini || rig.last_request().path.contains("pro"), "{}", rig.last_request().path);
}

for_each!(the_installed_version_is_shown: claude = Claude, codex = Codex, deepseek = DeepSeek);
fn the_installed_version_is_shown(rig: &Rig) {
    let found = rig.home.run(&format!("wb-dispatch capabilities {}", rig.harness.name())).ok().record();
    let program = text(&found["program"]);
    assert!(rig.home.run(&format!("{program} --version")).ok().stdout.contains(text(&found["version"])));
    assert_eq!(found["abilities"]["fork"], if rig.harness == Harness::DeepSeek { "no" } else { "yes" });
}
