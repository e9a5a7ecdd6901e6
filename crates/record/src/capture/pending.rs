//! An action whose effects are still coming in, and the step that it becomes.

use std::collections::HashSet;
use std::time::Duration;

use wb_core::Time;

use crate::model::{Action, Effect, Node, Place, Scene, Step};
use crate::rules::redact::Redactor;
use crate::rules::{address, effect, guard, target};

/// An action's effects are awaited until the next action, or until the screen has been still for this long.
const SETTLE_TIME: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub struct PendingAction {
    pub time: Time,
    /// When something last changed.
    pub changed_at: Time,
    pub place: Place,
    pub step: Step,
    node: Option<Node>,
    before: Scene,
    request: Option<Request>,
}

/// The writing requests that followed, as one.
#[derive(Clone, Copy, Default)]
struct Request {
    deletes: bool,
    succeeded: bool,
}

impl PendingAction {
    pub fn new(
        place: Place,
        action: Action,
        node: Option<Node>,
        before: Scene,
        redactor: &Redactor,
        now: Time,
    ) -> Self {
        let mut step = Step::new(action, redactor.location(&place));
        step.target = node.as_ref().map(|node| target::describe(node, &before, redactor));
        Self { time: now, changed_at: now, place, step, node, before, request: None }
    }

    pub fn is_over(&self, now: Time) -> bool {
        now.since(self.changed_at) > SETTLE_TIME || now.since(self.time) > LONGEST_WAIT
    }

    /// Applies a change that was reported late to the scene from before the action.
    pub fn correct_before(&mut self, old: &[Node], new: Vec<Node>) {
        let gone: HashSet<_> = old.iter().map(|node| &node.handle).collect();
        self.before.nodes.retain(|node| !gone.contains(&node.handle));
        self.before.nodes.extend(new);
    }

    pub fn make_double_click(&mut self) {
        // Two quick presses of a button are two presses.
        let is_pressed = self.node.as_ref().is_some_and(|node| node.on.is_some() || node.role == "button");
        if self.step.action == Action::Click && !is_pressed {
            self.step.action = Action::DoubleClick;
        }
    }

    /// Replayed as a click, a drag would be something that the user never did.
    pub fn make_drag(&mut self) {
        if self.step.action == Action::Click {
            self.step.action = Action::Gap { reason: "a drag".to_owned() };
            self.step.target = None;
        }
    }

    pub fn send_request(&mut self, deletes: bool, now: Time) {
        self.request.get_or_insert_default().deletes |= deletes;
        self.changed_at = now;
    }

    pub fn complete_request(&mut self) {
        if let Some(request) = &mut self.request {
            request.succeeded = true;
        }
    }

    /// The step with its effects and guards. `after` is the last scene of its place.
    pub fn conclude(self, after: Option<&Scene>, redactor: &Redactor) -> Step {
        let Self { place, mut step, mut node, before, request, .. } = self;
        match (&step.action, after) {
            (Action::Open, _) => return conclude_opening(step, &place, &before, after, redactor),
            (Action::Type { .. } | Action::Gap { .. }, _) | (_, None) => {}
            (_, Some(after)) => step.effects.extend(effect::between(&before, after, node.as_ref(), redactor)),
        }
        // Typed text must not trigger a guard: clicking a to-do that says "buy milk" buys nothing.
        if let (Some(node), Some(target)) = (&mut node, &step.target)
            && node.role != "button"
            && target.name.variables().next().is_some()
        {
            node.name = target.name.fixed_text() + " item";
        }
        step.guards = guard::of(&step.action, node.as_ref());
        step.guards.extend(guard::of_mnemonic(&step.action, &before, after));
        if let Some(request) = request {
            guard::add_request(&mut step.guards, request.deletes);
            step.effects.extend(request.succeeded.then_some(Effect::Wrote));
        }
        step
    }
}

/// Opening a page is checked by its address alone: the one that it ended at, after any redirects.
fn conclude_opening(
    mut step: Step,
    opened: &Place,
    before: &Scene,
    after: Option<&Scene>,
    redactor: &Redactor,
) -> Step {
    let reached = after.map(|after| &after.place);
    let page = reached.filter(|now| **now != before.place && address::origin(&now.url).is_some()).unwrap_or(opened);
    step.effects.retain(|effect| *effect != Effect::Download);
    if step.effects.is_empty() {
        step.effects.push(Effect::Page { url: redactor.url(&page.url) });
    }
    step.location.title = redactor.text(&page.title);
    step
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Template;

    #[test]
    fn what_changed_before_an_action_is_not_its_effect() {
        let text = |name: &str| Node { handle: name.to_owned(), ..Node::new("text", name) };
        let scene = |nodes| Scene { nodes, ..Scene::default() };
        let before = scene(vec![text("Loading")]);
        let redactor = Redactor::default();
        let mut pending = PendingAction::new(Place::default(), Action::Click, None, before, &redactor, Time::EPOCH);
        pending.correct_before(&[text("Loading")], vec![text("Ready")]);
        let step = pending.conclude(Some(&scene(vec![text("Ready"), text("Sent")])), &redactor);
        assert_eq!(step.effects, [Effect::Appeared { text: Template::literal("Sent") }]);
    }
}
