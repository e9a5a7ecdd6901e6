use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Fingerprint, Grade, Observed, Record, Scheme, SourceRef, Time};

crate::string_enum! {
    pub enum ProblemKind {
        /// A file or folder could not be read.
        Unreadable = "unreadable",
        /// A line or file is not the JSON or YAML that it should be.
        Malformed = "malformed",
        /// It parses, but not into the expected shape.
        InvalidStructure = "invalid-structure",
        /// Nothing in it says which session or project it belongs to.
        MissingIdentity = "missing-identity",
        /// It is past a stated limit.
        TooLarge = "too-large",
        /// It repeats an id.
        Duplicate = "duplicate",
        /// Its format version is newer than this release.
        TooNew = "too-new",
        /// Something expected is not there.
        Missing = "missing",
        /// Two sources disagree, or several fit where one should.
        Conflict = "conflict",
    }
}

/// Damage that was passed over. Its neighbours were still read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    pub id: String,
    pub kind: ProblemKind,
    pub message: String,
    pub source_ref: SourceRef,
    pub observed: Observed,
}

impl Record for Problem {
    const TYPE: &'static str = "problem";
}

impl Problem {
    pub fn new(kind: ProblemKind, source_ref: SourceRef, message: impl ToString, at: Time) -> Self {
        let message = message.to_string();
        let name = Fingerprint::of_text(&format!("{source_ref}\n{message}")).short();
        let observed = Observed::process(Grade::Observed, SourceRef::new(Scheme::Event, format!("problem/{name}")), at);
        Self { id: format!("problem:{name}"), kind, message, source_ref, observed }
    }
}
