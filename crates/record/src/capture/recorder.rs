//! The recorder's process: from a back end, through the session, to the disk.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use wb_core::Result;
use wb_core::activity::ActivityKind;
use wb_store::unix;

use super::control::Plan;
use super::{KeptText, Session};
use crate::backend::{Signal, SignalSource};
use crate::library::{Library, Status, Writer};
use crate::rules::login;
use crate::settings::Settings;
use crate::{browser, desktop};

/// How soon a request to stop is noticed.
const POLL: Duration = Duration::from_millis(250);
pub const EVENT_LIMIT: usize = 20_000;

pub struct Recorder<'a> {
    library: Library<'a>,
    source: Box<dyn SignalSource>,
    session: Session,
    writer: Writer<'a>,
    /// Counted by a clock that can't step back.
    deadline: Instant,
    signalled: Arc<AtomicBool>,
}

impl<'a> Recorder<'a> {
    pub fn begin(library: Library<'a>, settings: &Settings, mut plan: Plan) -> Result<Self> {
        let signalled = unix::catch_signals(&[unix::SIGTERM, unix::SIGINT])?;
        let source: Box<dyn SignalSource> = match &plan.url {
            Some(url) => {
                Box::new(browser::Capture::start(library, settings, url, browser::Start::fresh_if(plan.fresh))?)
            }
            None => desktop::record(plan.scope.clone(), plan.from_terminal)?,
        };
        plan.manifest.limit_at = Some(wb_store::now().plus(plan.limit));
        let mut writer = Writer::new(library, plan.manifest);
        writer.publish()?;
        let manifest = &writer.manifest;
        let started = ActivityKind::RecordingStarted {
            recording: manifest.id.clone(),
            lock: Some(format!("record/recordings/{}/lock", manifest.id)),
            command: Some("wb-record stop".to_owned()),
        };
        library.report(started, Some(&manifest.title), &format!("Recording “{}”", manifest.title))?;
        let session = Session::new(plan.scope, if plan.keep_search { KeptText::Searches } else { KeptText::Nothing });
        Ok(Self { library, source, session, writer, deadline: Instant::now() + plan.limit, signalled })
    }

    pub fn run(mut self) -> Result<()> {
        let (status, reason) = match self.listen() {
            Ok(reason) => (Status::Completed, reason.to_owned()),
            Err(error) => (Status::Interrupted, error.message),
        };
        if status == Status::Completed {
            for signal in self.source.finish() {
                self.session.take(signal, wb_store::now());
            }
        }
        self.writer.append(self.session.finish())?;
        self.writer.revise(|step| self.session.redactor().scrub(step))?;
        let values = self.session.redactor().values();
        let accounts: Vec<_> =
            login::find(&self.writer.steps()).iter().filter_map(|login| login.account(&values)).collect();
        // A login that can't be saved must not cost the recording.
        let _ = self.source.save_state(self.session.redactor(), &accounts);
        drop(self.source);
        self.writer.end(status, &reason, wb_store::now())?;
        let manifest = &self.writer.manifest;
        let stopped = ActivityKind::RecordingStopped { recording: manifest.id.clone() };
        self.library.report(stopped, None, &format!("Stopped recording “{}”: {reason}", manifest.title))
    }

    /// Records until there is a reason to stop, and gives it.
    fn listen(&mut self) -> Result<&'static str> {
        let worker = self.library.recorder(&self.writer.manifest.id);
        let limit_at = self.writer.manifest.limit_at;
        loop {
            let signals = self.source.poll(POLL)?;
            let is_closed = signals.contains(&Signal::Closed);
            let now = wb_store::now();
            signals.into_iter().for_each(|signal| self.session.take(signal, now));
            let steps = self.session.drain(now);
            if !steps.is_empty() {
                self.writer.append(steps)?;
                self.writer.publish()?;
            }
            if is_closed {
                return Ok("the browser was closed");
            } else if worker.is_stop_requested() || self.signalled.load(Ordering::Relaxed) {
                return Ok("stopped by the user");
            } else if Instant::now() >= self.deadline || limit_at.is_some_and(|limit| now >= limit) {
                // The wall clock counts too, because the other one stands still while a laptop sleeps.
                return Ok("it reached its time limit");
            } else if self.writer.len() >= EVENT_LIMIT {
                return Ok("it reached the limit on events");
            }
        }
    }
}
