//! Kilo Code.

use wb_core::Harness;

use crate::description::Description;
use crate::location::Location::{self, Home};

const ID: &Harness = &Harness::KILO;

const FOLDER: Location = Home(".local/share/kilo");

pub static DESCRIPTION: Description = Description { folders: &[FOLDER], ..Description::new(ID, "Kilo Code") };
