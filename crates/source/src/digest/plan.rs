//! The latest plan, or the to-do list as its changes have left it.

use wb_harness::tool::{Plan, Step, StepStatus};

use super::{Deed, PlanKind, PlanNote, Timeline, calls};
use crate::{Abridger, secrets};

const PLAN_BYTES: usize = 1600;
const STEP_CHARACTERS: usize = 160;

/// In a longer list, the steps that are done are only counted.
const STEPS_SHOWN: usize = 12;

pub(super) fn latest(timeline: &Timeline) -> Option<PlanNote> {
    let mut steps = Vec::new();
    let mut latest = None;
    for (message, call) in calls(timeline) {
        match &call.deed {
            Deed::Plan(Plan::Prose(text)) => {
                let kind = if call.outcome.succeeded() { PlanKind::Plan } else { PlanKind::Proposal };
                latest = Some((message, kind, Some(text)));
                continue;
            }
            _ if call.outcome.failed() => continue,
            Deed::Plan(Plan::List(list)) => steps.clone_from(list),
            Deed::Plan(Plan::Changes(changes)) => changes.iter().for_each(|step| apply(step, &call.output, &mut steps)),
            _ => continue,
        }
        // A list is emptied when all is done, and then the plan before it says more than nothing would.
        let is_empty = steps.iter().all(|step| step.text.is_none());
        latest = if is_empty {
            latest.filter(|(_, _, prose)| prose.is_some())
        } else {
            Some((message, PlanKind::ToDoList, None))
        };
    }
    let (message, kind, prose) = latest?;
    let text = prose.map_or_else(|| checklist(&steps), |prose| Abridger::new(prose.trim()).within(PLAN_BYTES));
    Some(PlanNote { message, kind, text })
}

/// A new step may learn its id only from the `result` of its call, as in "Task #3 created".
fn apply(change: &Step, result: &str, steps: &mut Vec<Step>) {
    let Some(id) = &change.id else {
        let given = result.split_once('#').and_then(|(_, rest)| rest.split_whitespace().next());
        let id = given.map_or_else(|| (steps.len() + 1).to_string(), str::to_owned);
        // Numbers start again with each new list.
        if steps.iter().any(|step| step.id.as_ref() == Some(&id)) {
            steps.clear();
        }
        steps.push(Step { id: Some(id), ..change.clone() });
        return;
    };
    match steps.iter_mut().find(|step| step.id.as_ref() == Some(id)) {
        Some(step) => {
            step.text = change.text.clone().or(step.text.take());
            step.status = change.status.or(step.status);
        }
        None => steps.push(change.clone()),
    }
}

fn checklist(steps: &[Step]) -> String {
    let mut lines = Vec::new();
    let mut done_and_hidden = 0;
    for step in steps {
        let Some(text) = step.text.as_deref().map(|text| secrets::summary(text, STEP_CHARACTERS)) else { continue };
        match step.status {
            Some(StepStatus::Completed) if steps.len() > STEPS_SHOWN => done_and_hidden += 1,
            Some(StepStatus::Completed) => lines.push(format!("[x] {text}")),
            Some(StepStatus::InProgress) => lines.push(format!("[ ] {text} (in progress)")),
            Some(StepStatus::Cancelled) => lines.push(format!("[-] {text} (cancelled)")),
            Some(StepStatus::Pending) | None => lines.push(format!("[ ] {text}")),
        }
    }
    if done_and_hidden > 0 {
        lines.insert(0, format!("[x] {done_and_hidden} of {} steps", steps.len()));
    }
    lines.join("\n")
}
