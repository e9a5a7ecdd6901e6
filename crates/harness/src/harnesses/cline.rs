//! Cline.

use wb_core::Harness;

use crate::description::Description;
use crate::location::Location::{self, Home};

const ID: &Harness = &Harness::CLINE;

const FOLDER: Location = Home(".cline");

pub static DESCRIPTION: Description = Description { folders: &[FOLDER], ..Description::new(ID, "Cline") };
