//! Kimi Code.

use wb_core::Harness;

use crate::description::Description;
use crate::location::Location::{self, Home};

const ID: &Harness = &Harness::KIMI;

const FOLDER: Location = Home(".kimi-code");

pub static DESCRIPTION: Description = Description { folders: &[FOLDER], ..Description::new(ID, "Kimi Code") };
