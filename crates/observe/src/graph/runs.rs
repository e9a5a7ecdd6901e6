//! What the activity log says of dispatched runs.

use std::collections::HashMap;

use wb_core::activity::{Activity, ActivityKind};
use wb_core::{Result, RunId, Time};
use wb_store::{ActivityLog, Cursor, Damage, Lock, Places};

wb_core::words! {
    /// How far a run has got. It says nothing of whether the work is done.
    pub enum RunState {
        Running = "running",
        Ended = "ended",
        /// The harness did not take the prompt.
        NotAccepted = "not-accepted",
        /// Its supervisor died without a result.
        Lost = "lost",
        /// It holds no lock, so there is no telling.
        Unknown = "unknown",
    }
}

#[derive(Clone, Debug)]
pub struct Run {
    pub id: RunId,
    /// Its `handoff-dispatched`.
    pub dispatch: Activity,
    lock: Option<String>,
    pub accepted: bool,
    pub state: RunState,
}

/// The runs dispatched since a time, oldest first.
pub fn since(places: &Places, since: Time, damaged: &mut Vec<Damage>) -> Result<Vec<Run>> {
    let log = ActivityLog::new(places);
    let (mut runs, mut index) = (Vec::<Run>::new(), HashMap::new());
    let mut events = log.read_from(first_segment_since(&log, since)?)?;
    let mut catch_up = |runs: &mut Vec<Run>| {
        for event in events.by_ref().filter_map(|event| event.map_err(|damage| damaged.push(damage)).ok()) {
            let Some(id) = event.run.clone() else { continue };
            if let Some(&known) = index.get(&id) {
                Run::note(&mut runs[known], event.kind);
            } else if let ActivityKind::HandoffDispatched { lock } = &event.kind
                && event.time >= since
            {
                index.insert(id.clone(), runs.len());
                runs.push(Run { id, lock: lock.clone(), dispatch: event, accepted: false, state: RunState::Unknown });
            }
        }
    };
    catch_up(&mut runs);
    for run in runs.iter_mut().filter(|run| run.state == RunState::Unknown) {
        run.state = match &run.lock {
            Some(lock) if Lock::is_held(&places.state.join(lock))? => RunState::Running,
            // The harness's own interface logs no end of ours.
            Some(_) if run.dispatch.interactive => RunState::Ended,
            Some(_) => RunState::Lost,
            None => RunState::Unknown,
        };
    }
    // A run that ended between our reading the log and trying its lock is not lost.
    catch_up(&mut runs);
    Ok(runs)
}

/// Segments that were last written before that time need not be read.
fn first_segment_since(log: &ActivityLog, since: Time) -> Result<Cursor> {
    let start = std::time::UNIX_EPOCH + since.since(Time::EPOCH);
    let is_recent = |number: &u64| {
        let modified = log.segment(*number).path().metadata().and_then(|metadata| metadata.modified());
        !modified.is_ok_and(|modified| modified < start)
    };
    let segments = log.segments()?;
    let segment = segments.iter().copied().find(is_recent).or(segments.last().copied());
    Ok(Cursor { segment: segment.unwrap_or_default(), offset: 0 })
}

impl Run {
    fn note(&mut self, kind: ActivityKind) {
        match kind {
            ActivityKind::HandoffAccepted => self.accepted = true,
            ActivityKind::HandoffFailed | ActivityKind::HandoffCancelled => self.state = RunState::NotAccepted,
            _ if self.state == RunState::NotAccepted => {}
            ActivityKind::RunEnded => self.state = RunState::Ended,
            ActivityKind::RunLost => self.state = RunState::Lost,
            _ => {}
        }
    }
}
