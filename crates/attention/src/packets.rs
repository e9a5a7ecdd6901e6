//! Items for the packets that are still meant for use.

use wb_store::{Config, Places};

use crate::Listing;
use crate::board::Board;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checks {
    Fresh,
    Recorded,
}

/// Adds nothing until there is a packet store to ask.
pub fn add_items(_: &Places, _: &Config, _: &Board, _: Checks, _: &mut Listing) {}
