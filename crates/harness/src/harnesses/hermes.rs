//! Hermes Agent.

use wb_core::Harness;

use crate::description::Description;
use crate::location::Location::{self, Home};

const ID: &Harness = &Harness::HERMES;

const FOLDER: Location = Home(".hermes");

pub static DESCRIPTION: Description = Description { folders: &[FOLDER], ..Description::new(ID, "Hermes Agent") };
