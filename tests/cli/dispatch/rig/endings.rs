//! A run ends when its harness has nothing more to do.

use serde_json::json;
use wb_store::Lock;
use wb_test_support::{Reply, eventually};

use super::Rig;
use crate::dispatch::{assert_mentions, ends, events, text, wait, wait_for_file};

fn in_background(command: &str, description: &str) -> Reply {
    Reply::call("Bash", json!({"command": command, "description": description, "run_in_background": true}))
}

for_each!(a_background_job_is_awaited: claude = Claude);
fn a_background_job_is_awaited(rig: &Rig) {
    let tests = in_background("until [ -e go ]; do sleep 0.1; done; touch passed", "Test");
    rig.model.script([tests, Reply::text("Tests are running."), Reply::text("They pass.")]);
    let run = rig.start("--text Test --on-approval allow");
    let waiting =
        eventually("the wait", || events(&rig.home, &run).into_iter().find(|event| event["tool"] == "background"));
    assert_mentions(&waiting["text"], "waiting up to 10m for Test (until");
    rig.home.write("project/go", "");
    let result = wait(&rig.home, &run).ok().record();
    assert_eq!((text(&result["text"]), result.get("background")), ("They pass.", None));
    assert!(rig.has("passed"));
}

for_each!(a_job_that_ends_just_before_the_turn_does: claude = Claude);
fn a_job_that_ends_just_before_the_turn_does(rig: &Rig) {
    let tests = in_background("until [ -e go ]; do sleep 0.1; done; echo yes > passed", "Test");
    rig.model.script([tests, Reply::text("Tests are running.").held(), Reply::text("They pass.")]);
    let run = rig.start("--text Test --on-approval allow");
    rig.model.wait_for_requests(2);
    rig.home.write("project/go", "");
    wait_for_file(&rig.home, "project/passed");
    rig.model.release();
    assert_eq!(wait(&rig.home, &run).ok().field("text"), ["They pass."]);
}

for_each!(a_server_is_stopped_and_named);
fn a_server_is_stopped_and_named(rig: &Rig) {
    let server = "flock held tail -f /dev/null";
    let start = match rig.harness {
        wb_test_support::Harness::Claude => in_background(server, "Serve"),
        _ => {
            let input = json!({"cmd": server, "yield_time_ms": 300, "sandbox_permissions": "require_escalated", "justification": "Serves."});
            Reply::script(&format!("text(await tools.exec_command({input}))"))
        }
    };
    rig.model.script([start, Reply::text("Serving."), Reply::text("Back.")]);
    let (_, result) = ends(&rig.send("--text Serve --on-approval allow --background-timeout 0.5").ok());
    assert_eq!((text(&result["text"]), text(&result["background"][0]["fate"])), ("Serving.", "stopped"));
    assert_mentions(&result["background"][0]["text"], server);
    assert_mentions(&result["message"], "wb stopped 1 background job still running");
    assert!(rig.has("held") && !Lock::is_held(&rig.home.path("project/held")).unwrap());

    let (_, resumed) = ends(&rig.send(&format!("--text Again --resume {}", result["session"])).ok());
    assert_eq!((text(&resumed["text"]), &resumed["usage"]["output"]), ("Back.", &json!(25)));
}

for_each!(a_goal_is_followed_to_its_end: codex = Codex);
fn a_goal_is_followed_to_its_end(rig: &Rig) {
    let pursue = |status: &str| {
        rig.model.script([
            Reply::script("await tools.goals__create_goal({objective: 'Port it'})"),
            Reply::text("Step 1."),
            Reply::text("Step 2."),
            Reply::script(&format!("await tools.goals__update_goal({{status: '{status}'}})")),
            Reply::text("Last step."),
        ]);
        rig.send("--text Port")
    };
    let (_, result) = ends(&pursue("complete").ok());
    assert_eq!((text(&result["text"]), &result["usage"]["output"]), ("Last step.", &json!(125)));
    let (_, result) = ends(&pursue("blocked").exits(1));
    assert_eq!(result["message"], "the agent's goal is blocked: Port it");
    rig.send(&format!("--text 'Something else' --resume {}", result["session"])).ok();
}
