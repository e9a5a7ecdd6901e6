use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Grade, Observed, Record, Result};
use wb_store::{atomic, read, worker};

use super::{Library, Status, remove_folder, witnessed};

pub const RAW_EVENTS_KEPT: Duration = Duration::from_secs(48 * 3600);

/// What `gc` deleted.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Sweep {
    pub id: String,
    /// The recordings whose raw events expired.
    pub expired: Vec<String>,
    /// How many old replay logs, and browser folders left by a crash, went with them.
    pub leftovers: usize,
    pub observed: Observed,
}

impl Record for Sweep {
    const TYPE: &'static str = "record.sweep";
}

impl Library<'_> {
    /// Deletes the raw events of recordings that ended more than `age` ago. Histories, Candidates and Workflows stay.
    pub fn sweep(&self, age: Duration) -> Result<Sweep> {
        let (id, now) = (super::new_id('g'), wb_store::now());
        let mut sweep = Sweep { observed: witnessed(Grade::Observed, &id, now), id, expired: Vec::new(), leftovers: 0 };
        let has_lain = |path: &std::path::Path, age| {
            path.metadata().and_then(|found| found.modified()).is_ok_and(|at| at.elapsed().unwrap_or_default() >= age)
        };
        for id in read::names_in(&self.path("recordings"))? {
            let events = self.file(&id, "events.jsonl");
            let is_old = || match self.manifest(&id) {
                Ok(Some(found)) => {
                    found.status != Status::Incomplete && now.since(found.stopped_at.unwrap_or(found.started_at)) >= age
                }
                // Damage elsewhere must not keep raw events for ever.
                _ => has_lain(&events, RAW_EVENTS_KEPT),
            };
            if events.exists() && is_old() && atomic::remove(&events)? {
                sweep.expired.push(id);
            }
        }
        for name in read::names_in(&self.path("replays"))? {
            let folder = self.path("replays").join(name);
            if has_lain(&folder, RAW_EVENTS_KEPT) {
                sweep.leftovers += usize::from(remove_folder(&folder)?);
            }
        }
        for name in read::names_in(&self.path("browsers"))? {
            let folder = self.path("browsers").join(name);
            // A new folder has its lock a moment later.
            if has_lain(&folder, Duration::from_secs(60)) && !worker::is_alive(&folder.join("lock")) {
                sweep.leftovers += usize::from(remove_folder(&folder)?);
            }
        }
        Ok(sweep)
    }

    /// The same in passing. A failure must not stop the command that the user asked for, and `gc` reports it.
    pub(crate) fn tidy_up(&self) {
        let _ = self.sweep(RAW_EVENTS_KEPT);
    }
}
