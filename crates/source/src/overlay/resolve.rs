//! `overlay:` refs. A fragment names one fact of a file, so an edit to its neighbours leaves it current.

use std::collections::HashMap;
use std::sync::Arc;

use wb_core::{ProblemKind, SourceRef};

use super::reader::Reader;
use super::{adapter, dialogue, discover, machine, manifest, memory, summary};
use crate::{Content, Fact, Resolver, Unavailable, Wanted};

pub(crate) fn read(resolver: &Resolver, wanted: &Wanted) -> Result<Content, Unavailable> {
    let source = wanted.source;
    let location = discover(resolver.places, resolver.config)?
        .ok_or_else(|| Unavailable::Unreadable("there is no overlay here; GOV_OVERLAY names one".into()))?;
    if source.path() == b"." {
        return Ok(summary(&location).into_content());
    }
    let Some(fragment) = source.fragment().filter(|_| source.lines().is_err()) else {
        return resolver.load_file_below(&location.root, source, false)?.content(wanted);
    };
    let (reader, whole) = (&mut Reader::new(&location.root), &source.without_fragment());
    let found = match fragment.split_once('/').unwrap_or((&fragment, "")) {
        ("project", _) => pick(source, adapter::read(reader, whole).map(|adapter| adapter.project)),
        ("gate", _) => pick(source, adapter::read(reader, whole).into_iter().flat_map(|adapter| adapter.gates)),
        (adapter::CANONICAL, folder) => match adapter::read(reader, whole).and_then(|adapter| adapter.canonical_source)
        {
            Some(declared) if !folder.is_empty() => {
                Some(adapter::with_file(&declared, resolver.project.root(), folder)?.into_content())
            }
            declared => pick(source, declared),
        },
        ("dialogue", _) => pick(source, dialogue::read(reader, whole)),
        ("machine", _) => pick(source, machine::read(reader, whole)),
        ("entry", _) => memory_entries(resolver, reader, whole).get(source).cloned(),
        ("harness", _) => pick(source, manifest::read(reader, whole)),
        _ => return Err(Unavailable::Unreadable("this release knows no such part of the overlay".into())),
    };
    found.ok_or_else(|| match reader.problems.pop() {
        Some(problem) if problem.kind != ProblemKind::Missing => Unavailable::Unreadable(problem.message),
        _ => Unavailable::Gone,
    })
}

/// The index may list thousands, so it is parsed once however many of them are asked for.
fn memory_entries(resolver: &Resolver, reader: &mut Reader, index: &SourceRef) -> Arc<HashMap<SourceRef, Content>> {
    let cache = resolver.cache();
    if let Some(entries) = cache.memory_entries.get(index) {
        return entries;
    }
    let facts = memory::read(reader, index);
    let bytes = facts.iter().map(|fact| fact.text.len()).sum();
    let entries: HashMap<_, _> =
        facts.into_iter().map(|fact| (fact.source_ref().clone(), fact.into_content())).collect();
    let entries = Arc::new(entries);
    // An index that can't be read is tried again, so that each ref gets the reason.
    if !entries.is_empty() {
        cache.memory_entries.insert(index.clone(), entries.clone(), bytes);
    }
    entries
}

fn pick<D>(source: &SourceRef, facts: impl IntoIterator<Item = Fact<D>>) -> Option<Content> {
    facts.into_iter().find(|fact| fact.source_ref() == source).map(Fact::into_content)
}
