//! One gate: read fresh state, find exactly one target, act once, verify.

mod readiness;
mod verdict;

use std::path::PathBuf;
use std::time::Duration;

use wb_core::{Error, ErrorCode, Exit, Grade, Result};

use self::readiness::Ready;
use super::gate::GateOutcome;
use super::{GateStatus, Plan};
use crate::backend::{Driver, DriverAction};
use crate::model::{Action, Effect, FieldKind, Guard, Node, Scene, Side, Step, Values};
use crate::rules::read_back::Entry;
use crate::rules::redact::Redactor;
use crate::rules::{address, field, guard, query, target};

const TIMEOUT: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(100);
/// Some frameworks take in a field's text a moment after it changes, and nothing on the screen shows when.
const AFTER_TYPING: Duration = Duration::from_millis(300);

pub(super) struct GateRunner<'a> {
    pub plan: &'a Plan,
    pub values: &'a Values,
    pub driver: &'a mut dyn Driver,
    pub redactor: Redactor,
    pub timeout: Duration,
    pub last_scene: Scene,
    /// The fields of the form that is being filled in.
    filled: Vec<Filled>,
}

struct Filled {
    field: Node,
    variable: String,
    entry: Entry,
}

/// A step, and the one after it if there is one.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub step: &'a Step,
    pub next: Option<&'a Step>,
    /// The address that the user gave for it to open.
    pub url: Option<&'a str>,
}

impl<'a> GateRunner<'a> {
    pub fn new(plan: &'a Plan, driver: &'a mut dyn Driver) -> Self {
        Self {
            plan,
            values: &plan.options.values,
            driver,
            redactor: plan.redactor(),
            timeout: plan.options.timeout.unwrap_or(TIMEOUT),
            last_scene: Scene::default(),
            filled: Vec::new(),
        }
    }

    pub fn run_gate(&mut self, turn: Turn) -> GateOutcome {
        let mut outcome = self.try_gate(turn).unwrap_or_else(|stopped| stopped);
        outcome.found = outcome.found.map(|found| wb_core::text::summary(&found, 600));
        outcome
    }

    /// The error is a gate that ended before anything was done.
    fn try_gate(&mut self, turn: Turn) -> Result<GateOutcome, GateOutcome> {
        let step = turn.step;
        let blocker = self.plan.blocker(step);
        if !step.optional || step.target.is_none() {
            blocker.clone().map_or(Ok(()), Err)?;
        }
        if let Some(last) =
            self.filled.last().filter(|_| step.has_consequences() && step.action == Action::Click && !step.is_pick())
        {
            // The field may have gone. If it has not, it is looked at below.
            let _ = self.driver.leave_field(&last.field);
        }
        let ready = self.prepare(turn)?;
        blocker.map_or(Ok(()), Err)?;
        let live_guards = self.live_guards(step, &ready);
        self.plan.missing_grants(step, &live_guards).map_or(Ok(()), Err)?;
        if step.has_consequences() || !live_guards.is_empty() {
            self.check_filled_fields(&ready.scene)?;
        }
        let mut outcome = if self.is_done_already(step, &ready) {
            GateOutcome::passed(Grade::Verified).saying("it already was so, and was left alone")
        } else {
            let step = Step { guards: &step.guards | &(&live_guards - &step.waived), ..step.clone() };
            self.perform(Turn { step: &step, ..turn }, &ready)
        };
        self.note_filled(step, &ready);
        if outcome.status == GateStatus::Passed {
            outcome = self.read_values(turn, outcome);
        }
        Ok(outcome)
    }

    pub fn look(&mut self, turn: Turn) -> Result<Scene> {
        let wanted = target::wanted([turn.step].into_iter().chain(turn.next), self.values);
        self.last_scene = self.driver.look(&turn.step.location, &wanted)?;
        Ok(self.last_scene.clone())
    }

    /// The guards of the control as it is now, which may be more than the recorded one had.
    fn live_guards(&self, step: &Step, ready: &Ready) -> std::collections::BTreeSet<Guard> {
        let Some(mut node) = ready.node.clone() else { return Default::default() };
        let is_typed_text = node.role != "button"
            && step.target.iter().flat_map(|wanted| wanted.name.variables()).any(|name| self.plan.is_typed(name));
        let mut action = step.action.clone();
        match &mut action {
            Action::Click | Action::DoubleClick if is_typed_text => return Default::default(),
            // An import knows a select only as a field, and an option by what it sends.
            Action::Type { variable, .. } if node.field.as_ref().is_some_and(|field| field.sent.is_some()) => {
                return self
                    .values
                    .get(variable)
                    .iter()
                    .flat_map(|sent| guard::of_choice(&sent.replace(['_', '-'], " ")))
                    .collect();
            }
            Action::Type { field, .. } => *field = (*field).max(field::kind(&node, "")),
            Action::Select { .. } => node.field.get_or_insert_default().value.clone_from(&ready.option),
            // Whether this Enter sends the text, an import does not say.
            Action::Key { key } if key == "Enter" && node.is_multiline() && step.effects.contains(&Effect::Changed) => {
                return [Guard::Send].into();
            }
            _ => {}
        }
        guard::of(&action, Some(&node), &ready.scene)
    }

    /// Clicking a box that is already ticked would undo what was meant.
    fn is_done_already(&mut self, step: &Step, ready: &Ready) -> bool {
        match (&step.action, &ready.node, &ready.destination) {
            (Action::Click, Some(node), _) => node.on.is_some_and(|on| step.effects.contains(&Effect::Turned { on })),
            (Action::Drag { side, .. }, Some(node), Some(to)) => {
                *side != Side::Onto && self.driver.is_placed(node, to, *side).unwrap_or(false)
            }
            _ => false,
        }
    }

    /// A field may change its value after it was read back, most often as it loses the focus.
    fn check_filled_fields(&self, scene: &Scene) -> Result<(), GateOutcome> {
        for Filled { field, variable, entry } in &self.filled {
            let now = scene.nodes.iter().find(|node| node.handle == field.handle && node.field.is_some());
            let has_become_a_tag = || scene.nodes.iter().any(|node| node.name == entry.typed.trim());
            if now.is_some_and(|now| !entry.is_held_by(now) && !has_become_a_tag()) {
                let found =
                    format!("nothing was done, because the field has changed {{{{{variable}}}}} into another value");
                return Err(GateOutcome::stop(GateStatus::NotFound, found));
            }
        }
        Ok(())
    }

    fn note_filled(&mut self, step: &Step, ready: &Ready) {
        match (&step.action, &ready.node) {
            (Action::Type { variable, .. }, Some(field)) => {
                let entry = Entry::of(&step.action, field, self.values);
                self.filled.retain(|known| known.field.handle != field.handle);
                self.filled.extend(entry.map(|entry| Filled {
                    field: field.clone(),
                    variable: variable.clone(),
                    entry,
                }));
            }
            // It may complete what was typed, or fill in other fields.
            _ if step.is_pick() || matches!(step.action, Action::Key { .. } | Action::PickDate { .. }) => {
                drop(self.filled.pop())
            }
            _ if !step.is_filling() => self.filled.clear(),
            _ => {}
        }
    }

    fn perform(&mut self, turn: Turn, ready: &Ready) -> GateOutcome {
        // An import does not say which of its steps write, so one that nothing allows is kept from it.
        let is_unvouched = turn.step.effects.contains(&Effect::Changed)
            && !turn.step.has_consequences()
            && !self.plan.options.allow.contains(&Guard::Send);
        let held = if is_unvouched {
            self.driver.hold_writes(true).map_err(|error| error.with_exit(Exit::No))
        } else {
            Ok(())
        };
        let outcome = match held.and_then(|()| self.act(turn, ready)) {
            Ok(()) => self.judge(turn, ready),
            Err(error) => {
                let status = if error.exit == Exit::No { GateStatus::NotFound } else { GateStatus::Unknown };
                GateOutcome::stop(status, self.redactor.text(&error.message).readable().to_string())
            }
        };
        if is_unvouched {
            // A tab that has closed holds nothing back.
            let _ = self.driver.hold_writes(false);
        }
        outcome
    }

    fn act(&mut self, Turn { step, url, .. }: Turn, ready: &Ready) -> Result<()> {
        let refuse = |cause: &str| Error::refused(ErrorCode::BadGate, cause);
        let no_value = || refuse("its variable has no value");
        let click = |node, count, right| DriverAction::Click { node, count, right };
        match (&step.action, &ready.node) {
            (Action::Open, _) => {
                let query = query::fill(&step.location.query, self.values);
                let url = match url {
                    Some(given) if given.contains(['?', '#']) => given.to_owned(),
                    Some(given) => format!("{given}{query}"),
                    None => address::fill(&step.location.url, self.values) + &query,
                };
                let url = address::parse(&url).map_err(|error| error.with_exit(Exit::No))?;
                self.driver.act(DriverAction::Open { tab: step.location.tab, url: url.as_str() })
            }
            (Action::Click | Action::PickDate { .. }, Some(node)) => self.driver.act(click(node, 1, false)),
            (Action::DoubleClick, Some(node)) => self.driver.act(click(node, 2, false)),
            (Action::RightClick, Some(node)) => self.driver.act(click(node, 1, true)),
            (Action::Type { field, ending, .. }, Some(node)) => {
                let entry = Entry::of(&step.action, node, self.values).ok_or_else(no_value)?;
                if *field != FieldKind::Password && entry.typed.trim().contains('\n') && !node.is_multiline() {
                    return Err(refuse("the value has several lines, and the field takes one"));
                }
                self.driver.act(DriverAction::Fill { node, text: &entry.typed, append: entry.earlier.is_some() })?;
                for key in
                    ending.iter().filter(|key| matches!(key.as_str(), "Enter" | "Shift+Enter") && node.is_multiline())
                {
                    self.driver.act(DriverAction::Press { node: Some(node), key })?;
                }
                std::thread::sleep(AFTER_TYPING);
                Ok(())
            }
            (Action::Select { .. }, Some(node)) => {
                self.driver.act(DriverAction::Choose { node, option: &ready.option })
            }
            (Action::Upload { variable, dropped }, Some(node)) => {
                let paths = self.values.get(variable).ok_or_else(no_value)?;
                let files = paths.lines().map(std::path::absolute).collect::<std::io::Result<Vec<PathBuf>>>()?;
                self.driver.act(DriverAction::Upload { node, files: &files, dropped: *dropped })
            }
            (Action::Drag { side, .. }, Some(node)) => {
                let to = ready.destination.as_ref().ok_or_else(|| refuse("the gate names no destination"))?;
                self.driver.act(DriverAction::Drag { node, to, side: *side })
            }
            (Action::Key { key }, node) => self.driver.act(DriverAction::Press { node: node.as_ref(), key }),
            (Action::Answer { accept }, Some(_)) => self.driver.act(DriverAction::Answer { accept: *accept }),
            (Action::Hover | Action::Wait | Action::Visit | Action::Scroll, _) => Ok(()),
            _ => Err(refuse("the gate names no target")),
        }
    }
}
