//! `PreToolUse`: adds a token to a call of one of our tools, and says nothing about any other.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use wb_core::{Error, ErrorCode, Harness, Result};
use wb_harness::hook::{Event, Payload, replace_input};

use super::{TOKEN_KEY, Ticket};
use crate::task::{Ledger, interrupt};
use crate::{Owner, mcp};

/// WorkBuddy calls some tools through this one.
const WRAPPER: &str = "DeferExecuteTool";

pub(super) fn bind(ledger: &Ledger, harness: &Harness, owner: Owner, payload: &Payload) -> Result<Option<Value>> {
    let mut input = payload.tool_input.clone();
    let is_wrapped = *harness == Harness::WORKBUDDY && payload.tool_name.as_deref() == Some(WRAPPER);
    let name = if is_wrapped { payload.tool_input["toolName"].as_str() } else { payload.tool_name.as_deref() };
    let Some(tool) = name.and_then(|name| our_tool(harness, name)) else { return Ok(None) };

    let wrapped_key =
        if input.get("arguments").is_some() && input.get("params").is_none() { "arguments" } else { "params" };
    let slot = if is_wrapped { &mut input[wrapped_key] } else { &mut input };
    let mut arguments = match &*slot {
        Value::Null => Some(Map::new()),
        Value::Object(arguments) => Some(arguments.clone()),
        Value::String(json) if is_wrapped => serde_json::from_str(json).ok(),
        _ => None,
    }
    .ok_or_else(|| Error::new(ErrorCode::BadHookPayload, format!("the arguments of {tool} are not a JSON object")))?;

    let transcript = payload.transcript_path.as_deref().filter(|_| *harness == Harness::CLAUDE);
    let transcript = transcript.map(|session| interrupt::transcript_of(session.as_ref(), owner.agent.as_deref()));
    // Whatever the model wrote there is overwritten.
    let token = Ticket::issue(ledger, owner, transcript, tool, &arguments)?;
    arguments.insert(TOKEN_KEY.to_owned(), token.into());
    *slot = if slot.is_string() { Value::from(arguments).to_string().into() } else { arguments.into() };
    Ok(Some(replace_input(harness, input)))
}

/// Whether a payload that can't be read is still plainly a call of one of our tools.
pub(super) fn is_our_call(harness: &Harness, input: &[u8]) -> bool {
    // The arguments are passed over, since their size may be the reason.
    #[derive(Deserialize)]
    struct Call<'a> {
        hook_event_name: Event,
        tool_name: String,
        #[serde(borrow)]
        tool_input: Option<&'a RawValue>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Wrapped {
        tool_name: String,
    }
    let Ok(call) = serde_json::from_slice::<Call>(input) else { return false };
    let wrapped = call.tool_input.filter(|_| call.tool_name == WRAPPER);
    let wrapped = wrapped.and_then(|input| serde_json::from_str::<Wrapped>(input.get()).ok());
    let name = wrapped.map_or(call.tool_name, |wrapped| wrapped.tool_name);
    call.hook_event_name == Event::PreToolUse && our_tool(harness, &name).is_some()
}

fn our_tool<'a>(harness: &Harness, name: &'a str) -> Option<&'a str> {
    let bare = name.strip_prefix("mcp__wb__").or((*harness == Harness::WORKBUDDY).then_some(name))?;
    mcp::NAMES.contains(&bare).then_some(bare)
}
