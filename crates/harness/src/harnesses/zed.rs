//! Zed.

use wb_core::Harness;

use crate::description::Description;
use crate::location::Location::{self, Home};

const ID: &Harness = &Harness::ZED;

const FOLDER: Location = Home(".local/share/zed");

pub static DESCRIPTION: Description = Description { folders: &[FOLDER], ..Description::new(ID, "Zed") };
