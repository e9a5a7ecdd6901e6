//! `usage --cost`. The expected dollars are worked out from the vendors' rates, or are a harness's own figure.

use serde_json::{Value, json};
use wb_test_support::Home;

use super::readers::{codex, jsonl, side_calls};

/// Writes a session of replies, each with its day, model and usage.
fn replies(home: &Home, replies: &[(&str, &str, Value)]) {
    let line = |(index, (day, model, usage)): (usize, &(&str, &str, Value))| {
        let message = json!({ "id": format!("m{index}"), "model": model, "content": "Yes", "usage": usage });
        let time = format!("{day}T12:00:00Z");
        json!({ "type": "assistant", "timestamp": time, "gitBranch": format!("b{}", index % 2), "message": message })
    };
    home.write(".claude/projects/p/s1.jsonl", jsonl(&replies.iter().enumerate().map(line).collect::<Vec<_>>()));
}

#[track_caller]
fn cost(home: &Home, arguments: &str) -> Vec<Option<f64>> {
    let records = home.run(&format!("wb-history usage --cost {arguments}")).ok().records();
    records.iter().map(|record| record.get("cost").unwrap().as_f64()).collect()
}

#[test]
fn a_response_is_priced_by_its_date_context_cache_and_tier() {
    let home = Home::new();
    let opus = "claude-opus-4-6";
    let written =
        json!({ "cache_creation_input_tokens": 100_000, "cache_creation": { "ephemeral_1h_input_tokens": 40_000 } });
    let advice = json!({ "type": "advisor_message", "model": "claude-haiku-4-5-20251001", "output_tokens": 1000 });
    let cases = [
        ("2026-03-01", json!({ "input_tokens": 200_000 }), 1.0),
        (
            "2026-03-02",
            json!({ "input_tokens": 1000, "cache_read_input_tokens": 200_000, "output_tokens": 1000 }),
            0.2475,
        ),
        ("2026-03-13", json!({ "input_tokens": 400_000 }), 2.0),
        ("2026-03-14", written, 0.775),
        ("2026-03-15", json!({ "output_tokens": 1000, "speed": "fast" }), 0.15),
        ("2026-03-16", json!({ "output_tokens": 1000, "inference_geo": "us" }), 0.0275),
        ("2026-03-17", json!({ "output_tokens": 1000, "server_tool_use": { "web_search_requests": 2 } }), 0.045),
        ("2026-03-18", json!({ "output_tokens": 1000, "iterations": [advice] }), 0.03),
    ];
    replies(&home, &cases.clone().map(|(day, usage, _)| (day, opus, usage)));
    assert_eq!(cost(&home, ""), cases.map(|(.., dollars)| Some(dollars)));
    assert!(home.run("wb-history usage").records()[0].get("cost").is_none());

    let keys = |by: &str| home.run(&format!("wb-history usage --by {by}")).field("key");
    assert_eq!(keys("week"), ["2026-02-23", "2026-03-02", "2026-03-09", "2026-03-16"]);
    assert_eq!([keys("month"), keys("harness"), keys("branch")].concat(), ["2026-03", "claude", "b0", "b1"]);
}

#[test]
fn an_unknown_model_is_named_until_the_config_file_prices_it() {
    let home = Home::new();
    let usage = || json!({ "input_tokens": 100_000, "output_tokens": 10_000 });
    replies(
        &home,
        &[("2026-03-10", "claude-opus-4-5-20251101", usage()), ("2026-03-10", "claude-opus-4-5-turbo", usage())],
    );
    assert_eq!(cost(&home, "--by model"), [Some(0.75), None]);
    let run = home.run("wb-history usage --cost");
    assert_eq!(run.record()["unpriced"], json!(["claude-opus-4-5-turbo"]));
    assert!(run.stderr.contains("no price is known for claude-opus-4-5-turbo"), "{run}");
    insta::assert_snapshot!(home.run("wb-history usage --cost --by model --format text"));

    home.write_config(
        "[[history.prices]]\nmodels = ['claude-opus-4.5-turbo']\ninput = 10\noutput = 0.5\n\
         [[history.prices]]\nmodels = ['claude-opus-4-5']\nfrom = 2026-03-10\ninput = 1\noutput = 1\n\
         [[history.prices]]\nmodels = ['claude-opus-4-5']\nfrom = '2026-03-11'\ninput = 9\noutput = 9\n",
    );
    assert_eq!(cost(&home, "--by model"), [Some(1.005), Some(0.11)]);
    for row in ["input = -1\noutput = 1", "input = 1", "input = 1\noutput = 1\ncache = 1"] {
        home.write_config(&format!("[[history.prices]]\nmodels = ['m']\n{row}\n"));
        assert_eq!(home.run("wb-history usage --cost").exits(2).error()["code"], "bad-config");
    }
}

#[test]
fn calls_outside_the_main_loop_count_once() {
    let home = side_calls();
    let output =
        |session: &str| home.run(&format!("wb-history list --session {session}")).field("usage/output").remove(0);
    // Three replies and a compaction; a fork of that; two replies, and a subagent's one; six replies and a compaction.
    let sessions = ["6119a61c", "8e69656b", "51ff20cf", "51ff20cf-e0f7-4bc8-bca9-f6c56aaa333c/", "ae1a8613"];
    assert_eq!(sessions.map(output), ["40", "10", "20", "10", "70"]);
    // These are the totals that Claude Code itself recorded.
    assert_eq!(cost(&home, "--session 6119a61c"), [Some(0.01984)]);
    assert_eq!(
        cost(&home, "--harness claude --by model"),
        [Some(0.0248 + 0.00496), Some(0.0189)].map(|it| it.map(round))
    );
}

fn round(dollars: f64) -> f64 {
    (dollars * 1e6).round() / 1e6
}

#[test]
fn the_latest_quota_is_shown_with_its_age() {
    let home = Home::new();
    let count = |percent: f64, info: Value| {
        let primary = json!({ "used_percent": percent, "window_minutes": 300, "resets_at": 1_773_140_400 });
        let limits = json!({ "primary": primary, "secondary": { "used_percent": 7, "window_minutes": 10_080 } });
        ("event_msg", json!({ "type": "token_count", "info": info, "rate_limits": limits }))
    };
    codex(
        &home,
        json!({}),
        &[count(10.0, json!({ "total_token_usage": { "output_tokens": 5 } })), count(42.5, Value::Null)],
    );
    let quota = home.run("wb-history usage --by harness").record()["quota"][0].clone();
    assert_eq!((&quota["usedPercent"], &quota["resetsAt"]), (&json!(42.5), &json!("2026-03-10T11:00:00.000Z")));
    assert!(quota["ageSeconds"].as_u64().unwrap() > 0);
    let text = home.run("wb-history usage --format text").stdout;
    assert!(text.contains("codex quota  5 hours  42% used  recorded ") && text.contains(", and reset since"), "{text}");
    assert!(text.contains("7 days"), "{text}");
    assert!(!home.run("wb-history usage --format text --harness claude").stdout.contains("quota"));
}
