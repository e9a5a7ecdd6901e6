//! What the real harnesses' interrupts, ends and subagents do to a task.

use wb_phone_sim::Fault;
use wb_test_support::terminal::Terminal;
use wb_test_support::{Harness, Reply};

use super::harnesses::{CLAUDE, CODEX, id_in, opening, set_up};
use super::*;

const BOTH: [(Harness, &str); 2] = [(Harness::Claude, CLAUDE), (Harness::Codex, CODEX)];

fn start(bench: &Bench, line: &str) -> Running {
    let mut shell = bench.home.command("sh");
    shell.args(["-c", &format!("exec {line} >/dev/null 2>&1")]).stdin(Stdio::null());
    Running(shell.spawn().unwrap())
}

/// The same command line, in the harness's terminal interface.
fn on_a_terminal<'a>(bench: &'a Bench, harness: Harness, line: &str) -> Terminal<'a> {
    harness.trust_project(&bench.home);
    let terminal = Terminal::open(&bench.home, 120, 40);
    terminal.enter(&line.replace(" -p ", " ").replace(" exec --skip-git-repo-check ", " "));
    terminal
}

/// The task's outcome and summary, once it has ended. Tasks count from 0, oldest first.
#[track_caller]
fn end_of(bench: &Bench, task: usize) -> String {
    eventually("the task's end", || {
        let task = bench.run("status --all").records().into_iter().nth(task)?;
        Some(format!("{}: {}", task["outcome"].as_str()?, task["summary"].as_str().unwrap_or_default()))
    })
}

#[test]
#[ignore = "rig"]
fn an_interrupt_while_the_model_thinks_cancels_the_task() {
    for (harness, line) in BOTH {
        let (bench, model) = set_up(harness);
        model.script([opening(), Reply::hang()]);
        let terminal = on_a_terminal(&bench, harness, line);
        model.wait_for_requests(2);
        assert_eq!(bench.run("status").field("outcome"), ["null"]);
        terminal.press("Escape");
        assert_eq!(end_of(&bench, 0), "cancelled: the user interrupted the agent");
    }
}

#[test]
#[ignore = "rig"]
fn an_interrupt_during_a_call_keeps_its_tap_from_the_phone() {
    for (harness, line) in BOTH {
        let (bench, model) = set_up(harness);
        bench.home.write_config("[phone]\ncommand_seconds = 300\n");
        let phone = bench.phone().clone();
        model.respond_with(
            move |request| match &request.tool_results().into_iter().map(id_in).collect::<Vec<_>>()[..] {
                _ if request.is_errand() => None,
                [] => Some(opening()),
                [task] => Some(Reply::mcp("wb", "phone_observe", json!({ "task": task }))),
                [task, seen] => {
                    phone.stage("screencap", Fault::Freeze);
                    let tap = json!({ "task": task, "seen": seen, "action": "tap", "x": 50, "y": 125 });
                    Some(Reply::mcp("wb", "phone_act", tap))
                }
                _ => None,
            },
        );
        let terminal = on_a_terminal(&bench, harness, line);
        eventually("the look before the tap", || bench.phone().state().frozen.then_some(()));
        terminal.press("Escape");
        assert_eq!(end_of(&bench, 0), "cancelled: the user interrupted the agent");
        bench.phone().thaw();
        let steps = format!("status {}", bench.run("status --all").field("id")[0]);
        eventually("the refusal", || bench.run(&steps).field("code").contains(&"task_ended".to_owned()).then_some(()));
        assert!(bench.phone().calls("input").is_empty());
    }
}

#[test]
#[ignore = "rig"]
fn the_end_of_the_session_cancels_a_subagents_task_too() {
    for (harness, line) in BOTH {
        let (bench, model) = set_up(harness);
        // The parent waits in its shell, so that nothing has to release the subagent's reply with the parent's.
        let wait = Reply::shell("until [ -e go ]; do sleep 0.1; done");
        model.when("HELPER", [opening(), Reply::hang()]).script([Reply::subagent("HELPER"), wait]);
        let session = start(&bench, line);
        eventually("the subagent's task", || bench.run("status").records().pop());
        bench.home.write("project/go", "");
        // Codex ends with its own turn. Claude Code would wait for its subagent.
        if harness == Harness::Claude {
            bench.home.run(&format!("kill {}", session.0.id())).ok();
        }
        assert_eq!(end_of(&bench, 0), "cancelled: the agent's session ended", "{harness:?}");
    }
}

#[test]
#[ignore = "rig"]
fn a_subagent_has_its_own_task_and_is_sent_back_to_it() {
    for (harness, line) in BOTH {
        let (bench, model) = set_up(harness);
        model.respond_with(|request| {
            let ids: Vec<_> = request.tool_results().into_iter().map(id_in).collect();
            let parents = request.user_texts().into_iter().find_map(|text| text.strip_prefix("HELPER of "));
            let call = |tool, input| Some(Reply::mcp("wb", tool, input));
            let close = |task, summary| {
                call("phone_close", json!({ "task": task, "outcome": "cancelled", "summary": summary }))
            };
            match (parents, &ids[..]) {
                _ if request.is_errand() => None,
                (None, []) => Some(opening()),
                (None, [task]) => Some(Reply::subagent(&format!("HELPER of {task}"))),
                (None, [task, _]) => close(task, "by the parent").map(Reply::held),
                (Some(task), []) => call("phone_observe", json!({ "task": task.trim() })),
                (Some(_), [_]) => Some(opening()),
                (Some(_), [_, _]) => call("phone_open", json!({ "objective": "Help", "devices": ["b"] })),
                (Some(_), [_, _, task]) if request.contains("is still open") => close(task, "by the subagent"),
                _ => None,
            }
        });
        let _session = start(&bench, line);
        assert_eq!(end_of(&bench, 1), "cancelled: by the subagent", "{harness:?}");
        let tasks = bench.run("status --all").records();
        assert!(tasks[0]["session"] == tasks[1]["session"] && tasks[1]["agent"].is_string(), "{tasks:?}");
        if harness == Harness::Claude {
            let stored =
                bench.home.run(&format!("cat {}/task.json", tasks[1]["path"].as_str().unwrap())).field("transcript");
            assert!(
                bench.home.read(&stored[0]).contains("HELPER of"),
                "its interrupts are looked for in its own transcript"
            );
        }
        let refused = |request: &wb_test_support::model::Request| {
            request.contains("foreign_task") && request.contains("device_busy")
        };
        assert!(model.requests().iter().any(refused));
        model.release();
        assert_eq!(end_of(&bench, 0), "cancelled: by the parent");
    }
}
