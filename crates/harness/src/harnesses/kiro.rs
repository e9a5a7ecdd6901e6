//! Kiro.

use wb_core::Harness;

use crate::description::Description;
use crate::location::Location::{self, Home};

const ID: &Harness = &Harness::KIRO;

const FOLDER: Location = Home(".kiro");

pub static DESCRIPTION: Description = Description { folders: &[FOLDER], ..Description::new(ID, "Kiro") };
