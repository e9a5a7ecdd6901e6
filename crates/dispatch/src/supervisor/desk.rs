//! The supervisor's side of approvals and questions.

use std::time::Instant;

use wb_core::activity::{ActivityKind, CallRef};
use wb_core::handoff::Denial;
use wb_core::{Grade, Observed, Result, text};
use wb_store::{now, random_id};

use crate::protocol::Ask;
use crate::runs::{Event, Journal};
use crate::settings::Span;
use crate::{Decision, OnApproval, Request, RequestKind, Run};

pub struct Desk<'a> {
    run: &'a Run,
    open: Vec<Open>,
}

struct Open {
    id: String,
    since: Instant,
    ask: Ask,
}

impl<'a> Desk<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self { run, open: Vec::new() }
    }

    /// Puts an ask up for a person, unless the run's policy decides it at once.
    pub fn receive(&mut self, journal: &Journal<'_>, ask: Ask) -> Result<Option<(Ask, Decision)>> {
        let plan = self.run.plan();
        let id = text::head(&random_id(), 8).to_owned();
        let (kind, activity): (_, fn(CallRef) -> ActivityKind) = match ask.questions.is_empty() {
            true => (RequestKind::Approval, ActivityKind::ApprovalRequired),
            false => (RequestKind::Question, ActivityKind::NeedsUserInput),
        };
        let policy = by_policy(plan.on_approval, kind, plan.read_only);
        if policy.is_none() {
            let source = plan.intent.source_ref().with_fragment(format_args!("request/{id}"));
            self.run.post_request(&Request {
                id: id.clone(),
                run: self.run.id().clone(),
                kind,
                agent: ask.agent.clone(),
                tool: ask.tool.clone(),
                text: ask.text.clone(),
                detail: ask.detail.clone(),
                questions: ask.questions.clone(),
                deadline: now().plus(plan.limits.approval),
                observed: Observed::protocol(Grade::Verified, source, now()).of_text(&ask.text),
            })?;
        }
        let open = Open { id, since: Instant::now(), ask };
        let Some(decision) = policy else {
            journal.report(open.event(activity, &open.ask.text))?;
            self.open.push(open);
            return Ok(None);
        };
        // Nobody is needed, so no event may call anybody.
        journal.report(open.event(ActivityKind::RequestResolved, &format!("{}: {decision}", open.ask.text)))?;
        Ok(Some((open.ask, decision)))
    }

    /// Takes out the asks that were answered, or whose deadline has passed.
    pub fn decided(&mut self, journal: &Journal<'_>) -> Result<Vec<(Ask, Decision)>> {
        let limit = self.run.plan().limits.approval;
        let mut decided = Vec::new();
        for open in std::mem::take(&mut self.open) {
            if open.since.elapsed() >= limit {
                self.run
                    .decide(&open.id, Decision::Deny { reason: format!("Nobody answered within {}.", Span(limit)) })?;
            }
            let Some(decision) = self.run.decision_on(&open.id)? else {
                self.open.push(open);
                continue;
            };
            journal.report(open.event(ActivityKind::RequestResolved, &decision.to_string()))?;
            self.run.retire_request(&open.id)?;
            decided.push((open.ask, decision));
        }
        Ok(decided)
    }

    /// Closes the asks that the harness no longer waits on.
    pub fn withdraw(&mut self, journal: &Journal<'_>, is_withdrawn: impl Fn(&Ask) -> bool) -> Result<()> {
        for open in self.open.extract_if(.., |open| is_withdrawn(&open.ask)) {
            // If a person got in first, the request's file stays, and tells them that their answer was not delivered.
            if self.run.decide(&open.id, Decision::Deny { reason: "The request was withdrawn.".to_owned() })?.is_some()
            {
                self.run.retire_request(&open.id)?;
            }
            journal.report(open.event(ActivityKind::RequestResolved, "withdrawn"))?;
        }
        Ok(())
    }
}

impl Open {
    fn event(&self, kind: fn(CallRef) -> ActivityKind, text: &str) -> Event {
        let call = CallRef { request: Some(self.id.clone()), tool: Some(self.ask.tool.clone()) };
        Event { agent: self.ask.agent.clone(), ..Event::new(kind(call), text) }
    }
}

fn by_policy(policy: OnApproval, kind: RequestKind, read_only: bool) -> Option<Decision> {
    let reason = match (policy, kind) {
        (OnApproval::Wait, _) => return None,
        (OnApproval::Allow, RequestKind::Approval) => return Some(Decision::Allow),
        (OnApproval::Deny, RequestKind::Approval) if read_only => "This run is read-only.",
        (OnApproval::Deny, RequestKind::Approval) => "This run denies whatever needs approval.",
        (_, RequestKind::Question) => "Nobody is there to answer in this run.",
    };
    Some(Decision::Deny { reason: reason.to_owned() })
}

pub fn denial(ask: &Ask, decision: &Decision) -> Option<Denial> {
    matches!(decision, Decision::Deny { .. }).then(|| Denial { tool: ask.tool.clone(), text: ask.text.clone() })
}
