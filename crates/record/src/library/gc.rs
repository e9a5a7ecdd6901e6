use std::path::Path;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Grade, Observed, Record, Result};
use wb_store::{atomic, read, worker};

use super::{Library, Status, observed_by_us, remove_folder};

pub const RAW_EVENTS_KEPT: Duration = Duration::from_secs(48 * 3600);

/// What `gc` deleted.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct GcReport {
    pub id: String,
    /// The recordings whose raw events expired.
    pub expired: Vec<String>,
    /// How many old replay logs, and browser folders left by a crash, went with them.
    pub leftovers: usize,
    pub observed: Observed,
}

impl Record for GcReport {
    const TYPE: &'static str = "record.sweep";
}

fn is_older_than(path: &Path, age: Duration) -> bool {
    let modified = path.metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|at| at.elapsed().unwrap_or_default() >= age)
}

impl Library<'_> {
    /// Deletes the raw events of recordings that ended more than `age` ago. Histories, Candidates and Workflows stay.
    pub fn collect_garbage(&self, age: Duration) -> Result<GcReport> {
        let id = super::new_id('g');
        let observed = observed_by_us(Grade::Observed, &id, wb_store::now());
        let expired = self.expire_raw_events(age)?;
        let leftovers = self.remove_old_replays()? + self.remove_abandoned_browsers()?;
        Ok(GcReport { id, expired, leftovers, observed })
    }

    /// Returns the recordings whose events it deleted.
    fn expire_raw_events(&self, age: Duration) -> Result<Vec<String>> {
        let mut expired = Vec::new();
        for id in read::names_in(&self.path("recordings"))? {
            let events = self.file(&id, "events.jsonl");
            if events.exists() && self.have_events_expired(&id, age) && atomic::remove(&events)? {
                expired.push(id);
            }
        }
        Ok(expired)
    }

    fn have_events_expired(&self, id: &str, age: Duration) -> bool {
        let Ok(Some(manifest)) = self.manifest(id) else {
            // A damaged manifest must not keep raw events for ever.
            return is_older_than(&self.file(id, "events.jsonl"), RAW_EVENTS_KEPT);
        };
        let ended_at = manifest.stopped_at.unwrap_or(manifest.started_at);
        manifest.status != Status::Incomplete && wb_store::now().since(ended_at) >= age
    }

    fn remove_old_replays(&self) -> Result<usize> {
        let mut removed = 0;
        for name in read::names_in(&self.path("replays"))? {
            let folder = self.path("replays").join(name);
            if is_older_than(&folder, RAW_EVENTS_KEPT) {
                removed += usize::from(remove_folder(&folder)?);
            }
        }
        Ok(removed)
    }

    fn remove_abandoned_browsers(&self) -> Result<usize> {
        let mut removed = 0;
        for name in read::names_in(&self.path("browsers"))? {
            let folder = self.path("browsers").join(name);
            // A new folder is spared, because its lock is taken only a moment after it is made.
            if is_older_than(&folder, Duration::from_secs(60)) && !worker::is_alive(&folder.join("lock")) {
                removed += usize::from(remove_folder(&folder)?);
            }
        }
        Ok(removed)
    }

    /// The same in passing. A failure must not stop the command that the user asked for, and `gc` reports it.
    pub(crate) fn collect_garbage_quietly(&self) {
        let _ = self.collect_garbage(RAW_EVENTS_KEPT);
    }
}
