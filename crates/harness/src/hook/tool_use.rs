//! A tool call as a hook reports it.

use serde_json::Value;

use crate::tool::ToolCall;

#[derive(Clone, Debug)]
pub struct ToolUse {
    pub name: String,
    /// Each tool has its own shape, and a rewritten input must keep all of it.
    pub input: Value,
}

impl ToolUse {
    pub(crate) fn new(name: Option<String>, input: Value) -> Self {
        Self { name: name.unwrap_or_else(|| "tool".to_owned()), input }
    }

    /// What the call does, in terms that fit every harness.
    pub fn typed(&self) -> ToolCall {
        ToolCall::new(&self.name, &self.input)
    }
}
