use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Binding, Fingerprint, Harness, Observed, Record, RecordPath, RunId, SessionId, Time, is_false};

wb_core::string_enum! {
    /// How urgent an item is, most urgent first.
    pub enum Level {
        /// Something went wrong.
        Alert = "alert",
        /// Something can't go on without you.
        Action = "action",
        /// Something is ready to be looked at.
        Review = "review",
        /// A session is ready for its next prompt.
        Info = "info",
    }
}

wb_core::string_enum! {
    pub enum Kind {
        /// A harness did not take a prompt.
        ReceiptFailed = "receipt-failed",
        /// A turn or a harness failed.
        RuntimeError = "runtime-error",
        /// A run's supervisor died without a result.
        RunLost = "run-lost",
        PacketInvalid = "packet-invalid",
        ApprovalRequired = "approval-required",
        NeedsUserInput = "needs-user-input",
        PhoneBlocked = "phone-blocked",
        ReplayStopped = "replay-stopped",
        PacketStale = "packet-stale",
        /// The evidence of a pinned fact no longer holds.
        FactStale = "fact-stale",
        /// A finished run changed files.
        ExecutionReview = "execution-review",
        /// An interactive session ended its turn.
        Waiting = "waiting",
    }
}

wb_core::string_enum! {
    /// What has ended under a session that never said that it did.
    pub enum Gone {
        /// The harness's process.
        Process = "process",
        /// Its tmux pane.
        Pane = "pane",
    }
}

impl Kind {
    pub fn level(self) -> Level {
        match self {
            Self::ReceiptFailed | Self::RuntimeError | Self::RunLost | Self::PacketInvalid => Level::Alert,
            Self::ApprovalRequired
            | Self::NeedsUserInput
            | Self::PhoneBlocked
            | Self::ReplayStopped
            | Self::PacketStale
            | Self::FactStale => Level::Action,
            Self::ExecutionReview => Level::Review,
            Self::Waiting => Level::Info,
        }
    }

    /// What it is called on a terminal.
    pub fn label(self) -> &'static str {
        match self {
            Self::ReceiptFailed => "failed send",
            Self::RuntimeError => "error",
            Self::RunLost => "lost run",
            Self::PacketInvalid => "invalid packet",
            Self::ApprovalRequired => "approval",
            Self::NeedsUserInput => "question",
            Self::PhoneBlocked => "blocked phone task",
            Self::ReplayStopped => "stopped replay",
            Self::PacketStale => "stale packet",
            Self::FactStale => "stale fact",
            Self::ExecutionReview => "review",
            Self::Waiting => "waiting",
        }
    }

    /// Whether an agent stands still until it is answered.
    pub(crate) fn is_request(self) -> bool {
        matches!(self, Self::ApprovalRequired | Self::NeedsUserInput)
    }

    /// Whether some work stands still until a person deals with it.
    pub(crate) fn is_blocking(self) -> bool {
        self.is_request() || matches!(self, Self::PhoneBlocked | Self::ReplayStopped)
    }

    /// The id of the item of this kind that `key` names. It stays the same for as long as the matter does.
    pub(crate) fn id_for(self, key: &str) -> String {
        Fingerprint::of_bytes(format!("{self}\n{key}").as_bytes()).short()
    }
}

/// Where an item or a session comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub session: Option<SessionId>,
    pub run: Option<RunId>,
    pub harness: Option<Harness>,
    /// A run's title, a session's first prompt or a packet's name.
    pub title: Option<String>,
    pub cwd: Option<RecordPath>,
    pub branch: Option<String>,
    /// The tmux pane, such as `%3`.
    pub pane: Option<String>,
}

impl Place {
    pub(crate) fn bind(&mut self, binding: &Binding) {
        self.cwd = Some(binding.cwd.clone());
        self.branch.clone_from(&binding.branch);
        self.pane.clone_from(&binding.pane);
    }
}

/// Something that needs a person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub id: String,
    pub kind: Kind,
    pub level: Level,
    pub text: String,
    #[serde(flatten)]
    pub place: Place,
    /// The subagent that asks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// What `wb-dispatch answer --request` takes, or the name of a phone task or replay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    /// The id of the packet concerned.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub packet: Option<String>,
    /// The shell command that deals with it. There is none for a session that runs outside tmux.
    pub command: Option<String>,
    /// When it last happened.
    pub time: Time,
    /// How many repeats it stands for.
    pub count: u64,
    /// Its session has gone silent, so it may have been dealt with unseen.
    pub unconfirmed: bool,
    /// Nobody can answer it where it was raised.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gone: Option<Gone>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub dismissed: bool,
    pub observed: Observed,
    #[serde(skip)]
    pub(crate) occurrence: OccurrenceIds,
}

/// Tells one occurrence of an item from the next without a clock, which may step back.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct OccurrenceIds {
    /// What raised it. `watch` announces each once.
    pub first: String,
    /// Its latest repeat. A dismissal holds until this changes.
    pub latest: String,
}

impl OccurrenceIds {
    pub fn once(mark: &str) -> Self {
        Self { first: mark.to_owned(), latest: mark.to_owned() }
    }
}

impl Record for Item {
    const TYPE: &'static str = "attention";
}

impl Item {
    pub(crate) fn new(
        kind: Kind,
        key: &str,
        text: String,
        place: Place,
        observed: Observed,
        occurrence: OccurrenceIds,
    ) -> Self {
        Self {
            id: kind.id_for(key),
            kind,
            level: kind.level(),
            text,
            place,
            agent: None,
            request: None,
            packet: None,
            command: None,
            time: observed.observed_at,
            count: 1,
            unconfirmed: false,
            gone: None,
            dismissed: false,
            observed,
            occurrence,
        }
    }

    /// Most urgent first, then newest. What is gone comes after all that is not.
    pub(crate) fn sort(items: &mut [Self]) {
        items.sort_by_cached_key(|item| (item.gone.is_some(), item.level, Reverse(item.time), item.id.clone()));
    }
}
