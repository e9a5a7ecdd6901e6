use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Observed, Record, RecordPath, SourceRef, Validity};

use crate::Id;

/// One piece of a fact's evidence, opened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CheckedEvidence {
    /// Its sourceRef.
    pub id: SourceRef,
    pub fact: Id,
    pub validity: Validity,
    /// Why it is not `CURRENT`.
    pub message: Option<String>,
    /// The whole original. It is absent if the source has changed or is gone, or is not text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<RecordPath>,
    pub observed: Observed,
}

impl Record for CheckedEvidence {
    const TYPE: &'static str = "memory.evidence";
}
