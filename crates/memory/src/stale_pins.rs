//! Pinned facts whose evidence no longer holds. They go on reaching threads, so a person should look at them.
//!
//! The last check is kept in a cache, because a status line asks at every prompt and has no time to read evidence.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Record, Result, Time};
use wb_source::noted_facts::WARNING;
use wb_store::{Places, atomic, document};

use crate::{Pinned, pins};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct StalePin {
    pub fact: String,
    pub statement: String,
    /// What has become of its evidence.
    pub changes: String,
    /// When a check first found these changes.
    pub since: Time,
}

/// The cache of pinned facts whose evidence did not hold when it was last checked.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct StalePins {
    pins: Vec<StalePin>,
}

impl Record for StalePins {
    const TYPE: &'static str = "memory.stale-pins";
}

fn path(places: &Places) -> PathBuf {
    places.cache.join("memory/stale-pins.json")
}

/// What the last check found, from one read.
pub fn recorded_stale_pins(places: &Places) -> Vec<StalePin> {
    document::read::<StalePins>(&path(places)).ok().flatten().unwrap_or_default().pins
}

/// Checks the evidence of every pinned fact, and records the outcome.
pub fn check_pins(places: &Places) -> Result<Vec<StalePin>> {
    let recorded = recorded_stale_pins(places);
    let stale_pin = |pinned: Pinned| {
        let (text, changes) = pinned.text.split_once(WARNING)?;
        let changes = changes.trim_end_matches('.').to_owned();
        let earlier = recorded.iter().find(|earlier| earlier.fact == pinned.id && earlier.changes == changes);
        let since = earlier.map_or(pinned.observed.observed_at, |earlier| earlier.since);
        Some(StalePin { statement: text.lines().next()?.to_owned(), fact: pinned.id, changes, since })
    };
    let stale =
        StalePins { pins: pins::read_pinned(places, pins::load(places)?)?.into_iter().filter_map(stale_pin).collect() };
    if stale.pins != recorded {
        // A check that can't be recorded is still a good check.
        let _ = atomic::write_cache(&path(places), &document::to_line(&stale)?);
    }
    Ok(stale.pins)
}
