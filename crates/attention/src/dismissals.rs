//! What the user has asked not to see. This is the only state of our own: the rest can be derived again.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Record, Result};
use wb_store::{Lock, Places, document};

use crate::Item;

/// The items that were dismissed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Dismissals {
    /// For each item's id, the latest thing that had happened to it.
    items: BTreeMap<String, String>,
}

impl Record for Dismissals {
    const TYPE: &'static str = "attention.dismissals";
}

fn path(places: &Places) -> PathBuf {
    places.state.join("attention/dismissed.json")
}

impl Dismissals {
    pub fn load(places: &Places) -> Result<Self> {
        Ok(document::read(&path(places))?.unwrap_or_default())
    }

    /// To be held from before the items are read until they are saved.
    pub fn lock(places: &Places) -> Result<Lock> {
        Ok(Lock::acquire(&places.state.join("attention/lock"))?)
    }

    pub fn hides(&self, item: &Item) -> bool {
        self.items.get(&item.id) == Some(&item.occurrence.latest)
    }

    /// Keeps the dismissals of just these items, so those of items that have cleared are forgotten.
    pub fn save(places: &Places, items: &[Item]) -> Result<()> {
        let dismissed = items.iter().filter(|item| item.dismissed);
        let items = dismissed.map(|item| (item.id.clone(), item.occurrence.latest.clone())).collect();
        document::write(&path(places), &Self { items })
    }
}
