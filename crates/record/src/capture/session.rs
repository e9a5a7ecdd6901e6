//! Turns raw signals into redacted steps. It does no I/O and has no clock of its own.

use std::collections::HashMap;
use std::time::Duration;

use wb_core::Time;

use super::Signal;
use super::typing::Typing;
use crate::model::{Action, Effect, Location, Node, Place, Scene, Step, Template};
use crate::rules::redact::Redactor;
use crate::rules::scope::Scope;
use crate::rules::{address, effect, field, guard, target};

/// An action's effects are awaited until the next action, or until the screen has been still for this long.
const SETTLED: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// Which typed text is stored. Secrets never are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Nothing,
    Searches,
    Values,
}

pub struct Session {
    scope: Scope,
    keep: Keep,
    redactor: Redactor,
    scenes: HashMap<(String, usize), Scene>,
    pending: Option<Pending>,
    typing: Option<Typing>,
    variables: Vec<String>,
    /// The app and page of the last step.
    whereabouts: Option<(String, usize, Template)>,
    done: Vec<(Time, Step)>,
    last_action: Option<Action>,
}

/// An action whose effects are still coming in.
struct Pending {
    time: Time,
    stirred: Time,
    place: Place,
    node: Option<Node>,
    before: Scene,
    step: Step,
    /// A writing request was seen, and whether it deletes.
    request: Option<bool>,
}

impl Session {
    pub fn new(scope: Scope, keep: Keep) -> Self {
        Self {
            scope,
            keep,
            redactor: Redactor::default(),
            scenes: HashMap::new(),
            pending: None,
            typing: None,
            variables: Vec::new(),
            whereabouts: None,
            done: Vec::new(),
            last_action: None,
        }
    }

    pub fn redactor(&self) -> &Redactor {
        &self.redactor
    }

    pub fn take(&mut self, signal: Signal, now: Time) {
        match signal {
            Signal::Scene(scene) => self.see(scene, now),
            Signal::Typed { place, node, .. } | Signal::Chose { place, node } if !self.admits(&place, Some(&node)) => {
                self.redactor.learn(None, node.value(), false);
                self.leave_out(now);
            }
            Signal::Act { place, node, .. } if !self.admits(&place, node.as_ref()) => self.leave_out(now),
            Signal::Act { place, action: Action::Scroll, .. } => self.scroll(&place, now),
            Signal::Act { place, action, node } => {
                self.close();
                // Enter may yet turn out to be a new line in the same text.
                self.typing = self.typing.take().filter(|_| {
                    matches!(&action, Action::Key { key } if key.ends_with("Enter")) && self.last_was_typing()
                });
                self.open(place, action, node, now);
            }
            Signal::Chose { place, node } if !field::kind(&node, "").is_secret() => {
                self.close();
                self.typing = None;
                let option = self.redactor.text(node.value());
                self.open(place, Action::Select { option }, Some(node), now);
            }
            Signal::Chose { place, node } => self.type_into(place, &node, String::new(), false, now),
            Signal::Typed { place, node, before, newline } => self.type_into(place, &node, before, newline, now),
            Signal::Doubled => self.amend(|pending| {
                // Two quick presses of a button are two presses.
                let is_pressed = pending.node.as_ref().is_some_and(|node| node.on.is_some() || node.role == "button");
                if pending.step.action == Action::Click && !is_pressed {
                    pending.step.action = Action::DoubleClick;
                }
            }),
            Signal::Wrote { deletes } => self.amend(|pending| {
                (pending.request, pending.stirred) = (Some(deletes || pending.request == Some(true)), now);
            }),
            Signal::Caused(effect) => self.amend(|pending| pending.step.effects.push(effect)),
            Signal::Reached(url) => {
                let url = self.redactor.url(&url);
                self.amend(|pending| pending.step.effects.extend((!url.is_empty()).then_some(Effect::Page { url })));
            }
            Signal::Hidden { text, secret } => self.redactor.learn(None, &text, secret),
            Signal::Settled | Signal::Closed => self.close(),
        }
    }

    /// The steps that are complete by now.
    pub fn drain(&mut self, now: Time) -> Vec<(Time, Step)> {
        if self
            .pending
            .as_ref()
            .is_some_and(|pending| now.since(pending.stirred) > SETTLED || now.since(pending.time) > LONGEST_WAIT)
        {
            self.close();
        }
        std::mem::take(&mut self.done)
    }

    pub fn finish(&mut self) -> Vec<(Time, Step)> {
        self.close();
        std::mem::take(&mut self.done)
    }

    fn admits(&self, place: &Place, node: Option<&Node>) -> bool {
        self.scope.admits(place) && node.is_none_or(|node| self.scope.admits_frame(&node.frame))
    }

    fn amend(&mut self, change: impl FnOnce(&mut Pending)) {
        if let Some(pending) = &mut self.pending {
            change(pending);
        }
    }

    fn last_was_typing(&self) -> bool {
        matches!(self.last_action, Some(Action::Type { .. }))
    }

    fn see(&mut self, mut scene: Scene, now: Time) {
        if !self.scope.admits(&scene.place) {
            return;
        }
        scene.nodes.retain(|node| self.scope.admits_frame(&node.frame));
        self.redactor.observe(&scene);
        match &mut self.pending {
            Some(pending) => pending.stirred = now,
            None => self.note_place(&scene.place, now),
        }
        self.scenes.insert((scene.place.app.clone(), scene.place.tab), scene);
    }

    fn scene_at(&self, place: &Place) -> Option<&Scene> {
        self.scenes.get(&(place.app.clone(), place.tab))
    }

    fn type_into(&mut self, place: Place, node: &Node, before: String, newline: bool, now: Time) {
        if newline {
            self.pending
                .take_if(|pending| matches!(&pending.step.action, Action::Key { key } if key.ends_with("Enter")));
        }
        let is_typing = self
            .pending
            .as_ref()
            .map_or(self.last_was_typing(), |pending| matches!(pending.step.action, Action::Type { .. }));
        let mut typing = match self.typing.take() {
            Some(typing) if is_typing && typing.handle == node.handle => typing,
            other => {
                self.typing = other;
                self.close();
                Typing::begin(node, before, &self.redactor, &mut self.variables)
            }
        };
        typing.update(node, &mut self.redactor);
        if self.pending.is_none() {
            let (variable, field) = (String::new(), crate::model::FieldKind::Text);
            self.open(place, Action::Type { variable, field, kept: None, append: false }, Some(node.clone()), now);
        }
        self.amend(|pending| pending.stirred = now);
        self.typing = Some(typing);
    }

    fn scroll(&mut self, place: &Place, now: Time) {
        if self.pending.is_some() || self.last_action != Some(Action::Scroll) {
            self.close();
            self.emit(now, Step::new(Action::Scroll, self.redactor.location(place)));
        }
    }

    /// Says that something was left out, and not what or where.
    fn leave_out(&mut self, now: Time) {
        self.close();
        let gap = Action::Gap { reason: "activity in an app or site that is not to be recorded".to_owned() };
        if self.last_action.as_ref() != Some(&gap) {
            self.emit(now, Step::new(gap, Location::default()));
        }
    }

    fn open(&mut self, place: Place, action: Action, node: Option<Node>, now: Time) {
        if action != Action::Open {
            self.note_place(&place, now);
        }
        let before = self.scene_at(&place).cloned().unwrap_or_default();
        let mut step = Step::new(action, self.redactor.location(&place));
        step.target = node.as_ref().map(|node| target::describe(node, &before, &self.redactor));
        self.pending = Some(Pending { time: now, stirred: now, place, node, before, step, request: None });
    }

    fn close(&mut self) {
        let Some(Pending { time, stirred, place, mut node, before, mut step, request }) = self.pending.take() else {
            return;
        };
        let after = self.scene_at(&place);
        let reached = after.map(|after| after.place.clone());
        match (&step.action, &self.typing) {
            (Action::Type { .. }, Some(typing)) => step.action = typing.action(self.keep),
            (Action::Open, _) => {
                let url = reached
                    .as_ref()
                    .filter(|now| **now != before.place && address::origin(&now.url).is_some())
                    .unwrap_or(&place);
                if step.effects.is_empty() {
                    step.effects.push(Effect::Page { url: self.redactor.url(&url.url) });
                }
                step.location.title = self.redactor.text(&url.title);
                self.whereabouts = Some((place.app.clone(), place.tab, step.location.url.clone()));
            }
            (Action::Gap { .. }, _) => {}
            _ => step.effects.extend(
                after.into_iter().flat_map(|after| effect::between(&before, after, node.as_ref(), &self.redactor)),
            ),
        }
        // A to-do that says "buy milk" buys nothing when it is clicked.
        if let Some((node, target)) = node
            .as_mut()
            .zip(step.target.as_ref())
            .filter(|(node, target)| node.role != "button" && target.name.variables().next().is_some())
        {
            node.name = target.name.fixed_text() + " item";
        }
        step.guards = guard::of(&step.action, node.as_ref());
        if let Some(deletes) = request.filter(|_| step.action != Action::Open) {
            guard::add_request(&mut step.guards, deletes);
            step.effects.push(Effect::Wrote);
        }
        self.emit(time, step);
        if let Some(place) = reached {
            self.note_place(&place, stirred);
        }
    }

    fn note_place(&mut self, place: &Place, now: Time) {
        let location = self.redactor.location(place);
        let whereabouts = Some((location.app.clone(), location.tab, location.url.clone()));
        if whereabouts != self.whereabouts && !(location.app.is_empty() && location.url.is_empty()) {
            self.whereabouts = whereabouts;
            self.done.push((now, Step::new(Action::Visit, location)));
        }
    }

    fn emit(&mut self, time: Time, step: Step) {
        self.last_action = Some(step.action.clone());
        self.done.push((time, step));
    }
}
