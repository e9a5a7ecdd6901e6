use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Exit, Grade, Observed, Record, Scheme, SourceRef, Time};

crate::string_enum! {
    /// How something frozen compares with its sources now, best first.
    pub enum Validity {
        /// Every source matches.
        Current = "CURRENT",
        /// A source changed.
        Stale = "STALE",
        /// A source is gone or can't be checked.
        Invalid = "INVALID",
    }
}

impl Validity {
    pub fn exit(self) -> Exit {
        match self {
            Self::Current => Exit::Yes,
            Self::Stale => Exit::No,
            Self::Invalid => Exit::Invalid,
        }
    }
}

/// What became of one source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reason {
    pub source_ref: SourceRef,
    pub validity: Validity,
    pub message: String,
}

impl Reason {
    pub fn new(source_ref: &SourceRef, validity: Validity, message: impl ToString) -> Self {
        Self { source_ref: source_ref.clone(), validity, message: message.to_string() }
    }
}

/// A source that could not be compared, and so counts for no verdict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UncheckedSource {
    pub source_ref: SourceRef,
    pub message: String,
}

/// The result of comparing a record or a packet with its sources.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Check {
    pub id: String,
    /// The id of what was checked.
    pub subject: String,
    /// The subject's name for people, such as `auth@2`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub validity: Validity,
    /// The sources that need notice.
    pub reasons: Vec<Reason>,
    /// For a session: the files that it used, of which `validity` says nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<UncheckedSource>,
    pub observed: Observed,
}

impl Record for Check {
    const TYPE: &'static str = "check";
}

impl Check {
    /// The validity is the worst of the reasons, and `CURRENT` if there are none.
    pub fn new(subject: impl Into<String>, reasons: Vec<Reason>, at: Time) -> Self {
        let subject = subject.into();
        Self {
            id: format!("check:{subject}"),
            title: None,
            validity: reasons.iter().map(|reason| reason.validity).max().unwrap_or(Validity::Current),
            reasons,
            unchecked: Vec::new(),
            observed: Observed::process(Grade::Verified, SourceRef::new(Scheme::Event, format!("check/{subject}")), at),
            subject,
        }
    }
}
