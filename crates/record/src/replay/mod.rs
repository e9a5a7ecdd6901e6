//! Taking a Workflow through its gates, in order.
//!
//! [`run`] does it unattended: the runner decides everything, and a back end only looks and acts. [`each`] does that
//! for each row of a table, and [`step`] hands an agent one gate at a time. All go by a [`Plan`], which settles guards
//! and variables before the first step.

pub mod each;
mod gate;
mod gate_log;
mod nearest;
mod plan;
mod relocate;
mod resume;
pub mod rows;
mod runner;
pub mod step;
mod trace;
mod unattended;

pub use gate::{Gate, GateStatus};
pub use plan::{Options, Plan, variable_in_environment};
pub use step::Progress;
pub use unattended::{Ending, run};
