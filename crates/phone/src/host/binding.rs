//! Adds a token to a call of one of our tools as it starts, and says nothing about any other.

use serde_json::Value;
use wb_core::{Error, ErrorCode, Result};
use wb_harness::hook::{Dialect, HookCall, ToolUse};

use crate::task::Ledger;
use crate::ticket::{TOKEN_KEY, Ticket};
use crate::{Owner, mcp};

/// The input that the tool must be given instead, if it is one of ours.
pub(super) fn input_with_token(
    ledger: &Ledger,
    dialect: &Dialect,
    owner: Owner,
    hook: &HookCall,
    tool: &ToolUse,
) -> Result<Option<Value>> {
    let Some(call) = dialect.mcp.our_call(tool).filter(|call| mcp::NAMES.contains(&call.tool)) else {
        return Ok(None);
    };
    let mut arguments = call.arguments().ok_or_else(|| {
        Error::new(ErrorCode::BadHookPayload, format!("the arguments of {} are not a JSON object", call.tool))
    })?;
    let token = Ticket::issue(ledger, owner, hook.interrupt_log.clone(), call.tool, &arguments)?;
    // Whatever the model wrote there is overwritten.
    arguments.insert(TOKEN_KEY.to_owned(), token.into());
    Ok(Some(call.input_with(arguments)))
}

/// Whether a payload that can't be read is still plainly a call of one of our tools.
pub(super) fn is_our_call(dialect: &Dialect, payload: &[u8]) -> bool {
    dialect.our_tool_in_unreadable(payload).is_some_and(|tool| mcp::NAMES.contains(&tool.as_str()))
}
