//! Before acting: waiting until one target is there, uncovered, on a screen that is still.

use std::time::{Duration, Instant};

use wb_core::{Grade, Result};

use super::{GateRunner, POLL, Turn};
use crate::backend::DriverAction;
use crate::model::{Action, CalendarPart, Effect, Node, Scene, Step, Target, Template};
use crate::replay::gate::GateOutcome;
use crate::replay::{GateStatus, nearest};
use crate::rules::login::Login;
use crate::rules::target::{self, Care};
use crate::rules::{address, effect};

/// How long to wait for a page to stop changing, and for its requests to end. After that it is acted on all the same.
const STILLNESS_TIMEOUT: Duration = Duration::from_secs(1);
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(4);
/// How long an optional step waits for its target.
const OPTIONAL_TIMEOUT: Duration = Duration::from_secs(2);
/// A calendar is turned by at most a century.
const MOST_MONTHS: usize = 1200;

/// The state just before acting.
#[derive(Default)]
pub(super) struct Ready {
    pub scene: Scene,
    pub node: Option<Node>,
    /// Of a drag.
    pub destination: Option<Node>,
    /// Of a select: the labels to choose, one on each line.
    pub option: String,
}

/// Why one try at getting ready has not succeeded.
enum NotReady {
    /// The gate ends so, unless a later try succeeds before the timeout.
    Blocked(GateOutcome),
    StillChanging,
    /// A calendar was turned away from the month that begins with this day.
    Turned(Option<CalendarPart>),
}

impl NotReady {
    fn blocked(status: GateStatus, found: impl Into<String>) -> Self {
        Self::Blocked(GateOutcome::stop(status, found))
    }
}

impl GateRunner<'_> {
    /// Waits until the same single target is there before and after aiming at it.
    pub(super) fn prepare(&mut self, turn: Turn) -> Result<Ready, GateOutcome> {
        if turn.step.action == Action::Open {
            return Ok(Ready {
                scene: Scene { refusals: self.last_scene.refusals.clone(), ..Scene::default() },
                ..Ready::default()
            });
        }
        let mut start = Instant::now();
        let mut months = Vec::new();
        loop {
            let waited = start.elapsed();
            let obstacle = match self.try_prepare(turn, waited) {
                Ok(Ok(ready)) => return Ok(ready),
                Ok(Err(NotReady::Blocked(outcome))) => Some(outcome),
                Ok(Err(NotReady::StillChanging)) => None,
                Ok(Err(NotReady::Turned(month))) if months.contains(&month) || months.len() > MOST_MONTHS => {
                    Some(GateOutcome::stop(GateStatus::NotFound, "the calendar does not turn to that month"))
                }
                Ok(Err(NotReady::Turned(month))) => {
                    months.push(month);
                    start = Instant::now();
                    None
                }
                Err(error) => Some(GateOutcome::stop(
                    GateStatus::NotFound,
                    self.redactor.text(&error.message).readable().to_string(),
                )),
            };
            let is_absent = obstacle.as_ref().is_some_and(|outcome| outcome.status == GateStatus::NotFound);
            if turn.step.optional
                && is_absent
                && waited > OPTIONAL_TIMEOUT.min(self.timeout)
                && (!self.last_scene.is_busy || waited > self.timeout)
            {
                return Err(GateOutcome::plain(GateStatus::Skipped, Grade::Observed)
                    .saying("it is optional, and was not there"));
            }
            match obstacle {
                Some(outcome) if waited > self.timeout => return Err(outcome),
                _ => std::thread::sleep(POLL),
            }
        }
    }

    fn try_prepare(&mut self, turn: Turn, waited: Duration) -> Result<Result<Ready, NotReady>> {
        let step = turn.step;
        let has_waited = waited > STILLNESS_TIMEOUT;
        let first = self.look(turn)?;
        let recorded_site = address::origin(step.location.url.as_str());
        if recorded_site.is_some() && recorded_site != address::origin(&first.place.url) {
            let here = self.redactor.location(&first.place);
            return Ok(Err(NotReady::blocked(GateStatus::NotFound, format!("this is another site: {here}"))));
        }
        if first.is_busy && waited < BUSY_TIMEOUT.min(self.timeout / 2) {
            return Ok(Err(NotReady::StillChanging));
        }
        let Some(wanted) = &step.target else { return Ok(Ok(Ready { scene: first, ..Ready::default() })) };
        let node = match self.only_one(wanted, self.targets(step, &first), &first) {
            Ok(node) => node,
            Err(not_ready) => {
                if self.targets(step, &first).is_empty() {
                    self.try_to_reveal(step, wanted, &first, has_waited)?;
                }
                return Ok(Err(not_ready));
            }
        };
        if node.disabled && step.action != Action::Wait {
            return Ok(Err(NotReady::blocked(GateStatus::Disabled, "it is there, but disabled")));
        }
        let needs_pointer = !matches!(step.action, Action::Answer { .. } | Action::Wait) && node.files.is_none();
        if needs_pointer && let Some(cover) = self.driver.aim(node)? {
            let cover = self.redactor.text(&cover);
            return Ok(Err(NotReady::blocked(GateStatus::Covered, format!("it is covered by “{}”", cover.readable()))));
        }
        if matches!(node.calendar, Some(CalendarPart::PreviousMonth | CalendarPart::NextMonth)) {
            self.driver.act(DriverAction::Click { node, count: 1, right: false })?;
            let first_day = first
                .nodes
                .iter()
                .filter_map(|node| node.calendar.clone())
                .find(|part| matches!(part, CalendarPart::Day(_)));
            return Ok(Err(NotReady::Turned(first_day)));
        }
        std::thread::sleep(POLL);
        let scene = self.look(turn)?;
        Ok(match self.targets(step, &scene)[..] {
            [again] if again.has_moved && waited < BUSY_TIMEOUT.min(self.timeout / 2) => Err(NotReady::StillChanging),
            [again] if is_unchanged(node, again) && (has_waited || !effect::differ(&first, &scene)) => {
                self.complete(step, again, &scene)?
            }
            _ if has_waited => Err(NotReady::blocked(GateStatus::NotFound, "it keeps changing")),
            _ => Err(NotReady::StillChanging),
        })
    }

    /// The nodes that could be the step's target.
    pub(super) fn targets<'s>(&self, step: &Step, scene: &'s Scene) -> Vec<&'s Node> {
        match (&step.action, &step.target) {
            (_, None) => Vec::new(),
            (Action::PickDate { variable }, Some(calendar)) => {
                target::in_calendar(calendar, self.values.get(variable).map_or("", String::as_str), scene)
            }
            (_, Some(wanted)) => target::find(wanted, scene, self.values, Care::of(step)),
        }
    }

    fn only_one<'s>(&self, wanted: &Target, found: Vec<&'s Node>, scene: &Scene) -> Result<&'s Node, NotReady> {
        match found[..] {
            [node] => Ok(node),
            [] => {
                Err(NotReady::blocked(GateStatus::NotFound, nearest::miss(wanted, scene, self.values, &self.redactor)))
            }
            _ => Err(NotReady::blocked(
                GateStatus::Ambiguous,
                format!("{} fit: {}", found.len(), nearest::list(&found, scene, &self.redactor)),
            )),
        }
    }

    /// Adds what else the action needs: the options of a select, or the destination of a drag.
    fn complete(&mut self, step: &Step, node: &Node, scene: &Scene) -> Result<Result<Ready, NotReady>> {
        let mut ready = Ready { scene: scene.clone(), node: Some(node.clone()), ..Ready::default() };
        let completed = match &step.action {
            Action::Select { option, .. } => {
                let labels = self.driver.options(node)?;
                self.labels_to_choose(option, &labels).map(|option| ready.option = option)
            }
            Action::Drag { to, .. } => {
                let found = target::find(to, scene, self.values, Care::of(step));
                self.only_one(to, found, scene).map(|to| ready.destination = Some(to.clone()))
            }
            _ => Ok(()),
        };
        Ok(completed.map(|()| ready))
    }

    fn labels_to_choose(&self, option: &Template, labels: &[String]) -> Result<String, NotReady> {
        let filled = option.fill(self.values);
        let several: Vec<_> =
            filled.lines().filter(|_| option.is_variable()).map(|line| Template::literal(line.trim())).collect();
        let label_for = |wanted: &Template| {
            let mut fitting: Vec<_> = labels.iter().filter(|label| wanted.matches(label, self.values)).collect();
            if fitting.len() > 1 {
                fitting.retain(|label| **label == wanted.fill(self.values));
            }
            match fitting[..] {
                [label] => Ok(label.as_str()),
                _ => Err(NotReady::blocked(
                    GateStatus::NotFound,
                    nearest::option(&wanted.fill(self.values), labels, &self.redactor),
                )),
            }
        };
        let wanted = if several.len() > 1 { &several[..] } else { std::slice::from_ref(option) };
        Ok(wanted.iter().map(label_for).collect::<Result<Vec<_>, _>>()?.join("\n"))
    }

    /// A target may appear only when the pointer is on its menu or its row, or once the page is scrolled.
    fn try_to_reveal(&mut self, step: &Step, wanted: &Target, scene: &Scene, has_waited: bool) -> Result<()> {
        let may_be_further = step.scrolled || step.is_pick() || wanted.row.iter().any(Template::has_variable);
        let menu = target::menu_to_point_at(step, scene, self.values);
        if let Some(anchor) = menu.or_else(|| target::row_anchor(wanted, scene, self.values)) {
            self.driver.aim(anchor)?;
        } else if may_be_further && has_waited {
            self.driver.scroll()?;
        }
        Ok(())
    }

    /// Whether the page has gone on as it did after the login, and asks for none.
    pub fn is_logged_in(&mut self, login: &Login) -> bool {
        let steps = &self.plan.steps;
        let turn = Turn { step: &steps[login.steps.start], next: steps.get(login.steps.end), url: None };
        let start = Instant::now();
        // A page may draw its login form a moment after the rest.
        let mut quiet_looks = 0;
        while start.elapsed() <= self.timeout && quiet_looks < 4 {
            std::thread::sleep(POLL);
            let Ok(scene) = self.look(turn) else { continue };
            let asks_password = scene.nodes.iter().any(|node| node.login && node.field.is_some());
            if asks_password || !self.targets(turn.step, &scene).is_empty() {
                return false;
            }
            let is_settled = !scene.is_busy || start.elapsed() > BUSY_TIMEOUT;
            quiet_looks = if is_settled && self.is_past_login(&steps[login.steps.end - 1], turn.next, &scene) {
                quiet_looks + 1
            } else {
                0
            };
        }
        quiet_looks >= 4
    }

    fn is_past_login(&self, submit: &Step, next: Option<&Step>, scene: &Scene) -> bool {
        let has_next_target = next.is_some_and(|next| {
            !self.targets(next, scene).is_empty() || target::menu_to_point_at(next, scene, self.values).is_some()
        });
        let is_shown = |effect: &Effect| matches!(effect, Effect::Appeared { text, .. } if scene.nodes.iter().any(|node| text.matches(&node.name, self.values)));
        let is_on_its_page =
            submit.page_reached().is_none_or(|page| address::is_same_page(page, &scene.place.url, self.values));
        has_next_target || (is_on_its_page && submit.effects.iter().any(is_shown))
    }
}

/// Its name may differ under the pointer, but it must be the same element in the same place.
fn is_unchanged(node: &Node, again: &Node) -> bool {
    (&node.handle, &node.calendar, node.on, node.disabled) == (&again.handle, &again.calendar, again.on, again.disabled)
}
