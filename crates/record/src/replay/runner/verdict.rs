//! After acting: looking until the step has shown that it worked, or that it did not.

use std::time::{Duration, Instant};

use wb_core::Grade;

use super::readiness::{BUSY_TIMEOUT, Ready};
use super::{GateRunner, POLL, Turn};
use crate::model::{Action, Effect, Scene, Side, Template};
use crate::replay::GateStatus;
use crate::replay::gate::GateOutcome;
use crate::rules::proof::{self, Attempt, Proof};
use crate::rules::target::{self, Care};
use crate::rules::{address, counts, effect, notice, reading, steps};

/// How long after its other effects an app may take to report an error, or to save what was typed.
const AFTERMATH: Duration = Duration::from_millis(300);
const AUTOSAVE_TIMEOUT: Duration = Duration::from_secs(4);
/// How long the recorded effects have to show before the next step's target may stand in for them.
const OWN_EFFECTS_TIMEOUT: Duration = Duration::from_secs(1);

impl GateRunner<'_> {
    pub(super) fn judge(&mut self, turn: Turn, ready: &Ready) -> GateOutcome {
        let start = Instant::now();
        let mut passed: Option<(Grade, Instant)> = None;
        loop {
            // Decided before looking, so that a slow look is always followed by one more.
            let waited = start.elapsed();
            let is_last = waited > self.timeout;
            let after = match self.look(turn) {
                Ok(after) => after,
                Err(_) if !is_last => {
                    std::thread::sleep(POLL);
                    continue;
                }
                Err(error) => {
                    let cause = self.redactor.text(&error.message);
                    return GateOutcome::stop(
                        GateStatus::Unknown,
                        format!("it was tried, but then {}", cause.readable()),
                    );
                }
            };
            let attempt = Attempt {
                step: turn.step,
                node: ready.node.as_ref(),
                before: &ready.scene,
                after: &after,
                values: self.values,
            };
            if let Some(refusal) = self.refusal(attempt) {
                return refusal;
            }
            // A message may have gone again by the time that the page is quiet.
            passed = passed.or_else(|| Some((self.grade(turn, attempt, waited)?, Instant::now())));
            let may_change = turn.step.has_consequences() || attempt.has_sent_write();
            match passed {
                Some((grade, since)) if is_last || !(may_change || turn.next.is_none()) || is_quiet(&after, since) => {
                    return GateOutcome { may_have_changed: may_change, ..GateOutcome::passed(grade) };
                }
                None if is_last => return self.explain_missing_effect(attempt),
                None if is_hopeless(turn, attempt) => return self.explain_missing_effect(attempt),
                _ => std::thread::sleep(POLL),
            }
        }
    }

    /// How the gate ends if a write was held back, or the page shows an error that the recording did not.
    fn refusal(&self, attempt: Attempt) -> Option<GateOutcome> {
        if attempt.after.writes_held > attempt.before.writes_held {
            return Some(GateOutcome::stop(
                GateStatus::NeedsAllow,
                "its writing request was held back: it needs --allow send",
            ));
        }
        let mut errors = notice::errors(attempt.before, attempt.after, &self.redactor);
        errors.retain(|error| {
            !self.was_recorded(error) && (attempt.step.errors.is_some() || notice::speaks_of_failure(error))
        });
        let error = self.redactor.text(errors.first()?);
        Some(if attempt.has_sent_write() && attempt.step.action != Action::Open {
            GateOutcome::stop(
                GateStatus::Unknown,
                format!("a writing request was sent, and then came “{}”", error.readable()),
            )
        } else {
            GateOutcome::stop(
                GateStatus::NoEffect,
                format!("the page says “{}”, which the recording did not see", error.readable()),
            )
        })
    }

    fn was_recorded(&self, error: &str) -> bool {
        let is_same = |known: &Template| {
            let may_count = !error.starts_with("HTTP ") && !known.fixed_text().split(' ').any(|word| word == "0");
            known.matches(error, self.values) || (may_count && counts::loosen_all(known).matches(error, self.values))
        };
        self.plan.steps.iter().any(|step| {
            let appeared =
                step.effects.iter().filter(|effect| matches!(effect, Effect::Appeared { .. })).filter_map(Effect::text);
            step.errors
                .iter()
                .flatten()
                .chain(appeared.filter(|text| text.is_exact()))
                .chain(&step.expects)
                .any(is_same)
        })
    }

    /// How well it is shown that the step has worked, if it is by now.
    fn grade(&mut self, turn: Turn, attempt: Attempt, waited: Duration) -> Option<Grade> {
        let step = turn.step;
        if !step.expects.iter().all(|text| reading::is_shown(text, attempt.after, self.values))
            || !self.has_write_ended(turn, attempt, waited)
        {
            return None;
        }
        let proof = Proof::of(step);
        match self.has_taken_value(attempt) {
            Some(false) => None,
            Some(true) if step.action.is_typing() => Some(Grade::Verified),
            Some(true) if !step.has_consequences() => {
                let leads_on =
                    |effect: &&&Effect| matches!(effect, Effect::Page { .. } | Effect::NewTab | Effect::Download);
                proof.all.iter().filter(leads_on).all(|effect| attempt.happened(effect)).then_some(Grade::Verified)
            }
            Some(true) => proof.holds(|effect| attempt.happened(effect)).then_some(Grade::Verified),
            None if step.action == Action::Wait => Some(Grade::Verified),
            None if !proof::can_be_checked(step) => self.grade_without_effects(turn, attempt, waited),
            None if proof.holds(|effect| attempt.happened(effect)) => Some(Grade::Verified),
            None => self.has_led_on(turn, attempt, &proof, waited).then_some(Grade::Inferred),
        }
    }

    fn has_taken_value(&mut self, attempt: Attempt) -> Option<bool> {
        match &attempt.step.action {
            Action::Drag { to, side } if *side != Side::Onto => {
                let node = attempt.node_now();
                let to = target::find(to, attempt.after, self.values, Care::Ordinary);
                Some(
                    node.zip(to.first())
                        .is_some_and(|(node, to)| self.driver.is_placed(node, to, *side).unwrap_or(false)),
                )
            }
            Action::Upload { variable, .. } => {
                let names = self.values.get(variable)?.lines().map(|path| path.rsplit('/').next().unwrap_or(path));
                let holds = |name| {
                    attempt.after.nodes.iter().flat_map(|node| node.files.iter().flatten()).any(|held| held == name)
                };
                // A page that takes the file out of its input is judged by its effects.
                names.into_iter().all(holds).then_some(true)
            }
            _ => attempt.has_taken_value(),
        }
    }

    /// An app may show success at once and only then write, so a recorded write is awaited.
    fn has_write_ended(&self, turn: Turn, attempt: Attempt, waited: Duration) -> bool {
        // An editor saves by a timer, so its write may fall to any step but the last.
        let is_in_field =
            attempt.node.is_some_and(|node| node.field.as_ref().is_some_and(|field| field.sent.is_none()));
        let may_be_autosave = is_in_field && turn.step.is_filling();
        let may_come_later = may_be_autosave && turn.next.is_some() && !attempt.has_sent_write();
        !turn.step.effects.contains(&Effect::Wrote)
            || attempt.has_written()
            || (may_come_later && waited > AUTOSAVE_TIMEOUT.min(self.timeout / 2))
    }

    /// For a step of which no effect is known, as of most that are imported.
    fn grade_without_effects(&self, turn: Turn, attempt: Attempt, waited: Duration) -> Option<Grade> {
        let Attempt { step, before, after, .. } = attempt;
        let is_imported = step.effects.contains(&Effect::Changed);
        let has_settled = waited > AFTERMATH && (!after.is_busy || waited > BUSY_TIMEOUT);
        let is_checked_next = turn.next.is_some_and(|next| next.action == Action::Wait);
        let has_worked = if is_checked_next {
            true
        } else if steps::needs_proof(step, turn.next) || (is_imported && attempt.has_sent_write()) {
            let new = notice::new_texts(after, before);
            let says_so =
                new.iter().any(|node| notice::speaks_of_success(&self.redactor.text(&node.name).fixed_text()));
            let has_opened_next = !attempt.has_sent_write() && self.has_brought_out_next(turn, attempt);
            is_imported && ((says_so && attempt.has_written() == attempt.has_sent_write()) || has_opened_next)
        } else {
            !is_imported || effect::differ(before, after) || attempt.node.is_some_and(|node| node.field.is_some())
        };
        (has_settled && has_worked).then_some(Grade::Inferred)
    }

    fn has_brought_out_next(&self, turn: Turn, attempt: Attempt) -> bool {
        turn.next.is_some_and(|next| {
            !self.targets(next, attempt.after).is_empty() && self.targets(next, attempt.before).is_empty()
        })
    }

    /// What a harmless step brings up differs with the data. It has done its job if the task can go on from there.
    fn has_led_on(&self, turn: Turn, attempt: Attempt, proof: &Proof, waited: Duration) -> bool {
        let Attempt { step, after, .. } = attempt;
        if step.action == Action::Open {
            // Someone who is logged in is not sent to the login's page.
            let is_same_site = address::origin(&after.place.url) == address::origin(step.location.url.as_str());
            return is_same_site && !after.is_busy && turn.next.is_some_and(|next| self.plan.begins_login(next));
        }
        let is_into_field = attempt.node.is_some_and(|node| node.field.is_some()) && step.action == Action::Click;
        let has_next = is_into_field && turn.next.is_some_and(|next| !self.targets(next, after).is_empty());
        let is_structural = |effect: &&&Effect| !matches!(effect, Effect::Appeared { .. } | Effect::Gone { .. });
        !step.has_consequences()
            && waited > OWN_EFFECTS_TIMEOUT.min(self.timeout / 2)
            && proof.all.iter().filter(is_structural).all(|effect| attempt.happened(effect))
            && (has_next || self.has_brought_out_next(turn, attempt))
    }

    /// If a writing request was sent, something may have happened on the server, so the outcome is unknown.
    fn explain_missing_effect(&self, attempt: Attempt) -> GateOutcome {
        let Attempt { step, node, before, after, .. } = attempt;
        let effects = effect::between(before, after, node, &self.redactor);
        let seen: Vec<_> = effects.iter().take(4).map(ToString::to_string).collect();
        let seen = match &step.action {
            Action::Type { variable, .. } if attempt.has_taken_value() == Some(false) => {
                format!("the field does not take {{{{{variable}}}}} as it is; write it as the app does")
            }
            _ if step.effects.contains(&Effect::Wrote) && !attempt.has_sent_write() && !seen.is_empty() => {
                format!("no writing request was sent, and {}", seen.join(", "))
            }
            _ if seen.is_empty() => "nothing changed".to_owned(),
            _ => format!("instead {}", seen.join(", ")),
        };
        let outcome = if attempt.has_sent_write() && step.action != Action::Open {
            let but = if attempt.has_written() { &seen } else { "it did not succeed" };
            GateOutcome::stop(GateStatus::Unknown, format!("a writing request was sent, but {but}"))
        } else if !proof::can_be_checked(step) && !step.guards.is_empty() {
            GateOutcome::stop(
                GateStatus::Unknown,
                "it was done, but the recording saw nothing follow by which to check it",
            )
        } else {
            GateOutcome::stop(GateStatus::NoEffect, seen)
        };
        GateOutcome {
            may_have_changed: outcome.may_have_changed || (step.has_consequences() && !step.action.is_typing()),
            ..outcome
        }
    }

    /// Adds the values that the step is to read to a gate that has passed, or stops it.
    pub(super) fn read_values(&mut self, turn: Turn, mut outcome: GateOutcome) -> GateOutcome {
        let variables: Vec<_> = self.plan.variables.iter().map(|variable| variable.name.as_str()).collect();
        for pattern in &turn.step.reads {
            let start = Instant::now();
            let mut found = loop {
                let found = self
                    .look(turn)
                    .map(|scene| reading::read(pattern, &variables, &scene, self.values))
                    .unwrap_or_default();
                if !found.is_empty() || start.elapsed() > self.timeout {
                    break found;
                }
                std::thread::sleep(POLL);
            };
            let (status, cause) = match found.pop_first() {
                Some(mut values) if found.is_empty() => {
                    outcome.read.append(&mut values);
                    continue;
                }
                Some(_) => (GateStatus::Ambiguous, "fits several texts"),
                None => (GateStatus::NoEffect, "is not on the page"),
            };
            let stopped = GateOutcome::stop(status, format!("the step was done, but “{}” {cause}", pattern.readable()));
            return GateOutcome { may_have_changed: outcome.may_have_changed, ..stopped };
        }
        outcome
    }
}

fn is_quiet(scene: &Scene, since: Instant) -> bool {
    since.elapsed() > AFTERMATH && (!scene.is_busy || since.elapsed() > BUSY_TIMEOUT)
}

/// No amount of waiting can show how a step went of which the recording saw nothing.
fn is_hopeless(Turn { step, next, .. }: Turn, attempt: Attempt) -> bool {
    steps::obstacle(step, next).is_some() && !attempt.after.is_busy
}
