//! Qwen Code.

use wb_core::Harness;

use crate::description::Description;
use crate::location::Location::{self, Home};

const ID: &Harness = &Harness::QWEN;

const FOLDER: Location = Home(".qwen");

pub static DESCRIPTION: Description = Description { folders: &[FOLDER], ..Description::new(ID, "Qwen Code") };
