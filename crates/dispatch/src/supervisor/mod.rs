//! The process that owns a run. It carries out a protocol's steps, keeps the deadlines, and exits when the run ends.

mod desk;
mod family;
pub mod interactive;
pub mod link;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use wb_core::activity::ActivityKind;
use wb_core::handoff::Witness;
use wb_core::{Fingerprint, Result, SessionId};
use wb_store::Lock;

use crate::Run;
use crate::protocol::{self, Protocol, Step, Steps};
use crate::runs::{Ending, Event, Harvest, Journal, POLL};
use crate::settings::Span;
use desk::Desk;
use link::{Heard, Link};

/// How long a harness has to confirm an interrupt.
const INTERRUPT_GRACE: Duration = Duration::from_secs(5);

/// A harness that prints nothing but garbage must not fill the log.
const GARBAGE_REPORTS: usize = 5;

/// Runs to the end. The caller holds the run's lock. `on_receipt` is called if the harness accepts the prompt.
pub fn supervise(run: &Run, on_receipt: &mut dyn FnMut()) -> Result<()> {
    let signalled = flag_on(&[SIGTERM, SIGINT, SIGHUP])?;
    let (plan, prompt) = (run.plan(), run.prompt()?);
    let protocol = protocol::start(plan, &prompt);
    let mut journal = Journal::new(run);

    let mut command = plan.harness_command(&protocol.arguments());
    command.envs(protocol.environment().iter().copied());
    family::adopt_orphans();
    let link = match Link::start(command) {
        Ok(link) => link,
        Err(error) => {
            let (receipt, result) = journal.conclude(&not_started(run, &error), Harvest::default())?;
            return journal.close(&receipt, &result);
        }
    };
    Supervisor {
        run,
        journal,
        protocol,
        link,
        on_receipt,
        signalled,
        desk: Desk::new(run),
        harvest: Harvest::default(),
        started: Instant::now(),
        retrying: None,
        stopping: None,
        garbage_reports: 0,
        session_lock: None,
    }
    .run()
}

struct Supervisor<'a> {
    run: &'a Run,
    journal: Journal<'a>,
    protocol: Box<dyn Protocol + 'a>,
    link: Link,
    on_receipt: &'a mut dyn FnMut(),
    signalled: Arc<AtomicBool>,
    desk: Desk<'a>,
    harvest: Harvest,
    started: Instant,
    retrying: Option<Retrying>,
    /// Since when we have been stopping the run, and why.
    stopping: Option<(Instant, Ending)>,
    garbage_reports: usize,
    session_lock: Option<Lock>,
}

/// A harness's failures to reach its model, since it last made progress.
struct Retrying {
    since: Instant,
    /// From the first to the latest. Silence after that may be a slow answer, so it does not count.
    span: Duration,
    cause: String,
}

impl Supervisor<'_> {
    fn run(mut self) -> Result<()> {
        let ending = match (self.converse(), self.stopping.take()) {
            (Err(error), _) => Ending::Failed(format!("wb stopped the run, because it can't keep its record: {error}")),
            // The work was done before the interrupt could stop it.
            (Ok(Ending::Completed), _) => Ending::Completed,
            (Ok(_), Some((_, reason))) => reason,
            (Ok(ending), None) => ending,
        };
        let concluded = self.journal.conclude(&ending, std::mem::take(&mut self.harvest));
        match ending {
            Ending::Completed | Ending::Refused(_) => self.link.close(),
            _ => self.link.abort(),
        }
        let (receipt, result) = concluded?;
        self.desk.withdraw(&self.journal, |_| true)?;
        self.journal.close(&receipt, &result)
    }

    fn converse(&mut self) -> Result<Ending> {
        let mut steps = Steps::new();
        self.protocol.open(&mut steps);
        loop {
            while !steps.is_empty() {
                for step in std::mem::take(&mut steps) {
                    if let Some(ending) = self.take(step, &mut steps)? {
                        return Ok(ending);
                    }
                }
            }
            match self.link.listen(POLL) {
                Heard::Message(message) => self.protocol.receive(&message, &mut steps),
                Heard::Garbage(line) => steps.extend(self.garbage(&line)),
                Heard::Nothing => {}
                Heard::Gone(how) => return Ok(Ending::Failed(format!("{} {how}", self.run.plan().program()))),
            }
            self.keep_time(&mut steps)?;
        }
    }

    fn take(&mut self, step: Step, steps: &mut Steps) -> Result<Option<Ending>> {
        if matches!(step, Step::Log(_) | Step::Ask(_) | Step::Spent(_)) {
            self.retrying = None;
        }
        let session_id = |native| SessionId::new(self.run.plan().intent.harness.clone(), native);
        match step {
            Step::Write(message) => self.link.say(&message),
            Step::Prompt { .. } if self.journal.is_dispatched() => {}
            Step::Prompt { .. } if self.is_cancelled() => return Ok(Some(Ending::Cancelled)),
            Step::Prompt { session, message } => {
                let session = session_id(session);
                match claim_session(self.run, &session)? {
                    Ok(lock) => self.session_lock = Some(lock),
                    Err(busy) => return Ok(Some(busy)),
                }
                self.journal.dispatch(Some(session))?;
                self.link.say(&message);
            }
            Step::Accepted { .. } if self.journal.has_receipt() || !self.journal.is_dispatched() => {}
            Step::Accepted { session, evidence } => {
                self.journal.accept(session_id(session), Witness::Protocol, evidence)?;
                (self.on_receipt)();
            }
            Step::Log(event) => self.journal.report(event)?,
            Step::Retrying(cause) => {
                if self.retrying.as_ref().is_none_or(|last| last.cause != cause) {
                    self.journal.report(Event::new(ActivityKind::HarnessError, format!("retrying: {cause}")))?;
                }
                let since = self.retrying.as_ref().map_or_else(Instant::now, |last| last.since);
                self.retrying = Some(Retrying { since, span: since.elapsed(), cause });
            }
            Step::Ask(ask) => {
                if let Some((ask, decision)) = self.desk.receive(&self.journal, ask)? {
                    self.protocol.answer(&ask, &decision, steps);
                    self.harvest.denials.extend(desk::denial(&ask, &decision));
                }
            }
            Step::Withdrawn(token) => self.desk.withdraw(&self.journal, |ask| ask.token == token)?,
            Step::Reply(text) => self.harvest.reply = text,
            Step::Spent(usage) => *self.harvest.usage.get_or_insert_default() += usage,
            Step::Denied(denial) => self.harvest.denials.push(denial),
            Step::End(ending) => return Ok(Some(ending)),
        }
        Ok(None)
    }

    /// Passes on answers, and stops a run that is cancelled or overdue.
    fn keep_time(&mut self, steps: &mut Steps) -> Result<()> {
        if let Some((since, reason)) = &self.stopping {
            steps.extend((since.elapsed() > INTERRUPT_GRACE).then(|| Step::End(reason.clone())));
            return Ok(());
        }
        for (ask, decision) in self.desk.decided(&self.journal)? {
            self.protocol.answer(&ask, &decision, steps);
            self.harvest.denials.extend(desk::denial(&ask, &decision));
        }
        let reason = if self.is_cancelled() { Some(Ending::Cancelled) } else { self.overdue().map(Ending::Failed) };
        if let Some(reason) = reason {
            self.link.note_family();
            match self.journal.is_dispatched() {
                true => self.protocol.interrupt(steps),
                false => steps.insert(0, Step::End(reason.clone())),
            }
            self.stopping = Some((Instant::now(), reason));
        }
        Ok(())
    }

    fn is_cancelled(&self) -> bool {
        self.signalled.load(Ordering::Relaxed) || self.run.should_cancel()
    }

    fn overdue(&self) -> Option<String> {
        let (limits, elapsed) = (self.run.plan().limits, self.started.elapsed());
        let cause = match &self.retrying {
            _ if limits.run.is_some_and(|limit| elapsed > limit) => format!("timed out after {}", Span(limits.run?)),
            _ if !self.journal.has_receipt() && elapsed > limits.receipt => {
                format!("timed out: {} gave no receipt in {}", self.run.plan().program(), Span(limits.receipt))
            }
            Some(retrying) if retrying.span > limits.retry => format!("gave up after {}", Span(limits.retry)),
            _ => return None,
        };
        Some(match &self.retrying {
            Some(retrying) => format!("{cause} while retrying: {}", retrying.cause),
            None => cause,
        })
    }

    fn garbage(&mut self, line: &str) -> Option<Step> {
        self.garbage_reports += 1;
        let text = format!(
            "{} printed a line that is not its protocol: {}",
            self.run.plan().program(),
            wb_source::secrets::summary(line, 200)
        );
        (self.garbage_reports <= GARBAGE_REPORTS).then(|| Step::Log(Event::new(ActivityKind::HarnessError, text)))
    }
}

/// Keeps two runs from writing to one session, which Claude Code itself would allow.
fn claim_session(run: &Run, session: &SessionId) -> Result<Result<Lock, Ending>> {
    let name = Fingerprint::of_text(&session.to_string()).hex();
    let lock = Lock::try_acquire(&run.places().state.join("dispatch/sessions").join(name))?;
    Ok(lock.ok_or_else(|| Ending::Rejected(format!("another run is at work in {session}; wait for it, or use --fork"))))
}

fn not_started(run: &Run, error: &std::io::Error) -> Ending {
    let (program, harness) = (run.plan().program(), &run.plan().intent.harness);
    Ending::Failed(match error.kind() {
        std::io::ErrorKind::NotFound => format!(
            "the program `{program}` was not found; install it, or set `command` under [dispatch.agents.{harness}] in the config file"
        ),
        _ => format!("the program `{program}` could not be started: {error}"),
    })
}

/// A flag that these signals set, in place of ending the process.
fn flag_on(signals: &[i32]) -> Result<Arc<AtomicBool>> {
    let flag = Arc::default();
    for signal in signals {
        signal_hook::flag::register(*signal, Arc::clone(&flag))?;
    }
    Ok(flag)
}
