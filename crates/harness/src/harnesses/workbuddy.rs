//! WorkBuddy, a desktop app. It comes in two editions, each with a folder of its own.

use wb_core::Harness;

use crate::description::Description;
use crate::location::Location::{self, Home};

const ID: &Harness = &Harness::WORKBUDDY;

const FOLDER: Location = Home(".workbuddy");
const AI_FOLDER: Location = Home(".workbuddy-ai");

pub static DESCRIPTION: Description =
    Description { folders: &[FOLDER, AI_FOLDER], ..Description::new(ID, "WorkBuddy") };
