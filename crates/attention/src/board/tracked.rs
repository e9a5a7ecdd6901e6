use serde::{Deserialize, Serialize};
use wb_core::activity::{Activity, ActivityKind};
use wb_core::{Observed, ProcessRef, RecordPath, RuntimeState, Time, text};

use super::raised::{TEXT_LIMIT, evidence_of};
use crate::Place;

pub const TITLE_LIMIT: usize = 100;
/// A run's changed files are counted up to here.
pub const KEPT_PATHS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Ended,
    Lost,
}

/// The processes by which it can be told that a session has ended without a word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Processes {
    pub machine: String,
    pub harness: Option<ProcessRef>,
    pub pane: Option<ProcessRef>,
}

/// What is known of one run, or of one session outside any run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrackedSession {
    pub place: Place,
    /// Hooks speak for it, and no protocol.
    pub interactive: bool,
    /// A run's supervisor holds this.
    pub lock: Option<String>,
    /// The packet that a run was sent.
    pub packet: Option<String>,
    pub state: RuntimeState,
    pub end: Option<End>,
    /// A later run or session took up its conversation.
    pub resumed: bool,
    /// The id and the text of the event that ended an interactive turn, until another turn begins.
    pub waiting: Option<(String, String)>,
    /// Its main agent has stopped, but subagents work on and will wake it.
    pub awaits_subagents: bool,
    pub processes: Option<Processes>,
    /// The start of the main agent's latest reply.
    pub last_words: String,
    /// The call that the main agent began last, until it ends.
    pub current_call: Option<String>,
    /// What a run has written, until it ends.
    pub paths: Vec<RecordPath>,
    pub started_at: Time,
    pub first_step: u64,
    pub step: u64,
    /// Of its latest event.
    pub observed: Observed,
}

impl TrackedSession {
    pub fn key_of(event: &Activity) -> Option<String> {
        event.run.as_ref().map(ToString::to_string).or_else(|| event.session.as_ref().map(ToString::to_string))
    }

    pub fn new(event: &Activity, step: u64) -> Self {
        Self {
            place: Place::default(),
            interactive: event.interactive || event.run.is_none(),
            lock: None,
            packet: None,
            state: RuntimeState::Unknown,
            end: None,
            resumed: false,
            waiting: None,
            awaits_subagents: false,
            processes: None,
            last_words: String::new(),
            current_call: None,
            paths: Vec::new(),
            started_at: event.time,
            first_step: step,
            step,
            observed: evidence_of(event),
        }
    }

    pub fn updated_at(&self) -> Time {
        self.observed.observed_at
    }

    /// A run that has not said that it ended, or that was lost and never taken up again.
    pub fn is_open_run(&self) -> bool {
        self.place.run.is_some() && self.end != Some(End::Ended) && !self.resumed
    }

    /// Names what a run was for. Sending the same thing to the same harness from the same folder is a repeat.
    pub fn job(&self, key: &str) -> String {
        match &self.place {
            Place { run: Some(_), harness: Some(harness), cwd: Some(cwd), title: Some(title), .. } => {
                format!("{harness}\n{cwd}\n{title}")
            }
            _ => key.to_owned(),
        }
    }

    pub fn apply(&mut self, event: &Activity, step: u64) {
        learn_place(&mut self.place, event);
        (self.step, self.observed) = (step, evidence_of(event));
        if let Some(binding) = &event.binding {
            self.processes = (binding.process.is_some() || binding.pane_process.is_some()).then(|| Processes {
                machine: binding.machine.clone(),
                harness: binding.process.clone(),
                pane: binding.pane_process.clone(),
            });
        }
        if let ActivityKind::HandoffDispatched { lock } = &event.kind {
            self.lock.clone_from(lock);
            self.packet.clone_from(&event.packet);
        }
        if let ActivityKind::FileChange { paths, .. } = &event.kind
            && !self.interactive
        {
            for path in paths {
                if self.paths.len() < KEPT_PATHS && !self.paths.contains(path) {
                    self.paths.push(path.clone());
                }
            }
        }
        if event.agent.is_none() {
            self.note_progress(event);
            self.advance(event);
        }
    }

    fn note_progress(&mut self, event: &Activity) {
        use ActivityKind as Did;
        match event.kind {
            Did::ToolStarted(_) => self.current_call = Some(text::summary(&event.text, TITLE_LIMIT)),
            Did::AgentResponse | Did::TurnCompleted if !event.text.is_empty() => {
                self.last_words = text::summary(&event.text, TEXT_LIMIT);
                self.current_call = None;
            }
            Did::ToolCompleted(_) | Did::TurnStarted | Did::TurnCompleted | Did::TurnError | Did::ProcessCancelled => {
                self.current_call = None;
            }
            _ => {}
        }
    }

    /// Follows the main agent. A subagent's turns say nothing of whether the session waits.
    fn advance(&mut self, event: &Activity) {
        use ActivityKind as Did;
        let is_run = self.place.run.is_some();
        if !is_run && matches!(event.kind, Did::SessionStarted | Did::TurnStarted | Did::ToolStarted(_)) {
            self.end = None;
        }
        let state = match event.kind {
            Did::RunEnded | Did::RunLost => {
                // A result outweighs a verdict of lost, whichever came first.
                let has_result = event.kind == Did::RunEnded || self.end == Some(End::Ended);
                self.end = Some(if has_result { End::Ended } else { End::Lost });
                if self.state == RuntimeState::Error { RuntimeState::Error } else { RuntimeState::Stopped }
            }
            // Hooks may run late.
            _ if self.end.is_some() => return,
            Did::SessionEnded => {
                self.end = (!is_run).then_some(End::Ended);
                RuntimeState::Stopped
            }
            Did::SessionStarted if self.interactive => RuntimeState::Unknown,
            Did::TurnStarted | Did::ToolStarted(_) | Did::ApprovalRequired(_) | Did::NeedsUserInput(_) => {
                RuntimeState::Working
            }
            Did::AgentResponse if self.state != RuntimeState::Idle => RuntimeState::Working,
            // A reminder that the turn is over changes nothing if we know, or if it ended badly.
            Did::TurnCompleted if self.interactive && self.state == RuntimeState::Error && event.text.is_empty() => {
                return;
            }
            Did::TurnCompleted if self.state == RuntimeState::Idle && event.text.is_empty() => return,
            Did::TurnCompleted | Did::ProcessCancelled => RuntimeState::Idle,
            Did::HandoffFailed | Did::TurnError | Did::HarnessError => RuntimeState::Error,
            _ => return,
        };
        self.state = state;
        // A hook reports a reply that ends no turn only for such a stop.
        self.awaits_subagents = self.interactive && event.kind == Did::AgentResponse;
        self.waiting = (self.interactive && event.kind == Did::TurnCompleted)
            .then(|| (event.id.clone(), text::summary(&event.text, TEXT_LIMIT)));
    }
}

/// Takes in what an event says of where it happened. The first title stays.
pub fn learn_place(place: &mut Place, event: &Activity) {
    fn learn<T: Clone + PartialEq>(known: &mut Option<T>, said: Option<&T>) {
        if said.is_some() && known.as_ref() != said {
            *known = said.cloned();
        }
    }
    learn(&mut place.run, event.run.as_ref());
    learn(&mut place.session, event.session.as_ref());
    learn(&mut place.harness, event.harness.as_ref().or(event.session.as_ref().map(|session| &session.harness)));
    if place.title.is_none() {
        place.title = event.title.as_ref().map(|title| text::summary(title, TITLE_LIMIT));
    }
    if let Some(binding) = &event.binding {
        place.bind(binding);
    }
}
