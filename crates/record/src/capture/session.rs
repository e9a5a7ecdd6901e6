//! Turns raw signals into redacted steps. It does no I/O and has no clock of its own.

use std::collections::HashMap;

use wb_core::Time;

use super::Signal;
use super::pending::Pending;
use super::trail::Trail;
use super::typing::Typing;
use crate::model::{Action, Effect, Location, Node, Place, Scene, Step};
use crate::rules::field;
use crate::rules::redact::Redactor;
use crate::rules::scope::Scope;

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
    trail: Trail,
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
            trail: Trail::default(),
        }
    }

    pub fn redactor(&self) -> &Redactor {
        &self.redactor
    }

    pub fn take(&mut self, signal: Signal, now: Time) {
        match signal {
            Signal::Scene(scene) => self.see(scene, now),
            Signal::Typed { place, node, .. } | Signal::Chose { place, node } if !self.admits(&place, Some(&node)) => {
                self.redactor.learn(None, node.value(), field::kind(&node, node.value()).is_secret());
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
            Signal::Earlier { old, mut new } => {
                new.retain(|node| self.scope.admits_frame(&node.frame));
                self.amend(|pending| pending.correct_before(&old, new));
            }
            Signal::Doubled => self.amend(Pending::double),
            Signal::Dragged => self.amend(Pending::drag),
            Signal::Wrote { deletes } => self.amend(|pending| pending.send_request(deletes, now)),
            Signal::Written => self.amend(Pending::complete_request),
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
        if self.pending.as_ref().is_some_and(|pending| pending.is_over(now)) {
            self.close();
        }
        self.trail.take()
    }

    pub fn finish(&mut self) -> Vec<(Time, Step)> {
        self.close();
        self.trail.take()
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
        matches!(self.trail.last_action, Some(Action::Type { .. }))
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
        if self.pending.is_some() || self.trail.last_action != Some(Action::Scroll) {
            self.close();
            self.trail.push(now, Step::new(Action::Scroll, self.redactor.location(place)));
        }
    }

    /// Says that something was left out, and not what or where.
    fn leave_out(&mut self, now: Time) {
        self.close();
        let gap = Action::Gap { reason: "activity in an app or site that is not to be recorded".to_owned() };
        if self.trail.last_action.as_ref() != Some(&gap) {
            self.trail.push(now, Step::new(gap, Location::default()));
        }
    }

    fn open(&mut self, place: Place, action: Action, node: Option<Node>, now: Time) {
        if action != Action::Open {
            self.note_place(&place, now);
        }
        let before = self.scene_at(&place).cloned().unwrap_or_default();
        self.pending = Some(Pending::new(place, action, node, before, &self.redactor, now));
    }

    fn close(&mut self) {
        let Some(mut pending) = self.pending.take() else { return };
        if let (Action::Type { .. }, Some(typing)) = (&pending.step.action, &self.typing) {
            pending.step.action = typing.action(self.keep);
        }
        let (time, stirred, after) = (pending.time, pending.stirred, self.scene_at(&pending.place));
        let reached = after.map(|after| after.place.clone());
        let step = pending.conclude(after, &self.redactor);
        self.trail.push(time, step);
        if let Some(place) = reached {
            self.note_place(&place, stirred);
        }
    }

    fn note_place(&mut self, place: &Place, now: Time) {
        self.trail.visit(now, self.redactor.location(place));
    }
}
