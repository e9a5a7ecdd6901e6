//! Tasks as they are kept on disk. `guards` holds the rules, which are pure; the [`Ledger`] alone reads and writes.

mod guards;
mod ledger;
mod retention;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use guards::{BUDGET, MOST_PHONES};
pub(crate) use ledger::{Ledger, LockedLedger};
pub(crate) use retention::remove_older;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Fingerprint, Record, RecordPath, SessionId, Time};

use crate::adb::Shell;
use crate::android::elements::is_field_class;
use crate::picture::Geometry;
use crate::{Element, Outcome, Task, TaskDevice};

/// The summary of a task that an interrupt ended.
pub(crate) const INTERRUPTED: &str = "the user interrupted the agent";

const LEASE: Duration = Duration::from_secs(600);

/// Who is asking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Caller {
    Person,
    Agent(Owner),
}

/// An agent, as its harness names it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Owner {
    /// Agents whose harness tells no session count as one.
    pub session: Option<SessionId>,
    /// The subagent.
    pub agent: Option<String>,
}

impl Caller {
    pub(crate) fn owner(&self) -> Option<&Owner> {
        match self {
            Self::Person => None,
            Self::Agent(owner) => Some(owner),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StoredTask {
    pub id: String,
    /// The order of opening, whatever the clock did.
    pub number: u64,
    pub objective: String,
    pub success_criteria: Option<String>,
    /// `null` for a person's task.
    pub owner: Option<Owner>,
    /// Claude Code's transcript of that agent, which alone tells of an interrupt.
    pub transcript: Option<PathBuf>,
    pub opened_at: Time,
    pub renewed_at: Time,
    pub phones: Vec<Phone>,
    /// Whether the first action on each phone waits for its window.
    pub mirrored: bool,
    /// How often a hook has sent the agent back to it.
    pub sent_back: u32,
    pub end: Option<End>,
    /// A later task has taken over its phones, and with them whatever needed attention.
    pub taken_over: bool,
    /// What the activity log last said that it needs attention for.
    pub alert: Option<String>,
}

impl Record for StoredTask {
    const TYPE: &'static str = "phone.stored-task";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct End {
    pub outcome: Outcome,
    pub at: Time,
    pub summary: Option<String>,
    pub evidence: Vec<String>,
    /// By `stop`, so its agent may not open another before the user's next prompt.
    pub stopped: bool,
}

/// One phone's part in a task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Phone {
    pub serial: String,
    pub model: Option<String>,
    pub shell: Shell,
    pub operations: u32,
    pub seen: Option<StoredObservation>,
    #[serde(rename = "doubt")]
    pub uncertain_action: Option<UncertainAction>,
    pub repeat: Option<Repeat>,
    pub last_action: Option<String>,
    /// The failure that retrying won't cure, if the last operation ended in one.
    pub obstacle: Option<String>,
    /// The packages that have been in front, whose crashes `logs` shows.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub apps: BTreeSet<String>,
}

/// The newest observation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Seen")]
pub(crate) struct StoredObservation {
    pub id: String,
    /// The task in whose folder its files are.
    pub task: String,
    /// It is the newest thing that happened to the phone, so it permits an action or proves completion.
    pub usable: bool,
    /// The MCP server process that showed it. It is no good to any other.
    pub viewer: Option<String>,
    pub connection: u64,
    pub display: Option<String>,
    pub geometry: Geometry,
    pub foreground: Option<String>,
    pub blank: bool,
    pub picture: Fingerprint,
    pub elements: Option<ElementOutline>,
}

/// What is kept of an observation's elements. A label may be text that was typed, so none is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Outline")]
pub(crate) struct ElementOutline {
    /// Of the tappable ones.
    pub bounds: Vec<[u32; 4]>,
    /// How many others there are.
    #[serde(default, rename = "readOnly")]
    pub read_only: usize,
    /// Behind a black picture, a checksum of the tappable ones' labels and ticks, without those of text fields.
    labels: Option<String>,
}

impl ElementOutline {
    pub fn of(elements: &[Element], is_blank: bool) -> Self {
        // Plain text stays out of the checksum: it may repeat a PIN, or count seconds.
        let (tappable, read_only): (Vec<_>, Vec<_>) = elements.iter().partition(|element| element.tappable);
        let checksum = || {
            let fixed = tappable.iter().filter(|element| !is_field_class(&element.kind));
            let labels: String = fixed.map(|element| format!("{:?} {}\n", element.checked, element.label)).collect();
            // Sixteen bits show a change, but are too few to confirm a guess at the text.
            Fingerprint::of_bytes(labels.as_bytes()).hex()[..4].to_owned()
        };
        Self {
            bounds: tappable.iter().map(|element| element.bounds).collect(),
            read_only: read_only.len(),
            labels: is_blank.then(checksum),
        }
    }
}

/// An action whose outcome nobody knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Doubt")]
pub(crate) enum UncertainAction {
    /// Written before the action is sent, so that it is there if the sender dies.
    InFlight,
    Unknown,
}

/// The same action, done `times` in a row without a change on the screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Repeat {
    pub action: String,
    pub times: u32,
}

/// Marks the tasks that a session has opened since its user's last prompt: those from `first` on.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Turn {
    pub first: u64,
}

impl Record for Turn {
    const TYPE: &'static str = "phone.turn";
}

impl StoredTask {
    pub fn is_open(&self) -> bool {
        self.end.is_none()
    }

    pub fn phone(&self, serial: &str) -> Option<&Phone> {
        self.phones.iter().find(|phone| phone.serial == serial)
    }

    pub fn session(&self) -> Option<&SessionId> {
        self.owner.as_ref()?.session.as_ref()
    }

    pub fn lease_end(&self) -> Time {
        self.renewed_at.plus(LEASE)
    }

    pub fn finish(&mut self, outcome: Outcome, summary: Option<String>, at: Time) -> &mut End {
        self.end.insert(End { outcome, at, summary, evidence: Vec::new(), stopped: false })
    }

    /// After this, the task's agent may not open another before the user's next prompt.
    pub fn stop_by_user(&mut self, at: Time) {
        self.finish(Outcome::Cancelled, Some("the user stopped it".to_owned()), at).stopped = true;
    }

    pub fn record(&self, folder: &Path) -> Task {
        let device = |phone: &Phone| TaskDevice {
            id: phone.serial.clone(),
            model: phone.model.clone(),
            operations_left: phone.operations_left(),
            outcome_unknown: phone.uncertain_action.is_some(),
            last_action: phone.last_action.clone(),
        };
        let end = self.end.as_ref();
        Task {
            id: self.id.clone(),
            objective: self.objective.clone(),
            success_criteria: self.success_criteria.clone(),
            outcome: end.map(|end| end.outcome),
            summary: end.and_then(|end| end.summary.clone()),
            evidence: end.map(|end| end.evidence.clone()).unwrap_or_default(),
            devices: self.phones.iter().map(device).collect(),
            session: self.session().cloned(),
            agent: self.owner.as_ref().and_then(|owner| owner.agent.clone()),
            opened_at: self.opened_at,
            lease_ends_at: self.is_open().then(|| self.lease_end()),
            ended_at: end.map(|end| end.at),
            path: RecordPath::lossy(folder),
            notes: Vec::new(),
            observed: crate::observed_now(&self.id),
        }
    }
}
