use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use wb_core::history::{Kind as MessageKind, Message, Role};
use wb_core::{Grade, Observed, Reason, RecordPath, Result, Validity};
use wb_history::{Filter, Freshness, History, Search};
use wb_source::{ReadCache, noted_facts};
use wb_store::{Config, Places};

use crate::fact_set::{FactEntry, FactSet};
use crate::marker::{self, Marker, TypedNote};
use crate::storage::{self, Writer};
use crate::{CheckedEvidence, Citation, Evidence, Fact, Id, Note, fact, pins, uses};

/// The operations on the user's facts. Each first takes in the markers that were typed since the last.
#[derive(Debug)]
pub struct Memory<'a> {
    pub(crate) places: &'a Places,
    pub(crate) config: &'a Config,
    /// `-C`'s folder, in which files are then checked.
    pub(crate) tree: Option<&'a Path>,
    pub(crate) cache: Arc<ReadCache>,
    /// What the user should be told about the answers, such as that a damaged note was left out.
    pub warnings: Vec<String>,
}

impl<'a> Memory<'a> {
    pub fn open(places: &'a Places, config: &'a Config) -> Self {
        Self { places, config, tree: None, cache: Arc::default(), warnings: Vec::new() }
    }

    #[must_use]
    pub fn in_tree(self, tree: Option<&'a Path>) -> Self {
        Self { tree, ..self }
    }

    /// The facts with these ids, or unique prefixes of them.
    pub fn show(&mut self, ids: &[String]) -> Result<Vec<Fact>> {
        let fact_set = self.read()?;
        self.describe(&fact_set, &find_all(&fact_set, ids)?)
    }

    /// The same, each with its evidence opened.
    pub fn show_evidence(&mut self, ids: &[String]) -> Result<Vec<(Fact, Vec<CheckedEvidence>)>> {
        let fact_set = self.read()?;
        let facts = self.describe(&fact_set, &find_all(&fact_set, ids)?)?;
        let open = |fact: Fact| {
            let opened = distinct_evidence(&fact_set.entries[&fact.id]).into_iter().zip(&fact.evidence);
            let opened = opened.map(|(evidence, citation)| CheckedEvidence {
                id: citation.source_ref.clone(),
                fact: fact.id.clone(),
                validity: citation.validity,
                message: citation.message.clone(),
                text: self.original_text(evidence),
                root: self.tree.map(RecordPath::lossy).or_else(|| self.root_of(evidence)),
                observed: evidence.observed.clone(),
            });
            let opened = opened.collect();
            (fact, opened)
        };
        Ok(facts.into_iter().map(open).collect())
    }

    /// The fact set, for a command that only reads. If the state can't be written, the answer is still right.
    pub(crate) fn read(&mut self) -> Result<FactSet> {
        let typed = self.typed_markers();
        if typed.is_empty() && !storage::path(self.places, "").exists() {
            return Ok(FactSet::default());
        }
        let writer = Writer::lock(self.places);
        let (fact_set, new) = self.merge(typed)?;
        if let Err(error) = writer.and_then(|writer| self.store(&writer, &fact_set, &new)) {
            self.warnings.push(format!("the facts' files can't be brought up to date, so packets may lag: {error}"));
        }
        Ok(fact_set)
    }

    /// The fact set, and the right to change it.
    pub(crate) fn write(&mut self) -> Result<(Writer<'a>, FactSet)> {
        let typed = self.typed_markers();
        let writer = Writer::lock(self.places)?;
        let (fact_set, new) = self.merge(typed)?;
        self.store(&writer, &fact_set, &new)?;
        Ok((writer, fact_set))
    }

    /// The fact set with these markers in it, and those of them that are not stored yet.
    fn merge(&mut self, mut typed: Vec<TypedNote>) -> Result<(FactSet, Vec<Note>)> {
        let mut notes = storage::notes(self.places, &mut self.warnings)?;
        let mut known = storage::forgotten(self.places).map(|forgotten| forgotten.notes).unwrap_or_else(|error| {
            self.warnings.push(format!("new markers are left out: {error}"));
            typed.clear();
            Default::default()
        });
        known.extend(notes.iter().map(|note| note.id.clone()));
        typed.retain(|typed| known.insert(typed.note.id.clone()));
        let typed = marker::tie_to_facts(typed, &notes);
        notes.extend(typed.iter().cloned());
        Ok((FactSet::of(notes), typed))
    }

    fn store(&self, writer: &Writer, fact_set: &FactSet, new: &[Note]) -> Result<()> {
        new.iter().try_for_each(|note| writer.put(note))?;
        writer.publish(fact_set)?;
        uses::note_packets(writer)
    }

    /// Tool output, injected text and what a model told a subagent are of other roles or kinds, so never count.
    fn typed_markers(&mut self) -> Vec<TypedNote> {
        let filter = Filter { roles: vec![Role::User], ..Filter::default() };
        let found = self.with_history(|history| marked_messages(history, filter));
        let note_of = |message: &Message| Some(Marker::parse(&message.text)?.into_note(message));
        let notes = found.map(|found| found.iter().filter_map(note_of).collect());
        notes.unwrap_or_else(|error| {
            self.warnings.push(format!("new markers are left out: {error}"));
            Vec::new()
        })
    }

    pub(crate) fn with_history<T>(&mut self, ask: impl FnOnce(&mut History) -> Result<T>) -> Result<T> {
        let mut history = History::open(self.places, self.config, Freshness::Current)?;
        let answer = ask(&mut history);
        self.warnings.append(&mut history.warnings);
        answer
    }

    /// Checks the evidence of these facts, all at once, and makes their records.
    pub(crate) fn describe(&mut self, fact_set: &FactSet, ids: &[Id]) -> Result<Vec<Fact>> {
        let pinned: HashSet<_> =
            pins::load_or_warn(self.places, &mut self.warnings).into_iter().map(|pin| pin.fact).collect();
        let uses = uses::tally(self.places, &mut self.warnings)?;
        let evidence: Vec<_> = ids.iter().map(|id| distinct_evidence(&fact_set.entries[id])).collect();
        let mut reasons = self.check_evidence(&evidence.concat()).into_iter();
        let now = wb_store::now();
        let describe = |(id, evidence): (&Id, &Vec<&Evidence>)| {
            let entry = &fact_set.entries[id];
            let reasons: Vec<_> = reasons.by_ref().take(evidence.len()).collect();
            let failures = failures_by_note(entry, evidence, &reasons);
            let text = fact_set.text_of(entry) + &noted_facts::warning(&failures).unwrap_or_default();
            Fact {
                id: id.clone(),
                kind: entry.notes[0].kind,
                title: fact::title(id),
                statement: entry.statement().to_owned(),
                status: entry.status(),
                currentness: currentness(&failures),
                verification: evidence.iter().map(|one| one.observed.grade()).min().unwrap_or(Grade::Unknown),
                evidence: evidence
                    .iter()
                    .zip(reasons)
                    .map(|(one, reason)| Citation::of(one.source(), reason))
                    .collect(),
                supersedes: entry.supersedes.iter().cloned().collect(),
                superseded_by: entry.superseded_by.iter().cloned().collect(),
                conflicts: entry.conflicts.iter().cloned().collect(),
                details: entry.details(),
                time: entry.time(),
                pinned: pinned.contains(id),
                uses: uses.get(id).map_or(0, |(count, _)| *count),
                last_used_at: uses.get(id).map(|(_, last)| *last),
                score: None,
                observed: Observed::file(id.source_ref(), now).of_text(&text),
                text,
            }
        };
        Ok(ids.iter().zip(&evidence).map(describe).collect())
    }
}

/// The text messages that may hold a marker, whole. The index finds them, so no other transcript is read.
pub fn marked_messages(history: &mut History, filter: Filter) -> Result<Vec<Message>> {
    let filter = Filter { kinds: vec![MessageKind::Text], ..filter };
    let mut messages = Vec::new();
    for kind in marker::KINDS {
        let phrase = Search::new(format!("\"memory {kind}\""));
        let hits = history.search(&Search { filter: filter.clone(), limit: None, whole: true, ..phrase })?;
        messages.extend(hits.into_iter().map(|hit| hit.message));
    }
    messages.sort_by(|a, b| a.id.cmp(&b.id));
    messages.dedup_by(|a, b| a.id == b.id);
    Ok(messages)
}

/// Each fact once, in the order given.
pub fn find_all(fact_set: &FactSet, wanted: &[String]) -> Result<Vec<Id>> {
    let mut ids = wanted.iter().map(|wanted| fact_set.find(wanted)).collect::<Result<Vec<_>>>()?;
    let mut seen = HashSet::new();
    ids.retain(|id| seen.insert(id.clone()));
    Ok(ids)
}

pub fn distinct_evidence(entry: &FactEntry) -> Vec<&Evidence> {
    let mut seen = HashSet::new();
    entry.notes.iter().flat_map(|note| &note.evidence).filter(|evidence| seen.insert(evidence.key())).collect()
}

/// What is wrong with each note's evidence. A note with none is left out: it must not hide that the others' has gone.
fn failures_by_note(entry: &FactEntry, evidence: &[&Evidence], reasons: &[Option<Reason>]) -> Vec<Vec<Reason>> {
    let reason_of: HashMap<_, _> = evidence.iter().map(|one| one.key()).zip(reasons).collect();
    let failures = |note: &Note| note.evidence.iter().filter_map(|one| reason_of[&one.key()].clone()).collect();
    entry.notes.iter().filter(|note| !note.evidence.is_empty()).map(failures).collect()
}

/// A note is as good as its worst evidence, and a fact as its best note.
fn currentness(failures_by_note: &[Vec<Reason>]) -> Validity {
    let worst = |failures: &Vec<Reason>| failures.iter().map(|reason| reason.validity).max();
    failures_by_note.iter().map(worst).min().flatten().unwrap_or(Validity::Current)
}
