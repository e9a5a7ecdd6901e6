//! One gate: read fresh state, find exactly one target, act once, verify.

use std::time::{Duration, Instant};

use wb_core::{ErrorCode, Exit, Grade, Result};

use super::gate::Verdict;
use super::{Driver, GateStatus, Move, Plan};
use crate::model::{Action, Effect, Node, Scene, Step, Target};
use crate::rules::redact::Redactor;
use crate::rules::{address, effect, field, guard, target};

const TIMEOUT: Duration = Duration::from_secs(10);
const BEAT: Duration = Duration::from_millis(100);
/// Some frameworks take in a field's text a moment after it changes, and nothing on the screen shows when.
const AFTER_TYPING: Duration = Duration::from_millis(300);
/// A page that never stops moving is acted on all the same.
const CALM_WITHIN: Duration = Duration::from_secs(1);
/// How long after its other effects an app may take to send the writing request that the recording saw.
const WRITE_WITHIN: Duration = Duration::from_secs(2);

pub(super) struct Machine<'a> {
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

impl<'a> Machine<'a> {
    pub fn new(plan: &'a Plan, driver: &'a mut dyn Driver) -> Self {
        Self {
            plan,
            driver,
            redactor: Redactor::knowing(&plan.options.values),
            timeout: plan.options.timeout.unwrap_or(TIMEOUT),
        }
    }

    pub fn pass(&mut self, index: usize) -> Verdict {
        let step = &self.plan.steps[index];
        let mut verdict = match self.plan.barrier(step).map_or_else(|| self.prepare(step), Err) {
            Ok(ready) => self.perform(index, &ready),
            Err(verdict) => verdict,
        };
        verdict.found = verdict.found.map(|found| wb_core::text::summary(&found, 600));
        verdict
    }

    fn look(&mut self, step: &Step) -> Result<Scene> {
        let selector = step.target.as_ref().and_then(|wanted| target::selector(wanted, &self.plan.options.values));
        self.driver.look(&step.location, selector.as_deref())
    }

    /// Waits until the same single target is there before and after aiming at it, on a screen that is still.
    fn prepare(&mut self, step: &Step) -> Result<Ready, Verdict> {
        if step.action == Action::Open {
            return Ok(Ready { scene: Scene::default(), node: None });
        }
        let start = Instant::now();
        loop {
            let obstacle = match self.try_prepare(step, start.elapsed() > CALM_WITHIN) {
                Ok(Ok(ready)) => return Ok(ready),
                Ok(Err(verdict)) => Some(verdict).filter(|verdict| verdict.status != GateStatus::Planned),
                Err(error) => Some(Verdict::stop(GateStatus::NotFound, self.redactor.text(&error.message).as_str())),
            };
            match obstacle {
                Some(verdict) if start.elapsed() > self.timeout => return Err(verdict),
                _ => std::thread::sleep(BEAT),
            }
        }
    }

    fn try_prepare(&mut self, step: &Step, is_hurried: bool) -> Result<Result<Ready, Verdict>> {
        let values = &self.plan.options.values;
        let first = self.look(step)?;
        let (wanted, here) = (address::origin(step.location.url.as_str()), address::origin(&first.place.url));
        if wanted.is_some() && wanted != here {
            return Ok(Err(Verdict::stop(
                GateStatus::NotFound,
                format!("this is another site: {}", self.redactor.location(&first.place)),
            )));
        }
        let Some(wanted) = &step.target else { return Ok(Ok(Ready { scene: first, node: None })) };
        let node = match target::find(wanted, &first, values)[..] {
            [node] => node,
            [] => {
                if let Some(anchor) = target::row_anchor(wanted, &first, values) {
                    self.driver.aim(anchor)?;
                } else if step.scrolled && is_hurried {
                    self.driver.scroll()?;
                }
                return Ok(Err(Verdict::stop(GateStatus::NotFound, self.near_misses(wanted, &first))));
            }
            ref many => {
                return Ok(Err(Verdict::stop(
                    GateStatus::Ambiguous,
                    format!("{} fit: {}", many.len(), self.list(many, &first)),
                )));
            }
        };
        if node.disabled && step.action != Action::Wait {
            return Ok(Err(Verdict::stop(GateStatus::Disabled, "it is there, but disabled")));
        }
        if !matches!(step.action, Action::Answer { .. } | Action::Wait)
            && let Some(cover) = self.driver.aim(node)?
        {
            return Ok(Err(Verdict::stop(
                GateStatus::Covered,
                format!("it is covered by {}", self.redactor.text(&cover)),
            )));
        }
        std::thread::sleep(BEAT);
        let scene = self.look(step)?;
        let is_same = matches!(target::find(wanted, &scene, values)[..], [again] if again == node);
        Ok(match (is_same, is_hurried) {
            (true, _) if is_hurried || !effect::differ(&first, &scene) => Ok(Ready { node: Some(node.clone()), scene }),
            (false, true) => Err(Verdict::stop(GateStatus::NotFound, "it keeps changing")),
            _ => Err(Verdict::plain(GateStatus::Planned, Grade::Unknown)),
        })
    }

    fn perform(&mut self, index: usize, ready: &Ready) -> Verdict {
        let (step, node) = (&self.plan.steps[index], ready.node.as_ref());
        if let Some(verdict) = node.and_then(|node| self.last_checks(step, node)) {
            return verdict;
        }
        match self.act(index, node) {
            Err(error) => {
                let status = if error.exit == Exit::No { GateStatus::NotFound } else { GateStatus::Unknown };
                Verdict::stop(status, self.redactor.text(&error.message).as_str())
            }
            Ok(()) if !effect::expectation(step).is_empty() => self.verify(step, ready),
            Ok(()) if step.action == Action::Wait => Verdict::plain(GateStatus::Passed, Grade::Verified),
            Ok(()) if step.guards.is_empty() => Verdict::plain(GateStatus::Passed, Grade::Inferred),
            Ok(()) => Verdict::stop(
                GateStatus::Unknown,
                "it was done, but the recording saw nothing follow by which to check it",
            ),
        }
    }

    /// What only the live control can tell.
    fn last_checks(&self, step: &Step, node: &Node) -> Option<Verdict> {
        let action = match &step.action {
            Action::Type { variable, field, append, .. } => {
                let field = (*field).max(field::kind(node, ""));
                Action::Type { variable: variable.clone(), field, kept: None, append: *append }
            }
            other => other.clone(),
        };
        let is_typed_text = node.role != "button"
            && step.target.as_ref().is_some_and(|wanted| wanted.name.variables().next().is_some());
        let refusal =
            self.plan.ungranted(&guard::of(&action, Some(node))).filter(|_| !is_typed_text || action != Action::Click);
        // Clicking a box that is already ticked would undo what was meant.
        let is_done =
            node.on.is_some_and(|on| step.effects.contains(&Effect::Turned { on })) && step.action == Action::Click;
        refusal.or(is_done.then(|| Verdict {
            found: Some("it already was so, and was left alone".to_owned()),
            ..Verdict::plain(GateStatus::Passed, Grade::Verified)
        }))
    }

    fn act(&mut self, index: usize, node: Option<&Node>) -> Result<()> {
        let (step, options) = (&self.plan.steps[index], &self.plan.options);
        let refuse = |cause: &str| Err(wb_core::Error::refused(ErrorCode::BadGate, cause));
        match (&step.action, node) {
            (Action::Open, _) => {
                let url = options
                    .url
                    .clone()
                    .filter(|_| index == 0)
                    .unwrap_or_else(|| address::fill(&step.location.url, &options.values));
                let url = address::parse(&url).map_err(|error| error.with_exit(Exit::No))?;
                self.driver.act(Move::Open { tab: step.location.tab, url: url.as_str() })
            }
            (Action::Click, Some(node)) => self.driver.act(Move::Click { node, count: 1, right: false }),
            (Action::DoubleClick, Some(node)) => self.driver.act(Move::Click { node, count: 2, right: false }),
            (Action::RightClick, Some(node)) => self.driver.act(Move::Click { node, count: 1, right: true }),
            (Action::Type { variable, append, .. }, Some(node)) => match options.values.get(variable) {
                Some(text) => self
                    .driver
                    .act(Move::Fill { node, text, append: *append })
                    .map(|()| std::thread::sleep(AFTER_TYPING)),
                None => refuse("its variable has no value"),
            },
            (Action::Select { option }, Some(node)) => {
                let mut labels = self.driver.options(node).map_err(|error| error.with_exit(Exit::No))?;
                labels.retain(|label| option.matches(label, &options.values));
                match &labels[..] {
                    [option] => self.driver.act(Move::Choose { node, option }),
                    _ => refuse(&format!("{} options fit", labels.len())),
                }
            }
            (Action::Key { key }, node) => self.driver.act(Move::Press { node, key }),
            (Action::Answer { accept }, Some(_)) => self.driver.act(Move::Answer { accept: *accept }),
            (Action::Hover | Action::Wait | Action::Visit | Action::Scroll, _) => Ok(()),
            _ => refuse("the gate names no target"),
        }
    }

    fn verify(&mut self, step: &Step, ready: &Ready) -> Verdict {
        let (start, before, timeout, plan) = (Instant::now(), &ready.scene, self.timeout, self.plan);
        // An app may show success at once, and only then write. A request that does not come at all was not this
        // step's, but one that happened to leave during the recording.
        let is_written = |after: &Scene| {
            !step.effects.contains(&Effect::Wrote)
                || after.writes_done > before.writes_done
                || (after.writes_sent == before.writes_sent && start.elapsed() > WRITE_WITHIN.min(timeout))
        };
        loop {
            let is_last = start.elapsed() > timeout;
            let after = self.look(step);
            if after.as_ref().is_ok_and(|after| {
                effect::verified(step, ready.node.as_ref(), before, after, &plan.options.values) && is_written(after)
            }) {
                return Verdict::plain(GateStatus::Passed, Grade::Verified);
            }
            // One more look after the time is up, so that a slow one can't decide.
            if !is_last {
                std::thread::sleep(BEAT);
                continue;
            }
            return match after {
                Err(error) => Verdict::stop(
                    GateStatus::Unknown,
                    format!("it was tried, but then {}", self.redactor.text(&error.message)),
                ),
                Ok(after) => {
                    let effects = effect::between(&ready.scene, &after, ready.node.as_ref(), &self.redactor);
                    let seen: Vec<_> = effects.iter().take(4).map(ToString::to_string).collect();
                    let seen = if seen.is_empty() {
                        "nothing changed".to_owned()
                    } else {
                        format!("instead {}", seen.join(", "))
                    };
                    if after.writes_sent > ready.scene.writes_sent && step.action != Action::Open {
                        let but = if after.writes_done > before.writes_done { &seen } else { "it did not succeed" };
                        Verdict::stop(GateStatus::Unknown, format!("a writing request was sent, but {but}"))
                    } else {
                        Verdict::stop(GateStatus::NoEffect, seen)
                    }
                }
            };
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
