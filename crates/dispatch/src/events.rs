//! Reading the activity log, whole or for one run.

use wb_core::activity::{Activity, ActivityKind};
use wb_core::{Result, RunId};
use wb_store::{ActivityLog, ActivityReader, Cursor, Damage, Places};

use crate::Run;

/// Yields the events logged so far, and later those logged since, in bounded memory. A run's stop at its end.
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

    /// Where reading goes on.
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

pub(crate) fn ends_run(event: &Activity) -> bool {
    matches!(event.kind, ActivityKind::RunEnded | ActivityKind::RunLost)
}
