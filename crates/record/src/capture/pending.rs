//! An action whose effects are still coming in, and the step that it becomes.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use wb_core::Time;

use crate::backend::WriteKind;
use crate::model::{Action, Effect, FieldKind, Guard, Node, Place, Scene, Step, Target, Template};
use crate::rules::guard::Writes;
use crate::rules::redact::Redactor;
use crate::rules::{address, caret, describe, effect, guard, notice};

/// An action's effects are awaited until the next action, or until the screen has been still for this long.
const SETTLE_TIME: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// A request that leaves later than this may be a timer's. It guards the step, but a replay does not wait for it.
const OWN_WRITE_TIME: Duration = Duration::from_secs(3);

/// A socket is never silent for long, so only a message that follows at once counts as the action's.
const OWN_MESSAGE_TIME: Duration = Duration::from_secs(1);

pub struct PendingAction {
    pub time: Time,
    /// When something last changed.
    pub changed_at: Time,
    pub place: Place,
    pub step: Step,
    pub node: Option<Node>,
    pub before: Scene,
    /// It has opened a file chooser, in which the user may take their time.
    pub awaits_file: bool,
    writes: Option<Writes>,
    has_used_socket: bool,
    has_own_write: bool,
    has_written: bool,
    /// The last that the app had to say of it, and the address of the page that said so.
    messages: Vec<Node>,
    page_of_messages: String,
}

impl PendingAction {
    pub fn new(place: Place, step: Step, node: Option<Node>, before: Scene, now: Time) -> Self {
        Self {
            time: now,
            changed_at: now,
            place,
            step,
            node,
            before,
            awaits_file: false,
            writes: None,
            has_used_socket: false,
            has_own_write: false,
            has_written: false,
            messages: Vec::new(),
            page_of_messages: String::new(),
        }
    }

    /// Gives the step a target that fits its node alone, or else a problem. `adjust` may first change the description.
    pub fn aim(&mut self, redactor: &Redactor, adjust: impl FnOnce(&mut Target)) {
        let Some(node) = &self.node else { return };
        // The page may have moved on by a view since it described the node.
        if let Some(seen) = self.before.nodes.iter_mut().find(|seen| seen.handle == node.handle && node.field.is_some())
        {
            *seen = Node { field: seen.field.take(), ..node.clone() };
        }
        let mut target = describe::describe(node, &self.before, redactor);
        adjust(&mut target);
        (self.step.target, self.step.problem) = match describe::pin_down(target, node, &self.before, redactor) {
            Ok(target) => (Some(target), None),
            Err(failure) => (Some(failure.0), Some(failure.1)),
        };
    }

    pub fn is_over(&self, now: Time) -> bool {
        !self.awaits_file && (now.since(self.changed_at) > SETTLE_TIME || now.since(self.time) > LONGEST_WAIT)
    }

    /// Whether its request, or the answer to it, may be yet to come.
    pub fn may_still_write(&self, now: Time) -> bool {
        let is_guarded =
            self.writes.is_some() || !guard::of(&self.step.action, self.node.as_ref(), &self.before).is_empty();
        is_guarded && now.since(self.time) < OWN_WRITE_TIME
    }

    pub fn on_scene(&mut self, scene: &Scene, redactor: &Redactor, now: Time) {
        self.changed_at = now;
        let is_here = (&scene.place.app, scene.place.tab) == (&self.place.app, self.place.tab);
        if is_here && !self.step.action.is_typing() {
            let messages = notice::messages(&self.before, scene, redactor);
            if !messages.is_empty() {
                self.messages = messages.into_iter().cloned().collect();
                self.page_of_messages = address::clean(&scene.place.url);
            }
        }
    }

    /// Applies a change that was reported late to the scene from before the action.
    pub fn correct_before(&mut self, old: &[Node], new: Vec<Node>) {
        let gone: HashSet<_> = old.iter().map(|node| &node.handle).collect();
        self.before.nodes.retain(|node| !gone.contains(&node.handle));
        self.before.nodes.extend(new);
    }

    pub fn make_double_click(&mut self) {
        // Two quick presses of a button are two presses.
        let is_pressed =
            self.node.as_ref().is_some_and(|node| (node.on.is_some() && node.role != "text") || node.role == "button");
        if self.step.action == Action::Click && !is_pressed {
            self.step.action = Action::DoubleClick;
        }
    }

    pub fn note_restyling(&mut self) {
        if matches!(self.step.action, Action::Click | Action::DoubleClick) && self.step.effects.is_empty() {
            self.step.effects.push(Effect::Restyled);
        }
    }

    /// Replayed as a click, a drag would be something that the user never did.
    pub fn make_drag(&mut self) {
        if self.step.action == Action::Click {
            self.step.action =
                Action::Gap { reason: "a drag that moved no item of a list, or a click on a scale".to_owned() };
            self.step.target = None;
            self.step.problem = None;
        }
    }

    pub fn send_request(&mut self, kind: WriteKind, now: Time) {
        let writes = self.writes.get_or_insert_default();
        writes.stores |= kind == WriteKind::Stores;
        writes.deletes |= kind == WriteKind::Deletes;
        writes.deletes_own |= kind == WriteKind::DeletesOwn;
        self.has_own_write |= self.step.action.is_typing() || now.since(self.time) <= OWN_WRITE_TIME;
        self.changed_at = now;
    }

    pub fn use_socket(&mut self, now: Time) {
        self.has_used_socket |= now.since(self.time) <= OWN_MESSAGE_TIME;
    }

    pub fn complete_request(&mut self) {
        self.has_written = self.has_own_write;
    }

    /// The step with its effects and guards. `after` is the last scene of its place, and `chosen` are the guards of
    /// options that have been picked and not yet sent.
    pub fn conclude(mut self, after: Option<&Scene>, chosen: &BTreeSet<Guard>, redactor: &Redactor) -> Step {
        let errors = after.map(|after| notice::errors(&self.before, after, redactor));
        self.step.errors = errors.map(|errors| errors.iter().map(|text| redactor.text(text)).collect());
        match (&self.step.action, after) {
            (Action::Open, _) => return conclude_opening(self.step, &self.place, &self.before, after, redactor),
            (Action::Type { .. } | Action::Gap { .. }, _) | (_, None) => {}
            (_, Some(after)) => {
                self.step.effects.extend(effect::between(&self.before, after, self.node.as_ref(), redactor))
            }
        }
        self.add_guards(after, chosen, redactor);
        self.note_lost_caret(after);
        let mut step = self.step;
        if let Some(after) = after.filter(|_| step.has_consequences()) {
            // What a page says in the instant before it is left, a replay may never get to see.
            self.messages.retain(|_| self.page_of_messages == address::clean(&after.place.url));
            effect::add_messages(&mut step.effects, &self.messages, redactor);
        } else {
            effect::add_mention(&mut step.effects);
        }
        step
    }

    fn note_lost_caret(&mut self, after: Option<&Scene>) {
        let problem = caret::problem(&self.step.action, self.node.as_ref(), &self.before, after);
        self.step.problem = self.step.problem.take().or(problem.map(str::to_owned));
    }

    fn add_guards(&mut self, after: Option<&Scene>, chosen: &BTreeSet<Guard>, redactor: &Redactor) {
        let Self { step, node, before, .. } = self;
        // Typed text must not trigger a guard: clicking a to-do that says "buy milk" buys nothing.
        if let (Some(node), Some(target)) = (&mut *node, &step.target)
            && node.role != "button"
            && target.name.variables().any(|name| redactor.was_typed(name))
        {
            node.name = target.name.fixed_text() + " item";
            node.choice.clear();
        }
        step.guards = guard::of(&step.action, node.as_ref(), before);
        step.guards.extend(guard::of_mnemonic(&step.action, before, after));
        // A new line is recorded as typing, so this Enter made none. In a box of many lines, it sent a message.
        let is_enter = matches!(&step.action, Action::Key { key } if key.ends_with("Enter"));
        let has_kept_text =
            after.is_some() && !step.effects.contains(&Effect::Emptied) && !step.location.url.is_empty();
        if is_enter && node.as_ref().is_some_and(Node::is_multiline) && !has_kept_text && step.guards.is_empty() {
            step.guards.insert(Guard::Send);
        }
        // Many sites ask for suggestions with a POST.
        let is_search = matches!(step.action, Action::Type { field: FieldKind::Search, .. });
        match self.writes.filter(|writes| !is_search || writes.deletes) {
            Some(writes) => {
                guard::add_writes(&mut step.guards, writes, chosen);
                step.effects.extend(self.has_written.then_some(Effect::Wrote));
            }
            // A page that has just been opened says hello on its socket.
            None if self.has_used_socket && !is_search && step.page_reached().is_none() => {
                guard::add_writes(&mut step.guards, Writes::default(), chosen);
            }
            None if only_filters(step, node.as_ref()) || only_opens_form(step, node.as_ref(), after) => {
                step.waived.extend(step.guards.take(&Guard::Save));
            }
            None if step.effects.contains(&Effect::Offered) => step.waived.extend(step.guards.take(&Guard::Unnamed)),
            None => {}
        }
    }
}

/// An “Apply” that sent no write, and only changed the query.
fn only_filters(step: &Step, node: Option<&Node>) -> bool {
    let label = node.map_or("", |node| if node.field.is_some() { &node.submits } else { &node.name });
    label.to_lowercase().starts_with("apply")
        && step.effects.iter().any(|effect| matches!(effect, Effect::Address { .. }))
}

/// A link “Create” that leads to an empty form.
fn only_opens_form(step: &Step, node: Option<&Node>, after: Option<&Scene>) -> bool {
    let is_link = node.is_some_and(|node| node.role == "link" && node.name.to_lowercase().starts_with("create"));
    let is_form = |page: &Template| ["new", "add", "create"].iter().any(|word| page.as_str().contains(word));
    let has_empty_field =
        after.iter().flat_map(|after| &after.nodes).any(|it| it.field.is_some() && it.value().is_empty());
    is_link && step.page_reached().is_some_and(is_form) && has_empty_field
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
    use crate::model::{Location, Template};

    #[test]
    fn what_changed_before_an_action_is_not_its_effect() {
        let text = |name: &str| Node { handle: name.to_owned(), ..Node::new("text", name) };
        let scene = |nodes| Scene { nodes, ..Scene::default() };
        let before = scene(vec![text("Loading")]);
        let redactor = Redactor::default();
        let mut pending = PendingAction::new(
            Place::default(),
            Step::new(Action::Click, Location::default()),
            None,
            before,
            Time::EPOCH,
        );
        pending.correct_before(&[text("Loading")], vec![text("Ready")]);
        let step = pending.conclude(Some(&scene(vec![text("Ready"), text("Sent")])), &BTreeSet::new(), &redactor);
        assert_eq!(step.effects, [Effect::Appeared { text: Template::literal("Sent"), message: false }]);
    }
}
