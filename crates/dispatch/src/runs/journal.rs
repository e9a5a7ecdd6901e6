//! Writes down what happens to a run: in its folder first, then in the activity log.

use wb_core::activity::{Activity, ActivityKind, CallRef};
use wb_core::handoff::{
    BackgroundJob, ChangedFile, Denial, NotAccepted, Outcome, Receipt, ReceiptStatus, RunResult, Witness,
};
use wb_core::history::Usage;
use wb_core::{CommandResult, Error, Grade, Observed, Result, SessionId, text};
use wb_source::secrets::{self, Prompt};
use wb_store::{ActivityLog, Durability, Lock, atomic, document, now, random_id};

use super::{CLOSED, DISPATCH, Dispatch, LOCK, OBJECTS, RECEIPT, RESULT, RUNS, Run};

const REPLY_CHARACTERS: usize = 16_000;
const EVENT_CHARACTERS: usize = 1_000;

/// Why a run stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Completed,
    /// We would not send it.
    Rejected(String),
    /// The harness said that it failed.
    Refused(String),
    /// The harness could not start, died or ran out of time.
    Failed(String),
    /// The agent finished, and the verifying command failed.
    Unverified(String),
    Cancelled,
    /// Its supervisor died.
    Lost,
}

/// What a run has produced so far.
#[derive(Clone, Debug, Default)]
pub struct RunOutput {
    pub reply: String,
    pub denials: Vec<Denial>,
    pub usage: Option<Usage>,
    pub cost: Option<f64>,
    pub background: Vec<BackgroundJob>,
    pub changes: Option<Vec<ChangedFile>>,
    pub changes_note: Option<String>,
    pub verify: Option<CommandResult>,
    pub attempts: u32,
}

/// An activity, before it is given its run, its time and its evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub kind: ActivityKind,
    pub text: String,
    pub agent: Option<String>,
}

impl Event {
    pub fn new(kind: ActivityKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), agent: None }
    }
}

pub struct Journal<'a> {
    run: &'a Run,
    log: ActivityLog,
    dispatch: Option<Dispatch>,
    receipt: Option<Receipt>,
    /// A person is looking at the terminal on which the receipt will be printed.
    pub is_watched: bool,
}

impl<'a> Journal<'a> {
    /// For the holder of a new run's lock.
    pub fn new(run: &'a Run) -> Self {
        Self { run, log: ActivityLog::new(&run.places), dispatch: None, receipt: None, is_watched: false }
    }

    pub fn is_dispatched(&self) -> bool {
        self.dispatch.is_some()
    }

    pub fn has_receipt(&self) -> bool {
        self.receipt.is_some()
    }

    /// Records that the prompt is about to be sent. It must not be sent before this has returned.
    pub fn dispatch(&mut self, session: Option<SessionId>) -> Result<()> {
        let dispatch = Dispatch { intent: self.run.plan.intent.clone().dispatch(now()), session };
        document::write(&self.run.path(DISPATCH), &dispatch)?;
        self.dispatch = Some(dispatch);
        let lock = Some(format!("{RUNS}/{}/{LOCK}", self.run.id()));
        let event = self.observed_event(
            ActivityKind::HandoffDispatched { lock },
            format!("sent to {}", self.run.plan.intent.harness),
        );
        self.append(&[self.with_run_details(event)])
    }

    /// Writes the `ACCEPTED` receipt. It does nothing before the dispatch, or once there is a receipt.
    pub fn accept(&mut self, session: SessionId, witness: Witness, evidence: &str) -> Result<()> {
        let (Some(dispatch), None) = (&self.dispatch, &self.receipt) else { return Ok(()) };
        let receipt = dispatch.intent.clone().accept(session, witness, evidence, now());
        document::write(&self.run.path(RECEIPT), &receipt)?;
        let observed = receipt.observed().clone();
        let packet = receipt.packet.clone();
        self.receipt = Some(receipt);
        let accepted = self.activity(Event::new(ActivityKind::HandoffAccepted, evidence), observed);
        let mut events = vec![Activity { packet, ..accepted }];
        // In its own interface, only the harness's hooks know when a turn starts and ends.
        if !self.run.plan.interactive {
            events.push(self.protocol_event(Event::new(ActivityKind::TurnStarted, &self.run.plan.title)));
        }
        self.append(&events)
    }

    /// Logs what the harness's protocol said.
    pub fn report(&self, mut event: Event) -> Result<()> {
        let limit = if event.kind == ActivityKind::AgentResponse { REPLY_CHARACTERS } else { EVENT_CHARACTERS };
        if let ActivityKind::FileChange { paths, .. } = &mut event.kind {
            for path in paths {
                *path = self.run.plan.binding.cwd.join(path.as_str()).into();
            }
        }
        self.append(&[self.protocol_event(Event { text: masked_and_shortened(&event.text, limit), ..event })])
    }

    /// Records the `nth` later prompt. It must not be sent before this has returned.
    pub fn follow_up(&self, nth: u32, prompt: &Prompt) -> Result<()> {
        atomic::write(&self.run.follow_up_path(nth), prompt.as_str().as_bytes())?;
        let text = masked_and_shortened(prompt.as_str(), REPLY_CHARACTERS);
        self.append(&[self.observed_event(ActivityKind::TurnStarted, text)])
    }

    /// Logs what we did ourselves.
    pub fn report_own(&self, event: Event) -> Result<()> {
        self.append(&[self.observed_event(event.kind, masked_and_shortened(&event.text, EVENT_CHARACTERS))])
    }

    /// Stores the result, and the receipt if there was none. [`Self::close`] then logs them.
    pub fn conclude(&mut self, ending: &Ending, output: RunOutput) -> Result<(Receipt, RunResult)> {
        let (receipt, result) = self.receipt_and_result(ending, output);
        if self.receipt.is_none() {
            document::write(&self.run.path(RECEIPT), &receipt)?;
            self.receipt = Some(receipt.clone());
        }
        document::write(&self.run.path(RESULT), &result)?;
        Ok((receipt, result))
    }

    /// Logs the run's last events, and marks it as closed.
    pub fn close(&self, receipt: &Receipt, result: &RunResult) -> Result<()> {
        if self.run.path(OBJECTS).exists() {
            atomic::discard(&self.run.path(OBJECTS));
        }
        let cause = result.message.as_deref().unwrap_or_default();
        let mut events = Vec::new();
        events.extend(closing_kind(receipt.status(), result.outcome, self.run.plan.interactive).map(|kind| {
            let event = self.observed_event(kind, cause);
            if receipt.status() == ReceiptStatus::Accepted { event } else { self.with_run_details(event) }
        }));
        if self.is_watched && receipt.status() == ReceiptStatus::Rejected {
            let seen = ActivityKind::RequestResolved(CallRef { request: None, tool: None });
            events.push(self.observed_event(seen, "the rejection was shown on a terminal"));
        }
        events.push(match result.outcome {
            Outcome::Lost => self.observed_event(ActivityKind::RunLost, cause),
            outcome => self.observed_event(ActivityKind::RunEnded, outcome.as_str()),
        });
        self.log.append(&events, Durability::Synced)?;
        Ok(atomic::write_cache(&self.run.path(CLOSED), b"")?)
    }

    /// Concludes and closes a run whose supervisor died. If the state can't be written, the answer is still right.
    pub(super) fn finish_abandoned(run: &'a Run) -> Result<(Receipt, RunResult)> {
        // Several readers may find the run abandoned at once, and only one may write its end.
        let finish_lock = Lock::acquire(&run.path("finish.lock")).map_err(Error::from);
        let mut journal =
            Self { dispatch: run.dispatch()?, receipt: document::read(&run.path(RECEIPT))?, ..Self::new(run) };
        let stored = journal.receipt.clone().zip(document::read(&run.path(RESULT))?);
        let concluded = match (stored, &finish_lock) {
            (Some(stored), _) => Ok(stored),
            (None, Ok(_)) => journal.conclude(&Ending::Lost, RunOutput::default()),
            (None, Err(error)) => Err(error.clone()),
        };
        let (receipt, result) = match concluded {
            Ok(end) => end,
            Err(error) => return Ok(journal.lost_without_storing(&error)),
        };
        if finish_lock.is_ok() && !run.path(CLOSED).exists() {
            // If this fails, the next reader tries again.
            let _ = journal.close_once(&receipt, &result);
        }
        Ok((receipt, result))
    }

    /// The result names the write error, because that is most likely also what stopped the supervisor.
    fn lost_without_storing(&self, error: &Error) -> (Receipt, RunResult) {
        let (receipt, result) = self.receipt_and_result(&Ending::Lost, RunOutput::default());
        let message = result.message.map(|cause| format!("{cause}; the state can't be written: {error}"));
        (receipt, RunResult { message, ..result })
    }

    /// Like [`Self::close`], unless the supervisor logged the run's end just before it died.
    fn close_once(&self, receipt: &Receipt, result: &RunResult) -> Result<()> {
        let is_end = |event: &Activity| event.run.as_ref() == Some(self.run.id()) && ends_run(event);
        match self.log.read_from(self.run.plan.cursor)?.flatten().find(is_end) {
            Some(_) => Ok(atomic::write_cache(&self.run.path(CLOSED), b"")?),
            None => self.close(receipt, result),
        }
    }

    fn receipt_and_result(&self, ending: &Ending, output: RunOutput) -> (Receipt, RunResult) {
        let (outcome, cause) = match ending {
            Ending::Completed => (Outcome::Completed, None),
            Ending::Rejected(cause) | Ending::Refused(cause) | Ending::Failed(cause) | Ending::Unverified(cause) => {
                (Outcome::Failed, Some(masked_and_shortened(cause, EVENT_CHARACTERS)))
            }
            Ending::Cancelled => (Outcome::Cancelled, Some("the run was cancelled".to_owned())),
            Ending::Lost if self.is_dispatched() => (Outcome::Lost, Some("the run's supervisor died".to_owned())),
            Ending::Lost => (Outcome::Failed, Some("wb was stopped before it sent anything".to_owned())),
        };
        let receipt = self.receipt.clone().unwrap_or_else(|| self.receipt_without_acceptance(ending, cause.as_deref()));
        let source = self.run.plan.intent.source_ref().with_fragment("reply");
        let observed = match ending {
            Ending::Completed | Ending::Refused(_) if !self.run.plan.interactive => {
                Observed::protocol(Grade::Verified, source, now())
            }
            _ => Observed::process(Grade::Observed, source, now()),
        };
        let result = RunResult {
            id: format!("result:{}", self.run.id()),
            run: self.run.id().clone(),
            session: receipt.session().cloned(),
            outcome,
            message: with_stopped_jobs(cause, &output.background),
            denials: output.denials,
            usage: output.usage,
            cost: output.cost.map(|dollars| (dollars * 1e6).round() / 1e6),
            background: output.background,
            changes: output.changes,
            changes_note: output.changes_note,
            worktree: (self.run.plan.origin.is_some() && self.is_dispatched()).then(|| self.run.plan.root.clone()),
            verify: output.verify,
            attempts: self.run.plan.verify.as_ref().filter(|verify| verify.attempts > 0).map(|_| output.attempts),
            observed: observed.of_text(&output.reply),
            text: output.reply,
        };
        (receipt, result)
    }

    fn receipt_without_acceptance(&self, ending: &Ending, cause: Option<&str>) -> Receipt {
        let draft = self.run.plan.intent.clone();
        let cause = cause.unwrap_or("the harness gave no evidence");
        let how = match (ending, &self.dispatch) {
            (Ending::Rejected(_), None) => return draft.reject(cause, now()),
            (Ending::Refused(_), _) => NotAccepted::Refused,
            (Ending::Cancelled, _) => NotAccepted::Cancelled,
            (_, None) => NotAccepted::Failed,
            (_, Some(_)) => NotAccepted::Unknown,
        };
        let caveat = if how == NotAccepted::Unknown { "; it may or may not have taken the prompt" } else { "" };
        let intent = self.dispatch.as_ref().map_or_else(|| draft.dispatch(now()), |sent| sent.intent.clone());
        intent.end(how, self.session(), format!("{cause}{caveat}"), now())
    }

    fn session(&self) -> Option<SessionId> {
        self.receipt.as_ref().and_then(Receipt::session).or(self.dispatch.as_ref()?.session.as_ref()).cloned()
    }

    fn append(&self, events: &[Activity]) -> Result<()> {
        self.log.append(events, Durability::Unsynced).map(drop)
    }

    /// Adds the run's title, folder and packet, for an event that may be the run's first in the log.
    fn with_run_details(&self, event: Activity) -> Activity {
        let plan = &self.run.plan;
        let title = Some(plan.title.clone());
        let binding = Some(plan.binding.clone());
        Activity { title, binding, packet: plan.intent.packet.clone(), interactive: plan.interactive, ..event }
    }

    /// An event that we saw ourselves.
    fn observed_event(&self, kind: ActivityKind, text: impl Into<String>) -> Activity {
        let observed = Observed::process(Grade::Observed, self.run.plan.intent.source_ref(), now());
        self.activity(Event::new(kind, text), observed)
    }

    /// An event that the harness's protocol told us of.
    fn protocol_event(&self, event: Event) -> Activity {
        self.activity(event, Observed::protocol(Grade::Verified, self.run.plan.intent.source_ref(), now()))
    }

    fn activity(&self, event: Event, mut observed: Observed) -> Activity {
        let id = random_id();
        observed.source_ref = observed.source_ref.with_fragment(&id);
        Activity {
            session: self.session(),
            run: Some(self.run.id().clone()),
            harness: Some(self.run.plan.intent.harness.clone()),
            agent: event.agent,
            ..Activity::new(id, event.kind, event.text, observed)
        }
    }
}

fn with_stopped_jobs(cause: Option<String>, jobs: &[BackgroundJob]) -> Option<String> {
    if jobs.is_empty() {
        return cause;
    }
    let names: Vec<_> = jobs.iter().map(|job| job.text.as_str()).collect();
    let count = wb_cli::table::count(jobs.len(), "background job");
    let stopped = format!("wb stopped {count} still running: {}", names.join("; "));
    Some(cause.map_or_else(|| stopped.clone(), |cause| format!("{cause}; {stopped}")))
}

/// Whether this is the last event that a run logs.
pub fn ends_run(event: &Activity) -> bool {
    matches!(event.kind, ActivityKind::RunEnded | ActivityKind::RunLost)
}

/// The kind of event that says how a run ended. It is logged just before the run's last event.
fn closing_kind(status: ReceiptStatus, outcome: Outcome, interactive: bool) -> Option<ActivityKind> {
    Some(match (status, outcome) {
        (ReceiptStatus::Rejected | ReceiptStatus::Failed, _) => ActivityKind::HandoffFailed,
        (ReceiptStatus::Cancelled, _) => ActivityKind::HandoffCancelled,
        (_, Outcome::Cancelled) => ActivityKind::ProcessCancelled,
        (ReceiptStatus::Accepted, Outcome::Failed) if !interactive => ActivityKind::TurnError,
        (_, Outcome::Failed) => ActivityKind::HarnessError,
        (_, Outcome::Completed) if !interactive => ActivityKind::TurnCompleted,
        (_, Outcome::Completed | Outcome::Lost) => return None,
    })
}

/// Text for the log, which notifications repeat: without secrets, and cut to `limit` characters.
fn masked_and_shortened(whole: &str, limit: usize) -> String {
    let masked = secrets::mask(whole);
    let head = text::head(&masked, limit);
    if head.len() < masked.len() { format!("{head}…") } else { masked.into_owned() }
}
