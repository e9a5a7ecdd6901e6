//! Every decision, as pure functions: what is private, what is guarded, which control is meant, what counts as proof.

pub mod address;
pub mod caret;
pub mod counts;
pub mod describe;
pub mod effect;
pub mod field;
pub mod guard;
pub mod labels;
pub mod login;
pub mod naming;
pub mod notice;
pub mod proof;
pub mod query;
pub mod read_back;
pub mod reading;
pub mod redact;
pub mod scope;
mod slots;
pub mod steps;
pub mod stored;
pub mod target;
