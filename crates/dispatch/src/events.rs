//! Reading the activity log, whole or for one run.

use wb_core::activity::Activity;
use wb_core::{Result, RunId};
use wb_store::{ActivityLog, ActivityReader, Cursor, Damage, Places};

use crate::runs::{Run, ends_run};

/// Reads the activity log in bounded memory. After `None`, a later call gives the events logged since.
///
/// The events of a single run stop for good at its last one.
#[derive(Debug)]
pub struct Events {
    reader: ActivityReader,
    run: Option<RunId>,
    ended: bool,
}

impl Events {
    /// Every event from `cursor` on: runs', hooks' and other tools'.
    pub fn all(places: &Places, cursor: Cursor) -> Result<Self> {
        Ok(Self { reader: ActivityLog::new(places).read_from(cursor)?, run: None, ended: false })
    }

    /// The place in the log just after the last event that was read.
    pub fn cursor(&self) -> Cursor {
        self.reader.cursor()
    }
}

impl Run {
    /// The run's events from `cursor` on. The default cursor gives them all.
    pub fn events(&self, cursor: Cursor) -> Result<Events> {
        Ok(Events { run: Some(self.id().clone()), ..Events::all(self.places(), cursor.max(self.plan().cursor))? })
    }
}

impl Iterator for Events {
    type Item = Result<Activity, Damage>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let is_wanted = |event: &Activity| self.run.is_none() || event.run == self.run;
        let item = self.reader.find(|item| item.as_ref().map_or(true, is_wanted))?;
        self.ended = self.run.is_some() && item.as_ref().is_ok_and(ends_run);
        Some(item)
    }
}
