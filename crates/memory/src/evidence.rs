//! What a note rests on: taking it in, and finding out whether it still holds.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Fingerprint, Observed, RecordPath, Scheme, SourceRef, Time};
use wb_source::{Content, Project};

/// A source and the fingerprint that it had. A source's text is never copied.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    pub observed: Observed,
    /// The tree that its ref is relative to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<RecordPath>,
    /// Text that stands alone, and so is kept nowhere else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

pub(crate) type EvidenceKey<'a> =
    (&'a SourceRef, Option<Fingerprint>, Option<&'a str>, Option<&'a RecordPath>, Option<&'a str>);

impl Evidence {
    pub(crate) fn source(&self) -> &SourceRef {
        &self.observed.source_ref
    }

    /// Equal for two pieces that cite the same text in the same place.
    pub(crate) fn key(&self) -> EvidenceKey<'_> {
        (
            self.source(),
            self.observed.fingerprint,
            self.observed.surroundings.as_deref(),
            self.root.as_ref(),
            self.text.as_deref(),
        )
    }

    pub(crate) fn held(text: String, observed: Observed) -> Self {
        Self { observed, root: None, text: Some(text) }
    }

    /// Evidence from a source that has just been read.
    pub(crate) fn read(content: &Content, tree: &Project, at: Time) -> Self {
        let is_relative = !matches!(content.source_ref.scheme(), Some(Scheme::History | Scheme::State));
        Self { observed: content.observed(at), root: is_relative.then(|| RecordPath::lossy(tree.root())), text: None }
    }
}
