use std::time::{Duration, Instant};

use wb_store::Lock;

use super::observe::Effect;
use super::operation::Operation;
use super::plan::Plan;
use super::{Control, Sight};
use crate::Action;
use crate::android::{Ready, Screen};
use crate::failure::{Code, Execution, Failure, Result};
use crate::picture::Focus;
use crate::task::{Doubt, Outline, Phone};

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
    pub fn act(&self, request: &Act) -> Result<Sight> {
        let task = self.own_task(&request.task)?;
        let seen = self.ledger.observation_id(&task.id, &request.seen)?;
        let holds_it = |phone: &Phone| phone.seen.as_ref().is_some_and(|newest| newest.id == seen);
        let slot =
            task.phones.iter().position(holds_it).or((task.phones.len() == 1).then_some(0)).ok_or_else(|| {
                Failure::new(
                    Code::ObservationRequired,
                    "that is not the newest observation of any of the task's phones",
                )
                .with_hint("observe the phone, and act on what that picture shows")
            })?;
        if task.mirrored {
            self.await_window(&task.phones[slot].serial, &|| self.ledger.read(&task.id)?.require_open())?;
        }

        let admit = |phone: &Phone| {
            request.action.validate()?;
            let seen = phone.require_seen(&seen, self.viewer.as_deref())?.clone();
            let plan = Plan::new(&request.action, seen)?;
            phone.require_progress(&plan.identity)?;
            Ok(plan)
        };
        let work = |operation: &Operation, plan: Plan| {
            operation.carry_out(&plan)?;
            let look = || {
                let (screen, settled) = operation.settle(plan.focus)?;
                let changed = operation.differs_from(&plan.seen, &screen, plan.focus);
                operation.keep(screen, Effect { settled: Some(settled), changed }, request.elements)
            };
            look().map_err(Failure::after_execution)
        };
        let outcome = self.operate((&task.id, slot), &request.action.to_string(), admit, |_, plan| Ok(plan), work);
        outcome.map_err(|failure| failure.on(&task.phones[slot].serial))
    }
}

impl Operation<'_> {
    fn carry_out(&self, plan: &Plan) -> Result<()> {
        if let Action::Wait { milliseconds } = plan.action {
            return self.pause_until(Instant::now() + Duration::from_millis((*milliseconds).into()));
        }
        let Some(gesture) = plan.gesture else { return Ok(()) };
        // Getting ready can be slow, so the last look comes after it.
        let ready = self.handset().prepare(gesture, &|| self.wanted())?;
        self.require_unchanged(plan, &self.look()?)?;
        self.send_once(plan, ready)
    }

    fn require_unchanged(&self, plan: &Plan, screen: &Screen) -> Result<()> {
        let seen = &plan.seen;
        if screen.reconnected || screen.connection != seen.connection {
            return Err(Failure::new(Code::ObservationRequired, "the phone was disconnected since that observation")
                .with_hint("observe it again"));
        }
        // Before typing, a blinking caret must not count.
        let focus = if plan.focus == Focus::Typing { Focus::Nowhere } else { plan.focus };
        // Behind a black picture only the UI tree can show a change.
        let tree_differs = || {
            let now = self.handset().elements(seen.geometry).ok();
            now.map(|(elements, _)| Outline::of(&elements, seen.blank)) != seen.elements
        };
        if self.differs_from(seen, screen, focus) != Some(false) || (seen.blank && !seen.is_blind() && tree_differs()) {
            return Err(Failure::new(Code::ScreenChanged, "the screen has changed since that observation")
                .with_hint("observe the phone, and decide again"));
        }
        Ok(())
    }

    fn send_once(&self, plan: &Plan, mut ready: Ready) -> Result<()> {
        // It outlasts a task that ends meanwhile, so the next one can't look before this action has landed.
        let _sending = Lock::acquire(&self.control.ledger.sending_lock(&self.phone().serial))?;
        let announce = |phone: &mut Phone| {
            phone.note_sent(&plan.identity);
            phone.last_action = Some(plan.action.to_string());
        };
        let outcome = self.commit(announce, || ready.send())?.and_then(|()| ready.outcome(&self.handset()));
        let is_unknown = outcome.as_ref().is_err_and(|failure| failure.execution == Execution::OutcomeUnknown);
        let noted = self.note(|phone| phone.doubt = is_unknown.then_some(Doubt::Unknown));
        outcome.and(noted.map_err(Failure::after_execution))
    }
}
