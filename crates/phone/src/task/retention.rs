use std::path::Path;
use std::time::Duration;

use wb_core::Result;
use wb_store::{atomic, now, read};

use super::{LockedLedger, StoredTask};

const KEPT_TASKS: usize = 200;

/// An agent's remaining budget is read from its ended tasks, so none is deleted sooner than this.
const LEAST_AGE: Duration = Duration::from_secs(3600);

impl LockedLedger<'_> {
    /// Deletes the ended tasks that are too old or too many. `tasks` is all of them, oldest first.
    pub fn expire(&self, tasks: &[StoredTask], retention: Duration) -> Result<()> {
        let trash = self.ledger.root.join("trash");
        for (newer, task) in tasks.iter().rev().enumerate() {
            let Some(end) = &task.end else { continue };
            let age = now().since(end.at);
            // The newest stays, because the next task's number follows from it.
            if newer > 0 && age > LEAST_AGE && (age > retention || newer >= KEPT_TASKS) {
                atomic::remove(&self.ledger.open_file(&task.id))?;
                // Moved first, so that a kill never leaves pictures without their task.
                atomic::create_dir(&trash)?;
                fs_err::rename(self.ledger.folder(&task.id), trash.join(&task.id))?;
            }
        }
        atomic::discard(&trash);
        remove_older(&self.ledger.root.join("turns"), Duration::from_secs(7 * 24 * 3600))
    }
}

/// Deletes the files in a folder that were last written more than `age` ago.
pub(crate) fn remove_older(folder: &Path, age: Duration) -> Result<()> {
    for path in read::names_in(folder)?.iter().map(|name| folder.join(name)) {
        let modified = path.metadata().and_then(|file| file.modified());
        if modified.is_ok_and(|time| time.elapsed().is_ok_and(|since| since > age)) {
            atomic::remove(&path)?;
        }
    }
    Ok(())
}
