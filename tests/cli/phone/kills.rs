use super::*;

/// Tries each write step in turn, until the command gets through them all.
fn at_every_step(kind: &str, mut attempt: impl FnMut(&str) -> bool) {
    let steps = (1..60).position(|step| attempt(&format!("WB_FAULT={kind}:{step} wb-phone")));
    assert!(steps.is_some_and(|steps| steps > 1), "{steps:?}");
}

#[test]
fn an_action_is_never_sent_twice_or_forgotten() {
    for kind in ["kill", "full"] {
        let bench = Bench::new();
        bench.phone().state().screen.page = wb_phone_sim::Page::Settings;
        at_every_step(kind, |faulty| {
            let task = bench.open();
            let (seen, before) = (bench.observe(&task), bench.phone().calls("input").len());
            let run = bench.home.run(&format!("{faulty} act {task} --seen {seen} {TICK_BOX}"));
            let sent = || bench.phone().calls("input").len() - before;
            if run.stdout.contains("not_executed") {
                assert_eq!(sent(), 0, "{run}");
            }
            if sent() > 0 {
                assert_eq!(bench.task(&task)["devices"][0]["lastAction"], TICK_BOX);
            }
            bench.act(&task, &seen, TICK_BOX);
            assert!(sent() <= 1, "{run}");
            bench.run("stop").ok();
            run.status == 0
        });
        assert!(bench.activity().contains(&"phone-blocked".to_owned()), "an unfinished action is an unknown outcome");
    }
}

#[test]
fn opening_and_stopping_leave_no_lock_wherever_they_die() {
    let mut bench = Bench::new();
    for kind in ["kill", "read-only"] {
        at_every_step(kind, |faulty| {
            let opened = bench.home.run(&format!("{faulty} open --objective x")).status == 0;
            let stopped = bench.home.run(&format!("{faulty} stop --all")).status == 0;
            bench.run("stop --all").ok();
            assert!(bench.run("status --all").ok().stderr.is_empty());
            bench.run(&format!("close {}", bench.open())).ok();
            opened && stopped
        });
    }
    let task = bench.open();
    bench.home.set_env("WB_FAULT_CLOCK", "-86400");
    bench.step(&task, ICON).ok();
}

#[test]
fn of_a_crowd_one_gets_the_phone_and_a_damaged_task_holds_none() {
    let bench = Bench::new();
    let crowd: Vec<_> = (0..16).map(|_| bench.spawn("open --objective x")).collect();
    let winners: Vec<_> = crowd.into_iter().map(record_of).filter(|record| record["code"] != "device_busy").collect();
    assert_eq!(winners.len(), 1);
    bench.home.write(format!(".local/state/wb/phone/open/{}.json", winners[0]["id"].as_str().unwrap()), "{\"type\":");
    let task = bench.open();
    let status = bench.run("status").ok();
    assert!(status.field("id") == [task] && status.stderr.contains("phone/open/"), "{status}");
}
