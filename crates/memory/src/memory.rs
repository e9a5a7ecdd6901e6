use std::path::Path;
use std::sync::Arc;

use wb_core::history::{Kind as MessageKind, Message, Role};
use wb_core::{Grade, Observed, RecordPath, Result, Validity};
use wb_history::{Filter, Freshness, History, Search};
use wb_source::ReadCache;
use wb_source::secrets::Blocklist;
use wb_store::{Config, Places};

use crate::book::{Book, Entry};
use crate::marker::{self, Marker};
use crate::shelf::{self, Writer};
use crate::{Citation, Evidence, Exhibit, Fact, Id, Note, fact, pins, uses};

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
        let book = self.read()?;
        self.describe(&book, &find_all(&book, ids)?)
    }

    /// The same, each with its evidence opened.
    pub fn show_evidence(&mut self, ids: &[String]) -> Result<Vec<(Fact, Vec<Exhibit>)>> {
        let book = self.read()?;
        let facts = self.describe(&book, &find_all(&book, ids)?)?;
        let open = |fact: Fact| {
            let evidence = distinct_evidence(&book.entries[&fact.id]);
            let exhibits = self.examine(&evidence, |index, citation, text| Exhibit {
                id: citation.source_ref,
                fact: fact.id.clone(),
                validity: citation.validity,
                message: citation.message,
                text: text.map(str::to_owned),
                root: self.tree.map(RecordPath::lossy).or_else(|| evidence[index].root.clone()),
                observed: evidence[index].observed.clone(),
            });
            (fact, exhibits)
        };
        Ok(facts.into_iter().map(open).collect())
    }

    /// The book, for a command that only reads. If the state can't be written, the answer is still right.
    pub(crate) fn read(&mut self) -> Result<Book> {
        let typed = self.typed_markers();
        if typed.is_empty() && !shelf::path(self.places, "").exists() {
            return Ok(Book::default());
        }
        let writer = Writer::lock(self.places);
        let (book, new) = self.merge(typed)?;
        if let Err(error) = writer.and_then(|writer| self.store(&writer, &book, &new)) {
            self.warnings.push(format!("the facts' files can't be brought up to date, so packets may lag: {error}"));
        }
        Ok(book)
    }

    /// The book, and the right to change it.
    pub(crate) fn write(&mut self) -> Result<(Writer<'a>, Book)> {
        let typed = self.typed_markers();
        let writer = Writer::lock(self.places)?;
        let (book, new) = self.merge(typed)?;
        self.store(&writer, &book, &new)?;
        Ok((writer, book))
    }

    /// The book with these markers in it, and those of them that are not stored yet.
    fn merge(&mut self, mut typed: Vec<Note>) -> Result<(Book, Vec<Note>)> {
        let mut notes = shelf::notes(self.places, &mut self.warnings)?;
        let mut known = shelf::forgotten(self.places).map(|forgotten| forgotten.notes).unwrap_or_else(|error| {
            self.warnings.push(format!("new markers are left out: {error}"));
            typed.clear();
            Default::default()
        });
        known.extend(notes.iter().map(|note| note.id.clone()));
        typed.retain(|note| known.insert(note.id.clone()));
        notes.extend(typed.iter().cloned());
        Ok((Book::of(notes), typed))
    }

    fn store(&self, writer: &Writer, book: &Book, new: &[Note]) -> Result<()> {
        new.iter().try_for_each(|note| writer.put(note))?;
        writer.publish(book)?;
        uses::note_packets(writer)
    }

    /// Tool output, injected text and what a model told a subagent are of other roles or kinds, so never count.
    fn typed_markers(&mut self) -> Vec<Note> {
        let filter = Filter { roles: vec![Role::User], ..Filter::default() };
        let found = self.with_history(|history| marked_messages(history, filter));
        let notes = found.and_then(|found| {
            let purged = Blocklist::load(self.places)?;
            let note_of = |message: &Message| {
                let mut note = Marker::parse(&message.text)?.into_note(message);
                note.statement = purged.masked(&note.statement).into_owned();
                Some(note)
            };
            Ok(found.iter().filter_map(note_of).collect())
        });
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
    pub(crate) fn describe(&mut self, book: &Book, ids: &[Id]) -> Result<Vec<Fact>> {
        let pins = pins::load_or_warn(self.places, &mut self.warnings);
        let uses = uses::tally(self.places, &mut self.warnings)?;
        let evidence: Vec<_> = ids.iter().map(|id| distinct_evidence(&book.entries[id])).collect();
        let mut citations = self.examine(&evidence.concat(), |_, citation, _| citation).into_iter();
        let now = wb_store::now();
        let describe = |(id, evidence): (&Id, &Vec<&Evidence>)| {
            let entry = &book.entries[id];
            let citations: Vec<_> = citations.by_ref().take(evidence.len()).collect();
            let text = book.text_of(entry);
            Fact {
                id: id.clone(),
                kind: entry.notes[0].kind,
                title: fact::title(id),
                statement: entry.statement().to_owned(),
                status: entry.status(),
                currentness: currentness(entry, evidence, &citations),
                verification: evidence.iter().map(|one| one.observed.grade()).min().unwrap_or(Grade::Unknown),
                evidence: citations,
                supersedes: entry.supersedes.iter().cloned().collect(),
                superseded_by: entry.superseded_by.iter().cloned().collect(),
                conflicts: entry.conflicts.iter().cloned().collect(),
                details: entry.details(),
                time: entry.time(),
                pinned: pins.iter().any(|pin| pin.fact == *id),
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
pub fn find_all(book: &Book, wanted: &[String]) -> Result<Vec<Id>> {
    let mut ids = Vec::new();
    for id in wanted.iter().map(|wanted| book.find(wanted)) {
        let id = id?;
        if !ids.contains(&id) {
            ids.push(id);
        }
    }
    Ok(ids)
}

pub fn distinct_evidence(entry: &Entry) -> Vec<&Evidence> {
    let mut distinct: Vec<&Evidence> = Vec::new();
    for evidence in entry.notes.iter().flat_map(|note| &note.evidence) {
        if !distinct.iter().any(|earlier| earlier.is_same(evidence)) {
            distinct.push(evidence);
        }
    }
    distinct
}

/// A note is as good as its worst evidence, and a fact as its best note.
fn currentness(entry: &Entry, evidence: &[&Evidence], citations: &[Citation]) -> Validity {
    let worst = |note: &Note| {
        let own = evidence.iter().zip(citations).filter(|(one, _)| note.evidence.iter().any(|own| own.is_same(one)));
        own.map(|(_, citation)| citation.validity).max()
    };
    // A note with no evidence must not hide that the evidence of the others has gone.
    entry.notes.iter().filter_map(worst).min().unwrap_or(Validity::Current)
}
