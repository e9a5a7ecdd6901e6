//! Handing a prompt to a harness: an [`Intent`] goes from [`Draft`] to [`Dispatched`], and ends in a [`Receipt`].
//!
//! The stage is a type parameter, so a draft can only be rejected or dispatched, and only what was dispatched can be
//! accepted. A receipt says that the harness took the prompt. How the work ended is a [`RunResult`].

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::history::Usage;
use crate::{
    CommandResult, Exit, Fingerprint, Grade, Harness, Observed, Origin, Record, RecordPath, RunId, Scheme, SessionId,
    SourceRef, Time,
};

/// Nothing has been sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "state", rename_all = "kebab-case")]
pub enum Draft {
    Draft,
}

/// Sending may have begun.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "state", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Dispatched {
    Dispatched { dispatched_at: Time },
}

/// The decision to send one prompt to one harness. It is on disk before anything is sent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Intent<Stage> {
    pub id: RunId,
    pub harness: Harness,
    /// The id of the packet, unless plain text is sent.
    pub packet: Option<String>,
    /// Of the exact text to send.
    pub prompt: Fingerprint,
    pub created_at: Time,
    #[serde(flatten)]
    stage: Stage,
}

impl Intent<Draft> {
    pub fn new(id: RunId, harness: Harness, packet: Option<String>, prompt: Fingerprint, created_at: Time) -> Self {
        Self { id, harness, packet, prompt, created_at, stage: Draft::Draft }
    }

    pub fn dispatch(self, at: Time) -> Intent<Dispatched> {
        let Self { id, harness, packet, prompt, created_at, stage: _ } = self;
        Intent { id, harness, packet, prompt, created_at, stage: Dispatched::Dispatched { dispatched_at: at } }
    }

    /// Our own refusal to send.
    pub fn reject(self, message: impl ToString, at: Time) -> Receipt {
        let observed = Observed::process(Grade::Verified, self.source_ref(), at);
        self.receipt(ReceiptStatus::Rejected, None, None, message.to_string(), observed)
    }
}

impl Intent<Dispatched> {
    pub fn dispatched_at(&self) -> Time {
        let Dispatched::Dispatched { dispatched_at } = self.stage;
        dispatched_at
    }

    /// The harness's protocol, or its hook, showed that it took the prompt into this session.
    pub fn accept(self, session: SessionId, witness: Witness, message: impl ToString, at: Time) -> Receipt {
        let observed = match witness {
            Witness::Protocol => Observed::protocol(Grade::Verified, self.source_ref(), at),
            Witness::Hook => Observed::hook(self.source_ref(), at),
            Witness::Transcript => Observed::file(self.source_ref(), at),
        };
        let dispatched = Some(self.dispatched_at());
        self.receipt(ReceiptStatus::Accepted, dispatched, Some(session), message.to_string(), observed)
    }

    /// It ended some other way.
    pub fn end(self, how: NotAccepted, session: Option<SessionId>, message: impl ToString, at: Time) -> Receipt {
        let source = self.source_ref();
        let (status, observed) = match how {
            NotAccepted::Refused => (ReceiptStatus::Failed, Observed::protocol(Grade::Verified, source, at)),
            NotAccepted::Failed => (ReceiptStatus::Failed, Observed::process(Grade::Observed, source, at)),
            NotAccepted::Cancelled => (ReceiptStatus::Cancelled, Observed::process(Grade::Observed, source, at)),
            NotAccepted::Unknown => (ReceiptStatus::Unknown, Observed::process(Grade::Unknown, source, at)),
        };
        let dispatched = Some(self.dispatched_at());
        self.receipt(status, dispatched, session, message.to_string(), observed)
    }
}

impl<Stage> Intent<Stage> {
    pub fn source_ref(&self) -> SourceRef {
        SourceRef::new(Scheme::Run, self.id.as_str())
    }

    fn receipt(
        self,
        status: ReceiptStatus,
        dispatched_at: Option<Time>,
        session: Option<SessionId>,
        message: String,
        observed: Observed,
    ) -> Receipt {
        Receipt {
            id: self.id,
            status,
            harness: self.harness,
            session,
            packet: self.packet,
            message,
            dispatched_at,
            observed,
        }
    }
}

/// What showed that a harness took a prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Witness {
    Protocol,
    Hook,
    Transcript,
}

/// The ways in which a dispatch ends without acceptance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotAccepted {
    /// The harness said no.
    Refused,
    /// The program could not be started, or ended before it was given the prompt.
    Failed,
    Cancelled,
    /// The prompt may or may not have been taken. It is never sent again.
    Unknown,
}

crate::string_enum! {
    pub enum ReceiptStatus {
        Accepted = "ACCEPTED",
        /// We refused to send it.
        Rejected = "REJECTED",
        Failed = "FAILED",
        Cancelled = "CANCELLED",
        Unknown = "UNKNOWN",
    }
}

impl ReceiptStatus {
    pub fn exit(self) -> Exit {
        match self {
            Self::Accepted => Exit::Yes,
            Self::Rejected | Self::Failed | Self::Cancelled => Exit::No,
            Self::Unknown => Exit::Unknown,
        }
    }
}

/// Whether a harness took a prompt. It does not say that the work is done.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", remote = "Self")]
pub struct Receipt {
    /// The run.
    pub id: RunId,
    status: ReceiptStatus,
    pub harness: Harness,
    session: Option<SessionId>,
    pub packet: Option<String>,
    pub message: String,
    dispatched_at: Option<Time>,
    observed: Observed,
}

impl Record for Receipt {
    const TYPE: &'static str = "receipt";
}

impl Receipt {
    pub fn status(&self) -> ReceiptStatus {
        self.status
    }

    /// Always there when the prompt was accepted.
    pub fn session(&self) -> Option<&SessionId> {
        self.session.as_ref()
    }

    pub fn observed(&self) -> &Observed {
        &self.observed
    }

    fn flaw(&self) -> Option<&'static str> {
        let witnessed = self.observed.may_alert() && self.observed.origin() != Origin::Process;
        match (self.status, self.dispatched_at) {
            (ReceiptStatus::Rejected, None) => None,
            (ReceiptStatus::Rejected, Some(_)) => Some("what was dispatched can no longer be rejected"),
            (_, None) => Some("a draft has no receipt other than a rejection"),
            (ReceiptStatus::Accepted, _) if self.session.is_none() => Some("acceptance needs a session id"),
            (ReceiptStatus::Accepted, _) if !witnessed => Some("acceptance needs the harness's own evidence"),
            _ => None,
        }
    }
}

impl Serialize for Receipt {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Receipt {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let receipt = Self::deserialize(deserializer)?;
        receipt.flaw().map_or(Ok(receipt), |flaw| Err(serde::de::Error::custom(flaw)))
    }
}

crate::string_enum! {
    pub enum Outcome {
        Completed = "completed",
        Failed = "failed",
        Cancelled = "cancelled",
        /// The supervisor died, so how the run ended is unknown.
        Lost = "lost",
    }
}

impl Outcome {
    pub fn exit(self) -> Exit {
        match self {
            Self::Completed => Exit::Yes,
            Self::Failed | Self::Cancelled => Exit::No,
            Self::Lost => Exit::Unknown,
        }
    }
}

/// A tool call that was not allowed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Denial {
    pub tool: String,
    /// What it would have done.
    pub text: String,
}

crate::string_enum! {
    pub enum JobFate {
        /// It was ended with the run, so its work may be unfinished.
        Stopped = "stopped",
    }
}

/// A job of the agent's that was still running when its run ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct BackgroundJob {
    /// Its description and its command, as far as the harness gave them.
    pub text: String,
    pub fate: JobFate,
}

crate::string_enum! {
    pub enum FileStatus {
        Added = "added",
        Modified = "modified",
        Deleted = "deleted",
        Renamed = "renamed",
    }
}

/// A file that differs from when a run began.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ChangedFile {
    /// From the project's root.
    pub path: RecordPath,
    pub status: FileStatus,
    /// The path before a rename.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<RecordPath>,
}

/// The end of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunResult {
    pub id: String,
    pub run: RunId,
    pub session: Option<SessionId>,
    pub outcome: Outcome,
    /// The final reply.
    pub text: String,
    /// The cause, if the run did not complete. Also what became of the jobs in `background`.
    pub message: Option<String>,
    pub denials: Vec<Denial>,
    pub usage: Option<Usage>,
    /// In US dollars, if the harness gave an estimate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub background: Vec<BackgroundJob>,
    /// What changed in the run's tree, whatever wrote it. Absent where that is not known, as outside Git.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<ChangedFile>>,
    /// Who else may have made those changes, and what they leave out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes_note: Option<String>,
    /// The worktree that was made for the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worktree: Option<RecordPath>,
    /// The last result of the command that `--verify` gave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verify: Option<CommandResult>,
    /// How often that command's failure was sent back to the agent, if `--attempts` allowed any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempts: Option<u32>,
    pub observed: Observed,
}

impl Record for RunResult {
    const TYPE: &'static str = "result";
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json, to_value};

    use super::*;

    fn draft() -> Intent<Draft> {
        Intent::new("r1".parse().unwrap(), Harness::CLAUDE, None, Fingerprint::of_text("hi"), Time::EPOCH)
    }

    #[test]
    fn a_stored_intent_opens_only_at_its_own_stage() {
        let (draft, sent) = (to_value(draft()).unwrap(), to_value(draft().dispatch(Time::EPOCH)).unwrap());
        assert!(from_value::<Intent<Draft>>(draft.clone()).is_ok());
        assert!(from_value::<Intent<Dispatched>>(sent.clone()).is_ok());
        assert!(from_value::<Intent<Dispatched>>(draft).is_err());
        assert!(from_value::<Intent<Draft>>(sent).is_err());
    }

    #[test]
    fn an_impossible_receipt_cannot_be_read() {
        let session = SessionId::new(Harness::CLAUDE, "s");
        let accepted = draft().dispatch(Time::EPOCH).accept(session, Witness::Protocol, "", Time::EPOCH);
        let flaw = |pointer: &str, value: Value| {
            let mut json = to_value(&accepted).unwrap();
            *json.pointer_mut(pointer).unwrap() = value;
            from_value::<Receipt>(json).unwrap_err().to_string()
        };
        assert_eq!(from_value::<Receipt>(to_value(&accepted).unwrap()).unwrap(), accepted);
        assert_eq!(flaw("/dispatchedAt", Value::Null), "a draft has no receipt other than a rejection");
        assert_eq!(flaw("/session", Value::Null), "acceptance needs a session id");
        assert_eq!(flaw("/observed/source", json!("process")), "acceptance needs the harness's own evidence");
        assert_eq!(flaw("/status", json!("REJECTED")), "what was dispatched can no longer be rejected");
    }
}
