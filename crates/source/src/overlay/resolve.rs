//! `overlay:` refs. A fragment names one fact of a file, so an edit to its neighbours leaves it current.

use wb_core::{ProblemKind, SourceRef};

use super::reader::Reader;
use super::{adapter, dialogue, discover, machine, manifest, memory, summary};
use crate::{Content, Fact, Resolver, Unavailable, Wanted, file};

pub(crate) fn read(resolver: &Resolver, wanted: &Wanted) -> Result<Content, Unavailable> {
    let source = wanted.source;
    let location = discover(resolver.places, resolver.config)?
        .ok_or_else(|| Unavailable::Unreadable("there is no overlay here; GOV_OVERLAY names one".into()))?;
    if source.path() == b"." {
        return Ok(summary(&location).into_content());
    }
    let Some(fragment) = source.fragment().filter(|_| source.lines().is_err()) else {
        return file::read_wanted(&location.root, wanted, false);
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
        ("entry", _) => pick(source, memory::read(reader, whole)),
        ("harness", _) => pick(source, manifest::read(reader, whole)),
        _ => return Err(Unavailable::Unreadable("this release knows no such part of the overlay".into())),
    };
    found.ok_or_else(|| match reader.problems.pop() {
        Some(problem) if problem.kind != ProblemKind::Missing => Unavailable::Unreadable(problem.message),
        _ => Unavailable::Gone,
    })
}

fn pick<D>(source: &SourceRef, facts: impl IntoIterator<Item = Fact<D>>) -> Option<Content> {
    facts.into_iter().find(|fact| fact.source_ref() == source).map(Fact::into_content)
}
