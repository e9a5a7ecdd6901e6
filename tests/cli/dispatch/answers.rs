//! Approvals, decided from other processes or by a policy.

use serde_json::json;
use wb_test_support::{Home, eventually, stand_in};

use super::{assert_mentions, ends, events, first, home_with, kinds, requests, start, text, wait};

fn verdicts(home: &Home) -> Vec<String> {
    let responses = stand_in::heard(home).into_iter().map(|message| message["response"].clone());
    responses.map(|reply| format!("{} {}", text(&reply["request_id"]), text(&reply["response"]["behavior"]))).collect()
}

#[test]
fn several_open_requests_are_answered_by_id() {
    let home = home_with("accept; ask build; ask deploy; hear; hear; finish Done.");
    let run = start(&home, "--text Go");
    let open = requests(&home, &run, 2);
    let id_of = |command: &str| text(&open.iter().find(|request| request["text"] == command).unwrap()["id"]);
    let answer = |flags: &str| home.run(&format!("wb-dispatch answer {run} {flags}"));
    assert_eq!(answer("--allow").exits(2).error()["code"], "ambiguous-request");
    assert_eq!(answer(&format!("--request {} --text yes", id_of("build"))).exits(2).error()["code"], "wrong-answer");
    answer(&format!("--request {} --deny --reason 'Not today'", id_of("deploy"))).ok();
    assert_eq!(answer(&format!("--request {} --allow", id_of("deploy"))).exits(1).error()["code"], "no-request");
    answer("--allow").ok();

    assert_eq!(wait(&home, &run).ok().record()["denials"], json!([{"tool": "Bash", "text": "deploy"}]));
    assert_eq!(verdicts(&home), ["deploy deny", "build allow"]);
    assert_eq!(stand_in::heard(&home)[0]["response"]["response"]["message"], "Not today");
    answer("--allow").exits(1);
}

#[test]
fn of_many_answers_at_once_exactly_one_counts() {
    let home = home_with("accept; ask build; hear; finish Done.; hear");
    let run = start(&home, "--text Go");
    requests(&home, &run, 1);
    let race =
        format!("for flag in allow deny allow deny allow deny; do wb-dispatch answer {run} --$flag & done; wait");
    let winner = home.run(&race).record();
    wait(&home, &run).ok();
    assert_eq!(verdicts(&home), [format!("build {}", text(&winner["decision"]))]);
}

#[test]
fn a_policy_decides_without_calling_anybody() {
    for (policy, denials) in [("allow", 0), ("deny", 1)] {
        let home = home_with("accept; ask build; hear; finish Done.");
        let (receipt, result) =
            ends(&home.run(&format!("wb-dispatch send --text Go --wait --on-approval {policy}")).ok());
        assert_eq!(verdicts(&home), [format!("build {policy}")]);
        assert_eq!(result["denials"].as_array().unwrap().len(), denials);
        assert!(!kinds(&events(&home, text(&receipt["id"]))).contains(&"approval-required"));
    }
}

#[test]
fn the_deadline_denies() {
    let home = home_with("accept; ask build; hear; finish Done.");
    let (receipt, _) = ends(&home.run("wb-dispatch send --text Go --wait --approval-timeout 0.1").ok());
    assert_eq!(verdicts(&home), ["build deny"]);
    assert_mentions(&first(&events(&home, text(&receipt["id"])), "request-resolved")["text"], "Nobody answered within");
}

#[test]
fn a_request_that_is_withdrawn_or_outlived_is_closed() {
    let home =
        home_with(r#"accept; ask a; ask b; emit '"type":"control_cancel_request","request_id":"a"'; finish Done."#);
    let (receipt, result) = ends(&home.run("wb-dispatch send --text Go --wait").ok());
    let events = events(&home, text(&receipt["id"]));
    let ids = |kind: &str| {
        events.iter().filter(|event| event["kind"] == kind).map(|event| &event["request"]).collect::<Vec<_>>()
    };
    assert_eq!((ids("approval-required").len(), ids("approval-required")), (2, ids("request-resolved")));
    assert_eq!(result["denials"], json!([]));
}

#[test]
fn an_agent_cannot_approve_itself() {
    let home = home_with(
        "accept; ask build; until wb-dispatch answer $WB_RUN --allow 2> ~/refusal || [[ $(<~/refusal) == *agent* ]]; do :; done
         until wb-dispatch answer $WB_RUN --deny > /dev/null; do sleep 0.05; done; hear; finish Done.",
    );
    home.run("wb-dispatch send --text Go --wait").ok();
    assert!(home.read("refusal").contains("agent-may-not-grant"));
    assert_eq!(verdicts(&home), ["build deny"]);
}

#[test]
fn events_say_how_to_answer_only_while_a_request_is_open() {
    let home = home_with("accept; ask build; hear; finish Done.");
    let run = start(&home, "--text Go");
    let hints =
        || home.run(&format!("wb-dispatch events {run} --format text")).ok().stdout.contains("wb-dispatch answer");
    eventually("the request is announced", || hints().then_some(()));
    home.run(&format!("wb-dispatch answer {run} --allow")).ok();
    assert!(!hints());
}

#[test]
fn piped_items_answer_their_own_requests_and_no_later_one() {
    let home = home_with("accept; ask build; ask lint; hear; hear; ask deploy; hear; finish Done.");
    let run = start(&home, "--text Go");
    eventually("both items", || (home.run("wb-attention list | tee ~/items").records().len() == 2).then_some(()));
    let answered = home.run("wb-dispatch answer - --deny --text 'Not today' < ~/items").ok();
    assert_eq!(answered.field("reason"), ["Not today", "Not today"]);
    assert_eq!(requests(&home, &run, 1)[0]["text"], "deploy");
    assert_eq!(home.run("wb-dispatch answer - --allow < ~/items").exits(1).error()["code"], "no-request");
    let review = json!({"type": "attention", "kind": "execution-review", "run": run});
    assert_eq!(
        home.run_with_input("wb-dispatch answer - --allow", review.to_string()).exits(1).error()["code"],
        "no-input"
    );
    home.run(&format!("wb-dispatch answer {run} --allow --text why")).exits(2);
    home.run(&format!("wb-dispatch answer {run} --allow && wb-dispatch wait {run}")).ok();
    assert_eq!(stand_in::heard(&home)[0]["response"]["response"]["message"], "Not today");
}
