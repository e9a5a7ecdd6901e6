//! The last recorded check of each name's newest version, where that was not `CURRENT`.
//!
//! They are all in one small file, because a status line reads it at every prompt. It is a cache: a check that can't be
//! recorded is still a good check.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Check, Reason, Record, RecordPath, Result, Time, Validity};
use wb_store::{Lock, Places, atomic, document};

use crate::{Name, Stored};

/// The newest version of a name, found `STALE` or `INVALID` when it was last checked in its own tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Lapse {
    pub id: String,
    /// The project's key.
    pub project: String,
    pub name: Name,
    pub version: u64,
    /// Unknown if the file is damaged.
    pub root: Option<RecordPath>,
    pub kept: bool,
    pub validity: Validity,
    /// The first of the worst reasons.
    pub reason: Reason,
    /// How many reasons there were in all.
    pub reasons: usize,
    /// When a check first found this validity.
    pub since: Time,
}

/// The cache of last checks.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Lapses {
    packets: Vec<Lapse>,
}

impl Record for Lapses {
    const TYPE: &'static str = "packet.lapses";
}

fn path(places: &Places) -> PathBuf {
    places.cache.join("packets/lapses.json")
}

/// Every project's lapses, from one read. A packet that is not among them was `CURRENT` when last checked or frozen.
pub fn lapsed(places: &Places) -> Vec<Lapse> {
    document::read::<Lapses>(&path(places)).ok().flatten().unwrap_or_default().packets
}

pub(crate) fn record(places: &Places, stored: &Stored, root: Option<PathBuf>, check: &Check) {
    let Some(reason) = check.reasons.iter().find(|reason| reason.validity == check.validity) else {
        return forget(places, |lapse| lapse.id == stored.id);
    };
    edit(places, |lapses| {
        if stored.shelf().versions().ok().and_then(|mut versions| versions.pop()).as_ref() != Some(stored) {
            return;
        }
        let earlier = lapses.iter().find(|lapse| lapse.id == stored.id && lapse.validity == check.validity);
        let since = earlier.map_or(check.observed.observed_at, |lapse| lapse.since);
        lapses.retain(|lapse| !lapse.shares_name_with(stored));
        lapses.push(Lapse {
            id: stored.id.clone(),
            project: stored.project.clone(),
            name: stored.name.clone(),
            version: stored.version,
            root: root.as_ref().map(RecordPath::lossy),
            kept: stored.kept(),
            validity: check.validity,
            reason: reason.clone(),
            reasons: check.reasons.len(),
            since,
        });
        lapses.sort_by(|a, b| a.id.cmp(&b.id));
    });
}

pub(crate) fn forget(places: &Places, unwanted: impl Fn(&Lapse) -> bool) {
    edit(places, |lapses| lapses.retain(|lapse| !unwanted(lapse)));
}

impl Lapse {
    pub(crate) fn shares_name_with(&self, stored: &Stored) -> bool {
        self.project == stored.project && self.name == stored.name
    }
}

/// Most checks change nothing, and so take no lock and write nothing.
fn edit(places: &Places, change: impl Fn(&mut Vec<Lapse>)) {
    let changed = || {
        let old = lapsed(places);
        let mut packets = old.clone();
        change(&mut packets);
        (packets != old).then_some(Lapses { packets })
    };
    let write = || -> Result<()> {
        let _lock = Lock::acquire(&path(places).with_extension("lock"))?;
        changed().map_or(Ok(()), |lapses| Ok(atomic::write_cache(&path(places), &document::to_line(&lapses)?)?))
    };
    if changed().is_some() {
        let _ = write();
    }
}
