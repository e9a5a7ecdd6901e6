use wb_phone_sim::Fault;
use wb_test_support::eventually;

use super::*;

#[test]
fn an_action_without_an_exit_packet_is_unknown_until_the_phone_is_observed() {
    for (fault, taps) in [(Fault::CutAfter, 1), (Fault::CutBefore, 0)] {
        let bench = Bench::new();
        let task = bench.open();
        let seen = bench.observe(&task);
        bench.phone().stage("input", fault);
        assert_eq!(failure(&bench.act(&task, &seen, ICON)), "connection_lost outcome_unknown observe");
        assert_eq!(failure(&bench.act(&task, &seen, ICON)), "observation_required not_executed observe");
        let close = bench.run(&format!("close {task} --outcome completed --evidence {seen}"));
        assert_eq!(failure(&close), "completion_unverified not_executed observe");
        assert_eq!((bench.phone().calls("input").len(), bench.activity()), (taps, vec!["phone-blocked".into()]));

        bench.phone().state().screen.secure = true;
        assert_eq!(bench.run(&format!("observe {task}")).field("blank"), ["true"], "this look settles nothing");
        bench.phone().state().screen.secure = false;
        let look = bench.run(&format!("observe {task}"));
        assert_eq!([look.field("afterUnknown"), look.field("settled")], [["true"], ["true"]]);
        assert_eq!(bench.activity(), ["phone-blocked", "request-resolved"]);
    }
}

#[test]
fn an_unknown_outcome_belongs_to_its_phone_and_outlives_the_task() {
    let bench = Bench::with(&["a", "b"]);
    let task = id(&bench.run("open --objective x --device a --device b"));
    let seen = bench.run(&format!("observe {task}")).field("id");
    bench.phone().stage("input", Fault::CutAfter);
    bench.act(&task, &seen[0], ICON).exits(4);
    bench.run(&format!("observe {task} --device b")).ok();
    bench.run(&format!("close {task}")).ok();
    let next = bench.run("open --objective y --device a --device b");
    assert_eq!([0, 1].map(|at| next.field(&format!("devices/{at}/outcomeUnknown"))), [["true"], ["false"]]);
}

#[test]
fn a_frozen_phone_that_runs_the_tap_late_gets_it_only_once() {
    let bench = Bench::new();
    bench.home.write_config("[phone]\ncommand_seconds = 4\n");
    let task = bench.open();
    bench.phone().stage("input", Fault::Freeze);
    assert_eq!(failure(&bench.step(&task, ICON)), "connection_lost outcome_unknown observe");
    bench.phone().thaw();
    eventually("the late tap", || bench.phone().calls("input").pop());
    assert_eq!(bench.run(&format!("observe {task}")).field("foreground"), ["com.android.settings"]);
    assert_eq!(bench.phone().calls("input").len(), 1);
}

#[test]
fn reads_are_retried_twice() {
    let bench = Bench::new();
    let task = bench.open();
    (0..2).for_each(|_| bench.phone().stage("screencap", Fault::CutAfter));
    let seen = bench.observe(&task);
    (0..3).for_each(|_| bench.phone().stage("screencap", Fault::CutAfter));
    assert_eq!(failure(&bench.run(&format!("observe {task}"))), "connection_lost not_executed reconnect");
    let close = bench.run(&format!("close {task} --outcome completed --evidence {seen}"));
    assert_eq!(failure(&close), "completion_unverified not_executed observe", "a failed capture voids the evidence");
}

#[test]
fn a_lost_phone_is_awaited_and_its_observation_is_void() {
    let bench = Bench::new();
    let task = bench.open();
    bench.phone().state().link = "offline".into();
    bench.phone().stage("host:tport", Fault::CutBefore);
    let child = bench.spawn(&format!("observe {task}"));
    eventually("an attempt", || bench.phone().state().faults.is_empty().then_some(()));
    bench.phone().state().link = "device".into();
    let seen = record_of(child)["id"].as_str().unwrap().to_owned();
    bench.phone().state().connection += 1;
    assert_eq!(failure(&bench.act(&task, &seen, ICON)), "observation_required not_executed observe");

    bench.home.write_config("[phone]\nreconnect_seconds = 1\n");
    let seen = bench.observe(&task);
    bench.phone().state().link = "offline".into();
    assert_eq!(failure(&bench.act(&task, &seen, ICON)), "device_offline not_executed reconnect");
    assert_eq!(bench.activity(), ["phone-blocked"]);
}

#[test]
fn denied_injection_names_its_cure() {
    let bench = Bench::new();
    bench.phone().state().denies_input = true;
    let denied = bench.step(&bench.open(), ICON);
    assert_eq!(failure(&denied), "operation_failed not_executed stop");
    assert!(denied.field("hint")[0].contains("USB debugging (Security settings)"));
}

#[test]
fn a_capture_that_fails_after_the_action_says_that_the_action_ran() {
    let bench = Bench::new();
    bench.phone().state().input_breaks_capture = true;
    assert_eq!(failure(&bench.step(&bench.open(), ICON)), "operation_failed executed observe");
}

#[test]
fn the_next_task_cannot_look_while_the_last_ones_action_is_on_its_way() {
    let bench = Bench::new();
    bench.home.write_config("[phone]\ncommand_seconds = 300\n");
    let task = bench.open();
    bench.phone().stage("input", Fault::Freeze);
    let acting = bench.spawn(&format!("act {task} --seen {} {ICON}", bench.observe(&task)));
    eventually("the tap", || bench.phone().state().frozen.then_some(()));
    bench.run(&format!("close {task}")).ok();
    let next = bench.open();
    assert_eq!(failure(&bench.run(&format!("observe {next}"))), "device_busy not_executed wait");
    bench.phone().thaw();
    assert_eq!(record_of(acting)["execution"], "executed");
    assert_eq!(bench.run(&format!("observe {next}")).field("foreground"), ["com.android.settings"]);
}

#[test]
fn a_phone_that_hangs_holds_up_no_other_and_its_failure_names_it() {
    let bench = Bench::with(&["a", "b"]);
    bench.home.write_config("[phone]\ncommand_seconds = 300\n");
    let task = id(&bench.run("open --objective x --device a --device b"));
    bench.phone().state().capture_fails = true;
    bench.phone().stage("screencap", Fault::Freeze);
    let observing = bench.spawn(&format!("observe {task}"));
    eventually("b's picture", || {
        (bench.phone().state().frozen && !bench.phones[1].calls("screencap").is_empty()).then_some(())
    });
    bench.phone().thaw();
    observing.wait_with_output().unwrap();
    let both = bench.run(&format!("observe {task}")).exits(1);
    assert_eq!([both.field("type"), both.field("device")], [["phone.error", "phone.observation"], ["a", "b"]]);
}
