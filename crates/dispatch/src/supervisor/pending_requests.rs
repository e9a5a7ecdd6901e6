//! The supervisor's side of approvals and questions.

use std::time::Instant;

use wb_core::activity::{ActivityKind, CallRef};
use wb_core::handoff::Denial;
use wb_core::{Grade, Observed, Result, text};
use wb_store::{now, random_id};

use crate::protocol::HarnessRequest;
use crate::runs::{Event, Journal};
use crate::settings::HumanDuration;
use crate::{Decision, OnApproval, Request, RequestKind, Run, proposed_edit};

pub struct PendingRequests<'a> {
    run: &'a Run,
    open: Vec<OpenRequest>,
}

struct OpenRequest {
    id: String,
    since: Instant,
    ask: HarnessRequest,
}

/// A request and the decision on it.
pub struct Decided {
    pub ask: HarnessRequest,
    pub decision: Decision,
    /// Not by a policy or a deadline.
    pub is_by_person: bool,
}

impl<'a> PendingRequests<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self { run, open: Vec::new() }
    }

    /// Posts a request for a person to answer. If the run's policy decides it at once, returns that decision instead.
    pub fn receive(&mut self, journal: &Journal<'_>, ask: HarnessRequest) -> Result<Option<Decided>> {
        let plan = self.run.plan();
        let (kind, activity): (_, fn(CallRef) -> ActivityKind) = match ask.questions.is_empty() {
            true => (RequestKind::Approval, ActivityKind::ApprovalRequired),
            false => (RequestKind::Question, ActivityKind::NeedsUserInput),
        };
        let open = OpenRequest { id: text::head(&random_id(), 8).to_owned(), since: Instant::now(), ask };
        if let Some(decision) = decide_by_policy(plan.on_approval, kind, plan.read_only) {
            // Only the resolution is logged, because an `approval-required` event would alert the user for nothing.
            journal.report(open.event(ActivityKind::RequestResolved, &format!("{}: {decision}", open.ask.text)))?;
            return Ok(Some(Decided { ask: open.ask, decision, is_by_person: false }));
        }
        self.post(&open, kind)?;
        journal.report(open.event(activity, &open.ask.text))?;
        self.open.push(open);
        Ok(None)
    }

    fn post(&self, OpenRequest { id, ask, .. }: &OpenRequest, kind: RequestKind) -> Result<()> {
        let plan = self.run.plan();
        let source = plan.intent.source_ref().with_fragment(format_args!("request/{id}"));
        self.run.post_request(&Request {
            id: id.clone(),
            run: self.run.id().clone(),
            kind,
            agent: ask.agent.clone(),
            tool: ask.tool.clone(),
            text: ask.text.clone(),
            detail: ask.detail.clone(),
            diff: proposed_edit::diff(&ask.edits, plan.binding.cwd.as_ref()),
            questions: ask.questions.clone(),
            deadline: now().plus(plan.limits.approval),
            observed: Observed::protocol(Grade::Verified, source, now()).of_text(&ask.text),
        })
    }

    /// Removes and returns the requests that were answered, or whose deadline has passed.
    pub fn take_decided(&mut self, journal: &Journal<'_>) -> Result<Vec<Decided>> {
        let limit = self.run.plan().limits.approval;
        let mut decided = Vec::new();
        for open in std::mem::take(&mut self.open) {
            let overdue = || Decision::Deny { reason: format!("Nobody answered within {}.", HumanDuration(limit)) };
            let has_expired = open.since.elapsed() >= limit && self.run.decide(&open.id, overdue())?.is_some();
            let Some(decision) = self.run.decision_on(&open.id)? else {
                self.open.push(open);
                continue;
            };
            journal.report(open.event(ActivityKind::RequestResolved, &decision.to_string()))?;
            self.run.retire_request(&open.id)?;
            decided.push(Decided { ask: open.ask, decision, is_by_person: !has_expired });
        }
        Ok(decided)
    }

    /// Closes the requests that the harness no longer waits on.
    pub fn withdraw(&mut self, journal: &Journal<'_>, is_withdrawn: impl Fn(&HarnessRequest) -> bool) -> Result<()> {
        for open in self.open.extract_if(.., |open| is_withdrawn(&open.ask)) {
            // If a person answered first, the request's file stays, and tells them that their answer was not delivered.
            if self.run.decide(&open.id, Decision::Deny { reason: "The request was withdrawn.".to_owned() })?.is_some()
            {
                self.run.retire_request(&open.id)?;
            }
            journal.report(open.event(ActivityKind::RequestResolved, "withdrawn"))?;
        }
        Ok(())
    }
}

impl OpenRequest {
    fn event(&self, kind: fn(CallRef) -> ActivityKind, text: &str) -> Event {
        let call = CallRef { request: Some(self.id.clone()), tool: Some(self.ask.tool.clone()) };
        Event { agent: self.ask.agent.clone(), ..Event::new(kind(call), text) }
    }
}

fn decide_by_policy(policy: OnApproval, kind: RequestKind, read_only: bool) -> Option<Decision> {
    let reason = match (policy, kind) {
        (OnApproval::Wait, _) => return None,
        (OnApproval::Allow, RequestKind::Approval) => return Some(Decision::Allow),
        (OnApproval::Deny, RequestKind::Approval) if read_only => "This run is read-only.",
        (OnApproval::Deny, RequestKind::Approval) => "This run denies whatever needs approval.",
        (_, RequestKind::Question) => "Nobody is there to answer in this run.",
    };
    Some(Decision::Deny { reason: reason.to_owned() })
}

pub fn denial(ask: &HarnessRequest, decision: &Decision) -> Option<Denial> {
    matches!(decision, Decision::Deny { .. }).then(|| Denial { tool: ask.tool.clone(), text: ask.text.clone() })
}
