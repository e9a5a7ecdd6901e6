//! The process that owns a run. It carries out a protocol's steps, enforces the time limits, and exits when the run ends.

pub mod harness_process;
mod idle;
pub mod interactive;
mod pending_requests;
mod process_tree;
mod tree_watch;
mod verification;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use wb_core::activity::{ActivityKind, CallRef};
use wb_core::handoff::Witness;
use wb_core::{CommandResult, Fingerprint, Result, SessionId};
use wb_store::Lock;
use wb_store::unix::{self, SIGHUP, SIGINT, SIGTERM};

use crate::Run;
use crate::protocol::{self, Awaiting, Protocol, Step, Steps};
use crate::runs::{Ending, Event, Journal, POLL, RunOutput};
use crate::settings::HumanDuration;
use harness_process::{HarnessProcess, ProcessOutput};
use idle::IdleWait;
use pending_requests::{Decided, PendingRequests};
use tree_watch::TreeWatch;

/// How long a harness has to confirm an interrupt.
const INTERRUPT_GRACE: Duration = Duration::from_secs(5);

/// A harness that prints nothing but invalid lines must not fill the log.
const MOST_INVALID_LINES_LOGGED: usize = 5;

/// Runs to the end. The caller holds the run's lock. `on_receipt` is called if the harness accepts the prompt.
pub fn supervise(run: &Run, on_receipt: &mut dyn FnMut()) -> Result<()> {
    let signalled = unix::catch_signals(&[SIGTERM, SIGINT, SIGHUP])?;
    let plan = run.plan();
    let prompt = run.prompt()?;
    let protocol = protocol::start(plan, &prompt);
    let mut journal = Journal::new(run);

    let mut command = plan.harness_command(&protocol.arguments());
    command.envs(protocol.environment().iter().copied());
    let tree = TreeWatch::start(run);
    process_tree::adopt_orphans();
    let process = match HarnessProcess::start(command) {
        Ok(process) => process,
        Err(error) => {
            let (receipt, result) = journal.conclude(&not_started(run, &error), RunOutput::default())?;
            return journal.close(&receipt, &result);
        }
    };
    Supervisor {
        run,
        journal,
        protocol,
        process,
        on_receipt,
        signalled,
        requests: PendingRequests::new(run),
        output: RunOutput::default(),
        started: Instant::now(),
        tree,
        idle: IdleWait::default(),
        retrying: None,
        stopping: None,
        invalid_lines: 0,
        session_lock: None,
    }
    .run()
}

struct Supervisor<'a> {
    run: &'a Run,
    journal: Journal<'a>,
    protocol: Box<dyn Protocol + 'a>,
    process: HarnessProcess,
    on_receipt: &'a mut dyn FnMut(),
    signalled: Arc<AtomicBool>,
    requests: PendingRequests<'a>,
    output: RunOutput,
    started: Instant,
    tree: TreeWatch<'a>,
    idle: IdleWait,
    retrying: Option<Retrying>,
    /// Since when we have been stopping the run, and why.
    stopping: Option<(Instant, Ending)>,
    invalid_lines: usize,
    session_lock: Option<Lock>,
}

/// A harness's failures to reach its model, since it last made progress.
struct Retrying {
    since: Instant,
    /// From the first failure to the latest. Silence after that may be a slow answer, so it does not count.
    span: Duration,
    cause: String,
}

impl Supervisor<'_> {
    fn run(mut self) -> Result<()> {
        let ending = match (self.work(), self.stopping.take()) {
            (Err(error), _) => Ending::Failed(format!("wb stopped the run, because it can't keep its record: {error}")),
            // The work was done before the interrupt could stop it.
            (Ok(Ending::Completed), _) => Ending::Completed,
            (Ok(_), Some((_, reason))) => reason,
            (Ok(ending), None) => ending,
        };
        self.output.background = self.idle.jobs_to_stop();
        let exits_by_itself = matches!(ending, Ending::Completed | Ending::Refused(_) | Ending::Unverified(_))
            && self.output.background.is_empty();
        if !exits_by_itself {
            self.process.abort();
        }
        self.tree.finish(&self.journal, &mut self.output);
        let concluded = self.journal.conclude(&ending, std::mem::take(&mut self.output));
        if exits_by_itself {
            self.process.close();
        }
        let (receipt, result) = concluded?;
        self.requests.withdraw(&self.journal, |_| true)?;
        self.journal.close(&receipt, &result)
    }

    /// Lets the agent work, and again after each failed verification for as long as attempts are left.
    fn work(&mut self) -> Result<Ending> {
        let mut steps = Steps::new();
        self.protocol.open(&mut steps);
        loop {
            let ending = self.exchange_messages(std::mem::take(&mut steps))?;
            let Some(verify) = self.run.plan().verify.as_ref().filter(|_| ending == Ending::Completed) else {
                return Ok(ending);
            };
            self.requests.withdraw(&self.journal, |_| true)?;
            let result = match self.verify(&verify.command) {
                Ok(result) => self.output.verify.insert(result),
                Err(reason) => return Ok(reason),
            };
            if result.passed() || self.output.attempts == verify.attempts || self.stopping.is_some() {
                return Ok(verification::ending(result));
            }
            let prompt = verification::follow_up(result)?;
            self.output.attempts += 1;
            self.journal.follow_up(self.output.attempts, &prompt)?;
            self.idle.end();
            self.protocol.follow_up(prompt.as_str(), &mut steps);
        }
    }

    /// The command's result, or how the run ends without one.
    fn verify(&mut self, line: &str) -> Result<CommandResult, Ending> {
        let limit = self.run.plan().limits.run;
        let is_cancelled = || self.signalled.load(Ordering::Relaxed) || self.run.should_cancel();
        let is_overdue = || limit.is_some_and(|limit| self.started.elapsed() > limit);
        let should_stop = || is_cancelled() || is_overdue();
        match verification::run_command(self.run, line, &self.journal, &mut self.tree, should_stop) {
            Ok(Some(result)) => Ok(result),
            Ok(None) if is_cancelled() => Err(Ending::Cancelled),
            Ok(None) => Err(Ending::Failed(format!(
                "timed out after {} while verifying",
                HumanDuration(limit.unwrap_or_default())
            ))),
            Err(error) => Err(Ending::Failed(format!("the verification did not run: {error}"))),
        }
    }

    /// Passes messages between the harness and its protocol until the agent has ended its work.
    fn exchange_messages(&mut self, mut steps: Steps) -> Result<Ending> {
        loop {
            while !steps.is_empty() {
                for step in std::mem::take(&mut steps) {
                    if let Some(ending) = self.carry_out(step, &mut steps)? {
                        return Ok(ending);
                    }
                }
            }
            match self.process.receive(POLL) {
                ProcessOutput::Message(message) => self.protocol.receive(&message, &mut steps),
                ProcessOutput::Invalid(line) => steps.extend(self.report_invalid_line(&line)),
                ProcessOutput::Nothing => {}
                ProcessOutput::Ended(how) => return Ok(Ending::Failed(format!("{} {how}", self.run.plan().program()))),
            }
            self.check_answers_and_limits(&mut steps)?;
        }
    }

    /// Returns the run's ending, if this step is its end.
    fn carry_out(&mut self, step: Step, steps: &mut Steps) -> Result<Option<Ending>> {
        if matches!(step, Step::Log(_) | Step::Ask(_) | Step::Usage(_)) {
            self.retrying = None;
        }
        let session_id = |native| SessionId::new(self.run.plan().intent.harness.clone(), native);
        match step {
            Step::Write(message) => self.process.send(&message),
            Step::Prompt { .. } if self.journal.is_dispatched() => {}
            Step::Prompt { .. } if self.is_cancelled() => return Ok(Some(Ending::Cancelled)),
            Step::Prompt { session, message } => {
                let session = session_id(session);
                match claim_session(self.run, &session)? {
                    Ok(lock) => self.session_lock = Some(lock),
                    Err(busy) => return Ok(Some(busy)),
                }
                self.journal.dispatch(Some(session))?;
                self.process.send(&message);
            }
            Step::Accepted { .. } if self.journal.has_receipt() || !self.journal.is_dispatched() => {}
            Step::Accepted { session, evidence } => {
                self.journal.accept(session_id(session), Witness::Protocol, evidence)?;
                (self.on_receipt)();
            }
            Step::Log(event) => {
                self.tree.note(&event);
                self.journal.report(event)?;
            }
            Step::Retrying(cause) => self.note_retry(cause)?,
            Step::Ask(ask) => {
                if let Some(decided) = self.requests.receive(&self.journal, ask)? {
                    self.pass_on(&decided, steps);
                }
            }
            Step::Withdrawn(token) => self.requests.withdraw(&self.journal, |ask| ask.token == token)?,
            Step::Reply(text) => self.output.reply = text,
            Step::Usage(usage) => *self.output.usage.get_or_insert_default() += usage,
            Step::Cost(dollars) => *self.output.cost.get_or_insert_default() += dollars,
            Step::Jobs(jobs) => self.idle.set_jobs(jobs),
            Step::Idle(awaiting) => self.note_idle(awaiting)?,
            Step::Busy => self.idle.end(),
            Step::Denied(denial) => self.output.denials.push(denial),
            Step::End(ending) => return Ok(Some(ending)),
        }
        Ok(None)
    }

    /// Logs a failure to reach the model, unless it repeats the last one.
    fn note_retry(&mut self, cause: String) -> Result<()> {
        if self.retrying.as_ref().is_none_or(|last| last.cause != cause) {
            self.journal.report(Event::new(ActivityKind::HarnessError, format!("retrying: {cause}")))?;
        }
        let since = self.retrying.as_ref().map_or_else(Instant::now, |last| last.since);
        self.retrying = Some(Retrying { since, span: since.elapsed(), cause });
        Ok(())
    }

    fn note_idle(&mut self, awaiting: Awaiting) -> Result<()> {
        let Some(jobs) = self.idle.begin(awaiting) else { return Ok(()) };
        let text = format!("waiting up to {} for {jobs}", HumanDuration(self.run.plan().limits.background));
        let wait = CallRef { request: None, tool: Some("background".to_owned()) };
        self.journal.report_own(Event::new(ActivityKind::ToolStarted(wait), text))
    }

    fn pass_on(&mut self, Decided { ask, decision, is_by_person }: &Decided, steps: &mut Steps) {
        if let Some(reason) = decision.reason().filter(|_| *is_by_person) {
            self.protocol.explain(ask, reason, steps);
        }
        self.protocol.answer(ask, decision, steps);
        self.output.denials.extend(pending_requests::denial(ask, decision));
    }

    /// Passes on answers, and stops a run that is cancelled or overdue.
    fn check_answers_and_limits(&mut self, steps: &mut Steps) -> Result<()> {
        if let Some((since, reason)) = &self.stopping {
            steps.extend((since.elapsed() > INTERRUPT_GRACE).then(|| Step::End(reason.clone())));
            return Ok(());
        }
        for decided in self.requests.take_decided(&self.journal)? {
            self.pass_on(&decided, steps);
        }
        let limits = self.run.plan().limits;
        let is_run_overdue = limits.run.is_some_and(|limit| self.started.elapsed() > limit);
        // Steps that are still to be carried out may show that the agent is at work again.
        if let Some(ending) = self.idle.overdue(limits.background, is_run_overdue) {
            steps.extend(steps.is_empty().then_some(Step::End(ending)));
            return Ok(());
        }
        let reason = if self.is_cancelled() { Some(Ending::Cancelled) } else { self.overdue().map(Ending::Failed) };
        if let Some(reason) = reason {
            self.process.note_descendants();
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

    /// Which time limit the run has passed, in words.
    fn overdue(&self) -> Option<String> {
        let limits = self.run.plan().limits;
        let elapsed = self.started.elapsed();
        let cause = match &self.retrying {
            _ if limits.run.is_some_and(|limit| elapsed > limit) => {
                format!("timed out after {}", HumanDuration(limits.run?))
            }
            _ if !self.journal.has_receipt() && elapsed > limits.receipt => {
                format!("timed out: {} gave no receipt in {}", self.run.plan().program(), HumanDuration(limits.receipt))
            }
            Some(retrying) if retrying.span > limits.retry => format!("gave up after {}", HumanDuration(limits.retry)),
            _ => return None,
        };
        Some(match &self.retrying {
            Some(retrying) => format!("{cause} while retrying: {}", retrying.cause),
            None => cause,
        })
    }

    fn report_invalid_line(&mut self, line: &str) -> Option<Step> {
        self.invalid_lines += 1;
        let text = format!(
            "{} printed a line that is not its protocol: {}",
            self.run.plan().program(),
            wb_source::secrets::summary(line, 200)
        );
        (self.invalid_lines <= MOST_INVALID_LINES_LOGGED)
            .then(|| Step::Log(Event::new(ActivityKind::HarnessError, text)))
    }
}

/// Keeps two runs from writing to one session, which Claude Code itself would allow.
fn claim_session(run: &Run, session: &SessionId) -> Result<Result<Lock, Ending>> {
    let name = Fingerprint::of_text(&session.to_string()).hex();
    let lock = Lock::try_acquire(&run.places().state.join("dispatch/sessions").join(name))?;
    Ok(lock.ok_or_else(|| Ending::Rejected(format!("another run is at work in {session}; wait for it, or use --fork"))))
}

fn not_started(run: &Run, error: &std::io::Error) -> Ending {
    let program = run.plan().program();
    let harness = &run.plan().intent.harness;
    Ending::Failed(match error.kind() {
        std::io::ErrorKind::NotFound => format!(
            "the program `{program}` was not found; install it, or set `command` under [dispatch.agents.{harness}] in the config file"
        ),
        _ => format!("the program `{program}` could not be started: {error}"),
    })
}
