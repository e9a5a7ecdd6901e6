//! The new files that a verifying command leaves in a tree, such as caches and reports. They are no work of the agent's.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{RecordPath, Result};
use wb_source::git::{ObjectId, Snapshot, Snapshots, TreeChange};

/// Each one's path and Git id. One that is edited afterwards is no longer a leftover.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Leftovers(BTreeMap<String, String>);

impl Leftovers {
    /// `before` lacks the leftovers of any earlier command, and `after` has all.
    pub fn between(snapshots: &Snapshots, before: &ObjectId, after: &ObjectId) -> Result<Self> {
        Ok(Self(snapshots.changes(before, after)?.iter().filter_map(added).collect()))
    }

    pub fn left_out_of(&self, snapshots: &Snapshots, base: &ObjectId, snapshot: Snapshot) -> Result<Snapshot> {
        if self.0.is_empty() {
            return Ok(snapshot);
        }
        let mut changes = snapshots.changes(base, &snapshot.tree)?;
        changes.retain(|change| added(change).is_some_and(|(path, id)| self.0.get(&path) == Some(&id)));
        let paths: Vec<_> = changes.into_iter().map(|change| change.path).collect();
        Ok(Snapshot { tree: snapshots.without(&snapshot.tree, &paths)?, ..snapshot })
    }
}

fn added(change: &TreeChange) -> Option<(String, String)> {
    let new = change.new.as_ref().filter(|_| change.old.is_none())?;
    Some((RecordPath::lossy(&change.path).to_string(), new.id.to_string()))
}
