//! Taking a Workflow through its gates, in order.
//!
//! [`run`] does it unattended: the machine decides everything, and a [`Driver`] only looks and acts. [`step`] hands an
//! agent one gate at a time. Both go by a [`Plan`], which settles guards and variables before the first step.

mod gate;
mod machine;
mod plan;
pub mod step;
mod unattended;

pub use gate::{Gate, GateStatus};
pub use plan::{Options, Plan, variable_in_environment};
pub use step::Progress;
pub use unattended::run;
use wb_core::Result;

use crate::model::{Location, Node, Scene};

/// What a driver is asked to do, once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move<'a> {
    Open { tab: usize, url: &'a str },
    Click { node: &'a Node, count: u8, right: bool },
    Fill { node: &'a Node, text: &'a str, append: bool },
    Choose { node: &'a Node, option: &'a str },
    Press { node: Option<&'a Node>, key: &'a str },
    Answer { accept: bool },
}

/// Eyes and hands, with no judgement. Every call has a deadline.
pub(crate) trait Driver {
    /// Fresh state. Nodes that fit `selector` are marked with it.
    fn look(&mut self, at: &Location, selector: Option<&str>) -> Result<Scene>;

    /// Brings the node into view and the pointer onto it. Gives what covers it, if anything does.
    fn aim(&mut self, node: &Node) -> Result<Option<String>>;

    /// Scrolls down by one view, and says whether anything moved.
    fn scroll(&mut self) -> Result<bool>;

    /// The labels that can be chosen in a select.
    fn options(&mut self, node: &Node) -> Result<Vec<String>>;

    /// An error with exit 1 means that nothing was done. After any other, nobody knows.
    fn act(&mut self, action: Move) -> Result<()>;
}
