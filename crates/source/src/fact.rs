use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Observed, Record, RecordPath, SourceRef, text};

use crate::Content;

/// The fields that only one type of [`Fact`] has.
pub trait Detail: Serialize + JsonSchema {
    const TYPE: &'static str;
}

/// A record read from a source. Its text is exactly what its sourceRef resolves to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(description = "")]
pub struct Fact<D> {
    pub id: String,
    pub title: String,
    #[serde(flatten)]
    pub detail: D,
    /// What a packet takes, and what the fingerprint covers.
    pub text: String,
    /// The tree that it belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root: Option<RecordPath>,
    pub observed: Observed,
}

impl<D: Detail> Record for Fact<D> {
    const TYPE: &'static str = D::TYPE;
}

impl<D> Fact<D> {
    pub(crate) fn new(id: impl ToString, title: impl ToString, source: SourceRef, text: &str, detail: D) -> Self {
        let text = text::normalise(text).into_owned();
        let observed = Observed::file(source, wb_store::now()).of_text(&text);
        Self { id: id.to_string(), title: title.to_string(), detail, text, root: None, observed }
    }

    pub(crate) fn in_tree(self, root: &Path) -> Self {
        Self { root: Some(RecordPath::lossy(root)), ..self }
    }

    pub fn source_ref(&self) -> &SourceRef {
        &self.observed.source_ref
    }

    pub(crate) fn into_content(self) -> Content {
        Content::of_text(self.observed.source_ref, self.text)
    }
}

/// One `Label: value` line for each value that is there.
pub(crate) fn labelled<'a>(fields: impl IntoIterator<Item = (&'a str, Option<&'a str>)>) -> String {
    let lines = fields.into_iter().filter_map(|(label, value)| Some(format!("{label}: {}", value?)));
    lines.collect::<Vec<_>>().join("\n")
}
