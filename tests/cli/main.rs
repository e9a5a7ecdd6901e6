//! Drives the binaries as a user does. There is one module for each tool, and one test binary in all.
//!
//! Tests that need real programs are in modules named `rig` and are ignored here: `tests/rig/run` runs them.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod attention;
mod circles;
mod dispatch;
mod harness_names;
mod history;
mod limits;
mod memory;
mod observe;
mod packet;
mod phone;
mod record;
mod releases;
mod reliability;
mod screens;
mod shared;
mod story;
mod suite;
mod sweep;
mod thread;
