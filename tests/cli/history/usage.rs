use serde_json::json;
use wb_test_support::Home;

use super::captured;

#[test]
fn every_grouping_adds_up_to_the_same_tokens() {
    let home = captured();
    let sum = |command: &str| {
        home.run(command).ok().field("usage/output").iter().map(|count| count.parse::<u64>().unwrap()).sum::<u64>()
    };
    let total = sum("wb-history list --all");
    for by in ["day", "project", "model", "session", "week", "month", "branch", "harness"] {
        assert_eq!(sum(&format!("wb-history usage --by {by}")), total, "{by}");
    }
    // The scripted model charged the same for every response.
    let responses: u64 =
        home.run("wb-history usage").field("responses").iter().map(|count| count.parse::<u64>().unwrap()).sum();
    assert_eq!(total, responses * 25);
}

#[test]
fn a_fork_pays_only_for_its_own_turn_and_input_excludes_the_cache() {
    let home = captured();
    let usage = |id: &str| home.run(&format!("wb-history usage --session {id}")).record()["usage"].clone();
    assert_eq!(
        usage("c1a0de00-0000-4000-8000-000000000005"),
        json!({ "input": 120, "output": 25, "cacheRead": 40, "cacheWrite": 10 })
    );
    for fork in ["01a2ab78-79cb", "01a2ab75-befa"] {
        assert_eq!(usage(fork), json!({ "input": 80, "output": 25, "cacheRead": 40, "cacheWrite": 0 }));
    }
}

#[test]
fn copilot_counts_output_as_it_comes_and_input_at_shutdown() {
    let home = Home::new();
    let reply =
        json!({ "type": "assistant.message", "id": "1", "data": { "model": "m", "content": "Hi", "outputTokens": 7 } });
    let metrics = json!({ "m": { "usage": { "inputTokens": 100, "outputTokens": 9, "cacheReadTokens": 60, "cacheWriteTokens": 10 } } });
    let shutdown = json!({ "type": "session.shutdown", "id": "2", "data": { "modelMetrics": metrics } });
    for (log, expected) in [(format!("{reply}\n"), ["0", "7"]), (format!("{reply}\n{shutdown}\n"), ["30", "9"])] {
        home.write(".copilot/session-state/s/events.jsonl", log);
        let run = home.run("wb-history usage --by model").ok();
        assert_eq!([run.field("usage/input"), run.field("usage/output")].concat(), expected);
    }
}

#[test]
fn a_terminal_gets_bars() {
    insta::assert_snapshot!(captured().run("wb-history usage --by model --format text"), @r"
    $ wb-history usage --by model --format text
    model              input  output  cache read  cache write  total
    claude-opus-5-6     1.9k     400         640          160   3.1k  ████████████
    mock-model          1.2k     375         600            0   2.2k  ████████▎
    gpt-6.3-astra        480     150         240            0    870  ███▎
    deepseek-v4-flash    360      75         120           30    585  ██▎
    all                 4.0k    1.0k        1.6k          190   6.8k
    ");
}
