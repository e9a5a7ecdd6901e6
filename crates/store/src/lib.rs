//! The state folder, and the only ways in which we write to it.
//!
//! [`Places`] says where things are and [`Config`] holds the user's settings. [`atomic`] replaces a file all at once
//! or not at all, and [`document`] does so for versioned JSON. A [`Log`] is a JSONL file that many processes append
//! to; the [`ActivityLog`] is a series of them. A [`Lock`] dies with its holder, which makes it our only test of
//! whether a process lives, and a [`Worker`] is a detached child that holds one. A [`CachedFold`] keeps what a log adds up to, so that it is read only once.
//! Everything that we create is private:
//! folders 0700, files 0600.

mod activity;
pub mod atomic;
mod config;
pub mod document;
pub mod fault;
mod fold;
pub mod hook_failures;
mod lock;
mod log;
mod places;
pub mod read;
pub mod unix;
pub mod worker;

pub use activity::{ActivityBookmark, ActivityLog, ActivityReader, Cursor, Logged};
pub use config::Config;
pub use fold::{CachedFold, Fold, ResumableLog, Resumed};
pub use lock::Lock;
pub use log::{Damage, Durability, Log, LogReader};
pub use places::{Places, env_path};
use wb_core::Time;
pub use worker::Worker;

pub fn now() -> Time {
    fault::shift_clock(jiff::Timestamp::now().into())
}

/// Sixteen random hexadecimal digits.
pub fn random_id() -> String {
    let (high, low) = uuid::Uuid::new_v4().as_u64_pair();
    format!("{:016x}", high ^ low)
}
