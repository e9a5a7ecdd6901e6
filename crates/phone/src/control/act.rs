use std::time::{Duration, Instant};

use super::observe::Effect;
use super::operation::Operation;
use super::{Control, Sight};
use crate::Action;
use crate::android::{Gesture, Ready, Screen};
use crate::failure::{Code, Execution, Failure, Result};
use crate::picture::Focus;
use crate::task::{Doubt, Phone, Seen};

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
        if task.mirrored && task.phones[slot].last_action.is_none() {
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
                let changed = operation.differs_from(&plan.seen, &screen, plan.focus).unwrap_or(true);
                operation.keep(screen, Some(Effect { settled, changed }), request.elements)
            };
            look().map_err(Failure::after_execution)
        };
        self.operate((&task.id, slot), &request.action.to_string(), admit, |_, plan| Ok(plan), work)
    }
}

/// An action, checked against the observation that it rests on.
struct Plan<'a> {
    action: &'a Action,
    seen: Seen,
    /// `None` for a wait.
    gesture: Option<Gesture<'a>>,
    focus: Focus,
    /// The same for actions that do the same, such as a tap on an element and on its middle.
    identity: String,
}

impl<'a> Plan<'a> {
    fn new(action: &'a Action, seen: Seen) -> Result<Self> {
        let is_blind = match action {
            Action::Tap { .. } | Action::Swipe { .. } => seen.blank,
            Action::Text(_) | Action::Key(crate::Key::Enter) => seen.is_blind(),
            _ => false,
        };
        if is_blind {
            return Err(Failure::new(Code::ObservationRequired, "the picture is black, so this would be acting blind")
                .with_hint("observe with elements and tap one of those, go back, or ask the user to wake the phone"));
        }
        let size = seen.geometry.picture;
        let on_screen = |point: (i32, i32)| {
            seen.geometry.to_screen(point).ok_or_else(|| {
                Failure::invalid(format!("{},{} is not on the screen", point.0, point.1))
                    .with_hint(format!("give pixels of the picture, which is {} by {}", size.width, size.height))
            })
        };
        let tap = |(x, y): (i32, i32)| -> Result<_> {
            let focus = Focus::Tap(f64::from(x) / f64::from(size.width), f64::from(y) / f64::from(size.height));
            Ok((Some(Gesture::Tap(on_screen((x, y))?)), focus, Action::Tap { x, y }.to_string()))
        };
        let plain = |gesture, focus| (gesture, focus, action.to_string());
        let (gesture, focus, identity) = match action {
            Action::Tap { x, y } => tap((*x, *y))?,
            Action::TapElement(number) => tap(middle_of(&seen, *number)?)?,
            Action::Swipe { from, to, milliseconds } => {
                plain(Some(Gesture::Swipe(on_screen(*from)?, on_screen(*to)?, *milliseconds)), Focus::Nowhere)
            }
            Action::Text(text) => plain(Some(Gesture::Text(text)), Focus::Typing),
            Action::Key(key) => plain(Some(Gesture::Key(*key)), Focus::Nowhere),
            Action::Launch(package) => plain(Some(Gesture::Launch(package)), Focus::Nowhere),
            Action::Wait { .. } => plain(None, Focus::Nowhere),
        };
        Ok(Self { action, seen, gesture, focus, identity })
    }
}

fn middle_of(seen: &Seen, number: usize) -> Result<(i32, i32)> {
    let elements = seen.elements.as_ref().ok_or_else(|| {
        Failure::new(Code::ObservationRequired, "that observation has no elements").with_hint("observe with elements")
    })?;
    let [left, top, right, bottom] = *number.checked_sub(1).and_then(|index| elements.get(index)).ok_or_else(|| {
        Failure::invalid(format!("there is no element {number}: the observation has {}", elements.len()))
    })?;
    Ok((left.midpoint(right).cast_signed(), top.midpoint(bottom).cast_signed()))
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
            now.map(|(elements, _)| elements.iter().map(|element| element.bounds).collect()) != seen.elements
        };
        if self.differs_from(seen, screen, focus) != Some(false) || (seen.blank && !seen.is_blind() && tree_differs()) {
            return Err(Failure::new(Code::ScreenChanged, "the screen has changed since that observation")
                .with_hint("observe the phone, and decide again"));
        }
        Ok(())
    }

    fn send_once(&self, plan: &Plan, mut ready: Ready) -> Result<()> {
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
