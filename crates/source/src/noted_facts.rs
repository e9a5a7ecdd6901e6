//! The facts that `wb-memory` keeps, as sources. A fact's text is its file, and a warning if its evidence no longer holds.
//!
//! Packets, threads and checks all read a fact through here, so none can pass on a doubtful one unmarked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Deserialize;
use wb_core::{Observed, Reason, RecordPath, SourceRef, Validity};
use wb_store::{Places, atomic, read};

use crate::{Content, Project, Resolver, Unavailable, Wanted};

/// How the line begins that [`warning`] gives.
pub const WARNING: &str = "\nThis may no longer hold. Since it was noted, ";

/// How many sources a warning names.
const NAMED: usize = 3;

/// A fact may rest on another. One at the head of a longer chain than this counts as doubtful.
const DEPTH_LIMIT: usize = 16;

/// Fewer notes than this are quicker to read than their index is to write.
const WORTH_INDEXING: usize = 32;

const FILE_LIMIT: u64 = 64 << 20;

/// The line for a fact whose evidence no longer holds. It is given, for each note that has evidence, what is wrong
/// with that. One note with nothing wrong is enough to uphold the fact.
pub fn warning(notes: &[Vec<Reason>]) -> Option<String> {
    if notes.is_empty() || notes.iter().any(Vec::is_empty) {
        return None;
    }
    // Fixed words, so that the text changes only when the news does.
    let describe = |reason: &Reason| match reason.validity {
        Validity::Invalid => format!("{} has gone or can't be checked", reason.source_ref),
        _ => format!("{} has changed", reason.source_ref),
    };
    let changes: BTreeSet<String> = notes.iter().flatten().map(describe).collect();
    Some(format!("{WARNING}{}.", wb_core::text::listed(&changes, NAMED)))
}

/// The id of the fact whose file a ref names.
pub(crate) fn fact_named_by(source: &SourceRef) -> Option<&str> {
    source.as_str().strip_prefix("state:memory/facts/")?.strip_suffix(".md")
}

/// As much of a stored note as is needed here.
#[derive(Debug, Deserialize)]
struct Note {
    fact: String,
    evidence: Vec<Evidence>,
}

#[derive(Debug, Deserialize)]
struct Evidence {
    observed: Observed,
    root: Option<RecordPath>,
}

fn notes_folder(places: &Places) -> PathBuf {
    places.state.join("memory/notes")
}

/// A damaged note is left out, as `wb-memory` leaves it out and names it.
fn read_note(places: &Places, file: &str) -> Option<Note> {
    serde_json::from_slice(&read::bytes(&notes_folder(places).join(file), FILE_LIMIT).ok()?).ok()
}

/// The names of the notes' files, by fact.
#[derive(Debug)]
pub(crate) struct NoteIndex(BTreeMap<String, Vec<String>>);

impl NoteIndex {
    /// A note never passes to another fact, so what is cached of one stays true, and only new notes are opened.
    fn load(places: &Places) -> Result<Self, Unavailable> {
        let cache = places.cache.join("memory/facts-of-notes");
        let cached = read::text(&cache, FILE_LIMIT).unwrap_or_default();
        let cached: BTreeMap<&str, &str> = cached.lines().filter_map(|line| line.split_once(' ')).collect();
        let mut index = BTreeMap::<String, Vec<String>>::new();
        let mut opened = 0;
        for file in read::names_in(&notes_folder(places))? {
            let known = cached.get(file.as_str()).filter(|fact| is_id(fact)).map(|fact| (*fact).to_owned());
            opened += usize::from(known.is_none());
            if let Some(fact) = known.or_else(|| Some(read_note(places, &file)?.fact)) {
                index.entry(fact).or_default().push(file);
            }
        }
        if opened >= WORTH_INDEXING {
            let lines = index.iter().flat_map(|(fact, files)| files.iter().map(move |file| format!("{file} {fact}\n")));
            let _ = atomic::write_cache(&cache, lines.collect::<String>().as_bytes());
        }
        Ok(Self(index))
    }
}

fn is_id(text: &str) -> bool {
    text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Resolver<'_> {
    /// Adds the warning, if there is one, to what was read from a fact's file.
    pub(crate) fn with_warning(&self, fact: &str, content: Content) -> Result<Content, Unavailable> {
        let is_circular = self.facts_being_read.iter().any(|outer| outer == fact);
        if is_circular {
            return Ok(content);
        }
        if self.facts_being_read.len() >= DEPTH_LIMIT {
            return Err(Unavailable::Unreadable(format!("it lies more than {DEPTH_LIMIT} facts down")));
        }
        // Evidence was admitted with no leave to go outside its project, and must be judged so whoever asks.
        let mut inner = Self { shared_cache: Some(self.cache()), outside: false, ..self.clone() };
        inner.facts_being_read.push(fact.to_owned());
        let notes = inner.notes_with_evidence(fact)?;
        inner.preload_messages(
            notes.iter().flat_map(|note| &note.evidence).map(|one| Wanted::of_observed(&one.observed)),
        );
        let failures: Vec<Vec<Reason>> = notes.iter().map(|note| inner.failures_of(note)).collect();
        Ok(match (content.text(), warning(&failures)) {
            (Some(text), Some(warning)) => Content::of_text(content.source_ref.clone(), format!("{text}{warning}")),
            _ => content,
        })
    }

    /// The evidence of the facts among these refs.
    pub(crate) fn evidence_of_facts(&self, wanted: &[Wanted]) -> Vec<Observed> {
        let facts: BTreeSet<_> = wanted.iter().filter_map(|one| fact_named_by(one.source)).collect();
        let notes = facts.into_iter().flat_map(|fact| self.notes_with_evidence(fact).unwrap_or_default());
        notes.flat_map(|note| note.evidence).map(|evidence| evidence.observed).collect()
    }

    fn notes_with_evidence(&self, fact: &str) -> Result<Vec<Note>, Unavailable> {
        let cache = self.cache();
        let index = cache.notes.get_or_init(|| NoteIndex::load(self.places)).as_ref().map_err(Unavailable::clone)?;
        let notes = index.0.get(fact).into_iter().flatten().filter_map(|file| read_note(self.places, file));
        Ok(notes.filter(|note| note.fact == fact && !note.evidence.is_empty()).collect())
    }

    fn failures_of(&self, note: &Note) -> Vec<Reason> {
        let cache = self.cache();
        let check = |evidence: &Evidence| {
            let root = match &evidence.root {
                Some(root) => cache.moves(self.places).present(root.as_ref(), evidence.observed.observed_at),
                None => &self.places.state,
            };
            Self { project: Project::at(root), ..self.clone() }.check_observed(&evidence.observed)
        };
        note.evidence.iter().filter_map(check).collect()
    }
}
