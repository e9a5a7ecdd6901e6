//! Antigravity.

use wb_core::Harness;

use crate::description::Description;
use crate::location::Location::{self, Home};

const ID: &Harness = &Harness::ANTIGRAVITY;

const FOLDER: Location = Home(".gemini/antigravity");

pub static DESCRIPTION: Description = Description { folders: &[FOLDER], ..Description::new(ID, "Antigravity") };
