//! What a task permits.

use std::collections::BTreeSet;

use wb_core::text::summary;
use wb_core::{ErrorCode, by_prefix};

use super::{Caller, Outcome, Phone, Repeat, StoredObservation, StoredTask, UncertainAction};
use crate::adb::{ListedDevice, Shell};
use crate::failure::{Code, Failure, Result};

pub(crate) const BUDGET: u32 = 100;
pub(crate) const MOST_PHONES: usize = 4;
const MOST_REPEATS: u32 = 3;

impl StoredTask {
    pub fn require_open(&self) -> Result<()> {
        let Some(end) = &self.end else { return Ok(()) };
        if end.stopped {
            return Err(Failure::new(Code::Cancelled, format!("the user stopped task {}", self.id))
                .with_hint("leave the phone alone until the user asks again"));
        }
        let why = end.summary.as_deref().map(|why| format!(": {}", summary(why, 200))).unwrap_or_default();
        Err(Failure::new(Code::TaskEnded, format!("task {} has ended as {}{why}", self.id, end.outcome))
            .with_hint("open a new task if there is more to do"))
    }

    pub fn require_owner(&self, caller: &Caller) -> Result<()> {
        if self.owner.as_ref() == caller.owner() {
            return Ok(());
        }
        Err(Failure::new(Code::ForeignTask, format!("task {} belongs to {}", self.id, self.owner_in_words()))
            .with_hint(format!("only its owner may use it; the user can end it with `wb-phone stop {}`", self.id)))
    }

    pub fn owner_in_words(&self) -> String {
        match (&self.owner, self.session()) {
            (None, _) => "the user".to_owned(),
            (Some(_), None) => "an agent".to_owned(),
            (Some(owner), Some(session)) if owner.agent.is_some() => format!("a subagent of {session}"),
            (Some(_), Some(session)) => session.to_string(),
        }
    }

    /// The phone's index in the task, by a prefix of its serial.
    pub fn slot_of(&self, device: &str) -> Result<usize> {
        match by_prefix(device, "phone", self.phones.iter().enumerate(), |(_, phone)| phone.serial.clone()) {
            Ok((slot, _)) => Ok(slot),
            Err(error) if error.code == ErrorCode::AmbiguousId => Err(Failure::invalid(error)),
            Err(_) => Err(self.not_among_phones(device)),
        }
    }

    pub fn not_among_phones(&self, device: &str) -> Failure {
        let serials: Vec<_> = self.phones.iter().map(|phone| phone.serial.as_str()).collect();
        Failure::new(Code::DeviceFrozen, format!("{device} is not among the task's phones: {}", serials.join(", ")))
            .with_hint("the set can't change; if another phone is needed, ask the user")
    }

    /// `evidence` must be the newest observation of every phone, and nothing else.
    pub fn require_evidence(&self, evidence: &[String], viewer: Option<&str>) -> Result<()> {
        let unverified = |why: String| {
            Failure::new(Code::CompletionUnverified, why)
                .with_hint("observe every phone, check the pictures against the objective, and give those observations")
        };
        for phone in &self.phones {
            let serial = &phone.serial;
            let why = match phone.usable(viewer) {
                _ if phone.uncertain_action.is_some() => format!("the outcome of an action on {serial} is unknown"),
                None => format!("{serial} has no current observation"),
                Some(seen) if !evidence.contains(&seen.id) => {
                    format!("the evidence lacks {serial}'s newest observation")
                }
                Some(seen) if seen.shows_nothing() => format!("{serial}'s newest picture is black, and shows nothing"),
                Some(_) => continue,
            };
            return Err(unverified(why));
        }
        let is_newest =
            |id: &&String| self.phones.iter().any(|phone| phone.usable(viewer).is_some_and(|seen| seen.id == **id));
        match evidence.iter().find(|id| !is_newest(id)) {
            Some(old) => Err(unverified(format!("{old} is not the newest observation of any phone"))),
            None => Ok(()),
        }
    }

    /// Why the agent can't go on, if it can't.
    pub fn obstacle(&self) -> Option<&str> {
        let spent = self.phones.iter().all(|phone| phone.operations_left() == 0);
        let met = self.phones.iter().find_map(|phone| phone.obstacle.as_deref());
        met.or(spent.then_some("its operations are used up"))
    }

    /// What the user should be told, if anything.
    pub fn alert_text(&self) -> Option<String> {
        if self.taken_over {
            return None;
        }
        let why = self.uncertain_action_in_words().or_else(|| self.trouble_in_words())?;
        Some(format!("Phone task \"{}\": {why}", summary(&self.objective, 80)))
    }

    /// An action that is still in flight is nothing to worry about while its task is open.
    fn uncertain_action_in_words(&self) -> Option<String> {
        let is_uncertain = |phone: &&Phone| {
            phone.uncertain_action.is_some_and(|state| state == UncertainAction::Unknown || !self.is_open())
        };
        let phone = self.phones.iter().find(is_uncertain)?;
        let action = phone.last_action.as_deref().unwrap_or("an action");
        Some(format!("nobody knows whether `{action}` ran on {}", phone.serial))
    }

    fn trouble_in_words(&self) -> Option<String> {
        let Some(end) = &self.end else {
            return Some(format!("blocked: {}", self.phones.iter().find_map(|phone| phone.obstacle.as_ref())?));
        };
        let state = match end.outcome {
            Outcome::Blocked => "blocked",
            Outcome::Unknown => "outcome unknown",
            Outcome::Completed | Outcome::Cancelled => return None,
        };
        Some(end.summary.as_ref().map_or(state.to_owned(), |why| format!("{state}: {}", summary(why, 200))))
    }
}

impl Phone {
    pub fn new(listed: ListedDevice, shell: Shell) -> Self {
        Self {
            serial: listed.serial,
            model: listed.model,
            shell,
            operations: 0,
            seen: None,
            uncertain_action: None,
            repeat: None,
            last_action: None,
            obstacle: None,
            apps: BTreeSet::new(),
        }
    }

    /// An unknown outcome passes to whichever task has the phone next.
    pub fn inherit_uncertain_action(&mut self, before: &Self) {
        if before.uncertain_action.is_some() {
            self.uncertain_action = Some(UncertainAction::Unknown);
            self.last_action = before.last_action.clone();
        }
    }

    /// Carries over the budget and the count of repeats, so that reopening resets neither. The old observation is kept
    /// only to compare with.
    pub fn inherit_counts(&mut self, before: &Self) {
        self.operations = before.operations;
        self.repeat = before.repeat.clone();
        self.seen = before.seen.clone().map(|seen| StoredObservation { usable: false, ..seen });
    }

    pub fn operations_left(&self) -> u32 {
        BUDGET.saturating_sub(self.operations)
    }

    pub fn count_operation(&mut self) -> Result<()> {
        if self.operations_left() == 0 {
            return Err(Failure::new(
                Code::BudgetExhausted,
                format!("all {BUDGET} operations on {} are used", self.serial),
            )
            .with_hint("close the task, and tell the user how far it got"));
        }
        self.operations += 1;
        Ok(())
    }

    pub fn usable(&self, viewer: Option<&str>) -> Option<&StoredObservation> {
        self.seen.as_ref().filter(|seen| seen.usable && seen.viewer.as_deref() == viewer)
    }

    /// The observation that an action rests on.
    pub fn require_seen(&self, id: &str, viewer: Option<&str>) -> Result<&StoredObservation> {
        self.usable(viewer).filter(|seen| seen.id == id).ok_or_else(|| match self.uncertain_action {
            Some(_) => Failure::new(Code::ObservationRequired, "the outcome of the last action is unknown")
                .with_hint("observe the phone to see whether it took effect"),
            None => not_newest(id),
        })
    }

    pub fn use_up_observation(&mut self) {
        if let Some(seen) = &mut self.seen {
            seen.usable = false;
        }
    }

    pub fn require_progress(&self, action: &str) -> Result<()> {
        match &self.repeat {
            Some(repeat) if repeat.action == action && repeat.times >= MOST_REPEATS => {
                Err(Failure::new(Code::NoProgress, format!("`{action}` changed nothing {MOST_REPEATS} times in a row"))
                    .with_hint("try something else, or close the task as blocked"))
            }
            _ => Ok(()),
        }
    }

    /// An action counts as fruitless from the moment that it is sent until a change is seen.
    pub fn note_tried(&mut self, action: &str) {
        let before = self.repeat.take().filter(|repeat| repeat.action == action).map_or(0, |repeat| repeat.times);
        self.repeat = Some(Repeat { action: action.to_owned(), times: before + 1 });
    }

    pub fn note_observed(&mut self, seen: StoredObservation, has_changed: bool) {
        // A black picture does not show what came of an uncertain action.
        if !seen.shows_nothing() {
            self.uncertain_action = None;
        }
        if has_changed {
            self.repeat = None;
        }
        self.apps.extend(seen.foreground.clone());
        self.seen = Some(seen);
        self.obstacle = None;
    }
}

impl StoredObservation {
    /// Neither its picture nor its elements show anything.
    pub fn shows_nothing(&self) -> bool {
        self.blank && self.elements.as_ref().is_none_or(|outline| outline.bounds.is_empty() && outline.read_only == 0)
    }

    /// Whether the elements show a change that two black pictures can't.
    pub fn differs_behind_black_picture(&self, other: &Self) -> bool {
        [self, other].iter().all(|seen| seen.blank && !seen.shows_nothing()) && self.elements != other.elements
    }
}

fn not_newest(id: &str) -> Failure {
    Failure::new(Code::ObservationRequired, format!("{} is not the phone's newest unused observation", summary(id, 40)))
        .with_hint("observe the phone, and act on what that picture shows")
}
