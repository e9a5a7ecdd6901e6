//! Real Claude Code and Codex, against the scripted model.

mod turns;

use wb_test_support::model::Request;
use wb_test_support::{Harness, Model, Reply};

use super::*;

const CODEX: &str = "codex exec --skip-git-repo-check --dangerously-bypass-hook-trust";

/// Both harnesses, with our hook registered for the events that the tool asks for.
fn rig() -> (Home, Model) {
    let (mut home, model) = (workspace(), Model::start());
    for harness in [Harness::Claude, Harness::Codex] {
        harness.install(&mut home, &model);
        harness.trust_project(&home);
    }
    for (harness, file) in [("claude", ".claude/settings.json"), ("codex", ".codex/hooks.json")] {
        let mut settings =
            fs_err::read(home.path(file)).map_or(json!({}), |bytes| serde_json::from_slice(&bytes).unwrap());
        for (point, _) in wb_thread::HOOKS.points(wb_harness::hook_dialect(&harness.parse().unwrap()).unwrap()) {
            let hook = json!({ "type": "command", "command": format!("wb-thread hook --harness {harness}") });
            settings["hooks"][point.name] = json!([{ "hooks": [hook] }]);
        }
        home.write(file, settings.to_string());
    }
    (home, model)
}

fn last_request(model: &Model) -> Request {
    model.requests().pop().unwrap()
}

fn injected(home: &Home, session: &str) -> Vec<String> {
    home.run(&format!("wb-thread log {session} --injected")).ok().field("text")
}

fn conversation(home: &Home) -> String {
    let id = home.run("wb-thread list --open").ok().field("conversations/0").remove(0);
    id.split_once(':').unwrap().1.to_owned()
}

/// Every text of a Codex request that is one of our injections, whole.
fn injections_in(request: &Request) -> Vec<&str> {
    let blocks =
        request.body["input"].as_array().unwrap().iter().filter_map(|item| item["content"].as_array()).flatten();
    blocks.filter_map(|block| block["text"].as_str()).filter(|text| text.contains("[Thread Context]")).collect()
}

#[test]
#[ignore = "rig"]
fn a_thread_goes_from_claude_code_through_a_brief_to_codex() {
    let (home, model) = rig();
    model.script([Reply::write(home.path("project/terms.txt"), "8\n"), Reply::text("The ocelot says eight.")]);
    home.run("WB_THREAD=tides claude -p 'Ask the pangolin about terms' --permission-mode acceptEdits").ok();
    let first = injected(&home, "tides");
    assert!(first.len() == 1 && last_request(&model).contains(&first[0]), "{first:?}");
    let digest = home.run("wb-thread brief tides --dry-run").ok().field("text").remove(0);
    assert!(["pangolin", "project/terms.txt", "ocelot"].iter().all(|word| digest.contains(word)), "{digest}");

    let brief = "# Tides\n\nEight terms suffice: \"潮\" <b> & `more`.\n\n## Next\nCheck North Quay.";
    let thread = json!({ "thread": "tides", "title": "Terms settled", "episode": "The ocelot chose.", "brief": brief });
    model.script([Reply::text(json!({ "threads": [thread] }).to_string())]);
    home.run("wb-thread brief tides --with claude").ok();
    assert!(last_request(&model).contains("Ask the pangolin about terms"));

    model.script([Reply::write(home.path("project/quay.txt"), "shallow\n")]);
    home.run(&format!("WB_THREAD=tides {CODEX} --sandbox danger-full-access 'Carry on'")).ok();
    let request = last_request(&model);
    assert_eq!(injections_in(&request), injected(&home, "tides"));
    assert!(request.contains(home.read(BRIEF).trim_end()) && request.contains(brief));
    assert!(request.contains("The ocelot chose.") && !request.contains("pangolin"), "the episode, not the chat");
    let digest = home.run("wb-thread brief tides --dry-run").ok().field("text").remove(0);
    assert!(["Carry on", "project/quay.txt", "Done."].iter().all(|word| digest.contains(word)), "{digest}");
    assert_eq!(hook_failures(&home), "");
}

#[test]
#[ignore = "rig"]
fn claude_code_gets_changes_on_resuming_and_everything_after_compaction() {
    let (home, model) = rig();
    home.run("WB_THREAD=tides claude -p One").ok();
    let resume = format!("claude -p --resume {}", conversation(&home));
    home.write(BRIEF, "# Tides\nA heron came.\n");
    home.run(&format!("{resume} Two")).ok();
    let so_far = injected(&home, "tides");
    assert!(so_far.len() == 2 && so_far.iter().all(|text| last_request(&model).contains(text)), "{so_far:?}");

    home.run(&format!("{resume} /compact && {resume} Three")).ok();
    let again = injected(&home, "tides").split_off(2);
    assert!(again.len() == 1 && again[0].contains("heron") && again[0].contains("Goal of tides"), "{again:?}");
    assert!(last_request(&model).contains(&again[0]) && !last_request(&model).contains(&so_far[0]));
}

#[test]
#[ignore = "rig"]
fn the_longest_injection_reaches_both_models_whole() {
    for line in ["The tide is high at North Quay today.\n", "潮位很高，船不能进港。\n"] {
        let (home, model) = rig();
        home.write(BRIEF, line.repeat(3000));
        for command in ["claude -p", CODEX] {
            home.run(&format!("WB_THREAD=tides {command} Go")).ok();
            let text = injected(&home, "tides").pop().unwrap();
            assert!(text.len() > 8000 && last_request(&model).contains(&text), "{command}: {}", text.len());
        }
    }
}

#[test]
#[ignore = "rig"]
fn a_change_in_the_middle_of_a_conversation_reaches_both_models() {
    for command in ["claude -p", CODEX] {
        let (home, model) = rig();
        // This edit lands after the session's start and before its prompt, as one between two prompts does.
        let real = wb_test_support::bin_dir().join("wb-thread");
        let edit = format!("if [ ! -e ~/edited ]; then touch ~/edited; echo 'A heron came.' >> ~/{BRIEF}; fi");
        let wrapper = home.install_script("hook-then-edit", &format!("'{}' \"$@\"\n{edit}", real.display()));
        for file in [".claude/settings.json", ".codex/hooks.json"] {
            home.write(file, home.read(file).replace("wb-thread hook", &format!("{} hook", wrapper.display())));
        }
        home.run(&format!("WB_THREAD=tides {command} Go")).ok();
        let log = home.run("wb-thread log tides --injected").ok();
        assert_eq!(log.field("payload/source"), ["session_start", "prompt"]);
        assert!(log.field("text").iter().all(|text| last_request(&model).contains(text)), "{command}");
    }
}
