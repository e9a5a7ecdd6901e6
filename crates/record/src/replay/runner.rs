//! One gate: read fresh state, find exactly one target, act once, verify.

use std::time::{Duration, Instant};

use wb_core::{ErrorCode, Exit, Grade, Result};

use super::gate::GateOutcome;
use super::{GateStatus, Plan};
use crate::backend::{Driver, DriverAction};
use crate::model::{Action, Effect, Node, Scene, Step, Target};
use crate::rules::redact::Redactor;
use crate::rules::{address, effect, field, guard, target};

const TIMEOUT: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(100);
/// Some frameworks take in a field's text a moment after it changes, and nothing on the screen shows when.
const AFTER_TYPING: Duration = Duration::from_millis(300);
/// How long to wait for a page to stop changing. After that it is acted on all the same.
const STILLNESS_TIMEOUT: Duration = Duration::from_secs(1);
/// How long after its other effects an app may take to send the writing request that the recording saw.
const WRITE_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct GateRunner<'a> {
    plan: &'a Plan,
    driver: &'a mut dyn Driver,
    redactor: Redactor,
    timeout: Duration,
}

/// The state just before acting.
struct Ready {
    scene: Scene,
    node: Option<Node>,
}

/// What came of one try at getting ready to act.
enum Attempt {
    Ready(Box<Ready>),
    /// The gate ends so, unless a later try succeeds before the timeout.
    Blocked(GateOutcome),
    /// The screen changed during the try.
    StillChanging,
}

impl Attempt {
    fn blocked(status: GateStatus, found: impl Into<String>) -> Self {
        Self::Blocked(GateOutcome::stop(status, found))
    }
}

impl<'a> GateRunner<'a> {
    pub fn new(plan: &'a Plan, driver: &'a mut dyn Driver) -> Self {
        Self {
            plan,
            driver,
            redactor: Redactor::knowing(&plan.options.values),
            timeout: plan.options.timeout.unwrap_or(TIMEOUT),
        }
    }

    pub fn run_gate(&mut self, index: usize) -> GateOutcome {
        let step = &self.plan.steps[index];
        let mut outcome = match self.plan.blocker(step).map_or_else(|| self.prepare(step), Err) {
            Ok(ready) => self.perform(index, &ready),
            Err(outcome) => outcome,
        };
        outcome.found = outcome.found.map(|found| wb_core::text::summary(&found, 600));
        outcome
    }

    fn look(&mut self, step: &Step) -> Result<Scene> {
        let selector = step.target.as_ref().and_then(|wanted| target::selector(wanted, &self.plan.options.values));
        self.driver.look(&step.location, selector.as_deref())
    }

    /// Waits until the same single target is there before and after aiming at it, on a screen that is still.
    fn prepare(&mut self, step: &Step) -> Result<Ready, GateOutcome> {
        if step.action == Action::Open {
            return Ok(Ready { scene: Scene::default(), node: None });
        }
        let start = Instant::now();
        loop {
            let obstacle = match self.try_prepare(step, start.elapsed() > STILLNESS_TIMEOUT) {
                Ok(Attempt::Ready(ready)) => return Ok(*ready),
                Ok(Attempt::Blocked(outcome)) => Some(outcome),
                Ok(Attempt::StillChanging) => None,
                Err(error) => {
                    Some(GateOutcome::stop(GateStatus::NotFound, self.redactor.text(&error.message).as_str()))
                }
            };
            match obstacle {
                Some(outcome) if start.elapsed() > self.timeout => return Err(outcome),
                _ => std::thread::sleep(POLL),
            }
        }
    }

    fn try_prepare(&mut self, step: &Step, has_waited: bool) -> Result<Attempt> {
        let values = &self.plan.options.values;
        let first = self.look(step)?;
        let recorded_site = address::origin(step.location.url.as_str());
        if recorded_site.is_some() && recorded_site != address::origin(&first.place.url) {
            let here = self.redactor.location(&first.place);
            return Ok(Attempt::blocked(GateStatus::NotFound, format!("this is another site: {here}")));
        }
        let Some(wanted) = &step.target else {
            return Ok(Attempt::Ready(Box::new(Ready { scene: first, node: None })));
        };
        let node = match target::find(wanted, &first, values)[..] {
            [node] => node,
            [] => {
                self.try_to_reveal(wanted, &first, step.scrolled && has_waited)?;
                return Ok(Attempt::blocked(GateStatus::NotFound, self.near_misses(wanted, &first)));
            }
            ref many => {
                let found = format!("{} fit: {}", many.len(), self.list(many, &first));
                return Ok(Attempt::blocked(GateStatus::Ambiguous, found));
            }
        };
        if node.disabled && step.action != Action::Wait {
            return Ok(Attempt::blocked(GateStatus::Disabled, "it is there, but disabled"));
        }
        if !matches!(step.action, Action::Answer { .. } | Action::Wait)
            && let Some(cover) = self.driver.aim(node)?
        {
            return Ok(Attempt::blocked(
                GateStatus::Covered,
                format!("it is covered by {}", self.redactor.text(&cover)),
            ));
        }
        std::thread::sleep(POLL);
        let scene = self.look(step)?;
        let is_same = matches!(target::find(wanted, &scene, values)[..], [again] if again == node);
        Ok(if is_same && (has_waited || !effect::differ(&first, &scene)) {
            Attempt::Ready(Box::new(Ready { node: Some(node.clone()), scene }))
        } else if has_waited {
            Attempt::blocked(GateStatus::NotFound, "it keeps changing")
        } else {
            Attempt::StillChanging
        })
    }

    /// A target may appear only when the pointer is on its row, or once the page is scrolled.
    fn try_to_reveal(&mut self, wanted: &Target, scene: &Scene, may_scroll: bool) -> Result<()> {
        if let Some(anchor) = target::row_anchor(wanted, scene, &self.plan.options.values) {
            self.driver.aim(anchor)?;
        } else if may_scroll {
            self.driver.scroll()?;
        }
        Ok(())
    }

    fn perform(&mut self, index: usize, ready: &Ready) -> GateOutcome {
        let step = &self.plan.steps[index];
        let node = ready.node.as_ref();
        if let Some(outcome) = node.and_then(|node| self.check_live_control(step, node)) {
            return outcome;
        }
        match self.act(index, node) {
            Err(error) => {
                let status = if error.exit == Exit::No { GateStatus::NotFound } else { GateStatus::Unknown };
                GateOutcome::stop(status, self.redactor.text(&error.message).as_str())
            }
            Ok(()) if !effect::expectation(step).is_empty() => self.verify(step, ready),
            Ok(()) if step.action == Action::Wait => GateOutcome::plain(GateStatus::Passed, Grade::Verified),
            Ok(()) if step.guards.is_empty() => GateOutcome::plain(GateStatus::Passed, Grade::Inferred),
            Ok(()) => GateOutcome::stop(
                GateStatus::Unknown,
                "it was done, but the recording saw nothing follow by which to check it",
            ),
        }
    }

    /// Ends the gate early if the live control needs a guard that the recorded one didn't, or is already as wanted.
    fn check_live_control(&self, step: &Step, node: &Node) -> Option<GateOutcome> {
        let action = match &step.action {
            Action::Type { variable, field, append, .. } => {
                let field = (*field).max(field::kind(node, ""));
                Action::Type { variable: variable.clone(), field, kept: None, append: *append }
            }
            other => other.clone(),
        };
        let is_typed_text = node.role != "button"
            && step.target.as_ref().is_some_and(|wanted| wanted.name.variables().next().is_some());
        let refusal = self
            .plan
            .missing_grants(&guard::of(&action, Some(node)))
            .filter(|_| !is_typed_text || action != Action::Click);
        // Clicking a box that is already ticked would undo what was meant.
        let is_done =
            node.on.is_some_and(|on| step.effects.contains(&Effect::Turned { on })) && step.action == Action::Click;
        refusal.or(is_done.then(|| GateOutcome {
            found: Some("it already was so, and was left alone".to_owned()),
            ..GateOutcome::plain(GateStatus::Passed, Grade::Verified)
        }))
    }

    fn act(&mut self, index: usize, node: Option<&Node>) -> Result<()> {
        let step = &self.plan.steps[index];
        let options = &self.plan.options;
        let refuse = |cause: &str| Err(wb_core::Error::refused(ErrorCode::BadGate, cause));
        match (&step.action, node) {
            (Action::Open, _) => {
                let url = options
                    .url
                    .clone()
                    .filter(|_| index == 0)
                    .unwrap_or_else(|| address::fill(&step.location.url, &options.values));
                let url = address::parse(&url).map_err(|error| error.with_exit(Exit::No))?;
                self.driver.act(DriverAction::Open { tab: step.location.tab, url: url.as_str() })
            }
            (Action::Click, Some(node)) => self.driver.act(DriverAction::Click { node, count: 1, right: false }),
            (Action::DoubleClick, Some(node)) => self.driver.act(DriverAction::Click { node, count: 2, right: false }),
            (Action::RightClick, Some(node)) => self.driver.act(DriverAction::Click { node, count: 1, right: true }),
            (Action::Type { variable, append, .. }, Some(node)) => match options.values.get(variable) {
                Some(text) => self
                    .driver
                    .act(DriverAction::Fill { node, text, append: *append })
                    .map(|()| std::thread::sleep(AFTER_TYPING)),
                None => refuse("its variable has no value"),
            },
            (Action::Select { option }, Some(node)) => {
                let mut labels = self.driver.options(node).map_err(|error| error.with_exit(Exit::No))?;
                labels.retain(|label| option.matches(label, &options.values));
                match &labels[..] {
                    [option] => self.driver.act(DriverAction::Choose { node, option }),
                    _ => refuse(&format!("{} options fit", labels.len())),
                }
            }
            (Action::Key { key }, node) => self.driver.act(DriverAction::Press { node, key }),
            (Action::Answer { accept }, Some(_)) => self.driver.act(DriverAction::Answer { accept: *accept }),
            (Action::Hover | Action::Wait | Action::Visit | Action::Scroll, _) => Ok(()),
            _ => refuse("the gate names no target"),
        }
    }

    /// Looks until the step's effect shows, or the time is up.
    fn verify(&mut self, step: &Step, ready: &Ready) -> GateOutcome {
        let start = Instant::now();
        loop {
            // Decided before looking, so that a slow look is always followed by one more.
            let is_last = start.elapsed() > self.timeout;
            match self.look(step) {
                Ok(after) if self.has_effect(step, ready, &after, start) => {
                    return GateOutcome::plain(GateStatus::Passed, Grade::Verified);
                }
                _ if !is_last => std::thread::sleep(POLL),
                Ok(after) => return self.explain_missing_effect(step, ready, &after),
                Err(error) => {
                    let cause = self.redactor.text(&error.message);
                    return GateOutcome::stop(GateStatus::Unknown, format!("it was tried, but then {cause}"));
                }
            }
        }
    }

    fn has_effect(&self, step: &Step, ready: &Ready, after: &Scene, acted_at: Instant) -> bool {
        let before = &ready.scene;
        if !effect::verified(step, ready.node.as_ref(), before, after, &self.plan.options.values) {
            return false;
        }
        // An app may show success at once and only then write, so a recorded write is awaited. If no request is sent
        // at all, the recorded one was unrelated to this step.
        let is_never_sent =
            after.writes_sent == before.writes_sent && acted_at.elapsed() > WRITE_TIMEOUT.min(self.timeout);
        !step.effects.contains(&Effect::Wrote) || after.writes_done > before.writes_done || is_never_sent
    }

    /// If a writing request was sent, something may have happened on the server, so the outcome is unknown.
    fn explain_missing_effect(&self, step: &Step, ready: &Ready, after: &Scene) -> GateOutcome {
        let before = &ready.scene;
        let effects = effect::between(before, after, ready.node.as_ref(), &self.redactor);
        let seen: Vec<_> = effects.iter().take(4).map(ToString::to_string).collect();
        let seen = if seen.is_empty() { "nothing changed".to_owned() } else { format!("instead {}", seen.join(", ")) };
        if after.writes_sent > before.writes_sent && step.action != Action::Open {
            let but = if after.writes_done > before.writes_done { &seen } else { "it did not succeed" };
            GateOutcome::stop(GateStatus::Unknown, format!("a writing request was sent, but {but}"))
        } else {
            GateOutcome::stop(GateStatus::NoEffect, seen)
        }
    }

    fn near_misses(&self, wanted: &Target, scene: &Scene) -> String {
        let name = wanted.name.matcher(&self.plan.options.values);
        let mut near: Vec<_> = scene.nodes.iter().filter(|node| node.role == wanted.role).collect();
        near.sort_by_key(|node| !name(&node.name));
        let place = self.redactor.location(&scene.place);
        if near.is_empty() {
            format!("nothing like it is in {place}")
        } else {
            format!("it is not in {place}, which has {}", self.list(&near, scene))
        }
    }

    fn list(&self, nodes: &[&Node], scene: &Scene) -> String {
        let described = nodes
            .iter()
            .take(3)
            .map(|node| Target { selector: None, ..target::describe(node, scene, &self.redactor) }.to_string());
        described.collect::<Vec<_>>().join("; ")
    }
}
