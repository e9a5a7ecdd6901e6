//! `overlay:` refs. A fragment names one fact of a file, so an edit to its neighbours leaves it current.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use wb_core::{ProblemKind, SourceRef};

use super::reader::Reader;
use super::{adapter, dialogue, discover, machine, manifest, memory, summary};
use crate::file::LoadedFile;
use crate::{Content, Fact, Resolver, Unavailable, Wanted};

pub(crate) fn read(resolver: &Resolver, wanted: &Wanted) -> Result<Content, Unavailable> {
    let source = wanted.source;
    let location = discover(resolver.places, resolver.config)?
        .ok_or_else(|| Unavailable::Unreadable("there is no overlay here; GOV_OVERLAY names one".into()))?;
    if source.path() == b"." {
        return Ok(summary(&location).into_content());
    }
    let Some(fragment) = source.fragment().filter(|_| source.lines().is_err()) else {
        return read_lines(&*resolver.load_file_below(&location.root, source, false)?, wanted);
    };
    let (kind, name) = fragment.split_once('/').unwrap_or((&fragment, ""));
    let whole = source.without_fragment();
    if kind == adapter::CANONICAL && !name.is_empty() {
        // This one also covers a file of the project, in the folder `name`.
        let declared = adapter::read(&mut Reader::new(&location.root), &whole).and_then(|it| it.canonical_source);
        if let Some(declared) = declared {
            return Ok(adapter::with_file(&declared, resolver.project.root(), name)?.into_content());
        }
    }
    let cache = resolver.cache();
    let key = whole.with_fragment(kind);
    let parsed = cache.overlay_files.get(&key).unwrap_or_else(|| {
        let parsed = Arc::new(ParsedFile::read(&location.root, &whole, kind));
        let bytes = parsed.facts.values().filter_map(Content::text).map(str::len).sum();
        cache.overlay_files.insert(key.clone(), parsed.clone(), bytes);
        parsed
    });
    parsed.facts.get(source).cloned().ok_or_else(|| parsed.why_absent.clone())
}

/// An INBOX item has surroundings only if it had a twin. Without them its text says which it is, wherever that is now.
fn read_lines(file: &LoadedFile, wanted: &Wanted) -> Result<Content, Unavailable> {
    match file.content(wanted) {
        Err(Unavailable::LinesLost(copies)) if copies.len() == 1 && wanted.surroundings.is_none() => {
            file.content(&Wanted::new(&wanted.source.with_fragment(copies[0]), None))
        }
        read => read,
    }
}

/// All the facts of one kind that a file has.
#[derive(Debug)]
pub(crate) struct ParsedFile {
    facts: HashMap<SourceRef, Content>,
    why_absent: Unavailable,
}

impl ParsedFile {
    fn read(root: &Path, file: &SourceRef, kind: &str) -> Self {
        let reader = &mut Reader::new(root);
        let facts = match kind {
            "project" => by_ref(adapter::read(reader, file).map(|adapter| adapter.project)),
            "gate" => by_ref(adapter::read(reader, file).into_iter().flat_map(|adapter| adapter.gates)),
            adapter::CANONICAL => by_ref(adapter::read(reader, file).and_then(|adapter| adapter.canonical_source)),
            "dialogue" => by_ref(dialogue::read(reader, file)),
            "machine" => by_ref(machine::read(reader, file)),
            "entry" => by_ref(memory::read(reader, file)),
            "harness" => by_ref(manifest::read(reader, file)),
            _ => {
                let why_absent = Unavailable::Unreadable("this release knows no such part of the overlay".into());
                return Self { facts: HashMap::new(), why_absent };
            }
        };
        let why_absent = match reader.problems.pop() {
            Some(problem) if problem.kind != ProblemKind::Missing => Unavailable::Unreadable(problem.message),
            _ => Unavailable::Gone,
        };
        Self { facts, why_absent }
    }
}

/// Of facts with the same ref, the first counts.
fn by_ref<D>(facts: impl IntoIterator<Item = Fact<D>>) -> HashMap<SourceRef, Content> {
    let mut by_ref = HashMap::new();
    for fact in facts {
        by_ref.entry(fact.source_ref().clone()).or_insert_with(|| fact.into_content());
    }
    by_ref
}
