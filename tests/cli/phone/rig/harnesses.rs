use wb_test_support::{Harness, Model, Reply};

use super::*;

pub const CLAUDE: &str = "claude -p 'Open the settings' --allowedTools mcp__wb";
pub const CODEX: &str = "codex exec --skip-git-repo-check --dangerously-bypass-hook-trust \
                     -c 'mcp_servers.wb.default_tools_approval_mode=\"approve\"' 'Open the settings'";

pub fn set_up(harness: Harness) -> (Bench, Model) {
    let (mut bench, model) = (Bench::with(&["a", "b"]), Model::start());
    harness.install(&mut bench.home, &model);
    bench.home.run(&format!("wb setup --harness {} --with phone", harness.name())).ok();
    (bench, model)
}

/// The id of the first record in a tool's result, however the harness wrapped its text.
pub fn id_in(result: &Value) -> String {
    let text = result.to_string();
    let id = regex::Regex::new(r#"v\\+":1,\\+"id\\+":\\+"(\w+)"#).unwrap();
    id.captures(&text).map_or_else(|| text.clone(), |found| found[1].to_owned())
}

pub fn opening() -> Reply {
    Reply::mcp("wb", "phone_open", json!({ "objective": "Open the settings", "devices": ["a"] }))
}

#[test]
#[ignore = "rig"]
fn a_model_sees_pictures_acts_and_is_sent_back_to_close_its_task() {
    for (harness, line) in [(Harness::Claude, CLAUDE), (Harness::Codex, CODEX)] {
        let (bench, model) = set_up(harness);
        model.respond_with(|request| {
            let ids: Vec<_> = request.tool_results().into_iter().map(id_in).collect();
            let call = |tool, input| Some(Reply::mcp("wb", tool, input));
            match &ids[..] {
                _ if request.is_errand() => None,
                [] => Some(opening()),
                [task] => call("phone_observe", json!({ "task": task, "hostContext": "made up" })),
                [task, seen] => {
                    call("phone_act", json!({ "task": task, "seen": seen, "action": "tap", "x": 50, "y": 125 }))
                }
                [task, _, seen] if request.contains("is still open") => {
                    call("phone_close", json!({ "task": task, "outcome": "completed", "evidence": [seen] }))
                }
                _ => None,
            }
        });
        let run = bench.home.run(line).ok();
        let last = model.requests().pop().unwrap();
        let results = last.tool_results();
        let task = bench.run("status --all");
        assert_eq!(task.field("outcome"), ["completed"], "{run}{results:?}");
        assert!(task.field("session")[0].starts_with(harness.name()));
        // A JPEG's first bytes, in base64.
        assert!(results[1..3].iter().all(|result| result.to_string().contains("/9j/")), "{results:?}");
        assert_eq!(bench.phone().calls("input"), [ICON]);
    }
}

#[test]
#[ignore = "rig"]
fn the_hook_never_skips_the_users_approval() {
    let codex = "codex exec --skip-git-repo-check --dangerously-bypass-hook-trust go";
    for (harness, line) in [(Harness::Claude, "claude -p go"), (Harness::Codex, codex)] {
        let (bench, model) = set_up(harness);
        model.script([opening()]);
        bench.home.run(line);
        assert_eq!(
            bench.home.files_under(".local/state/wb/phone/tickets").len(),
            1,
            "the hook ran, and the call didn't"
        );
        assert!(bench.run("status --all").ok().stdout.is_empty());
    }
}

#[test]
#[ignore = "rig"]
fn an_agent_that_never_closes_is_let_go_with_an_unknown_outcome() {
    for (harness, line, sent_back) in [(Harness::Claude, CLAUDE, 8), (Harness::Codex, CODEX, 10)] {
        let (bench, model) = set_up(harness);
        model.script([opening()]);
        bench.home.run(line).ok();
        assert_eq!(bench.run("status --all").field("outcome"), ["unknown"]);
        assert_eq!(model.requests().len(), 2 + sent_back);
    }
}

#[test]
#[ignore = "rig"]
fn gemini_cli_ties_a_task_to_its_session_and_is_sent_back_to_close_it() {
    let (bench, model) = set_up(Harness::Gemini);
    Harness::Gemini.trust_project(&bench.home);
    model.respond_with(|request| match &request.tool_results().into_iter().map(id_in).collect::<Vec<_>>()[..] {
        _ if request.is_errand() => None,
        [] => Some(Reply::call("mcp_wb_phone_open", json!({ "objective": "Open the settings", "devices": ["a"] }))),
        [task] if request.contains("is still open") => {
            Some(Reply::call("mcp_wb_phone_close", json!({ "task": task, "outcome": "blocked", "summary": "Locked" })))
        }
        _ => None,
    });
    let run = bench.home.run("gemini --yolo -p 'Open the settings'").ok();
    let task = bench.run("status --all");
    assert_eq!(task.field("outcome"), ["blocked"], "{run}{:?}", model.requests().pop().unwrap().tool_results());
    assert!(task.field("session")[0].starts_with("gemini:"));
}

#[test]
#[ignore = "rig"]
fn copilot_cli_and_opencode_tie_a_task_to_their_session_and_are_sent_back_to_close_it() {
    let copilot = (Harness::Copilot, "wb-", "copilot --allow-tool wb -p 'Open the settings'");
    for (harness, prefix, line) in [copilot, (Harness::OpenCode, "wb_", "opencode --prompt 'Open the settings'")] {
        let (mut bench, model) = set_up(harness);
        bench.home.remove_env("OPENCODE_PURE");
        model.respond_with(move |request| {
            let call = |tool, input| Some(Reply::call(&format!("{prefix}{tool}"), input));
            match &request.tool_results().into_iter().map(id_in).collect::<Vec<_>>()[..] {
                _ if request.is_errand() => None,
                [] => call("phone_open", json!({ "objective": "Open the settings", "devices": ["a"] })),
                [task] if request.contains("is still open") => {
                    call("phone_close", json!({ "task": task, "outcome": "blocked", "summary": "Locked" }))
                }
                _ => None,
            }
        });
        let terminal = wb_test_support::terminal::Terminal::open(&bench.home, 120, 40);
        terminal.enter(line);
        model.wait_for_requests(4);
        let task = bench.run("status --all");
        assert_eq!(task.field("outcome"), ["blocked"], "{:?}", model.requests().pop().unwrap().tool_results());
        assert!(task.field("session")[0].starts_with(harness.name()));
    }
}
