//! A run in the harness's own interface. No protocol reports on it, so the evidence is its transcript or its hooks.

use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, OwnedFd};
use std::process::{Child, Command};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use wb_core::activity::ActivityKind;
use wb_core::handoff::Witness;
use wb_core::history::{Kind, Role};
use wb_core::{Error, ErrorCode, Origin, Result, SessionId, Time, text};
use wb_harness::launch::Launch;
use wb_harness::transcript;
use wb_store::{Config, Cursor};

use super::family::Family;
use super::{claim_session, flag_on, not_started};
use crate::runs::{Ending, Harvest, Journal, POLL};
use crate::settings::Span;
use crate::{Events, Run, Start};

/// The user's terminal, even if stdin or stdout is a pipe.
pub struct Terminal(OwnedFd);

impl Terminal {
    pub fn find() -> Result<Self> {
        // An inherited stream comes first, because macOS can't poll `/dev/tty`.
        let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
        if let Some(stream) = [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()].iter().find(|stream| stream.is_terminal())
        {
            return Ok(Self(stream.try_clone_to_owned()?));
        }
        let device = fs_err::OpenOptions::new().read(true).write(true).open("/dev/tty").map_err(|_| {
            Error::new(ErrorCode::NoTerminal, "--interactive needs a terminal")
                .with_hint("leave it out, to run headless")
        })?;
        Ok(Self(device.into_file().into()))
    }

    fn start(&self, mut command: Command) -> io::Result<Child> {
        command.stdin(self.0.try_clone()?).stdout(self.0.try_clone()?).stderr(self.0.try_clone()?).spawn()
    }
}

/// Runs until the user leaves the interface. The caller holds the run's lock.
pub fn supervise(run: &Run, config: &Config, terminal: &Terminal) -> Result<()> {
    let mut journal = Journal::new(run);
    let (ending, harvest) = attend(run, config, terminal, &mut journal)?;
    let (receipt, result) = journal.conclude(&ending, harvest)?;
    journal.close(&receipt, &result)
}

fn attend(run: &Run, config: &Config, terminal: &Terminal, journal: &mut Journal<'_>) -> Result<(Ending, Harvest)> {
    let (plan, prompt) = (run.plan(), run.prompt()?);
    let launch = wb_harness::describe(&plan.intent.harness).and_then(|harness| harness.launch);
    let Some(Launch { interface: Some(interface), takes_session_id, .. }) = launch else {
        return Ok((Ending::Rejected(format!("{} has no interface", plan.intent.harness)), Harvest::default()));
    };
    let native = match &plan.start {
        Start::Resume(session) => Some(session.clone()),
        _ => takes_session_id.then(|| uuid::Uuid::new_v4().to_string()),
    };
    let arguments = interface(&plan.options(native.as_deref().unwrap_or_default()), &prompt);
    let mut command = plan.harness_command(&arguments.first);
    command.args(arguments.last);
    let session = native.map(|native| SessionId::new(plan.intent.harness.clone(), native));
    let _session_lock = match session.as_ref().map(|session| claim_session(run, session)).transpose()?.transpose() {
        Ok(lock) => lock,
        Err(busy) => return Ok((busy, Harvest::default())),
    };
    if wb_cli::process::find_on_path(plan.program()).is_none() {
        return Ok((not_started(run, &io::ErrorKind::NotFound.into()), Harvest::default()));
    }

    // The keyboard's signals are meant for the interface.
    flag_on(&[SIGINT, SIGQUIT])?;
    let signalled = flag_on(&[SIGTERM, SIGHUP])?;
    let mut watch =
        Watch { run, config, prompt: &prompt, events: run.events(Cursor::default())?, session, since: wb_store::now() };
    journal.dispatch(watch.session.clone())?;
    let mut child = match terminal.start(command) {
        Ok(child) => child,
        Err(error) => {
            return Ok((
                Ending::Refused(format!("`{}` could not be started: {error}", plan.program())),
                Harvest::default(),
            ));
        }
    };

    let (started, mut next_look) = (Instant::now(), Duration::ZERO);
    let ending = loop {
        match (child.try_wait()?, plan.limits.run) {
            (Some(status), _) if status.success() => break Ending::Completed,
            (Some(status), _) => break Ending::Failed(format!("{} ended ({status})", plan.program())),
            _ if signalled.load(Ordering::Relaxed) || run.should_cancel() => break Ending::Cancelled,
            (None, Some(limit)) if started.elapsed() > limit => {
                break Ending::Failed(format!("timed out after {}", Span(limit)));
            }
            (None, _) => std::thread::sleep(POLL),
        }
        if !journal.has_receipt() && started.elapsed() > next_look {
            // Looking means reading transcripts, so it gets rarer. A failure must not take the interface from the user.
            next_look = next_look.mul_f32(1.2) + Duration::from_millis(250);
            let _ = watch.look(journal);
        }
    };
    if child.try_wait()?.is_none() {
        Family::of(child.id()).end();
        child.wait()?;
    }
    Ok((ending, Harvest { reply: watch.look(journal)?, ..Harvest::default() }))
}

/// Looks for evidence that the harness took the prompt. It never guesses a session from a folder or a time.
struct Watch<'a> {
    run: &'a Run,
    config: &'a Config,
    prompt: &'a str,
    events: Events,
    session: Option<SessionId>,
    since: Time,
}

impl Watch<'_> {
    /// Gives the agent's latest message since the prompt, if the transcript shows one.
    fn look(&mut self, journal: &mut Journal<'_>) -> Result<String> {
        // Hooks name the run, because the harness has `WB_RUN`.
        let mut hooked = self.events.by_ref().flatten().filter(|event| event.observed.origin() == Origin::Hook);
        if let Some(session) =
            hooked.find(|event| event.kind == ActivityKind::TurnStarted).and_then(|event| event.session)
            && !journal.has_receipt()
        {
            journal.accept(session.clone(), Witness::Hook, "the harness's hook reported a prompt")?;
            self.session = Some(session);
        }
        let Some(session) = &self.session else { return Ok(String::new()) };
        let prompt = text::normalise(self.prompt);
        let (mut found, mut reply) = (false, String::new());
        let transcripts = transcript::transcripts_of(self.run.places(), self.config, session)?;
        // A transcript that can't be read is only evidence that we lack.
        let _ = transcript::read_session(&transcripts, &mut |_, entry| match (entry.role, entry.kind) {
            (Role::User, _) if entry.time >= Some(self.since) => found |= entry.text.trim() == prompt.trim(),
            (Role::Assistant, Kind::Text) if found => entry.text.clone_into(&mut reply),
            _ => {}
        });
        if found {
            journal.accept(session.clone(), Witness::Transcript, "the prompt is in the session's transcript")?;
        }
        Ok(reply)
    }
}
