//! One scenario for each command that writes.

pub mod attention;
mod dispatch;
pub mod handoff;
pub mod history;
mod memory;
mod packet;
pub mod phone;
pub mod record;
pub mod suite;
pub mod thread;
mod worktree;
