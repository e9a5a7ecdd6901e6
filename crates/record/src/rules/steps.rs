//! From events to the steps that carry the task.

use super::proof;
use crate::model::{Action, Effect, FieldKind, Step, Variable};

/// Drops what only moved the focus or the view, and joins what was one action. What can't be replayed becomes a gap.
pub fn from_events(events: impl IntoIterator<Item = Step>) -> Vec<Step> {
    let mut steps = Vec::<Step>::new();
    let mut scrolled = false;
    for mut step in events {
        scrolled |= step.action == Action::Scroll;
        if is_noise(&step) {
            continue;
        }
        if step.is_pick() {
            drop_arrow_keys(&mut steps);
        }
        if let Some(earlier) = steps.pop_if(|earlier| is_part_of(earlier, &step)) {
            scrolled |= earlier.scrolled;
            step.guards.extend(earlier.guards);
            step.errors =
                step.errors.into_iter().chain(earlier.errors).reduce(|later, earlier| [earlier, later].concat());
            step.pointed_at = earlier.pointed_at;
            step.target = earlier.target;
            step.problem = earlier.problem;
        }
        if let Some(earlier) = steps.last_mut() {
            note_what_it_opens(earlier, &step);
        }
        step.scrolled = std::mem::take(&mut scrolled);
        steps.push(step);
    }
    steps.into_iter().map(as_gap_if_lost).collect()
}

fn as_gap_if_lost(mut step: Step) -> Step {
    let Some(problem) = step.problem.take() else { return step };
    let reason = format!("{step}: {problem}");
    Step { action: Action::Gap { reason }, target: None, introduces: Vec::new(), pointed_at: Vec::new(), ..step }
}

/// Whether a replay may not go on, or end well, without a sign that the step has worked.
pub fn needs_proof(step: &Step, next: Option<&Step>) -> bool {
    step.has_consequences() || (next.is_none() && !step.guards.is_empty())
}

/// Why a replay can't get through the step, if that is known already.
pub fn obstacle(step: &Step, next: Option<&Step>) -> Option<String> {
    let is_checked_later =
        step.effects.contains(&Effect::Changed) || next.is_some_and(|next| next.action == Action::Wait);
    match &step.action {
        Action::Gap { reason } => Some(reason.clone()),
        _ if needs_proof(step, next) && !proof::can_be_checked(step) && !is_checked_later => {
            Some(format!("{step}: nothing followed by which to check it"))
        }
        _ => None,
    }
}

/// An option is found by its label, and not by the keys that went to it. The first stays if it has opened the list.
fn drop_arrow_keys(steps: &mut Vec<Step>) {
    let is_arrow = |step: &&Step| {
        step.guards.is_empty() && matches!(&step.action, Action::Key { key } if key.starts_with("Arrow"))
    };
    let first = steps.len() - steps.iter().rev().take_while(is_arrow).count();
    let same_control = |step: &Step| step.target.as_ref().map(|target| (target.role.clone(), target.name.clone()));
    let was_open = steps[..first].last().zip(steps.get(first)).is_some_and(|(earlier, arrow)| {
        same_control(earlier) == same_control(arrow) || earlier.action == Action::Click
    });
    steps.truncate(if was_open { first } else { first + 1 });
}

/// A click on a cell or a closed list opens it for the next step, which changes the value that it shows.
fn note_what_it_opens(earlier: &mut Step, step: &Step) {
    let enters_value =
        step.is_pick() || matches!(step.action, Action::Type { .. } | Action::Select { .. } | Action::PickDate { .. });
    let Some(opener) = earlier
        .target
        .as_mut()
        .filter(|_| enters_value && earlier.guards.iter().all(|guard| *guard == crate::model::Guard::Unnamed))
    else {
        return;
    };
    let is_cell = !opener.column.is_empty() && matches!(opener.role.as_str(), "text" | "generic");
    let is_renamed = step.is_pick()
        && opener.key.starts_with('[')
        && step.effects.contains(&Effect::Gone { text: opener.name.clone() });
    if (is_cell || is_renamed) && !opener.name.has_variable() {
        opener.shows_value = true;
        earlier.guards.clear();
        earlier.effects.retain(|effect| !matches!(effect, Effect::Gone { .. }));
    }
}

fn is_noise(step: &Step) -> bool {
    let did_nothing = step.effects.is_empty() && step.guards.iter().all(|guard| *guard == crate::model::Guard::Unnamed);
    let role = step.target.as_ref().map_or("", |target| &target.role);
    match &step.action {
        Action::Visit | Action::Scroll => true,
        // It may have opened the cell's editor, which shows no new text.
        Action::DoubleClick if step.target.as_ref().is_some_and(|target| !target.column.is_empty()) => false,
        Action::Click | Action::DoubleClick => {
            did_nothing && !step.is_pick() && matches!(role, "text" | "generic" | "textbox" | "searchbox" | "image")
        }
        // It opened the browser's own menu.
        Action::RightClick => did_nothing,
        Action::Key { key } => {
            did_nothing
                && (key.ends_with("Tab")
                    || key.starts_with("Page")
                    || key == "Escape"
                    || is_browser_shortcut(step, key))
        }
        _ => false,
    }
}

/// The browser's own shortcuts: the address bar, reloading, and finding in the page. Where they lead is recorded apart.
fn is_browser_shortcut(step: &Step, key: &str) -> bool {
    let letter = key.strip_prefix("Control+").or(key.strip_prefix("Meta+"));
    step.location.app.is_empty() && (matches!(letter, Some("l" | "r" | "f")) || matches!(key, "F5" | "F6"))
}

fn is_part_of(earlier: &Step, step: &Step) -> bool {
    let same_target = earlier.target == step.target;
    let same_name =
        earlier.target.as_ref().map(|target| &target.name) == step.target.as_ref().map(|target| &target.name);
    match (&earlier.action, &step.action) {
        (Action::Click, Action::DoubleClick) => same_name,
        (Action::Select { option: first, .. }, Action::Select { option: second, .. }) => {
            same_target || (first == second && first.is_variable())
        }
        (Action::Click, Action::Type { .. }) => {
            same_target && earlier.guards.is_empty() && earlier.effects.iter().all(|effect| *effect == Effect::Changed)
        }
        (Action::Type { variable: first, .. }, Action::Type { variable: second, .. }) => first == second,
        (Action::Gap { reason: first }, Action::Gap { reason: second }) => first == second,
        _ => false,
    }
}

/// The variables that the steps use, in the order of their first use.
pub fn variables(steps: &[Step]) -> Vec<Variable> {
    let mut variables: Vec<Variable> = Vec::new();
    for step in steps {
        for name in step.variables() {
            if variables.iter().all(|known| known.name != name) {
                variables.push(Variable::new(name, FieldKind::Text));
            }
        }
        let entered = match &step.action {
            Action::Type { variable, field, kept, .. } => {
                Some(Variable { default: kept.clone(), ..Variable::new(variable, *field) })
            }
            Action::PickDate { variable } => Some(Variable::new(variable, FieldKind::Date)),
            Action::Upload { variable, .. } => Some(Variable::new(variable, FieldKind::File)),
            _ => None,
        };
        for described in entered.into_iter().chain(step.introduces.iter().cloned()) {
            if let Some(known) = variables.iter_mut().find(|known| known.name == described.name) {
                *known = described;
            }
        }
    }
    variables
}
