//! Notes and pins, on their way to another machine.

use std::collections::HashMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Result};
use wb_store::{Places, document};

use crate::fact_set::FactSet;
use crate::spelling::folded;
use crate::{Id, Note, Pin, note, pins, storage};

/// It holds the refs and fingerprints of transcripts and files, but none of their text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Portable {
    pub notes: Vec<Note>,
    pub pins: Vec<Pin>,
}

/// What an import adds. The caller writes it, as a part of its own transaction.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ImportPlan {
    pub new_notes: usize,
    pub new_pins: usize,
    /// The notes and pins that are here already.
    pub same: usize,
    /// Why it must not be carried out.
    pub conflicts: Vec<String>,
    /// Each file that changes, with its whole new content.
    pub files: Vec<(PathBuf, Vec<u8>)>,
}

/// Every note and pin. A note that can't be read is an error, so that no export is silently short.
pub fn export(places: &Places) -> Result<Portable> {
    let mut damage = Vec::new();
    let notes = storage::notes(places, &mut damage)?;
    match damage.first() {
        Some(damage) => Err(Error::new(ErrorCode::CorruptState, damage).with_hint("restore the file, or move it away")),
        None => Ok(Portable { notes, pins: pins::load(places)? }),
    }
}

/// Writes nothing.
pub fn preview_import(places: &Places, incoming: &Portable) -> Result<ImportPlan> {
    let mut here = export(places)?;
    let mut plan = ImportPlan::default();
    let mut index_of: HashMap<Id, usize> = here.notes.iter().map(|note| note.id.clone()).zip(0..).collect();
    // `-d` on one machine and `-D` on another each take the id of the lower-case statement.
    let statements: HashMap<_, _> = here.notes.iter().map(|own| (own.fact.clone(), folded(&own.statement))).collect();
    let is_other_spelling = |note: &Note| {
        let theirs = folded(&note.statement);
        statements.get(&note.fact).is_some_and(|ours| *ours != theirs && ours.to_lowercase() == theirs.to_lowercase())
    };
    for note in &incoming.notes {
        match index_of.get(&note.id).map(|index| &here.notes[*index]) {
            _ if note::statement(&note.statement).as_ref() != Ok(&note.statement) => {
                plan.conflicts.push(format!("the statement of note {} is empty, too long or not one line", note.id));
            }
            Some(own) if Id::of_statement(&own.statement) == Id::of_statement(&note.statement) => plan.same += 1,
            Some(_) => plan.conflicts.push(format!("note {} says something else here", note.id)),
            None if is_other_spelling(note) => {
                plan.conflicts.push(format!("the fact {} is written in another case here", note.fact));
            }
            None => {
                index_of.insert(note.id.clone(), here.notes.len());
                here.notes.push(note.clone());
                plan.files.push((storage::note_path(places, &note.id), document::to_line(note)?));
                plan.new_notes += 1;
            }
        }
    }
    let fact_set = FactSet::of(here.notes);
    plan.files.extend(storage::outdated_facts(places, &fact_set));
    for pin in &incoming.pins {
        if here.pins.contains(pin) {
            plan.same += 1;
        } else if fact_set.entries.contains_key(&pin.fact) {
            here.pins.push(pin.clone());
            plan.new_pins += 1;
        } else {
            plan.conflicts.push(format!("{} is pinned, but there is no such fact", pin.fact));
        }
    }
    if plan.new_pins > 0 {
        plan.files.push((pins::path(places), document::to_line(&pins::Pins { pins: here.pins })?));
    }
    Ok(plan)
}
