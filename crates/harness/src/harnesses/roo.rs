//! Roo Code.

use wb_core::Harness;

use crate::description::Description;
use crate::location::Location::{self, Home};

const ID: &Harness = &Harness::ROO;

const FOLDER: Location = Home(".roo");

pub static DESCRIPTION: Description = Description { folders: &[FOLDER], ..Description::new(ID, "Roo Code") };
