//! Taking a Workflow through its gates, in order.
//!
//! [`run`] does it unattended: the runner decides everything, and a back end only looks and acts. [`step`] hands an
//! agent one gate at a time. Both go by a [`Plan`], which settles guards and variables before the first step.

mod gate;
mod gate_log;
mod plan;
mod runner;
pub mod step;
mod unattended;

pub use gate::{Gate, GateStatus};
pub use plan::{Options, Plan, variable_in_environment};
pub use step::Progress;
pub use unattended::run;
