//! From events to the steps that carry the task.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{Action, Effect, FieldKind, Step};

/// Something that was typed, and must be given again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Variable {
    pub name: String,
    pub field: FieldKind,
    /// Only with `--keep-search` or `--keep-values`, and never for a secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
}

/// Drops what only moved the focus or the view, and joins what was one action.
pub fn from_events(events: impl IntoIterator<Item = Step>) -> Vec<Step> {
    let mut steps = Vec::<Step>::new();
    let mut scrolled = false;
    for mut step in events {
        scrolled |= step.action == Action::Scroll;
        if is_noise(&step) {
            continue;
        }
        if let Some(earlier) = steps.pop_if(|earlier| is_part_of(earlier, &step)) {
            scrolled |= earlier.scrolled;
            step.guards.extend(earlier.guards);
            step.target = earlier.target;
        }
        step.scrolled = std::mem::take(&mut scrolled);
        steps.push(step);
    }
    steps
}

fn is_noise(step: &Step) -> bool {
    let did_nothing = step.effects.is_empty() && step.guards.iter().all(|guard| *guard == crate::model::Guard::Unnamed);
    let role = step.target.as_ref().map_or("", |target| &target.role);
    match &step.action {
        Action::Visit | Action::Scroll => true,
        Action::Click | Action::DoubleClick => {
            did_nothing && matches!(role, "text" | "generic" | "textbox" | "searchbox" | "image")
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
    match (&earlier.action, &step.action) {
        (Action::Click, Action::DoubleClick) | (Action::Select { .. }, Action::Select { .. }) => same_target,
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
                variables.push(Variable { name: name.to_owned(), field: FieldKind::Text, default: None });
            }
        }
        if let Action::Type { variable, field, kept, .. } = &step.action
            && let Some(known) = variables.iter_mut().find(|known| known.name == *variable)
        {
            known.field = *field;
            known.default = kept.clone();
        }
    }
    variables
}
