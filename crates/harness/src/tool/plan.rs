//! Plans and to-do lists.

use serde_json::Value;

use super::{items, text_at};

const PROSE_TOOLS: &[&str] = &["exitplanmode", "exit_plan_mode", "createplan", "create_plan"];
const LIST_TOOLS: &[&str] =
    &["todowrite", "todo_write", "write_todos", "update_plan", "update_todo", "todo", "todolist"];
const STEP_TOOLS: &[&str] = &["taskcreate", "taskupdate"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Plan {
    /// A plan in Markdown.
    Prose(String),
    /// The whole to-do list, in place of any earlier one.
    List(Vec<Step>),
    /// Steps to add to the list, or changes to those that have these ids.
    Changes(Vec<Step>),
}

/// One item of a to-do list. A change gives only what changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub id: Option<String>,
    pub text: Option<String>,
    pub status: Option<StepStatus>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepStatus {
    Pending,
    InProgress,
    Completed,
    Cancelled,
}

impl Plan {
    pub(super) fn from_call(tool: &str, input: &Value) -> Option<Self> {
        if PROSE_TOOLS.contains(&tool) {
            return text_at(input, &["plan", "summary"]).map(|text| Self::Prose(text.to_owned()));
        }
        if STEP_TOOLS.contains(&tool) {
            return Some(Self::Changes(vec![Step::from_input(input)]));
        }
        if !LIST_TOOLS.contains(&tool) {
            return None;
        }
        let list = input.get("todos").or(input.get("plan"))?;
        if let Some(checklist) = list.as_str() {
            return Some(Self::Prose(checklist.to_owned()));
        }
        let steps = items(list).iter().map(Step::from_input).collect();
        Some(if input["merge"] == true { Self::Changes(steps) } else { Self::List(steps) })
    }
}

impl Step {
    fn from_input(input: &Value) -> Self {
        // Where a step has a `subject` or an id to be changed by, its `description` is only the detail.
        let id_to_change = text_at(input, &["taskId"]);
        let description = text_at(input, &["description"]).filter(|_| id_to_change.is_none());
        let status = match input["status"].as_str() {
            Some("pending" | "blocked") => Some(StepStatus::Pending),
            Some("in_progress") => Some(StepStatus::InProgress),
            Some("completed" | "done") => Some(StepStatus::Completed),
            Some("cancelled" | "deleted") => Some(StepStatus::Cancelled),
            _ => None,
        };
        Self {
            id: id_to_change.or_else(|| text_at(input, &["id"])).map(str::to_owned),
            text: text_at(input, &["content", "step", "subject", "title"]).or(description).map(str::to_owned),
            status,
        }
    }
}
