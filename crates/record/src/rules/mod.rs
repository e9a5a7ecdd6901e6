//! Every decision, as pure functions: what is private, what is guarded, which control is meant, what counts as proof.

pub mod address;
pub mod effect;
pub mod field;
pub mod guard;
pub mod redact;
pub mod scope;
pub mod steps;
pub mod stored;
pub mod target;
