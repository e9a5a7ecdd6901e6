use wb_core::activity::{ActivityKind, CallRef, Stoppage};
use wb_core::{Error, ErrorCode, Exit, Grade, Result};
use wb_store::{Config, Durability, Log};

use super::gate::Verdict;
use super::machine::Machine;
use super::{Driver, Gate, GateStatus, Plan};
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
    let mut machine = Machine::new(plan, driver.as_mut());
    for index in 0..plan.steps.len() {
        let gate = Gate::new(plan, &replay, index, machine.pass(index));
        on_gate(&gate);
        keep(library, plan, &gate)?;
        if gate.status != GateStatus::Passed {
            return Ok(gate.status.exit());
        }
    }
    Ok(Exit::Yes)
}

impl Plan {
    /// Each gate as it would be tried. Nothing is started, looked at or written.
    pub fn dry_run(&self) -> Vec<Gate> {
        let verdict = |step| self.barrier(step).unwrap_or(Verdict::plain(GateStatus::Planned, Grade::Inferred));
        self.steps.iter().enumerate().map(|(index, step)| Gate::new(self, "dry-run", index, verdict(step))).collect()
    }
}

fn log(library: Library, replay: &str) -> Log {
    Log::new(library.path("replays").join(replay).join("gates.jsonl"))
}

/// Logs a gate, and tells wb-attention of a replay that stopped or came through.
pub(super) fn keep(library: Library, plan: &Plan, gate: &Gate) -> Result<()> {
    let workflow = &plan.workflow;
    log(library, &gate.replay).append(gate, Durability::Synced)?;
    if gate.status.exit() != Exit::Yes {
        let text = format!("The replay of “{}” stopped at {}", workflow.title, gate.summary());
        let command = Some(wb_cli::shell_line(["wb-record", "show", &gate.replay]));
        let stoppage = Stoppage { request: workflow.id.clone(), command };
        library.report(ActivityKind::ReplayStopped(stoppage), Some(&workflow.title), &text)
    } else if gate.gate == gate.of {
        let resolved = ActivityKind::RequestResolved(CallRef { request: Some(workflow.id.clone()), tool: None });
        library.report(resolved, None, &format!("Replayed “{}”", workflow.title))
    } else {
        Ok(())
    }
}

impl Library<'_> {
    /// The id of a replay of the last two days, by a prefix.
    pub(crate) fn replay_id(&self, wanted: &str) -> Result<String> {
        wb_core::by_prefix(wanted, "replay", wb_store::read::names_in(&self.path("replays"))?, String::clone)
    }

    /// How each gate of a replay ended.
    pub fn gates(&self, replay: &str) -> Result<Vec<Gate>> {
        // A gate that stopped and then passed repeats its id, which a log's reader would take for damage.
        let text =
            wb_store::read::text_if_exists(log(*self, &self.replay_id(replay)?).path(), crate::library::FILE_LIMIT)?;
        Ok(text
            .unwrap_or_default()
            .lines()
            .filter_map(|line| wb_store::document::parse(line.as_bytes()).ok())
            .collect())
    }
}
