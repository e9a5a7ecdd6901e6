//! SIGKILL from outside, at moments that no fault point has chosen. It finds a command's children in `/proc`.

use std::collections::HashSet;
use std::os::unix::ffi::OsStrExt;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use wb_core::Fingerprint;

use super::trial::{NEVER, Trial};
use super::{Scenario, report, setting};

/// Goes on until `WB_TEST_KILLS` kills have landed. One that comes after the end is judged too, and counted apart.
pub fn kills<S: Scenario>() {
    let wanted = setting("WB_TEST_KILLS", 10);
    let mut durations = [(); 3].map(|()| undisturbed_duration::<S>());
    durations.sort();
    let mut span = durations[1];
    let (mut tries, mut landed, mut writing, mut acknowledged) = (0, 0, 0, 0);
    while landed < wanted {
        tries += 1;
        assert!(tries <= 20 * wanted, "only {landed} of {tries} kills landed");
        let mut trial = Trial::<S>::new();
        let (moment, strangers) = (span.mul_f64(draw("moment", tries)), processes());
        let mut family = trial.start(&trial.inject("full", NEVER));
        let is_in_time = !family.ends_within(moment);
        let hit_family = is_in_time && S::DELEGATES && kill_some(&trial, &strangers, draw("victim", tries));
        // Until its wrapper has run, the command does not bear the mark either.
        if is_in_time && !hit_family {
            family.command.kill().unwrap();
        }
        trial.tell(format_args!("try {tries}, with SIGKILL after {moment:?}:"));
        let run = trial.finish(family);
        let (was_hit, has_written) = (hit_family || run.status == 128 + Signal::KILL.as_raw(), trial.steps_taken > 0);
        let was_acknowledged = trial.judge(&run);
        // The machine's load changes. With one kill in eight too late, the span reaches just past the command's end.
        span = span.mul_f64(if was_hit { 1.03 } else { 0.8 });
        landed += u64::from(was_hit);
        writing += u64::from(was_hit && has_written);
        acknowledged += u64::from(was_hit && was_acknowledged);
    }
    report::<S>(format_args!(
        "{landed} of {tries} kills landed, {writing} after the first write step, {acknowledged} acknowledged"
    ));
}

fn undisturbed_duration<S: Scenario>() -> Duration {
    let mut trial = Trial::<S>::new();
    let start = Instant::now();
    trial.run(&trial.inject("full", NEVER)).ok();
    start.elapsed()
}

/// A number in 0..1 that depends only on its arguments and `WB_TEST_SEED`.
fn draw(purpose: &str, number: u64) -> f64 {
    let hash = Fingerprint::of_text(&format!("{} {purpose} {number}", setting("WB_TEST_SEED", 1))).hex();
    f64::from(u32::from_str_radix(&hash[..8], 16).unwrap()) / 2_f64.powi(32)
}

fn processes() -> HashSet<i32> {
    fs_err::read_dir("/proc").unwrap().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// Kills one of the trial's wb processes, or all of its processes at once. Says whether any was there.
fn kill_some<S: Scenario>(trial: &Trial<S>, strangers: &HashSet<i32>, choice: f64) -> bool {
    // Only what this trial started has its tally in the environment.
    let mark = [b"WB_FAULT_TALLY=", trial.tally().as_os_str().as_bytes()].concat();
    let read = |pid: &i32, file: &str| fs_err::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
    let is_member = |pid: &i32| read(pid, "environ").split(|byte| *byte == 0).any(|variable| variable == mark);
    let mut members: Vec<_> = processes().difference(strangers).copied().filter(is_member).collect();
    members.sort_unstable();
    let ours: Vec<_> = members.iter().copied().filter(|pid| read(pid, "comm").starts_with(b"wb")).collect();
    let victims = ours.get((choice * (ours.len() + 1) as f64) as usize).map_or(members, |one| vec![*one]);
    victims.into_iter().filter(|pid| kill_process(Pid::from_raw(*pid).unwrap(), Signal::KILL).is_ok()).count() > 0
}
