//! OpenClaw.

use wb_core::Harness;

use crate::description::Description;
use crate::location::Location::{self, Home};

const ID: &Harness = &Harness::OPENCLAW;

const FOLDER: Location = Home(".openclaw");

pub static DESCRIPTION: Description = Description { folders: &[FOLDER], ..Description::new(ID, "OpenClaw") };
