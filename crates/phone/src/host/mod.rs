//! The harness's side: who is calling, and what its hooks tell us. It sends nothing to a phone.

mod binding;
mod lifecycle;

use serde_json::Value;
use wb_core::{Error, Harness, Result};
use wb_harness::hook::{Dialect, Event, Reply};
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
pub(crate) fn hook(places: &Places, harness: &Harness, dialect: &Dialect, payload: &[u8]) -> Result<Option<Value>> {
    let call = match dialect.read(harness, payload) {
        Err(error) if binding::is_our_call(dialect, payload) => {
            return Ok(Some(denial(places, dialect, &Event::Other, &error)));
        }
        read => read?,
    };
    let ledger = Ledger::new(places);
    let owner = Owner { session: Some(call.session.clone()), agent: call.agent.clone() };
    let Event::ToolStarting(tool) = &call.event else {
        let reason = lifecycle::react(&ledger, dialect, &owner, &call.event)?;
        return Ok(reason.map(|reason| dialect.write(&call.event, Reply::KeepWorking(&reason))));
    };
    Ok(match binding::input_with_token(&ledger, dialect, owner, &call, tool) {
        Ok(input) => input.map(|input| dialect.write(&call.event, Reply::ReplaceInput(input))),
        Err(error) => Some(denial(places, dialect, &call.event, &error)),
    })
}

fn denial(places: &Places, dialect: &Dialect, event: &Event, error: &Error) -> Value {
    // The denial must reach the harness even if the log can't be written, which may be the very cause.
    let _ = hook_failures::add(places, "phone", error);
    dialect.write(event, Reply::DenyTool(&format!("This phone call can't be tied to the session: {error}")))
}
