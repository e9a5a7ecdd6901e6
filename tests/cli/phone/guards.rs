use wb_phone_sim::{Fault, Page};
use wb_test_support::eventually;

use super::*;

#[test]
fn only_the_newest_observation_permits_an_action_and_only_once() {
    let bench = Bench::new();
    let task = bench.open();
    let (old, newest) = (bench.observe(&task), bench.observe(&task));
    for seen in [old.as_str(), "made-up", "''"] {
        assert_eq!(failure(&bench.act(&task, seen, NOTHING)), "observation_required not_executed observe");
    }
    let racers: Vec<_> = (0..6).map(|_| bench.spawn(&format!("act {task} --seen {newest} {NOTHING}"))).collect();
    let winners = racers.into_iter().map(record_of).filter(|record| record["type"] == "phone.observation");
    assert_eq!((winners.count(), bench.phone().calls("input").len()), (1, 1));
}

#[test]
fn bad_arguments_are_refused_and_cost_no_observation() {
    let bench = Bench::new();
    let task = bench.open();
    let seen = bench.observe(&task);
    let long = format!("text {}", "x".repeat(501));
    let swipes = ["swipe 0 0 9 500", "swipe 0 0 9 9 --milliseconds 49"];
    for action in
        ["tap 250 0", "tap -1 9", "wait 10001", "text ''", &long, "launch 'a.b; reboot'", swipes[0], swipes[1]]
    {
        assert_eq!(failure(&bench.act(&task, &seen, action)), "invalid_arguments not_executed replan", "{action}");
    }
    let seen = id(&bench.act(&task, &seen, "swipe 249 499 0 0"));
    let seen = id(&bench.act(&task, &seen, "key AppSwitch"));
    let seen = id(&bench.act(&task, &seen, "wait 100"));
    assert_eq!(bench.phone().calls("input"), ["swipe 249 499 0 0 300", "keyevent KEYCODE_APP_SWITCH"]);
    assert_eq!(bench.act(&task, &seen, "launch com.android.settings").field("foreground"), ["com.android.settings"]);
    assert_eq!(failure(&bench.step(&task, "launch org.missing")), "invalid_arguments not_executed replan");
}

#[test]
fn a_changed_screen_refuses_the_action_but_the_clock_does_not() {
    let bench = Bench::new();
    bench.phone().state().screen.page = Page::Settings;
    let task = bench.open();
    let changes: [fn(&mut wb_phone_sim::Screen); 3] =
        [|it| it.ticked = true, |it| it.scroll = 1, |it| it.rotated = true];
    for change in changes {
        let seen = bench.observe(&task);
        change(&mut bench.phone().state().screen);
        assert_eq!(failure(&bench.act(&task, &seen, TICK_BOX)), "screen_changed not_executed observe");
    }
    assert!(bench.phone().calls("input").is_empty());
    let seen = bench.observe(&task);
    bench.phone().state().screen.clock = 1;
    assert_eq!(bench.act(&task, &seen, "tap 9 9").ok().field("changed"), ["false"]);
}

#[test]
fn three_fruitless_actions_block_the_fourth_and_a_ticked_box_is_fruit() {
    let bench = Bench::new();
    bench.phone().state().screen.page = Page::Settings;
    let task = bench.open();
    for _ in 0..4 {
        assert_eq!(bench.step(&task, TICK_BOX).ok().field("changed"), ["true"]);
    }
    for clock in 1..=3 {
        bench.phone().state().screen.clock = clock;
        assert_eq!(bench.step(&task, NOTHING).ok().field("changed"), ["false"]);
    }
    bench.step(&task, "wait 100").ok();
    assert_eq!(failure(&bench.step(&task, NOTHING)), "no_progress not_executed replan");
    bench.phone().state().screen.scroll = 1;
    bench.step(&task, NOTHING).ok();
}

#[test]
fn the_budget_counts_refusals_and_an_agent_gets_no_more_by_reopening() {
    let mut bench = Bench::with(&["a", "b"]);
    bench.home.set_env("CLAUDE_CODE_SESSION_ID", "s1");
    let open = |device: &str| bench.run(&format!("open --objective x --device {device}"));
    let task = id(&open("a"));
    (0..3).for_each(|_| drop(bench.step(&task, NOTHING).ok()));
    let old = bench.observe(&task);

    let task = id(&open("a"));
    assert_eq!(failure(&open("b")), "device_frozen not_executed replan");
    assert_eq!(failure(&bench.act(&task, &old, ICON)), "observation_required not_executed observe");
    assert_eq!(failure(&bench.step(&task, NOTHING)), "no_progress not_executed replan");
    bench.home.run(&format!("for i in $(seq 89); do wb-phone act {task} --seen x wait; done >/dev/null")).exits(1);
    assert_eq!(bench.run(&format!("observe {task}")).ok().field("operationsLeft"), ["0"]);
    bench.run(&format!("close {task}")).ok();
    let task = id(&open("a"));
    assert_eq!(failure(&bench.run(&format!("observe {task}"))), "budget_exhausted not_executed stop");

    bench.hook("claude", "UserPromptSubmit", json!({ "prompt": "<task-notification>…" }));
    bench.hook("claude", "UserPromptSubmit", json!({ "prompt": "look", "agent_id": "helper" }));
    assert_eq!(open("a").field("devices/0/operationsLeft"), ["0"]);
    bench.hook("claude", "UserPromptSubmit", json!({ "prompt": "go on" }));
    assert_eq!(open("a --device b").field("devices/0/operationsLeft"), ["100"]);
}

#[test]
fn only_observing_and_acting_renew_the_lease() {
    let mut bench = Bench::new();
    let task = bench.open();
    bench.home.set_env("WB_FAULT_CLOCK", "400");
    bench.observe(&task);
    bench.home.set_env("WB_FAULT_CLOCK", "800");
    assert_eq!(bench.task(&task)["outcome"], Value::Null);
    bench.home.set_env("WB_FAULT_CLOCK", "1200");
    assert_eq!(failure(&bench.run(&format!("observe {task}"))), "task_ended not_executed stop");
    assert_eq!((&bench.task(&task)["outcome"], bench.activity()), (&json!("blocked"), vec!["phone-blocked".into()]));
    bench.open();
    assert_eq!(bench.activity(), ["phone-blocked", "request-resolved"]);
}

#[test]
fn a_stop_wins_against_an_open_and_an_action_in_flight() {
    let bench = Bench::new();
    let stop_during = |word, arguments: &str| {
        bench.phone().stage(word, Fault::Freeze);
        let child = bench.spawn(arguments);
        eventually("the request", || bench.phone().state().frozen.then_some(()));
        bench.run("stop --all").ok();
        assert_eq!(bench.run("devices").field("task"), ["null"]);
        bench.phone().thaw();
        assert_eq!(record_of(child)["code"], "cancelled");
    };
    stop_during("host:devices", "open --objective x");
    let task = bench.open();
    stop_during("screencap", &format!("act {task} --seen {} {ICON}", bench.observe(&task)));
    assert!(bench.phone().calls("input").is_empty());
    bench.step(&bench.open(), ICON).ok();
}

#[test]
fn a_task_is_its_owners_and_a_stopped_agent_waits_for_the_next_prompt() {
    let bench = Bench::new();
    let agent = |session: &str, line: &str| bench.home.run(&format!("CODEX_THREAD_ID={session} wb-phone {line}"));
    let task = id(&agent("s1", "open --objective x"));
    for stranger in [agent("s2", &format!("observe {task}")), bench.run(&format!("close {task}"))] {
        assert_eq!(failure(&stranger), "foreign_task not_executed stop");
    }
    assert_eq!(bench.run("stop").ok().field("outcome"), ["cancelled"]);
    assert_eq!(failure(&agent("s1", "open --objective x")), "cancelled not_executed stop");
    bench.hook("codex", "UserPromptSubmit", json!({}));
    agent("s1", "open --objective x").ok();
}

#[test]
fn old_tasks_are_deleted_with_their_pictures() {
    let mut bench = Bench::new();
    let old = bench.open();
    let picture = bench.run(&format!("observe {old}")).field("path").remove(0);
    for days in [6, 8] {
        assert!(std::path::Path::new(&picture).exists());
        bench.home.set_env("WB_FAULT_CLOCK", (days * 86_400).to_string());
        bench.open();
    }
    assert!(!std::path::Path::new(&picture).exists());
    assert_eq!(bench.run("status --all").ok().records().len(), 2);
}

#[test]
fn a_stop_also_holds_back_an_agent_whose_task_spanned_a_prompt() {
    let mut bench = Bench::new();
    bench.home.set_env("CODEX_SESSION_ID", "s1");
    bench.open();
    bench.hook("codex", "UserPromptSubmit", json!({ "prompt": "and be quick" }));
    assert_eq!(bench.run("stop").ok().field("outcome"), ["cancelled"]);
    assert_eq!(failure(&bench.run("open --objective x")), "cancelled not_executed stop");
}

#[test]
fn a_long_press_or_a_sideways_drag_minds_its_row_and_scrolling_does_not() {
    let bench = Bench::new();
    bench.phone().state().screen.page = Page::Settings;
    let task = bench.open();
    for (swipe, code) in [("221 115", "screen_changed"), ("20 115", "screen_changed"), ("221 400", "null")] {
        let seen = bench.observe(&task);
        bench.phone().state().screen.ticked ^= true;
        assert_eq!(bench.act(&task, &seen, &format!("swipe 221 115 {swipe}")).field("code"), [code]);
    }
    assert_eq!(bench.phone().calls("input").len(), 1);
}
