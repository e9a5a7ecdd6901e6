//! The steps that are complete, with a `Visit` wherever the app or page changed between them.

use wb_core::Time;

use crate::model::{Action, Location, Step, Template};

#[derive(Default)]
pub struct FinishedSteps {
    done: Vec<(Time, Step)>,
    /// The app, tab and page that the user was last seen in.
    last_place: Option<(String, usize, Template)>,
    pub last_action: Option<Action>,
}

impl FinishedSteps {
    pub fn push(&mut self, time: Time, step: Step) {
        if step.action == Action::Open {
            self.move_to(&step.location);
        }
        self.last_action = Some(step.action.clone());
        self.done.push((time, step));
    }

    pub fn visit(&mut self, time: Time, location: Location) {
        let is_somewhere = !(location.app.is_empty() && location.url.is_empty());
        if is_somewhere && self.move_to(&location) {
            self.done.push((time, Step::new(Action::Visit, location)));
        }
    }

    pub fn take(&mut self) -> Vec<(Time, Step)> {
        std::mem::take(&mut self.done)
    }

    /// Returns whether this is a different place from the last.
    fn move_to(&mut self, location: &Location) -> bool {
        let here = Some((location.app.clone(), location.tab, location.url.clone()));
        std::mem::replace(&mut self.last_place, here) != self.last_place
    }
}
