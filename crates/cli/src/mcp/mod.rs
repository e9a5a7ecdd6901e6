//! What a tool offers to agents. `wb mcp` serves these operations, and masks and pages their replies.

mod operation;
mod reply;

pub use operation::{Call, Effect, Operation, bad_arguments};
pub use reply::{Continuation, Part, Reply};
