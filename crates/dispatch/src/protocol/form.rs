//! The forms through which an MCP server asks the user. Claude Code and Codex pass on the same schema.

use serde_json::{Map, Value, json};

use super::LenientJson;
use crate::{Decision, Question};

/// One for each field. A form without fields only asks for consent.
pub fn questions(message: &str, schema: &Value) -> Vec<Question> {
    let question = |(name, field): (&String, &Value)| Question {
        text: format!("{message} {}", field["title"].as_str().unwrap_or(name)),
        options: choices(field),
    };
    fields(schema).map(question).collect()
}

pub fn response(schema: &Value, decision: &Decision) -> Value {
    let answers = match decision {
        Decision::Deny { .. } => return json!({"action": "decline"}),
        Decision::Allow => &[],
        Decision::Text { answers } => answers.as_slice(),
    };
    let values = fields(schema).zip(answers).map(|((name, field), text)| (name.clone(), value(field, text)));
    json!({"action": "accept", "content": values.collect::<Map<_, _>>()})
}

fn fields(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

fn choices(field: &Value) -> Vec<String> {
    if field["type"] == "boolean" {
        return vec!["true".to_owned(), "false".to_owned()];
    }
    let titled = field["oneOf"].items().iter().map(|choice| &choice["const"]);
    field["enum"].items().iter().chain(titled).filter_map(LenientJson::owned).collect()
}

/// An answer as the JSON type that its field takes.
fn value(field: &Value, text: &str) -> Value {
    serde_json::from_str(text).ok().filter(|_| field["type"] != "string").unwrap_or_else(|| text.into())
}
