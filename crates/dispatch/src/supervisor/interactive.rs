//! A run in the harness's own interface. No protocol reports on it, so the evidence is its transcript or its hooks.

use std::io::{self, IsTerminal};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use wb_core::activity::ActivityKind;
use wb_core::handoff::Witness;
use wb_core::history::{Kind, Role};
use wb_core::{Error, ErrorCode, Origin, Result, SessionId, Time};
use wb_harness::launch::Launch;
use wb_harness::transcript;
use wb_store::unix::{self, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use wb_store::{Config, Cursor};

use super::process_tree::ProcessTree;
use super::tree_watch::TreeWatch;
use super::{claim_session, not_started, verification};
use crate::runs::{Ending, Journal, POLL, RunOutput};
use crate::settings::HumanDuration;
use crate::{Events, Run, Start};

/// The user's terminal, even if stdin or stdout is a pipe.
pub struct Terminal(std::fs::File);

impl Terminal {
    pub fn find() -> Result<Self> {
        // An inherited stream comes first, because macOS can't poll `/dev/tty`.
        let streams = [unix::duplicate(io::stdin()), unix::duplicate(io::stdout()), unix::duplicate(io::stderr())];
        if let Some(stream) = streams.into_iter().flatten().find(IsTerminal::is_terminal) {
            return Ok(Self(stream));
        }
        let device = fs_err::OpenOptions::new().read(true).write(true).open("/dev/tty").map_err(|_| {
            Error::new(ErrorCode::NoTerminal, "--interactive needs a terminal")
                .with_hint("leave it out, to run headless")
        })?;
        Ok(Self(device.into_file()))
    }

    fn start(&self, mut command: Command) -> io::Result<Child> {
        command.stdin(self.0.try_clone()?).stdout(self.0.try_clone()?).stderr(self.0.try_clone()?).spawn()
    }
}

/// Runs until the user leaves the interface. The caller holds the run's lock.
pub fn supervise(run: &Run, config: &Config, terminal: &Terminal) -> Result<()> {
    let mut journal = Journal::new(run);
    let mut tree = TreeWatch::start(run);
    let (mut ending, mut output) = run_interface(run, config, terminal, &mut journal)?;
    if let Some(verify) = run.plan().verify.as_ref().filter(|_| ending == Ending::Completed) {
        let signalled = unix::catch_signals(&[SIGINT, SIGTERM, SIGHUP])?;
        let should_stop = || signalled.load(Ordering::Relaxed) || run.should_cancel();
        output.verify = verification::run_command(run, &verify.command, &journal, &mut tree, should_stop)?;
        ending = output.verify.as_ref().map_or(Ending::Cancelled, verification::ending);
    }
    tree.finish(&journal, &mut output);
    let (receipt, result) = journal.conclude(&ending, output)?;
    journal.close(&receipt, &result)
}

fn run_interface(
    run: &Run,
    config: &Config,
    terminal: &Terminal,
    journal: &mut Journal<'_>,
) -> Result<(Ending, RunOutput)> {
    let plan = run.plan();
    let prompt = run.prompt()?;
    let launch = wb_harness::describe(&plan.intent.harness).and_then(|harness| harness.launch);
    let Some(Launch { interface: Some(interface), takes_session_id, .. }) = launch else {
        return Ok((Ending::Rejected(format!("{} has no interface", plan.intent.harness)), RunOutput::default()));
    };
    let native = match &plan.start {
        Start::Resume(session) => Some(session.clone()),
        _ => takes_session_id.then(|| uuid::Uuid::new_v4().to_string()),
    };
    let arguments = interface(&plan.options(native.as_deref().unwrap_or_default()), &prompt);
    let mut command = plan.harness_command(&arguments.first);
    command.args(arguments.last);
    let session = native.map(|native| SessionId::new(plan.intent.harness.clone(), native));
    let _session_lock = match &session {
        Some(session) => match claim_session(run, session)? {
            Ok(lock) => Some(lock),
            Err(busy) => return Ok((busy, RunOutput::default())),
        },
        None => None,
    };
    if wb_cli::process::find_on_path(plan.program()).is_none() {
        return Ok((not_started(run, &io::ErrorKind::NotFound.into()), RunOutput::default()));
    }

    // The keyboard's signals are meant for the interface.
    unix::catch_signals(&[SIGINT, SIGQUIT])?;
    let signalled = unix::catch_signals(&[SIGTERM, SIGHUP])?;
    let mut evidence = EvidenceFinder {
        run,
        config,
        prompt: &prompt,
        events: run.events(Cursor::default())?,
        session,
        since: wb_store::now(),
    };
    journal.dispatch(evidence.session.clone())?;
    let mut child = match terminal.start(command) {
        Ok(child) => child,
        Err(error) => {
            return Ok((
                Ending::Refused(format!("`{}` could not be started: {error}", plan.program())),
                RunOutput::default(),
            ));
        }
    };

    let ending = await_ending(&mut child, &signalled, &mut evidence, journal)?;
    if child.try_wait()?.is_none() {
        ProcessTree::of(child.id()).end();
        child.wait()?;
    }
    Ok((ending, RunOutput { reply: evidence.look(journal)?, ..RunOutput::default() }))
}

/// Waits until the harness exits or must be stopped. Meanwhile it looks for evidence that the prompt was taken.
fn await_ending(
    child: &mut Child,
    signalled: &AtomicBool,
    evidence: &mut EvidenceFinder<'_>,
    journal: &mut Journal<'_>,
) -> Result<Ending> {
    let run = evidence.run;
    let plan = run.plan();
    let started = Instant::now();
    let mut next_look = Duration::ZERO;
    loop {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(Ending::Completed),
            Some(status) => return Ok(Ending::Failed(format!("{} ended ({status})", plan.program()))),
            None => {}
        }
        if signalled.load(Ordering::Relaxed) || run.should_cancel() {
            return Ok(Ending::Cancelled);
        }
        if let Some(limit) = plan.limits.run
            && started.elapsed() > limit
        {
            return Ok(Ending::Failed(format!("timed out after {}", HumanDuration(limit))));
        }
        std::thread::sleep(POLL);
        if !journal.has_receipt() && started.elapsed() > next_look {
            // Each look reads transcripts, so they get rarer. One that fails must not close the user's interface.
            next_look = next_look.mul_f32(1.2) + Duration::from_millis(250);
            let _ = evidence.look(journal);
        }
    }
}

/// Looks for evidence that the harness took the prompt. It never guesses a session from a folder or a time.
struct EvidenceFinder<'a> {
    run: &'a Run,
    config: &'a Config,
    prompt: &'a str,
    events: Events,
    session: Option<SessionId>,
    since: Time,
}

impl EvidenceFinder<'_> {
    /// Accepts the run if there is evidence. Returns the agent's latest message since the prompt, if the transcript shows one.
    fn look(&mut self, journal: &mut Journal<'_>) -> Result<String> {
        self.look_at_hooks(journal)?;
        self.look_at_transcript(journal)
    }

    fn look_at_hooks(&mut self, journal: &mut Journal<'_>) -> Result<()> {
        // A hook's events carry this run's id, which it takes from `WB_RUN` in the harness's environment.
        let mut hooked = self.events.by_ref().flatten().filter(|event| event.observed.origin() == Origin::Hook);
        if let Some(session) =
            hooked.find(|event| event.kind == ActivityKind::TurnStarted).and_then(|event| event.session)
            && !journal.has_receipt()
        {
            journal.accept(session.clone(), Witness::Hook, "the harness's hook reported a prompt")?;
            self.session = Some(session);
        }
        Ok(())
    }

    fn look_at_transcript(&self, journal: &mut Journal<'_>) -> Result<String> {
        let Some(session) = &self.session else { return Ok(String::new()) };
        let mut unseen = transcript::texts_of_prompt(self.prompt);
        let mut reply = String::new();
        let transcripts = transcript::transcripts_of(self.run.places(), self.config, session)?;
        // A transcript that can't be read gives no evidence, which is not an error.
        let _ = transcript::read_session(&transcripts, &mut |_, entry| match (entry.role, entry.kind) {
            (Role::User, _) if entry.time >= Some(self.since) => unseen.retain(|text| text.trim() != entry.text.trim()),
            (Role::Assistant, Kind::Text) if unseen.is_empty() => entry.text.clone_into(&mut reply),
            _ => {}
        });
        if unseen.is_empty() {
            journal.accept(session.clone(), Witness::Transcript, "the prompt is in the session's transcript")?;
        }
        Ok(reply)
    }
}
