//! Adversities that debug builds inject. See `wb_store::fault`.

use wb_test_support::Run;

use super::Scenario;
use super::trial::Trial;

pub const FULL: &str = "No space left on device";
pub const READ_ONLY: &str = "Read-only file system";

pub fn kill_at_every_step<S: Scenario>() {
    at_every_step::<S>("kill", Trial::run);
}

pub fn full_disk_at_every_step<S: Scenario>() {
    at_every_step::<S>("full", |trial, wrapper| trial.run_on_bad_disk(wrapper, FULL));
}

/// Strikes at the first step, then in a new home at the second, until the command ends before the step comes.
fn at_every_step<S: Scenario>(fault: &str, run: fn(&mut Trial<S>, &str) -> Run) {
    let mut stopped = 0;
    for step in 1.. {
        let mut trial = Trial::<S>::new();
        let wrapper = trial.inject(fault, step);
        let run = run(&mut trial, &wrapper);
        let was_struck = trial.steps_taken >= step;
        assert!(was_struck || trial.is_acknowledged(&run), "it fails with no fault");
        stopped += u64::from(!trial.judge(&run));
        if !was_struck {
            assert!(stopped > 0, "no fault stopped it");
            return super::report::<S>(format_args!("{fault} at {} steps, {stopped} not acknowledged", step - 1));
        }
    }
}

pub fn read_only_folder<S: Scenario>() {
    let mut trial = Trial::<S>::new();
    let run = trial.run_on_bad_disk(&trial.inject("read-only", 1), READ_ONLY);
    assert!(!trial.judge(&run));
}

/// By over a day, so that the date changes too. It stays back.
pub fn clock_steps_back<S: Scenario>() {
    let mut trial = Trial::<S>::new();
    trial.home.set_env("WB_FAULT_CLOCK", "-90000");
    let run = trial.run("");
    assert!(trial.is_acknowledged(&run));
    trial.judge(&run);
}
