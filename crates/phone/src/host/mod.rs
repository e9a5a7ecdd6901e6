//! The harness's side: who is calling, and what its hooks tell us. It sends nothing to a phone.

mod binding;
mod lifecycle;
mod ticket;

use serde_json::Value;
pub(crate) use ticket::{TOKEN_KEY, Ticket};
use wb_core::{Error, Harness, Result};
use wb_harness::hook::{Event, Payload};
use wb_store::{Places, hook_failures};

use crate::task::Ledger;
use crate::{Caller, Owner};

/// Whose shell this command runs in.
pub(crate) fn shell_caller() -> Caller {
    if wb_cli::grant::agent_variable().is_none() {
        return Caller::Person;
    }
    Caller::Agent(Owner { session: wb_harness::shell_session(), agent: None })
}

/// Handles one hook call, and gives the reply if it needs one.
pub(crate) fn hook(places: &Places, harness: &Harness, input: &[u8]) -> Result<Option<Value>> {
    let deny = |error: Error| {
        // The denial must reach the harness even if the log can't be written, which may be the very cause.
        let _ = hook_failures::add(places, "phone", &error);
        Ok(Some(wb_harness::hook::deny_tool(&format!("This phone call can't be tied to the session: {error}"))))
    };
    let payload = match Payload::parse(input) {
        Err(error) if binding::is_our_call(harness, input) => return deny(error),
        parsed => parsed?,
    };
    let ledger = Ledger::new(places);
    let owner = Owner {
        session: Some(payload.session(harness)),
        agent: payload.agent_id.clone().filter(|agent| !agent.is_empty()),
    };
    if payload.event != Event::PreToolUse {
        return lifecycle::react(&ledger, harness, &owner, &payload, input);
    }
    binding::bind(&ledger, harness, owner, &payload).or_else(deny)
}
