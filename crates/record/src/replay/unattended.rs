use wb_core::{Error, ErrorCode, Exit, Grade, Result};
use wb_store::{Config, Durability};

use super::gate::GateOutcome;
use super::gate_log::{log, log_gate};
use super::runner::GateRunner;
use super::{Gate, GateStatus, Plan};
use crate::backend::Driver;
use crate::library::{Library, new_id};
use crate::model::Surface;
use crate::settings::Settings;
use crate::{browser, desktop};

/// Replays until a gate does not pass, giving each to `on_gate` as it ends.
pub fn run(library: Library, config: &Config, plan: &Plan, mut on_gate: impl FnMut(&Gate)) -> Result<Exit> {
    plan.require_values()?;
    let mut driver: Box<dyn Driver> = match plan.workflow.surface {
        Surface::Browser => {
            Box::new(browser::Replayer::start(library, &Settings::load(config)?, plan.options.headless)?)
        }
        Surface::Linux if plan.options.headless => {
            return Err(Error::new(ErrorCode::Usage, "a desktop recording is replayed on a display")
                .with_hint("leave out --headless, and use Xvfb where there is no screen"));
        }
        Surface::Linux => desktop::drive()?,
        Surface::Macos => {
            return Err(Error::refused(ErrorCode::NeedsStep, "a macOS desktop recording can't be replayed unattended")
                .with_hint("have an agent with computer-use tools run it with --step"));
        }
    };
    let replay = new_id('p');
    // Before the first action, so that a folder that can't be written stops us while nothing has been done.
    log(library, &replay).append_lines(b"", Durability::Unsynced)?;
    let mut runner = GateRunner::new(plan, driver.as_mut());
    for index in 0..plan.steps.len() {
        let gate = plan.gate(&replay, index, runner.run_gate(index));
        on_gate(&gate);
        log_gate(library, plan, &gate)?;
        if gate.status != GateStatus::Passed {
            return Ok(gate.status.exit());
        }
    }
    Ok(Exit::Yes)
}

impl Plan {
    /// Each gate as it would be tried. Nothing is started, looked at or written.
    pub fn dry_run(&self) -> Vec<Gate> {
        let outcome = |step| self.blocker(step).unwrap_or(GateOutcome::plain(GateStatus::Planned, Grade::Inferred));
        self.steps.iter().enumerate().map(|(index, step)| self.gate("dry-run", index, outcome(step))).collect()
    }
}
