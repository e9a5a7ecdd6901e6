//! Writes down what happens to a run: in its folder first, then in the activity log.

use wb_core::activity::{Activity, ActivityKind};
use wb_core::handoff::{Denial, NotAccepted, Outcome, Receipt, ReceiptStatus, RunResult, Witness};
use wb_core::history::Usage;
use wb_core::{Error, Grade, Observed, Result, SessionId, text};
use wb_source::secrets;
use wb_store::{ActivityLog, Durability, Lock, atomic, document, now, random_id};

use super::{CLOSED, DISPATCH, Dispatch, LOCK, RECEIPT, RESULT, RUNS, Run};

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
    Cancelled,
    /// Its supervisor died.
    Lost,
}

/// What a run has produced so far.
#[derive(Clone, Debug, Default)]
pub struct Harvest {
    pub reply: String,
    pub denials: Vec<Denial>,
    pub usage: Option<Usage>,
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
}

impl<'a> Journal<'a> {
    /// For the holder of a new run's lock.
    pub fn new(run: &'a Run) -> Self {
        Self { run, log: ActivityLog::new(&run.places), dispatch: None, receipt: None }
    }

    pub fn is_dispatched(&self) -> bool {
        self.dispatch.is_some()
    }

    pub fn has_receipt(&self) -> bool {
        self.receipt.is_some()
    }

    /// The prompt may leave once this has returned, and no sooner.
    pub fn dispatch(&mut self, session: Option<SessionId>) -> Result<()> {
        let dispatch = Dispatch { intent: self.run.plan.intent.clone().dispatch(now()), session };
        document::write(&self.run.path(DISPATCH), &dispatch)?;
        self.dispatch = Some(dispatch);
        let lock = Some(format!("{RUNS}/{}/{LOCK}", self.run.id()));
        let event =
            self.own(ActivityKind::HandoffDispatched { lock }, format!("sent to {}", self.run.plan.intent.harness));
        self.append(&[self.introduced(event)])
    }

    /// Only the first evidence counts, and none that comes before the dispatch.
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
            events.push(self.reported(Event::new(ActivityKind::TurnStarted, &self.run.plan.title)));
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
        self.append(&[self.reported(Event { text: presentable(&event.text, limit), ..event })])
    }

    /// Stores the result, and the receipt if there was none. [`Self::close`] then makes them known.
    pub fn conclude(&mut self, ending: &Ending, harvest: Harvest) -> Result<(Receipt, RunResult)> {
        let (receipt, result) = self.verdict(ending, harvest);
        if self.receipt.is_none() {
            document::write(&self.run.path(RECEIPT), &receipt)?;
            self.receipt = Some(receipt.clone());
        }
        document::write(&self.run.path(RESULT), &result)?;
        Ok((receipt, result))
    }

    pub fn close(&self, receipt: &Receipt, result: &RunResult) -> Result<()> {
        let cause = result.message.as_deref().unwrap_or_default();
        let mut events = Vec::new();
        events.extend(closing_kind(receipt.status(), result.outcome, self.run.plan.interactive).map(|kind| {
            let event = self.own(kind, cause);
            if receipt.status() == ReceiptStatus::Accepted { event } else { self.introduced(event) }
        }));
        events.push(match result.outcome {
            Outcome::Lost => self.own(ActivityKind::RunLost, cause),
            outcome => self.own(ActivityKind::RunEnded, outcome.as_str()),
        });
        self.log.append(&events, Durability::Synced)?;
        Ok(atomic::write_cache(&self.run.path(CLOSED), b"")?)
    }

    /// Does what a dead supervisor left undone. If the state can't be written, it still gives the true answer.
    pub(super) fn finish_abandoned(run: &'a Run) -> Result<(Receipt, RunResult)> {
        let turn = Lock::acquire(&run.path("finish.lock")).map_err(Error::from);
        let mut journal =
            Self { dispatch: run.dispatch()?, receipt: document::read(&run.path(RECEIPT))?, ..Self::new(run) };
        let (receipt, result) = match journal.receipt.clone().zip(document::read(&run.path(RESULT))?) {
            Some(stored) => stored,
            None => {
                let turn = turn.as_ref().map_err(Error::clone);
                match turn.and_then(|_| journal.conclude(&Ending::Lost, Harvest::default())) {
                    Ok(stored) => stored,
                    Err(error) => {
                        // Most likely the same stopped the supervisor, which then had no way to say so.
                        let (receipt, result) = journal.verdict(&Ending::Lost, Harvest::default());
                        let message =
                            result.message.map(|cause| format!("{cause}; the state can't be written: {error}"));
                        return Ok((receipt, RunResult { message, ..result }));
                    }
                }
            }
        };
        if turn.is_ok() && !run.path(CLOSED).exists() {
            // The next look tries again.
            let _ = journal.close_once(&receipt, &result);
        }
        Ok((receipt, result))
    }

    fn close_once(&self, receipt: &Receipt, result: &RunResult) -> Result<()> {
        let is_end = |event: &Activity| event.run.as_ref() == Some(self.run.id()) && crate::events::ends_run(event);
        match self.log.read_from(self.run.plan.cursor)?.flatten().find(is_end) {
            Some(_) => Ok(atomic::write_cache(&self.run.path(CLOSED), b"")?),
            None => self.close(receipt, result),
        }
    }

    fn verdict(&self, ending: &Ending, harvest: Harvest) -> (Receipt, RunResult) {
        let (outcome, cause) = match ending {
            Ending::Completed => (Outcome::Completed, None),
            Ending::Rejected(cause) | Ending::Refused(cause) | Ending::Failed(cause) => {
                (Outcome::Failed, Some(presentable(cause, EVENT_CHARACTERS)))
            }
            Ending::Cancelled => (Outcome::Cancelled, Some("the run was cancelled".to_owned())),
            Ending::Lost if self.is_dispatched() => (Outcome::Lost, Some("the run's supervisor died".to_owned())),
            Ending::Lost => (Outcome::Failed, Some("wb was stopped before it sent anything".to_owned())),
        };
        let receipt = self.receipt.clone().unwrap_or_else(|| self.unaccepted(ending, cause.as_deref()));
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
            message: cause,
            denials: harvest.denials,
            usage: harvest.usage,
            observed: observed.of_text(&harvest.reply),
            text: harvest.reply,
        };
        (receipt, result)
    }

    fn unaccepted(&self, ending: &Ending, cause: Option<&str>) -> Receipt {
        let (draft, cause) = (self.run.plan.intent.clone(), cause.unwrap_or("the harness gave no evidence"));
        let how = match (ending, &self.dispatch) {
            (Ending::Rejected(_), None) => return draft.reject(cause, now()),
            (Ending::Refused(_), _) => NotAccepted::Refused,
            (Ending::Cancelled, _) => NotAccepted::Cancelled,
            (_, None) => NotAccepted::Failed,
            (_, Some(_)) => NotAccepted::Unknown,
        };
        let doubt = if how == NotAccepted::Unknown { "; it may or may not have taken the prompt" } else { "" };
        let intent = self.dispatch.as_ref().map_or_else(|| draft.dispatch(now()), |sent| sent.intent.clone());
        intent.end(how, self.session(), format!("{cause}{doubt}"), now())
    }

    fn session(&self) -> Option<SessionId> {
        self.receipt.as_ref().and_then(Receipt::session).or(self.dispatch.as_ref()?.session.as_ref()).cloned()
    }

    fn append(&self, events: &[Activity]) -> Result<()> {
        self.log.append(events, Durability::Unsynced).map(drop)
    }

    /// Adds what a reader of the log needs when this may be the first that it hears of the run.
    fn introduced(&self, event: Activity) -> Activity {
        let plan = &self.run.plan;
        let (title, binding) = (Some(plan.title.clone()), Some(plan.binding.clone()));
        Activity { title, binding, packet: plan.intent.packet.clone(), interactive: plan.interactive, ..event }
    }

    fn own(&self, kind: ActivityKind, text: impl Into<String>) -> Activity {
        let observed = Observed::process(Grade::Observed, self.run.plan.intent.source_ref(), now());
        self.activity(Event::new(kind, text), observed)
    }

    fn reported(&self, event: Event) -> Activity {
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

/// The event that says how a run ended, before the one that says that it has.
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
fn presentable(whole: &str, limit: usize) -> String {
    let masked = secrets::mask(whole);
    let head = text::head(&masked, limit);
    if head.len() < masked.len() { format!("{head}…") } else { masked.into_owned() }
}
