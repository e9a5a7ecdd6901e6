use std::time::{Duration, Instant};

use wb_store::Lock;

use super::observe::ScreenEffect;
use super::operation::Operation;
use super::plan::PlannedAction;
use super::{Control, ObservationWithPicture};
use crate::android::elements::UiTree;
use crate::android::{PreparedAction, Screen};
use crate::failure::{Code, Execution, Failure, Result};
use crate::picture::ChangeRegion;
use crate::task::{ElementOutline, Phone, StoredTask, UncertainAction};
use crate::{Action, ReadBack, Selector};

#[derive(Clone, Debug)]
pub struct Act {
    pub task: String,
    /// The observation on which the action was decided. It also says which phone is meant.
    pub seen: String,
    pub action: Action,
    /// Whether the next observation lists elements.
    pub elements: bool,
}

impl Control {
    /// Does one action, once, and gives the observation after it.
    pub fn act(&self, request: &Act) -> Result<ObservationWithPicture> {
        let task = self.own_task(&request.task)?;
        let seen = self.ledger.observation_id(&task.id, &request.seen)?;
        let slot = slot_of_observation(&task, &seen)?;
        if task.mirrored {
            self.await_window(&task.phones[slot].serial, &|| self.ledger.read(&task.id)?.require_open())?;
        }

        let outcome = self.operate(
            (&task.id, slot),
            &request.action.to_string(),
            |phone| self.plan_action(&request.action, &seen, phone),
            |_, plan| Ok(plan),
            |operation, plan| {
                let plan = operation.find_target(plan)?;
                let read_back = operation.carry_out(&plan)?;
                let mut after = operation.observe_after(&plan, request.elements).map_err(Failure::after_execution)?;
                after.observation.read_back = read_back;
                Ok(after)
            },
        );
        outcome.map_err(|failure| failure.on(&task.phones[slot].serial))
    }

    /// Fails unless the action is valid, rests on the phone's newest observation, and is not a fruitless repeat.
    fn plan_action<'a>(&self, action: &'a Action, observation: &str, phone: &Phone) -> Result<PlannedAction<'a>> {
        action.validate()?;
        let seen = phone.require_seen(observation, self.viewer.as_deref())?.clone();
        let plan = PlannedAction::new(action, seen)?;
        phone.require_progress(&plan.identity)?;
        Ok(plan)
    }
}

/// Which of the task's phones an action is for. With a single phone, a stale id is refused later, as a logged step.
fn slot_of_observation(task: &StoredTask, observation: &str) -> Result<usize> {
    let is_newest = |phone: &Phone| phone.seen.as_ref().is_some_and(|newest| newest.id == observation);
    match task.phones.iter().position(is_newest) {
        Some(slot) => Ok(slot),
        None if task.phones.len() == 1 => Ok(0),
        None => Err(Failure::new(
            Code::ObservationRequired,
            "that is not the newest observation of any of the task's phones",
        )
        .with_hint("observe the phone, and act on what that picture shows")),
    }
}

impl Operation<'_> {
    fn observe_after(&self, plan: &PlannedAction, with_elements: bool) -> Result<ObservationWithPicture> {
        let (screen, settled) = self.await_still_screen(plan.focus)?;
        let changed = self.differs_from(&plan.seen, &screen, plan.focus);
        self.record_observation(screen, ScreenEffect { settled: Some(settled), changed }, with_elements)
    }

    /// The UI tree as it is now. No label is stored, so an action that names one has to read it again.
    pub fn read_tree(&self, plan: &PlannedAction) -> Result<UiTree> {
        let tree = self.device().ui_tree(plan.seen.geometry);
        tree.map_err(|why| Failure::new(Code::OperationFailed, format!("the screen's text can't be read: {why}")))
    }

    /// Turns a tap on a text or an id into one on a point, which the guards then treat like any other.
    fn find_target<'a>(&self, plan: PlannedAction<'a>) -> Result<PlannedAction<'a>> {
        let Action::TapElement(selector @ (Selector::Text(_) | Selector::Id(_))) = plan.action else { return Ok(plan) };
        let tree = self.read_tree(&plan)?;
        let tap = plan.aimed_at(&tree, tree.tap_target(selector)?)?;
        self.phone().require_progress(&tap.identity)?;
        Ok(tap)
    }

    fn carry_out(&self, plan: &PlannedAction) -> Result<Option<ReadBack>> {
        match plan.action {
            Action::Fill { field, text } => return self.fill(plan, field.as_ref(), text).map(Some),
            Action::Wait { milliseconds } => {
                self.pause_until(Instant::now() + Duration::from_millis((*milliseconds).into()))?
            }
            Action::WaitForText { text, milliseconds } => self.wait_for_text(plan, text, *milliseconds)?,
            Action::ScrollTo { text, direction, swipes } => self.scroll_to(plan, text, *direction, *swipes)?,
            _ => self.send_gesture(plan)?,
        }
        Ok(None)
    }

    fn send_gesture(&self, plan: &PlannedAction) -> Result<()> {
        let Some(gesture) = plan.gesture else { return Ok(()) };
        // Preparing can be slow, so the screen is checked after it, just before the action is sent.
        let ready = self.device().prepare(gesture, &|| self.require_open())?;
        self.require_unchanged(plan, &self.look()?)?;
        self.send_once(plan, ready, true)
    }

    pub fn require_unchanged(&self, plan: &PlannedAction, screen: &Screen) -> Result<()> {
        let seen = &plan.seen;
        if screen.reconnected || screen.connection != seen.connection {
            return Err(Failure::new(Code::ObservationRequired, "the phone was disconnected since that observation")
                .with_hint("observe it again"));
        }
        // Before typing, a blinking caret must not count.
        let focus = if plan.focus == ChangeRegion::Typing { ChangeRegion::WholeFrame } else { plan.focus };
        // Behind a black picture only the UI tree can show a change.
        let tree_differs = || {
            let now = self.device().ui_tree(seen.geometry).ok();
            now.map(|tree| ElementOutline::of(&tree.elements, seen.blank)) != seen.elements
        };
        if self.differs_from(seen, screen, focus) != Some(false)
            || (seen.blank && !seen.shows_nothing() && tree_differs())
        {
            return Err(Failure::new(Code::ScreenChanged, "the screen has changed since that observation")
                .with_hint("observe the phone, and decide again"));
        }
        Ok(())
    }

    /// Of an action with several steps, only the first counts as a try.
    pub fn send_once(&self, plan: &PlannedAction, mut ready: PreparedAction, is_first: bool) -> Result<()> {
        // This lock is the phone's, not the task's. If the task ends now, the next one can't observe until the action is over.
        let _sending = Lock::acquire(&self.control.ledger.sending_lock(&self.phone().serial))?;
        let mark_in_flight = |phone: &mut Phone| {
            if is_first {
                phone.note_tried(&plan.identity);
            }
            phone.uncertain_action = Some(UncertainAction::InFlight);
            phone.last_action = Some(plan.action.to_string());
        };
        let outcome =
            self.update_if_open(mark_in_flight, || ready.send())?.and_then(|()| ready.outcome(&self.device()));
        let is_unknown = outcome.as_ref().is_err_and(|failure| failure.execution == Execution::OutcomeUnknown);
        let noted = self.update_phone(|phone| phone.uncertain_action = is_unknown.then_some(UncertainAction::Unknown));
        outcome.and(noted.map_err(Failure::after_execution))
    }
}
