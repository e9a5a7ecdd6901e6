//! The last recorded check of each name's newest version, where that was not `CURRENT`.
//!
//! They are all in one small file, because a status line reads it at every prompt. It is a cache: a check that can't be
//! recorded is still a good check.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Check, Reason, Record, RecordPath, Result, Time, Validity};
use wb_store::{Lock, Places, atomic, document};

use crate::{Name, Stored};

/// The newest version of a name, found `STALE` or `INVALID` when it was last checked in its own tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FailedCheck {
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
pub struct FailedChecks {
    packets: Vec<FailedCheck>,
}

impl Record for FailedChecks {
    const TYPE: &'static str = "packet.lapses";
}

/// A check, and what is needed to record it.
pub(crate) struct Outcome<'a> {
    pub check: Check,
    /// `None` if the check is not to be recorded: the packet is not in the store, or was checked in another tree.
    pub stored: Option<&'a Stored>,
    pub root: Option<PathBuf>,
}

/// By project and name.
type ByName = BTreeMap<(String, Name), FailedCheck>;

fn key_of(stored: &Stored) -> (String, Name) {
    (stored.project.clone(), stored.name.clone())
}

fn path(places: &Places) -> PathBuf {
    places.cache.join("packets/lapses.json")
}

/// Of every project, from one read. A packet that is not among them was `CURRENT` when last checked or frozen.
pub fn failed_checks(places: &Places) -> Vec<FailedCheck> {
    document::read::<FailedChecks>(&path(places)).ok().flatten().unwrap_or_default().packets
}

pub(crate) fn record(places: &Places, outcomes: &[Outcome]) {
    edit(places, |failed| outcomes.iter().for_each(|outcome| outcome.record_in(failed)));
}

/// Drops what is recorded of these versions, and of earlier ones of their names.
pub(crate) fn forget(places: &Places, versions: &[Stored]) {
    edit(places, |failed| versions.iter().for_each(|stored| forget_up_to(stored, failed)));
}

fn forget_up_to(stored: &Stored, failed: &mut ByName) {
    let key = key_of(stored);
    if failed.get(&key).is_some_and(|recorded| recorded.version <= stored.version) {
        failed.remove(&key);
    }
}

impl Outcome<'_> {
    fn record_in(&self, failed: &mut ByName) {
        let (Some(stored), check) = (self.stored, &self.check) else { return };
        let Some(reason) = check.reasons.iter().find(|reason| reason.validity == check.validity) else {
            return forget_up_to(stored, failed);
        };
        if !stored.is_newest() {
            return;
        }
        let key = key_of(stored);
        let earlier = failed.get(&key).filter(|earlier| earlier.id == stored.id && earlier.validity == check.validity);
        let now = FailedCheck {
            id: stored.id.clone(),
            project: stored.project.clone(),
            name: stored.name.clone(),
            version: stored.version,
            root: self.root.as_ref().map(RecordPath::lossy),
            kept: stored.kept(),
            validity: check.validity,
            reason: reason.clone(),
            reasons: check.reasons.len(),
            since: earlier.map_or(check.observed.observed_at, |earlier| earlier.since),
        };
        failed.insert(key, now);
    }
}

/// Most checks change nothing, and so take no lock and write nothing.
fn edit(places: &Places, change: impl Fn(&mut ByName)) {
    let changed = || {
        let with_key = |failed: FailedCheck| ((failed.project.clone(), failed.name.clone()), failed);
        let old: ByName = failed_checks(places).into_iter().map(with_key).collect();
        let mut new = old.clone();
        change(&mut new);
        (new != old).then(|| FailedChecks { packets: new.into_values().collect() })
    };
    let write = || -> Result<()> {
        let _lock = Lock::acquire(&path(places).with_extension("lock"))?;
        changed().map_or(Ok(()), |new| Ok(atomic::write_cache(&path(places), &document::to_line(&new)?)?))
    };
    if changed().is_some() {
        let _ = write();
    }
}
