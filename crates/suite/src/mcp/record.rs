use wb_core::Exit;
use wb_record::agent::{self, REPLAY, SEARCH, STEP, WORKFLOW};
use wb_record::replay::Gate;

use super::operation::{Effect, Operation};
use super::reply::Reply;

pub fn operations() -> Vec<Operation> {
    vec![
        Operation::reading(SEARCH.name, SEARCH.description, |call, args| {
            Ok(Reply::records(&agent::search(&call.places, args)?).or("No recording matches."))
        }),
        Operation::typed(WORKFLOW.name, Effect::Stores, WORKFLOW.description, |call, args| {
            Ok(Reply::record(&agent::workflow(&call.places, args)?))
        }),
        Operation::typed(REPLAY.name, Effect::Acts, REPLAY.description, |call, args| {
            Ok(of_gates(&agent::replay(&call.places, &call.config, args)?))
        }),
        Operation::typed(STEP.name, Effect::Stores, STEP.description, |call, args| {
            Ok(of_gates(&agent::step(&call.places, args)?))
        }),
    ]
}

/// The last gate is the outcome. In a long replay it goes first, so that it is never what is cut off.
fn of_gates(gates: &[Gate]) -> Reply {
    let mut reply = Reply::records(gates);
    if reply.is_too_long() {
        reply = gates.iter().rev().fold(Reply::text("The gates, last first:"), Reply::and_record);
    }
    reply.is_error = gates.last().is_some_and(|gate| gate.status.exit() != Exit::Yes);
    reply
}
