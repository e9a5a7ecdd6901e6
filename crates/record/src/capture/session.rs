//! Turns raw signals into redacted steps. It does no I/O and has no clock of its own.

use std::collections::HashMap;

use wb_core::Time;

use super::KeptText;
use super::finished::FinishedSteps;
use super::pending::PendingAction;
use super::typing::Typing;
use crate::backend::Signal;
use crate::model::{Action, Effect, FieldKind, Location, Node, Place, Scene, Step};
use crate::rules::field;
use crate::rules::redact::Redactor;
use crate::rules::scope::Scope;

pub struct Session {
    scope: Scope,
    keep: KeptText,
    redactor: Redactor,
    scenes: HashMap<(String, usize), Scene>,
    pending: Option<PendingAction>,
    typing: Option<Typing>,
    variables: Vec<String>,
    finished: FinishedSteps,
}

impl Session {
    pub fn new(scope: Scope, keep: KeptText) -> Self {
        Self {
            scope,
            keep,
            redactor: Redactor::default(),
            scenes: HashMap::new(),
            pending: None,
            typing: None,
            variables: Vec::new(),
            finished: FinishedSteps::default(),
        }
    }

    pub fn redactor(&self) -> &Redactor {
        &self.redactor
    }

    pub fn take(&mut self, signal: Signal, now: Time) {
        match signal {
            Signal::Scene(scene) => self.on_scene(scene, now),
            Signal::Typed { place, node, .. } | Signal::Chose { place, node } if !self.admits(&place, Some(&node)) => {
                self.redactor.learn(None, node.value(), field::kind(&node, node.value()).is_secret());
                self.note_out_of_scope(now);
            }
            Signal::Act { place, node, .. } if !self.admits(&place, node.as_ref()) => self.note_out_of_scope(now),
            Signal::Act { place, action: Action::Scroll, .. } => self.scroll(&place, now),
            Signal::Act { place, action, node } => {
                self.finish_step();
                // Enter may yet turn out to be a new line in the same text.
                self.typing = self.typing.take().filter(|_| {
                    matches!(&action, Action::Key { key } if key.ends_with("Enter")) && self.last_was_typing()
                });
                self.begin_step(place, action, node, now);
            }
            Signal::Chose { place, node } if !field::kind(&node, "").is_secret() => {
                self.finish_step();
                self.typing = None;
                let option = self.redactor.text(node.value());
                self.begin_step(place, Action::Select { option }, Some(node), now);
            }
            Signal::Chose { place, node } => self.type_into(place, &node, String::new(), false, now),
            Signal::Typed { place, node, before, newline } => self.type_into(place, &node, before, newline, now),
            Signal::ChangedBeforeAction { old, mut new } => {
                new.retain(|node| self.scope.admits_frame(&node.frame));
                self.update_pending(|pending| pending.correct_before(&old, new));
            }
            Signal::DoubleClicked => self.update_pending(PendingAction::make_double_click),
            Signal::Dragged => self.update_pending(PendingAction::make_drag),
            Signal::WriteSent { deletes } => self.update_pending(|pending| pending.send_request(deletes, now)),
            Signal::WriteSucceeded => self.update_pending(PendingAction::complete_request),
            Signal::Caused(effect) => self.update_pending(|pending| pending.step.effects.push(effect)),
            Signal::Reached(url) => {
                let url = self.redactor.url(&url);
                self.update_pending(|pending| {
                    pending.step.effects.extend((!url.is_empty()).then_some(Effect::Page { url }))
                });
            }
            Signal::TypedUnseen { text, secret } => self.redactor.learn(None, &text, secret),
            Signal::Settled | Signal::Closed => self.finish_step(),
        }
    }

    /// The steps that are complete by now.
    pub fn drain(&mut self, now: Time) -> Vec<(Time, Step)> {
        if self.pending.as_ref().is_some_and(|pending| pending.is_over(now)) {
            self.finish_step();
        }
        self.finished.take()
    }

    pub fn finish(&mut self) -> Vec<(Time, Step)> {
        self.finish_step();
        self.finished.take()
    }

    fn admits(&self, place: &Place, node: Option<&Node>) -> bool {
        self.scope.admits(place) && node.is_none_or(|node| self.scope.admits_frame(&node.frame))
    }

    fn update_pending(&mut self, change: impl FnOnce(&mut PendingAction)) {
        if let Some(pending) = &mut self.pending {
            change(pending);
        }
    }

    fn last_was_typing(&self) -> bool {
        matches!(self.finished.last_action, Some(Action::Type { .. }))
    }

    fn on_scene(&mut self, mut scene: Scene, now: Time) {
        if !self.scope.admits(&scene.place) {
            return;
        }
        scene.nodes.retain(|node| self.scope.admits_frame(&node.frame));
        self.redactor.observe(&scene);
        match &mut self.pending {
            Some(pending) => pending.changed_at = now,
            None => self.note_place(&scene.place, now),
        }
        self.scenes.insert((scene.place.app.clone(), scene.place.tab), scene);
    }

    fn scene_at(&self, place: &Place) -> Option<&Scene> {
        self.scenes.get(&(place.app.clone(), place.tab))
    }

    fn type_into(&mut self, place: Place, node: &Node, before: String, newline: bool, now: Time) {
        // The Enter before this made a new line, so it is part of the text and not a step.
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
                self.finish_step();
                Typing::begin(node, before, &self.redactor, &mut self.variables)
            }
        };
        typing.update(node, &mut self.redactor);
        if self.pending.is_none() {
            // Closing the step fills in the variable and the kind of field.
            let placeholder =
                Action::Type { variable: String::new(), field: FieldKind::Text, kept: None, append: false };
            self.begin_step(place, placeholder, Some(node.clone()), now);
        }
        self.update_pending(|pending| pending.changed_at = now);
        self.typing = Some(typing);
    }

    fn scroll(&mut self, place: &Place, now: Time) {
        if self.pending.is_some() || self.finished.last_action != Some(Action::Scroll) {
            self.finish_step();
            self.finished.push(now, Step::new(Action::Scroll, self.redactor.location(place)));
        }
    }

    /// Records a gap for activity outside the scope, without saying what or where it was.
    fn note_out_of_scope(&mut self, now: Time) {
        self.finish_step();
        let gap = Action::Gap { reason: "activity in an app or site that is not to be recorded".to_owned() };
        if self.finished.last_action.as_ref() != Some(&gap) {
            self.finished.push(now, Step::new(gap, Location::default()));
        }
    }

    fn begin_step(&mut self, place: Place, action: Action, node: Option<Node>, now: Time) {
        if action != Action::Open {
            self.note_place(&place, now);
        }
        let before = self.scene_at(&place).cloned().unwrap_or_default();
        self.pending = Some(PendingAction::new(place, action, node, before, &self.redactor, now));
    }

    fn finish_step(&mut self) {
        let Some(mut pending) = self.pending.take() else { return };
        if let (Action::Type { .. }, Some(typing)) = (&pending.step.action, &self.typing) {
            pending.step.action = typing.action(self.keep);
        }
        let PendingAction { time, changed_at, .. } = pending;
        let after = self.scene_at(&pending.place);
        let reached = after.map(|after| after.place.clone());
        let step = pending.conclude(after, &self.redactor);
        self.finished.push(time, step);
        if let Some(place) = reached {
            self.note_place(&place, changed_at);
        }
    }

    fn note_place(&mut self, place: &Place, now: Time) {
        self.finished.visit(now, self.redactor.location(place));
    }
}
