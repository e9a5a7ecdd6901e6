//! The wait between two turns, when the harness will start the second by itself.

use std::time::{Duration, Instant};

use wb_core::handoff::{BackgroundJob, JobFate};
use wb_source::secrets;

use crate::protocol::{Awaiting, Job};
use crate::runs::Ending;

/// How long a harness may take to start a turn that is due at once.
const TURN_GRACE: Duration = Duration::from_secs(30);

const JOB_CHARACTERS: usize = 200;

#[derive(Default)]
pub struct IdleWait {
    jobs: Vec<Job>,
    /// `None` while the agent works.
    awaiting: Option<(Awaiting, Instant)>,
    /// When the wait for the newest job began. A server that wakes the agent now and then must not begin it anew.
    jobs_awaited_since: Option<Instant>,
}

impl IdleWait {
    pub fn set_jobs(&mut self, jobs: Vec<Job>) {
        if jobs.iter().any(|job| self.jobs.iter().all(|known| known.id != job.id)) {
            self.jobs_awaited_since = None;
        }
        self.jobs = jobs;
    }

    /// Returns the names of the jobs, if a wait for new ones begins.
    pub fn begin(&mut self, awaiting: Awaiting) -> Option<String> {
        let is_news = awaiting == Awaiting::Jobs && self.jobs_awaited_since.is_none();
        if is_news {
            self.jobs_awaited_since = Some(Instant::now());
        }
        self.awaiting = Some((awaiting, Instant::now()));
        is_news.then(|| self.jobs.iter().map(|job| job.text.as_str()).collect::<Vec<_>>().join("; "))
    }

    pub fn end(&mut self) {
        self.awaiting = None;
    }

    /// How the run ends, if it has waited enough. The time limit of the whole run cuts short a wait for jobs.
    pub fn overdue(&self, job_limit: Duration, is_run_overdue: bool) -> Option<Ending> {
        match self.awaiting.as_ref()? {
            (Awaiting::Jobs, _) => {
                (is_run_overdue || self.jobs_awaited_since?.elapsed() >= job_limit).then_some(Ending::Completed)
            }
            (Awaiting::Turn(otherwise), since) => (since.elapsed() > TURN_GRACE).then(|| otherwise.clone()),
        }
    }

    /// The jobs that run now, as the result of a run that is about to stop them has them.
    pub fn jobs_to_stop(&self) -> Vec<BackgroundJob> {
        let stopped =
            |job: &Job| BackgroundJob { text: secrets::summary(&job.text, JOB_CHARACTERS), fate: JobFate::Stopped };
        self.jobs.iter().map(stopped).collect()
    }
}
