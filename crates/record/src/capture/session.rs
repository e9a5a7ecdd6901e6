//! Turns raw signals into redacted steps. It does no I/O and has no clock of its own.

use std::collections::{BTreeSet, HashMap};

use wb_core::Time;

use super::KeptText;
use super::finished::FinishedSteps;
use super::pending::PendingAction;
use super::typing::Typing;
use crate::backend::Signal;
use crate::model::{Action, Effect, FieldKind, Guard, Location, Node, Place, Scene, Step, Target};
use crate::rules::naming::Names;
use crate::rules::redact::Redactor;
use crate::rules::scope::Scope;
use crate::rules::{field, guard};

pub struct Session {
    scope: Scope,
    pub(super) keep: KeptText,
    pub(super) redactor: Redactor,
    scenes: HashMap<(String, usize), Scene>,
    pub(super) pending: Option<PendingAction>,
    typing: Option<Typing>,
    pub(super) names: Names,
    /// The variable that was typed last, for as long as a suggestion for it may be picked.
    pub(super) last_typed: Option<String>,
    /// The control that was used last, which names an option or a day that is picked next.
    pub(super) last_used: Option<Node>,
    /// The select that was changed last, with its variable. Each arrow key changes it again.
    pub(super) last_chosen: Option<(String, String)>,
    /// The guards of options that have been picked, for the button that sends them.
    chosen_guards: BTreeSet<Guard>,
    has_selected_all: bool,
    /// The user has scrolled during the pending step.
    has_scrolled: bool,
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
            names: Names::default(),
            last_typed: None,
            last_used: None,
            last_chosen: None,
            chosen_guards: BTreeSet::new(),
            has_selected_all: false,
            has_scrolled: false,
            finished: FinishedSteps::default(),
        }
    }

    pub fn redactor(&self) -> &Redactor {
        &self.redactor
    }

    pub fn take(&mut self, signal: Signal, now: Time) {
        match signal {
            Signal::Scene(scene) => self.on_scene(scene, now),
            Signal::Typed { place, node, .. } | Signal::Chose { place, node } | Signal::Slid { place, node }
                if !self.admits(&place, Some(&node)) =>
            {
                self.redactor.learn(None, node.value(), field::kind(&node, node.value()));
                self.note_out_of_scope(now);
            }
            Signal::Act { place, node, .. } | Signal::Uploaded { place, node, .. }
                if !self.admits(&place, node.as_ref()) =>
            {
                self.note_out_of_scope(now);
            }
            Signal::Act { place, action: Action::Scroll, .. } => self.scroll(&place, now),
            // A replay turns a calendar by itself.
            Signal::Typed { node, .. } | Signal::Chose { node, .. } if node.calendar.is_some() => self.finish_step(),
            Signal::Act { place, action, node } => {
                self.finish_step();
                self.has_selected_all = false;
                // Enter or Tab may yet turn out to be part of the same text.
                self.typing = self.typing.take().filter(|_| may_be_text(&action) && self.last_was_typing());
                self.act(place, action, node, now);
            }
            Signal::Chose { place, node } if !field::kind(&node, "").is_secret() => {
                self.finish_step();
                self.typing = None;
                self.choose(place, node, now);
            }
            Signal::Chose { place, node } => self.type_into(place, &node, String::new(), false, now),
            Signal::Typed { place, node, before, newline } => self.type_into(place, &node, before, newline, now),
            Signal::Slid { place, node } => {
                let is_on_slider = |node: &Node| matches!(node.role.as_str(), "slider" | "generic" | "text" | "image");
                self.pending
                    .take_if(|it| it.step.action == Action::Click && it.node.as_ref().is_some_and(is_on_slider));
                self.type_into(place, &node, String::new(), false, now);
            }
            Signal::Restyled => self.update_pending(PendingAction::note_restyling),
            Signal::ChangedBeforeAction { old, mut new } => {
                new.retain(|node| self.scope.admits_frame(&node.frame));
                self.update_pending(|pending| pending.correct_before(&old, new));
            }
            Signal::DoubleClicked => self.update_pending(PendingAction::make_double_click),
            Signal::Dragged => self.update_pending(PendingAction::make_drag),
            Signal::Dropped { label, to, side } => self.drop_item(&label, &to, side, now),
            Signal::PointedAt(menus) => self.note_menus(&menus),
            Signal::ChooserOpened => self.update_pending(|pending| pending.awaits_file = true),
            Signal::Uploaded { place, node, names, dropped } => self.upload(place, node, &names, dropped, now),
            Signal::SelectedAll => self.has_selected_all = true,
            Signal::WriteSent(kind) => self.update_pending(|pending| pending.send_request(kind, now)),
            Signal::UsedSocket => self.update_pending(|pending| pending.use_socket(now)),
            Signal::WriteSucceeded => self.update_pending(PendingAction::complete_request),
            Signal::Caused(effect) => self.update_pending(|pending| pending.step.effects.push(effect)),
            Signal::Reached(url) => {
                let url = self.redactor.url(&url);
                self.update_pending(|pending| {
                    pending.step.effects.extend((!url.is_empty()).then_some(Effect::Page { url }))
                });
            }
            Signal::TypedUnseen { text, secret } => {
                self.redactor.learn(None, &text, if secret { FieldKind::Password } else { FieldKind::Text })
            }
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
            Some(pending) => pending.on_scene(&scene, &self.redactor, now),
            None => self.note_place(&scene.place, now),
        }
        self.scenes.insert((scene.place.app.clone(), scene.place.tab), scene);
    }

    pub(super) fn scene_at(&self, place: &Place) -> Option<&Scene> {
        self.scenes.get(&(place.app.clone(), place.tab))
    }

    fn type_into(&mut self, place: Place, node: &Node, before: String, newline: bool, now: Time) {
        // The key before this made a new line or an indent, so it is part of the text and not a step.
        let key = match self.pending.take_if(|pending| newline && may_be_text(&pending.step.action)) {
            Some(PendingAction { step: Step { action: Action::Key { key }, .. }, .. }) => Some(key),
            _ => None,
        };
        let is_typing = self
            .pending
            .as_ref()
            .map_or(self.last_was_typing(), |pending| matches!(pending.step.action, Action::Type { .. }));
        let mut typing = match self.typing.take() {
            Some(typing) if is_typing && typing.handle == node.handle => typing,
            other => {
                self.typing = other;
                self.finish_step();
                Typing::begin(node, before, self.name_of_field(&place, node), &mut self.names)
            }
        };
        typing.replaces |= std::mem::take(&mut self.has_selected_all);
        if self.pending.is_none() {
            // Closing the step fills in the rest.
            self.begin_step(place, Action::typing(&typing.variable, FieldKind::Text), Some(node.clone()), now);
        }
        typing.update(node, key, &mut self.redactor);
        self.last_typed = Some(typing.variable.clone());
        self.update_pending(|pending| pending.changed_at = now);
        self.typing = Some(typing);
    }

    fn scroll(&mut self, place: &Place, now: Time) {
        if self.pending.as_ref().is_some_and(|pending| pending.may_still_write(now)) {
            // A request that is yet to come must find the step that it belongs to.
            self.has_scrolled = true;
        } else if self.pending.is_some() || self.finished.last_action != Some(Action::Scroll) {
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

    /// Makes it the pending step, and aims it at its node.
    pub(super) fn begin_step(&mut self, place: Place, action: Action, node: Option<Node>, now: Time) {
        if action != Action::Open {
            self.note_place(&place, now);
        }
        if !matches!(&action, Action::Key { key } if key.starts_with("Arrow")) {
            self.last_typed = None;
        }
        self.last_chosen = None;
        self.last_used =
            node.clone().filter(|node| node.choice.is_empty() && node.calendar.is_none()).or(self.last_used.take());
        let before = self.scene_at(&place).cloned().unwrap_or_default();
        let step = Step::new(action, self.redactor.location(&place));
        self.pending.insert(PendingAction::new(place, step, node, before, now)).aim(&self.redactor, |_| {});
    }

    fn note_menus(&mut self, menus: &[Node]) {
        let by_name = |menu: &Node| Target {
            role: menu.role.clone(),
            name: self.redactor.text(&menu.name),
            frame: menu.frame.clone(),
            ..Target::default()
        };
        let menus = menus
            .iter()
            .filter(|menu| !menu.name.is_empty() && self.scope.admits_frame(&menu.frame))
            .map(by_name)
            .collect();
        self.update_pending(|pending| pending.step.pointed_at = menus);
    }

    pub(super) fn finish_step(&mut self) {
        // A chooser that was closed without a file has done nothing.
        let Some(mut pending) = self.pending.take().filter(|pending| !pending.awaits_file) else { return };
        if let (Action::Type { .. }, Some(typing)) = (&pending.step.action, &self.typing) {
            pending.step.action = typing.action(self.keep);
        }
        let PendingAction { time, changed_at, .. } = pending;
        let after = self.scene_at(&pending.place);
        let reached = after.map(|after| after.place.clone());
        let step = pending.conclude(after, &self.chosen_guards, &self.redactor);
        if step.effects.contains(&Effect::Wrote) || step.page_reached().is_some() {
            self.chosen_guards.clear();
        } else if step.is_filling() {
            self.chosen_guards.extend(step.guards.iter().filter(|chosen| guard::can_be_chosen(**chosen)));
        }
        let location = step.location.clone();
        self.finished.push(time, step);
        if std::mem::take(&mut self.has_scrolled) {
            self.finished.push(changed_at, Step::new(Action::Scroll, location));
        }
        if let Some(place) = reached {
            self.note_place(&place, changed_at);
        }
    }

    fn note_place(&mut self, place: &Place, now: Time) {
        self.finished.visit(now, self.redactor.location(place));
    }
}

fn may_be_text(action: &Action) -> bool {
    matches!(action, Action::Key { key } if key.ends_with("Enter") || key.ends_with("Tab"))
}
