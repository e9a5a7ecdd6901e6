//! Kills, full disks, clocks and crowds, over every command that writes. doc/reliability.md has the method.
//!
//! A [`Scenario`] describes one command. A [`trial::Trial`] runs it once under some adversity and judges what is left.
//! `injected`, `random` and `rig` choose the adversities, and [`ordeals!`] makes a test of each pair.

#![expect(clippy::print_stdout, reason = "the test runner shows it for a failure, or when asked for the figures")]

mod crowd;
mod injected;
#[cfg(target_os = "linux")]
mod locks;
#[cfg(target_os = "linux")]
mod random;
mod rig;
mod scenarios;
mod trial;

use wb_test_support::{Home, Run};

trait Scenario: Sized {
    /// A command that only reads, and so must answer while nothing can be written.
    const LOOK: &str;
    /// Whether the command leaves its work to other processes of ours, which kills must reach too.
    #[cfg_attr(target_os = "macos", expect(dead_code, reason = "kills at random moments need Linux"))]
    const DELEGATES: bool = false;
    /// A folder in the state whose subfolders are each written by one command only. No later write sweeps them.
    const ABANDONS: Option<&str> = None;

    /// Makes the state that the command starts from, with something acknowledged in it already.
    fn set_up(home: &mut Home) -> Self;

    /// One simple shell command.
    fn command(&self) -> String;

    /// Whether the command told its caller that the work is done.
    fn is_acknowledged(_home: &Home, run: &Run) -> bool {
        run.status == 0
    }

    /// What must hold however the command ended. It is the first to look at the state.
    fn check(&self, home: &Home, run: &Run, acknowledged: bool);

    /// Does what a user would do next, with no repair, and checks that the work is then done exactly once.
    fn carry_on(&self, home: &Home);
}

/// Makes a module of tests that put a scenario through everything. Attributes go onto those that need no rig.
macro_rules! ordeals {
    ($(#[$attribute:meta])* $name:ident: $scenario:ty) => {
        mod $name {
            use super::*;
            use crate::reliability::injected;

            #[test]
            $(#[$attribute])*
            fn a_kill_at_every_write_step() {
                injected::kill_at_every_step::<$scenario>();
            }

            #[test]
            $(#[$attribute])*
            fn a_full_disk_at_every_write_step() {
                injected::full_disk_at_every_step::<$scenario>();
            }

            #[test]
            $(#[$attribute])*
            fn a_read_only_folder() {
                injected::read_only_folder::<$scenario>();
            }

            #[test]
            $(#[$attribute])*
            fn a_clock_that_steps_back() {
                injected::clock_steps_back::<$scenario>();
            }

            #[test]
            #[cfg(target_os = "linux")]
            $(#[$attribute])*
            fn kills_at_random_moments() {
                crate::reliability::random::kills::<$scenario>();
            }

            #[test]
            #[ignore = "rig"]
            fn rig_a_real_full_disk() {
                crate::reliability::rig::full_disk::<$scenario>();
            }

            #[test]
            #[ignore = "rig"]
            fn rig_a_real_read_only_folder() {
                crate::reliability::rig::read_only_folder::<$scenario>();
            }

            #[test]
            #[ignore = "rig"]
            fn rig_every_write_is_a_step() {
                crate::reliability::rig::every_write_is_a_step::<$scenario>();
            }
        }
    };
}
use ordeals;

/// A number from the environment, for runs that are longer than CI's.
fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

/// Prints a figure for doc/reliability.md. `--show-output` shows it.
fn report<S>(figure: std::fmt::Arguments) {
    println!("{}: {figure}", std::any::type_name::<S>().rsplit("::").next().unwrap());
}

/// Runs a command that must succeed without a warning, for damage shows as one.
#[track_caller]
fn cleanly(home: &Home, line: &str) -> Run {
    let run = home.run(line).ok();
    assert_eq!(run.stderr, "", "\n{run}");
    run
}

/// All of the command's work is visible, or none of it and it was not acknowledged.
#[track_caller]
fn assert_all_or_nothing(seen: &[String], before: &[&str], after: &[&str], acknowledged: bool) {
    assert!(seen == after || (seen == before && !acknowledged), "{seen:?}, and acknowledged is {acknowledged}");
}
