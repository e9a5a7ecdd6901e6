use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Observed, Record, RecordPath, SourceRef};
use wb_source::{Body, Listing, Resolver, Unavailable};

/// A file, or some of its lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct File {
    pub id: String,
    /// The path, and the range of lines if there is one.
    pub title: String,
    /// Relative to `root`, unless it lies outside.
    pub path: RecordPath,
    /// Of the text as UTF-8 with LF endings, or else of the file.
    pub bytes: u64,
    /// How many lines the text has.
    pub lines: Option<usize>,
    /// Why there is no text: the file is binary, or in an encoding that can't be told for sure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    pub root: RecordPath,
    pub observed: Observed,
}

impl Record for File {
    const TYPE: &'static str = "file";
}

impl File {
    pub fn read(resolver: &Resolver, source: &SourceRef) -> Result<Self, Unavailable> {
        let content = resolver.read(source)?;
        let observed = content.observed(wb_store::now());
        let (source, path) = (content.source_ref, source.path_text());
        let (bytes, text, not_text) = match content.body {
            Body::Text(text) => (text.len() as u64, Some(text), None),
            Body::Opaque { bytes, why } => (bytes, None, Some(why.to_string())),
        };
        let range = source.lines()?;
        Ok(Self {
            id: source.to_string(),
            title: range.map_or_else(|| path.clone(), |range| format!("{path}:{}", &range.to_string()[1..])),
            path: path.into(),
            bytes,
            lines: text.as_ref().map(|text| range.map_or_else(|| text.lines().count(), |range| range.count())),
            not_text,
            text,
            root: RecordPath::lossy(resolver.project.root()),
            observed,
        })
    }
}

/// Which files a folder or glob holds. It goes stale when one is added or removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct FileList {
    pub id: String,
    pub title: String,
    pub count: usize,
    /// The sorted paths, one a line, encoded as in a sourceRef.
    pub text: String,
    pub root: RecordPath,
    pub observed: Observed,
}

impl Record for FileList {
    const TYPE: &'static str = "file.list";
}

impl FileList {
    pub fn new(resolver: &Resolver, listing: &Listing) -> Self {
        let content = listing.content();
        Self {
            id: listing.source_ref.to_string(),
            title: format!("Files in {}", listing.source_ref.path_text()),
            count: listing.files.len(),
            text: content.text().unwrap_or_default().to_owned(),
            root: RecordPath::lossy(resolver.project.root()),
            observed: Observed::file(content.source_ref, wb_store::now()).with_fingerprint(content.fingerprint),
        }
    }
}
