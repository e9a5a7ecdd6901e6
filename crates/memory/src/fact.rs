use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Grade, Observed, Reason, Record, SourceRef, Time, Validity};

use crate::{Details, Id, Kind};

wb_core::string_enum! {
    /// What other facts say of a fact.
    pub enum Status {
        Active = "ACTIVE",
        Superseded = "SUPERSEDED",
        Conflicting = "CONFLICTING",
    }
}

/// A fact or an event, with its evidence as it stands now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fact {
    pub id: Id,
    pub kind: Kind,
    /// What heads it in a packet.
    pub title: String,
    pub statement: String,
    /// The statement, a line for each related fact and each project that it is tied to, and one if its evidence has changed.
    pub text: String,
    pub status: Status,
    /// Whether its evidence still holds. A fact with none depends on nothing, and so is `CURRENT`.
    pub currentness: Validity,
    /// The grade of its weakest evidence, and `UNKNOWN` if it has none.
    pub verification: Grade,
    pub evidence: Vec<Citation>,
    pub supersedes: Vec<Id>,
    pub superseded_by: Vec<Id>,
    pub conflicts: Vec<Id>,
    #[serde(flatten)]
    pub details: Details,
    /// When it was last said.
    pub time: Time,
    pub pinned: bool,
    /// How often it was used, pinned or frozen into a packet. Being found is no use.
    pub uses: u64,
    pub last_used_at: Option<Time>,
    /// How well a search hit matches. It orders the hits of one search, and means nothing beyond that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<u64>,
    pub observed: Observed,
}

impl Record for Fact {
    const TYPE: &'static str = "memory.fact";
}

/// One piece of evidence, and what has become of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Citation {
    pub source_ref: SourceRef,
    pub validity: Validity,
    /// Why it is not `CURRENT`.
    pub message: Option<String>,
}

impl Citation {
    pub(crate) fn of(source: &SourceRef, failure: Option<Reason>) -> Self {
        let validity = failure.as_ref().map_or(Validity::Current, |reason| reason.validity);
        Self { source_ref: source.clone(), validity, message: failure.map(|reason| reason.message) }
    }
}

pub(crate) fn title(id: &Id) -> String {
    format!("Memory {id}")
}
