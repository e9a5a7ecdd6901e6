//! What a note rests on: taking it in, and finding out whether it still holds.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Incoming, Observed, Record, RecordPath, Result, Scheme, SourceRef, Time, Validity};
use wb_source::{Admitted, Content, Project, Resolver, Unavailable, Wanted};

use crate::{Citation, Id, Memory};

/// The most records that one note takes.
const COUNT_LIMIT: usize = 1000;
/// The most bytes of text that one note holds itself.
const HELD_LIMIT: usize = 1 << 20;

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

/// One piece of a fact's evidence, opened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Exhibit {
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

impl Record for Exhibit {
    const TYPE: &'static str = "memory.evidence";
}

impl Evidence {
    pub(crate) fn source(&self) -> &SourceRef {
        &self.observed.source_ref
    }

    /// Whether both are the same text of the same source.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.source() == other.source() && self.observed.fingerprint == other.observed.fingerprint
    }

    fn held(text: String, observed: Observed) -> Self {
        Self { observed, root: None, text: Some(text) }
    }

    /// Evidence from a source that has just been read.
    pub(crate) fn read(content: &Content, tree: &Project, at: Time) -> Self {
        let is_relative = !matches!(content.source_ref.scheme(), Some(Scheme::History | Scheme::State));
        Self {
            observed: Observed::file(content.source_ref.clone(), at).with_fingerprint(content.fingerprint),
            root: is_relative.then(|| RecordPath::lossy(tree.root())),
            text: None,
        }
    }
}

impl<'a> Memory<'a> {
    /// Resolves the claims of piped records again. Records with no text are passed over.
    pub fn admit(&self, records: &[Incoming], dir: &Path) -> Result<Vec<Evidence>> {
        if records.len() > COUNT_LIMIT {
            return Err(too_much(format!("a note takes at most {COUNT_LIMIT} records as evidence")));
        }
        let here = self.resolver(Project::around(dir)?);
        let now = wb_store::now();
        here.preload_messages(records.iter().filter_map(Wanted::of_record));
        let mut admitted: Vec<Evidence> = Vec::new();
        for record in records {
            let resolver = here.for_record(record, self.tree);
            let evidence = match resolver.admit(record)? {
                None => continue,
                Some(Admitted::Sourced { content, changed: false }) => Evidence::read(&content, &resolver.project, now),
                Some(Admitted::Sourced { content, changed: true }) => return Err(changed(&content.source_ref)),
                Some(Admitted::Standalone { text, observed }) => Evidence::held(text, observed),
                Some(Admitted::Edited { text, .. } | Admitted::Unchecked { text }) => {
                    let observed = Observed::unchecked(&text, now);
                    Evidence::held(text, observed)
                }
            };
            if !admitted.iter().any(|earlier| earlier.is_same(&evidence)) {
                admitted.push(evidence);
            }
        }
        if admitted.iter().filter_map(|evidence| evidence.text.as_ref()).map(String::len).sum::<usize>() > HELD_LIMIT {
            return Err(too_much(format!("a note holds at most {} MiB of text that has no source", HELD_LIMIT >> 20)));
        }
        Ok(admitted)
    }

    /// Reads each source as it is now, and gives its citation to `take`, with the text if that is still the original.
    pub(crate) fn examine<T: Send>(
        &self,
        evidence: &[&Evidence],
        take: impl Fn(usize, Citation, Option<&str>) -> T + Sync,
    ) -> Vec<T> {
        let current =
            |source: &SourceRef| Citation { source_ref: source.clone(), validity: Validity::Current, message: None };
        let (mut results, mut by_root) = (Vec::new(), BTreeMap::<_, Vec<usize>>::new());
        for (index, one) in evidence.iter().enumerate() {
            if one.source().stands_alone() {
                results.push((index, take(index, current(one.source()), one.text.as_deref())));
            } else {
                by_root.entry(one.root.as_ref()).or_default().push(index);
            }
        }
        for (root, indexes) in by_root {
            let wanted = |index: &usize| Wanted {
                source: evidence[*index].source(),
                expected: evidence[*index].observed.fingerprint,
                probe: None,
            };
            let wanted: Vec<_> = indexes.iter().map(wanted).collect();
            let judge = |nth: usize, read: Result<Content, Unavailable>| {
                let text = read.as_ref().ok().and_then(Content::text).map(str::to_owned);
                let citation = current(wanted[nth].source);
                let (citation, text) = match wanted[nth].judge(read) {
                    None => (citation, text),
                    Some(why) => (Citation { validity: why.validity, message: Some(why.message), ..citation }, None),
                };
                (indexes[nth], take(indexes[nth], citation, text.as_deref()))
            };
            results.extend(self.resolver_at(root).read_each(&wanted, judge));
        }
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    pub(crate) fn resolver_at(&self, root: Option<&RecordPath>) -> Resolver<'a> {
        let chosen = self.tree.and_then(|tree| Project::around(tree).ok());
        let project = chosen.unwrap_or_else(|| Project::at(root.map_or(&self.places.state, AsRef::as_ref)));
        self.resolver(project)
    }

    fn resolver(&self, project: Project) -> Resolver<'a> {
        Resolver { shared_cache: Some(self.cache.clone()), ..Resolver::new(self.places, self.config, project) }
    }
}

pub fn changed(source: &SourceRef) -> Error {
    Error::refused(ErrorCode::SourceChanged, format!("{source} has changed since its record was made"))
        .with_hint("make the record again, and see whether it still shows this")
}

fn too_much(cause: String) -> Error {
    Error::new(ErrorCode::TooLarge, cause).with_hint("keep to the records that show it")
}
