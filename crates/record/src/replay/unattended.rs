use wb_core::{Error, ErrorCode, Exit, Grade, RecordPath, Result};
use wb_store::{Config, Durability};

use super::gate::GateOutcome;
use super::gate_log::{log, log_gate};
use super::runner::{GateRunner, Turn};
use super::{Gate, GateStatus, Plan, trace};
use crate::backend::Driver;
use crate::browser::{Logins, Start};
use crate::library::{Library, new_id};
use crate::model::{Surface, Values};
use crate::settings::Settings;
use crate::{browser, desktop};

/// How a replay has ended.
pub struct Ending {
    pub last: Gate,
    /// What its steps have read from the page.
    pub read: Values,
    /// The last gate, other than a login's, that has or may have changed something.
    pub changed_at: Option<usize>,
}

impl Ending {
    pub fn exit(&self) -> Exit {
        self.last.status.exit()
    }
}

/// Replays until a gate does not pass, giving each to `on_gate` as it ends.
pub fn run(library: Library, config: &Config, plan: &Plan, on_gate: impl FnMut(&Gate)) -> Result<Ending> {
    let start = start_of_browser(library, plan)?;
    let plan = &plan.without_unknown_accounts();
    plan.require_values(plan.route.start, start == Start::LoggedIn)?;
    let mut driver = start_driver(library, config, plan, start)?;
    let id = new_id('p');
    // Before the first action, so that a folder that can't be written stops us while nothing has been done.
    log(library, &id).append_lines(b"", Durability::Unsynced)?;
    let runner = GateRunner::new(plan, driver.as_mut());
    Replay { library, id, runner, on_gate, read: Values::new(), changed_at: None }.go_through(start == Start::LoggedIn)
}

/// Logged out if the user says so, if there are no logins, or if they are another user's.
pub(super) fn start_of_browser(library: Library, plan: &Plan) -> Result<Start> {
    if plan.options.fresh || plan.workflow.surface != Surface::Browser {
        return Ok(Start::Fresh);
    }
    let logins = Logins::load(library)?;
    let mut accounts = plan.logins.iter().filter_map(|login| login.account(&plan.options.values));
    Ok(Start::fresh_if(logins.is_empty() || accounts.any(|account| logins.is_of_another_user(&account))))
}

fn start_driver(library: Library, config: &Config, plan: &Plan, start: Start) -> Result<Box<dyn Driver>> {
    match plan.workflow.surface {
        Surface::Browser => {
            Ok(Box::new(browser::Replayer::start(library, &Settings::load(config)?, plan.options.headless, start)?))
        }
        Surface::Linux if plan.options.headless => {
            Err(Error::new(ErrorCode::Usage, "a desktop recording is replayed on a display")
                .with_hint("leave out --headless, and use Xvfb where there is no screen"))
        }
        Surface::Linux => desktop::drive(),
        Surface::Macos => {
            Err(Error::refused(ErrorCode::NeedsStep, "a macOS desktop recording can't be replayed unattended")
                .with_hint("have an agent with computer-use tools run it with --step"))
        }
    }
}

struct Replay<'a, F> {
    library: Library<'a>,
    id: String,
    runner: GateRunner<'a>,
    on_gate: F,
    read: Values,
    changed_at: Option<usize>,
}

impl<F: FnMut(&Gate)> Replay<'_, F> {
    fn go_through(mut self, may_be_logged_in: bool) -> Result<Ending> {
        let plan = self.runner.plan;
        let mut index = plan.route.start;
        let mut failed_opening = self.open_for_resuming();
        let mut skip_until = 0;
        loop {
            let login = plan.logins.iter().find(|login| login.steps.contains(&index));
            if let Some(login) =
                login.filter(|login| login.steps.start == index && may_be_logged_in && failed_opening.is_none())
            {
                skip_until = if self.runner.is_logged_in(login) { login.steps.end } else { 0 };
                if skip_until == 0
                    && let Some(refusal) = plan.blocker_of_login(login)
                {
                    let last = self.report(index, refusal)?;
                    return Ok(self.end(last));
                }
                plan.require_values(index.max(skip_until), false)?;
            }
            let outcome = match failed_opening.take() {
                Some(outcome) => outcome,
                None if index < skip_until => {
                    GateOutcome::plain(GateStatus::Skipped, Grade::Inferred).saying("already logged in")
                }
                None => {
                    let url = plan.options.url.as_deref().filter(|_| index == plan.route.start);
                    self.runner.run_gate(Turn { step: &plan.steps[index], next: plan.steps.get(index + 1), url })
                }
            };
            if outcome.may_have_changed && login.is_none() {
                self.changed_at = Some(index + 1);
            }
            let has_logged_in =
                login.filter(|login| login.steps.end == index + 1 && outcome.status == GateStatus::Passed);
            if let Some(account) = has_logged_in.and_then(|login| login.account(self.runner.values)) {
                self.runner.driver.note_login(&account);
            }
            let last = self.report(index, outcome)?;
            index += 1;
            if last.status.exit() != Exit::Yes || index == plan.route.end {
                return Ok(self.end(last));
            }
        }
    }

    /// How the first gate ends if its page can't be opened.
    fn open_for_resuming(&mut self) -> Option<GateOutcome> {
        let plan = self.runner.plan;
        let turn = Turn {
            step: plan.opening.as_ref()?,
            next: plan.steps.get(plan.route.start),
            url: plan.options.url.as_deref(),
        };
        let outcome = self.runner.run_gate(turn);
        let cause = outcome.found.unwrap_or_default();
        (outcome.status != GateStatus::Passed)
            .then(|| GateOutcome::stop(GateStatus::NotFound, format!("its page did not open: {cause}")))
    }

    fn report(&mut self, index: usize, mut outcome: GateOutcome) -> Result<Gate> {
        let plan = self.runner.plan;
        self.read.append(&mut outcome.read);
        let mut gate = plan.gate(&self.id, index, outcome);
        let write_trace = || trace::write(self.library, &gate, &self.runner.last_scene, &self.runner.redactor);
        let trace = plan.options.trace.then(write_trace).transpose();
        gate.trace = trace.iter().flatten().next().map(RecordPath::lossy);
        // What was read may be typed text, so it is printed and not stored.
        let printed = Gate { read: self.read.clone(), ..gate.clone() };
        (self.on_gate)(&printed);
        log_gate(self.library, plan, &gate)?;
        trace.map(|_| printed)
    }

    fn end(self, last: Gate) -> Ending {
        Ending { last, read: self.read, changed_at: self.changed_at }
    }
}

impl Plan {
    /// Each gate as it would be tried. Nothing is started, looked at or written.
    pub fn dry_run(&self) -> Vec<Gate> {
        let outcome = |index: usize| {
            self.blocker(&self.steps[index]).unwrap_or(GateOutcome::plain(GateStatus::Planned, Grade::Inferred))
        };
        self.route.clone().map(|index| self.gate("dry-run", index, outcome(index))).collect()
    }
}
