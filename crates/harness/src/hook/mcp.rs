//! How a harness shows its hooks a call of our MCP server.

use serde_json::{Map, Value};

use super::tool_use::ToolUse;

/// The name under which set-up registers our server.
pub const SERVER_NAME: &str = "wb";

/// A tool's full name is the prefix, its server's name, the separator and its own name.
#[derive(Clone, Copy, Debug)]
pub struct McpNaming {
    pub prefix: &'static str,
    pub separator: &'static str,
    /// The harness may call a tool through this one, or by its own name alone. The wrapper's input has the tool as
    /// `toolName`, and its arguments as `params` or `arguments`, perhaps as JSON in a string.
    pub wrapper: Option<&'static str>,
}

impl McpNaming {
    /// Whether the tool belongs to any MCP server.
    pub fn is_mcp(&self, tool: &ToolUse) -> bool {
        tool.name.starts_with(self.prefix)
    }

    /// The call, if it may be one of our server. A name with no server counts too, so check that the tool is ours.
    pub fn our_call<'a>(&self, tool: &'a ToolUse) -> Option<McpCall<'a>> {
        if self.wrapper != Some(&tool.name) {
            return Some(McpCall { tool: self.our_tool(&tool.name)?, input: &tool.input, member: None });
        }
        let has = |member| tool.input.get(member).is_some();
        let member = if has("arguments") && !has("params") { "arguments" } else { "params" };
        let name = tool.input["toolName"].as_str()?;
        Some(McpCall { tool: self.our_tool(name)?, input: &tool.input, member: Some(member) })
    }

    pub(super) fn our_tool<'a>(&self, name: &'a str) -> Option<&'a str> {
        name.strip_prefix(&self.our_prefix()).or(self.wrapper.map(|_| name))
    }

    /// A regular expression for the calls of our tools whose names start with `start`.
    pub(super) fn matcher(&self, start: &str) -> String {
        let prefix = self.our_prefix();
        match self.wrapper {
            Some(wrapper) => format!("^({prefix})?{start}.*|^{wrapper}$"),
            None => format!("{prefix}{start}.*"),
        }
    }

    fn our_prefix(&self) -> String {
        [self.prefix, SERVER_NAME, self.separator].concat()
    }
}

/// A call of an MCP tool, however the harness has wrapped it.
#[derive(Clone, Copy, Debug)]
pub struct McpCall<'a> {
    /// Without its server's name.
    pub tool: &'a str,
    input: &'a Value,
    /// The member of a wrapper's input that holds the arguments.
    member: Option<&'static str>,
}

impl McpCall<'_> {
    /// `None` if they are not a JSON object.
    pub fn arguments(&self) -> Option<Map<String, Value>> {
        match self.member.map_or(self.input, |member| &self.input[member]) {
            Value::Null => Some(Map::new()),
            Value::Object(arguments) => Some(arguments.clone()),
            Value::String(json) if self.member.is_some() => serde_json::from_str(json).ok(),
            _ => None,
        }
    }

    /// The call's input with other arguments, wrapped as the old ones were.
    pub fn input_with(&self, arguments: Map<String, Value>) -> Value {
        let arguments = Value::from(arguments);
        let Some(member) = self.member else { return arguments };
        let mut input = self.input.clone();
        input[member] = if input[member].is_string() { arguments.to_string().into() } else { arguments };
        input
    }
}
