//! The operations that change what is remembered.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Grade, Observed, Record, RecordPath, Result, Scheme, SourceRef};
use wb_source::threads;

use crate::fact_ids::FactIds;
use crate::fact_set::FactSet;
use crate::memory::find_all;
use crate::spelling::one_line;
use crate::uses::{self, How};
use crate::{Details, Evidence, Fact, Id, Kind, Memory, Note, Pin, Status, note, pins, storage};

/// A note to be.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub statement: String,
    pub evidence: Vec<Evidence>,
    /// Facts, by their ids or unique prefixes.
    pub supersedes: Vec<String>,
    pub conflicts: Vec<String>,
    pub tags: Vec<String>,
    /// The project that it is tied to.
    pub project: Option<RecordPath>,
}

/// A fact that was deleted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Removal {
    pub id: Id,
    pub statement: String,
    pub observed: Observed,
}

impl Record for Removal {
    const TYPE: &'static str = "memory.removed";
}

impl Memory<'_> {
    /// Stores the notes, and gives their facts. Saying the same again, on the same evidence, adds nothing.
    pub fn note(&mut self, drafts: Vec<Draft>) -> Result<Vec<Fact>> {
        let (writer, before) = self.write()?;
        let mut facts = FactIds::of(before.notes());
        let said: Vec<_> = drafts.iter().map(|draft| one_line(&draft.statement)).collect();
        let new = drafts.into_iter().map(|draft| draft.into_note(&before, &mut facts)).collect::<Result<Vec<_>>>()?;
        new.iter().try_for_each(|note| writer.put(note))?;
        let older = before.notes().filter(|old| new.iter().all(|note| note.id != old.id));
        let fact_set = FactSet::of(older.chain(&new).cloned().collect());
        writer.publish(&fact_set).map_err(|error| error.within("the note is stored, but packets don't show it yet"))?;
        drop(writer);

        let pins = pins::load_or_warn(self.places, &mut self.warnings);
        for (note, said) in new.iter().zip(said) {
            let fact = note.fact.clone();
            if fact_set.entries[&fact].statement() != said {
                let stored = fact_set.entries[&fact].statement();
                self.warnings
                    .push(format!("this is taken for {fact}, \"{stored}\"; where case matters, use `backticks`"));
            }
            if let Some(successor) = fact_set.entries[&fact].superseded_by.first() {
                self.warnings
                    .push(format!("{fact} is still superseded; add `--supersedes {successor}` to bring it back"));
            }
            let is_pinned = |id: &Id| pins.iter().any(|pin| pin.fact == *id);
            if let Some(old) = note.supersedes.iter().find(|old| is_pinned(old) && !is_pinned(&fact)) {
                self.warnings
                    .push(format!("{old} was pinned, and is left out from now on; `wb-memory pin {fact}` pins this"));
            }
        }
        let ids: Vec<_> = new.iter().map(|note| note.fact.to_string()).collect();
        self.describe(&fact_set, &find_all(&fact_set, &ids)?)
    }

    /// Records that these facts were relied on.
    pub fn record_use(&mut self, ids: &[String]) -> Result<Vec<Fact>> {
        let (writer, fact_set) = self.write()?;
        let ids = find_unsuperseded(&fact_set, ids)?;
        uses::add(&writer, &ids, How::Use)?;
        drop(writer);
        self.describe(&fact_set, &ids)
    }

    /// Pins facts for one thread, given by its slug or a prefix, or with `None` for all.
    pub fn pin(&mut self, ids: &[String], thread: Option<&str>) -> Result<Vec<Fact>> {
        let thread = thread.map(|wanted| threads::find(self.places, wanted)).transpose()?;
        let (writer, fact_set) = self.write()?;
        let ids = find_unsuperseded(&fact_set, ids)?;
        let mut pins = pins::load(self.places)?;
        let pin_of = |id: &Id| Pin { fact: id.clone(), thread: thread.clone() };
        let new: Vec<_> = ids.iter().filter(|id| !pins.contains(&pin_of(id))).cloned().collect();
        pins.extend(new.iter().map(pin_of));
        pins::save(&writer, pins)?;
        uses::add(&writer, &new, How::Pin)?;
        drop(writer);
        self.describe(&fact_set, &ids)
    }

    /// Takes away the pins of these facts for one thread, or with `None` all their pins.
    pub fn unpin(&mut self, ids: &[String], thread: Option<&str>) -> Result<Vec<Fact>> {
        let (writer, fact_set) = self.write()?;
        let ids = find_all(&fact_set, ids)?;
        let mut pins = pins::load(self.places)?;
        // A pin may have outlived its thread.
        let has_pins = |slug: &str| pins.iter().any(|pin| pin.thread.as_deref() == Some(slug));
        let find =
            |wanted: &str| if has_pins(wanted) { Ok(wanted.to_owned()) } else { threads::find(self.places, wanted) };
        let thread = thread.map(find).transpose()?;
        pins.retain(|pin| !ids.contains(&pin.fact) || (thread.is_some() && pin.thread != thread));
        pins::save(&writer, pins)?;
        drop(writer);
        self.describe(&fact_set, &ids)
    }

    /// Deletes facts, with all their notes and pins. What they superseded holds again.
    pub fn remove(&mut self, ids: &[String]) -> Result<Vec<Removal>> {
        let (writer, fact_set) = self.write()?;
        let ids = find_all(&fact_set, ids)?;
        let (deleted, kept): (Vec<_>, Vec<_>) = fact_set.notes().partition(|note| ids.contains(&note.fact));

        let mut pins = pins::load(self.places)?;
        pins.retain(|pin| !ids.contains(&pin.fact));
        pins::save(&writer, pins)?;
        if deleted.iter().any(|note| note.marker) {
            let mut forgotten = storage::forgotten(self.places)?;
            forgotten.notes.extend(deleted.iter().filter(|note| note.marker).map(|note| note.id.clone()));
            writer.save_forgotten(&forgotten)?;
        }
        deleted.iter().try_for_each(|note| writer.delete(&note.id))?;
        let after = FactSet::of(kept.into_iter().cloned().collect());
        writer.publish(&after)?;

        let is_superseded = |fact_set: &FactSet, id: &Id| fact_set.entries[id].status() == Status::Superseded;
        let revived = after.entries.iter().filter(|(id, _)| is_superseded(&fact_set, id) && !is_superseded(&after, id));
        self.warnings.extend(revived.map(|(id, entry)| format!("{id} is no longer superseded: {}", entry.statement())));
        let removal = |id: Id| {
            let source = SourceRef::new(Scheme::Event, format!("memory/rm/{id}"));
            let observed = Observed::process(Grade::Observed, source, wb_store::now());
            Removal { statement: fact_set.entries[&id].statement().to_owned(), id, observed }
        };
        Ok(ids.into_iter().map(removal).collect())
    }
}

/// The facts with these ids, unless one of them is superseded.
fn find_unsuperseded(fact_set: &FactSet, wanted: &[String]) -> Result<Vec<Id>> {
    let ids = find_all(fact_set, wanted)?;
    match ids.iter().find_map(|id| Some((id, fact_set.entries[id].superseded_by.first()?))) {
        None => Ok(ids),
        Some((id, successor)) => {
            Err(Error::refused(ErrorCode::Superseded, format!("{id} is superseded by {successor}"))
                .with_hint(format!("see `wb-memory show {successor}`")))
        }
    }
}

impl Draft {
    fn into_note(mut self, fact_set: &FactSet, facts: &mut FactIds) -> Result<Note> {
        let statement = note::statement(&self.statement)?;
        let fact = facts.assign(&statement);
        let supersedes = find_all(fact_set, &self.supersedes)?;
        let conflicts = find_all(fact_set, &self.conflicts)?;
        let related: Vec<_> = supersedes.iter().chain(&conflicts).collect();
        if related.contains(&&fact) {
            return Err(Error::new(ErrorCode::Usage, format!("this is the statement of {fact} itself"))
                .with_hint("say what holds instead"));
        }
        // This very note changes those facts' files, so as evidence they would be stale from the start.
        self.evidence.retain(|one| Id::cited_by(one.source()).is_none_or(|id| id != fact && !related.contains(&&id)));

        let tags: Vec<_> = self.tags.iter().map(|tag| one_line(tag)).filter(|tag| !tag.is_empty()).collect();
        let words = |ids: &[Id]| ids.iter().map(Id::as_str).collect::<String>();
        let mut identity = [fact.to_string(), words(&supersedes), words(&conflicts), tags.join(",")].join("\n");
        for Observed { source_ref, fingerprint, .. } in self.evidence.iter().map(|one| &one.observed) {
            identity.extend([format!("\n{source_ref} "), fingerprint.map(|hash| hash.hex()).unwrap_or_default()]);
        }
        identity.extend(self.project.iter().map(|project| format!("\nin {project}")));
        // It must come after what it corrects, even if the clock has stepped back.
        let times =
            related.into_iter().chain([&fact]).filter_map(|id| fact_set.entries.get(id)).map(|entry| entry.time());
        let after = times.max().map(|time| time.plus(std::time::Duration::from_millis(1)));
        Ok(Note {
            id: Id::of(&identity),
            kind: Kind::Fact,
            statement: fact_set.entries.get(&fact).map_or(statement, |entry| entry.statement().to_owned()),
            fact,
            time: after.map_or_else(wb_store::now, |after| after.max(wb_store::now())),
            marker: false,
            supersedes,
            conflicts,
            details: Details { tags, projects: Vec::from_iter(self.project), ..Details::default() },
            evidence: self.evidence,
        })
    }
}
