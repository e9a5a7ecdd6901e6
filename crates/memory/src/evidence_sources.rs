//! Taking piped records as evidence, and reading evidence's sources again.

use std::collections::BTreeMap;
use std::path::Path;

use wb_core::{Error, ErrorCode, Incoming, Observed, Reason, RecordPath, Result, SourceRef};
use wb_source::{Admitted, Content, Project, Resolver, Wanted};

use crate::{Evidence, Memory};

/// The most records that one note takes.
const COUNT_LIMIT: usize = 1000;
/// The most bytes of text that one note holds itself.
const HELD_LIMIT: usize = 1 << 20;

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
                Some(Admitted::Sourced { content, changed: false }) => {
                    let evidence = Evidence::read(&content, &resolver.project, now);
                    match record.text().filter(|_| content.source_ref.only_vouches()) {
                        Some(text) => Evidence {
                            text: Some(text.to_owned()),
                            observed: evidence.observed.showing(text),
                            ..evidence
                        },
                        None => evidence,
                    }
                }
                Some(Admitted::Sourced { content, changed: true }) => return Err(changed(&content.source_ref)),
                Some(Admitted::Standalone { text, observed }) => Evidence::held(text, observed),
                Some(Admitted::Edited { text, .. } | Admitted::Unchecked { text }) => {
                    let observed = Observed::unchecked(&text, now);
                    Evidence::held(text, observed)
                }
            };
            if !admitted.iter().any(|earlier| earlier.key() == evidence.key()) {
                admitted.push(evidence);
            }
        }
        if admitted.iter().filter_map(|evidence| evidence.text.as_ref()).map(String::len).sum::<usize>() > HELD_LIMIT {
            return Err(too_much(format!("a note holds at most {} MiB of text that has no source", HELD_LIMIT >> 20)));
        }
        Ok(admitted)
    }

    /// What is wrong with each piece of evidence, in order. `None` for one that holds.
    pub(crate) fn check_evidence(&self, evidence: &[&Evidence]) -> Vec<Option<Reason>> {
        let mut by_root = BTreeMap::<_, Vec<usize>>::new();
        for (index, one) in evidence.iter().enumerate() {
            by_root.entry(self.root_of(one)).or_default().push(index);
        }
        let mut reasons = vec![None; evidence.len()];
        for (root, indexes) in by_root {
            let wanted: Vec<_> = indexes.iter().map(|index| Wanted::of_observed(&evidence[*index].observed)).collect();
            for (index, reason) in indexes.into_iter().zip(self.resolver_at(root.as_ref()).check_each(&wanted)) {
                reasons[index] = reason;
            }
        }
        reasons
    }

    /// The tree that its ref is relative to, wherever `wb profile rebind` has said that it lies now.
    pub(crate) fn root_of(&self, evidence: &Evidence) -> Option<RecordPath> {
        let root = evidence.root.as_ref()?.as_ref();
        Some(RecordPath::lossy(self.cache.moves(self.places).present(root, evidence.observed.observed_at)))
    }

    /// A source in the tree of some evidence as it is now, if that is still as it was cited.
    pub(crate) fn read_unchanged(&self, evidence: &Evidence, observed: &Observed) -> Option<Content> {
        let content =
            self.resolver_at(self.root_of(evidence).as_ref()).read_wanted(&Wanted::of_observed(observed)).ok()?;
        (Some(content.fingerprint) == observed.fingerprint).then_some(content)
    }

    /// The whole text that was cited, if it can still be had.
    pub(crate) fn original_text(&self, evidence: &Evidence) -> Option<String> {
        if evidence.source().stands_alone() || evidence.source().only_vouches() {
            return evidence.text.clone();
        }
        self.read_unchanged(evidence, &evidence.observed)?.text().map(str::to_owned)
    }

    pub(crate) fn resolver_at(&self, root: Option<&RecordPath>) -> Resolver<'a> {
        let chosen = self.tree.and_then(|tree| Project::around(tree).ok());
        let project = chosen.unwrap_or_else(|| Project::at(root.map_or(&self.places.state, AsRef::as_ref)));
        self.resolver(project)
    }

    fn resolver(&self, project: Project) -> Resolver<'a> {
        Resolver {
            shared_cache: Some(self.cache.clone()),
            message_shortcut: Some(wb_history::texts_by_index),
            ..Resolver::new(self.places, self.config, project)
        }
    }
}

pub fn changed(source: &SourceRef) -> Error {
    Error::refused(ErrorCode::SourceChanged, format!("{source} has changed since its record was made"))
        .with_hint("make the record again, and see whether it still shows this")
}

fn too_much(cause: String) -> Error {
    Error::new(ErrorCode::TooLarge, cause).with_hint("keep to the records that show it")
}
