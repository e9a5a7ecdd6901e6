//! The files in `state/memory`: one for each note, and one for each fact that the notes add up to.

use std::collections::BTreeSet;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Record, Result};
use wb_store::{Lock, Places, atomic, document, read};

use crate::fact_set::FactSet;
use crate::{Id, Note};

/// A fact's file holds a statement, and those of the facts that it is related to.
pub const FACT_FILE_LIMIT: u64 = 16 << 20;

/// The markers whose facts were deleted, so that their transcripts don't bring them back.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Forgotten {
    pub notes: BTreeSet<Id>,
}

impl Record for Forgotten {
    const TYPE: &'static str = "memory.forgotten";
}

pub fn path(places: &Places, name: &str) -> PathBuf {
    places.state.join("memory").join(name)
}

pub fn note_path(places: &Places, id: &Id) -> PathBuf {
    path(places, &format!("notes/{id}.json"))
}

fn ids_in(places: &Places, folder: &str, suffix: &str) -> Result<Vec<Id>> {
    let names = read::names_in(&path(places, folder))?;
    Ok(names.iter().filter_map(|name| name.strip_suffix(suffix)?.parse().ok()).collect())
}

/// Every note that can be read. Each of the others adds a warning.
pub fn notes(places: &Places, warnings: &mut Vec<String>) -> Result<Vec<Note>> {
    let mut notes = Vec::new();
    for id in ids_in(places, "notes", ".json")? {
        let path = note_path(places, &id);
        let misnamed = || Error::new(ErrorCode::CorruptState, "it holds another note").within(path.display());
        match document::read::<Note>(&path) {
            Ok(Some(note)) if note.id != id => warnings.push(format!("a note is left out: {}", misnamed())),
            Ok(note) => notes.extend(note),
            Err(error) => warnings.push(format!("a note is left out: {error}")),
        }
    }
    Ok(notes)
}

pub fn forgotten(places: &Places) -> Result<Forgotten> {
    Ok(document::read(&path(places, "forgotten.json"))?.unwrap_or_default())
}

/// The facts' files that don't say what the fact set does, each with what it should say.
pub fn outdated_facts(places: &Places, fact_set: &FactSet) -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    // A note that has just been typed is masked in its own file, but not yet in the fact set.
    let purged = wb_source::secrets::purged::last_known();
    let files = fact_set.entries.iter().map(move |(id, entry)| {
        (places.state.join(id.file()), purged.masked(&fact_set.text_of(entry)).into_owned().into_bytes())
    });
    files.filter(|(path, text)| !read::bytes(path, FACT_FILE_LIMIT).is_ok_and(|present| present == *text))
}

/// Keeps every memory command waiting. Whoever writes an [`crate::ImportPlan`] holds it from before making the plan.
pub fn lock(places: &Places) -> Result<Lock> {
    Ok(Lock::acquire(&path(places, "lock"))?)
}

/// The right to write here. Read the notes only after taking it.
#[derive(Debug)]
pub struct Writer<'a> {
    pub places: &'a Places,
    _lock: Lock,
}

impl<'a> Writer<'a> {
    pub fn lock(places: &'a Places) -> Result<Self> {
        Ok(Self { places, _lock: lock(places)? })
    }

    pub fn put(&self, note: &Note) -> Result<()> {
        document::write(&note_path(self.places, &note.id), note)
    }

    pub fn delete(&self, note: &Id) -> Result<()> {
        Ok(atomic::remove(&note_path(self.places, note)).map(drop)?)
    }

    pub fn save_forgotten(&self, forgotten: &Forgotten) -> Result<()> {
        document::write(&path(self.places, "forgotten.json"), forgotten)
    }

    /// Makes the facts' files say what the fact set does. Every command does so first, which mends what a kill has left.
    pub fn publish(&self, fact_set: &FactSet) -> Result<()> {
        for (path, text) in outdated_facts(self.places, fact_set) {
            atomic::write(&path, &text)?;
        }
        for id in ids_in(self.places, "facts", ".md")?.iter().filter(|id| !fact_set.entries.contains_key(id)) {
            atomic::remove(&self.places.state.join(id.file()))?;
        }
        Ok(())
    }
}
