//! Questions that an agent puts to its user.

use serde_json::Value;

use super::{Action, items, text_at};

const WAITING_TOOLS: &[&str] =
    &["askuserquestion", "askquestion", "ask_user", "ask_user_question", "clarify", "question", "request_user_input"];
/// The turn goes on, and the answer is the user's next message.
const NON_WAITING_TOOLS: &[&str] = &["request_user_input_async"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    pub text: String,
    /// Suggested answers.
    pub options: Vec<String>,
}

impl Question {
    /// Reads an array of questions, in any harness's spelling.
    pub fn list(questions: &Value) -> Vec<Self> {
        items(questions).iter().map(Self::from_input).collect()
    }

    fn from_input(input: &Value) -> Self {
        let options = input.get("options").unwrap_or(&input["choices"]);
        let labels = items(options).iter().filter_map(|option| option.as_str().or(option["label"].as_str()));
        Self {
            text: text_at(input, &["question", "title", "prompt", "message"]).unwrap_or_default().to_owned(),
            options: labels.map(str::to_owned).collect(),
        }
    }
}

/// Whether the tool's question stays open after its call and its turn have ended.
pub fn asks_without_waiting(tool: &str) -> bool {
    NON_WAITING_TOOLS.iter().any(|name| name.eq_ignore_ascii_case(tool))
}

pub(super) fn from_call(tool: &str, input: &Value) -> Option<Action> {
    let waits = WAITING_TOOLS.contains(&tool);
    if !waits && !NON_WAITING_TOOLS.contains(&tool) {
        return None;
    }
    let is_single = input["question"].is_string() || input["message"].is_string();
    let questions = if is_single { vec![Question::from_input(input)] } else { Question::list(&input["questions"]) };
    Some(Action::Ask { questions, waits })
}
