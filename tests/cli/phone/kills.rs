use super::*;

/// Tries each write step in turn, until the command gets through them all.
fn at_every_step(kind: &str, mut attempt: impl FnMut(&str) -> bool) {
    let steps = (1..60).position(|step| attempt(&format!("WB_FAULT={kind}:{step} wb-phone")));
    assert!(steps.is_some_and(|steps| steps > 1), "{steps:?}");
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
