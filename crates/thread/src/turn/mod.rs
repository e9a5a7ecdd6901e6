//! One turn of a session, sent through `wb-dispatch`.

mod agent;
mod watch;

use std::path::{Path, PathBuf};

use wb_core::handoff::{ReceiptStatus, RunResult};
use wb_core::{Error, ErrorCode, Harness, Result, SessionId};
use wb_dispatch::{Content, OnApproval, SendRequest, Sent, Start};
use wb_store::{Config, Places};

pub use self::agent::Agent;
pub(crate) use self::watch::Watch;
use crate::context::{Route, inject};
use crate::log::Body;
use crate::session::{State, Writer};
use crate::settings::Settings;
use crate::{LogEntry, SessionName, Workspace, binding};

/// What to send, and how. What is `None` comes from the session or the config file.
#[derive(Clone, Debug)]
pub struct Turn {
    pub text: String,
    /// If none is given, the harness of the latest turn, or else the one that dispatch would take.
    pub to: Option<Harness>,
    /// Starts a new conversation even if the harness is the same.
    pub fresh: bool,
    /// Where a new conversation works. A resumed one stays in its own folder, unless `dir_was_chosen`.
    pub dir: PathBuf,
    pub dir_was_chosen: bool,
    pub model: Option<String>,
    pub timeout: Option<std::time::Duration>,
    pub on_approval: Option<OnApproval>,
    pub trust_project: bool,
    pub allow_secrets: bool,
}

impl Turn {
    fn require_text(&self) -> Result<()> {
        let empty =
            || Error::refused(ErrorCode::NoInput, "the text is empty").with_hint("say what the agent should do");
        if self.text.trim().is_empty() { Err(empty()) } else { Ok(()) }
    }

    /// The harness, and the conversation that it resumes. It fails for a turn that dispatch would not take.
    fn destination(&self, state: &State, places: &Places, config: &Config) -> Result<(Harness, Option<SessionId>)> {
        let harness = self.to.clone().or_else(|| state.current.as_ref().map(|current| current.harness.clone()));
        let harness = harness.or(wb_dispatch::default_harness(config)?).ok_or_else(|| {
            Error::new(ErrorCode::Usage, "this session has used no harness yet")
                .with_hint(format!("name one, as in --to {}", wb_harness::EXAMPLE))
        })?;
        wb_dispatch::check_request(places, config, &self.request(harness.clone(), None, None))?;
        let resumed = state.current.clone().filter(|current| current.harness == harness && !self.fresh);
        Ok((harness, resumed))
    }

    fn request(&self, harness: Harness, resumed: Option<SessionId>, injection: Option<String>) -> SendRequest {
        let prompt = injection.map_or_else(|| self.text.clone(), |injection| format!("{injection}\n\n{}", self.text));
        SendRequest {
            title: Some(self.text.clone()),
            start: resumed.map_or(Start::New, |conversation| Start::Resume(conversation.native)),
            model: self.model.clone(),
            timeout: self.timeout,
            on_approval: self.on_approval,
            trust_project: self.trust_project,
            allow_secrets: self.allow_secrets,
            for_thread: true,
            ..SendRequest::new(harness, Content::Text(prompt))
        }
    }
}

impl Workspace {
    /// The session that an operand names. A thread that has no open session gets one, if the turn could be sent.
    pub fn session_for_turn(&self, config: &Config, wanted: &str, turn: &Turn) -> Result<SessionName> {
        match self.find_session(wanted) {
            Err(error) if error.code == ErrorCode::NoOpenSession => {
                turn.require_text()?;
                Settings::load(config, None)?;
                turn.destination(&State::default(), &self.places, config)?;
                self.join(self.find_target(wanted)?)
            }
            found => found,
        }
    }

    /// Sends the turn and waits for its end. `show` gets each event as it happens, the transient ones too.
    pub fn turn(
        &self,
        config: &Config,
        name: &SessionName,
        turn: &Turn,
        show: &mut dyn FnMut(LogEntry),
    ) -> Result<RunResult> {
        turn.require_text()?;
        let settings = Settings::load(config, None)?;
        let _idle = self.require_idle(name)?;
        let mut writer = Writer::open(self, name)?;
        let (harness, resumed) = turn.destination(writer.state(), &self.places, config)?;
        let known = resumed.as_ref().and_then(|id| writer.state().conversations.get(id)).cloned().unwrap_or_default();
        let dir = known.cwd.filter(|_| !turn.dir_was_chosen).map_or_else(|| turn.dir.clone(), PathBuf::from);

        writer.begin_turn(&turn.text)?;
        let injection = inject(self, &mut writer, known.held, settings, Route { source: "turn", byte_limit: None })?;
        writer.commit_and_show(show)?;
        // The harness's hooks may need the session's lock while it starts.
        drop(writer);

        let sent = wb_dispatch::send(&self.places, config, &dir, &turn.request(harness, resumed, injection));
        self.log_receipt(name, sent.as_ref(), &dir, show)?;
        let Sent { run, receipt, warning, .. } = sent?;
        warning.iter().for_each(wb_cli::warn);
        if receipt.status() != ReceiptStatus::Accepted {
            return agent::result_of(&run);
        }
        let mut watch = Watch::new(name, run)?;
        loop {
            match watch.log_progress(self, show)? {
                Some(result) => return Ok(result),
                None => std::thread::sleep(Watch::INTERVAL),
            }
        }
    }

    fn log_receipt(
        &self,
        name: &SessionName,
        sent: Result<&Sent, &Error>,
        dir: &Path,
        show: &mut dyn FnMut(LogEntry),
    ) -> Result<()> {
        let mut writer = Writer::open(self, name)?;
        writer.resume_running_turn();
        let accepted = sent.ok().filter(|sent| sent.receipt.status() == ReceiptStatus::Accepted);
        let Some((run, conversation)) = accepted.and_then(|sent| Some((sent.run.id(), sent.receipt.session()?))) else {
            let (error, undelivered) = match sent {
                Ok(Sent { receipt, .. }) => (receipt.message.clone(), receipt.status() != ReceiptStatus::Unknown),
                Err(error) => (error.message.clone(), true),
            };
            writer.add(Body::TurnFailed { error, undelivered })?;
            return writer.commit_and_show(show);
        };
        writer.conversation = Some(conversation.clone());
        let cwd = Some(dir.display().to_string());
        if writer.state().conversations.get(conversation).is_none_or(|known| known.cwd != cwd) {
            writer.add(Body::Bound { cwd })?;
        }
        writer.add(Body::Dispatched { run: run.clone() })?;
        writer.commit_and_show(show)?;
        // Only the hook needs it: after a compaction, or when the user resumes the conversation themselves.
        self.or_report(self.root(), binding::restore(self, conversation, name));
        Ok(())
    }
}
