//! What the notes add up to. It is pure, and does not depend on whether any evidence still holds: transcripts are
//! deleted in time, and that must not bring back a fact that the user has corrected.

use std::collections::{BTreeMap, BTreeSet};

use wb_core::{Result, Time, by_prefix};

use crate::{Details, Id, Note, Status, ties};

/// How a line of a fact's file begins once the fact no longer holds. Its statement is always the first line.
pub const SUPERSEDED: &str = "\nThis no longer holds. Superseded by: ";
const CONFLICTS: &str = "\nThis is disputed. It conflicts with: ";

#[derive(Clone, Debug, Default)]
pub struct FactSet {
    pub entries: BTreeMap<Id, FactEntry>,
}

/// One fact: its notes and its relations.
#[derive(Clone, Debug, Default)]
pub struct FactEntry {
    /// Oldest first, and never none.
    pub notes: Vec<Note>,
    pub supersedes: BTreeSet<Id>,
    pub superseded_by: BTreeSet<Id>,
    pub conflicts: BTreeSet<Id>,
}

impl FactEntry {
    /// As it was first spelt, so that saying it again changes no packet.
    pub fn statement(&self) -> &str {
        &self.notes[0].statement
    }

    pub fn time(&self) -> Time {
        self.notes[self.notes.len() - 1].time
    }

    pub fn status(&self) -> Status {
        match (self.superseded_by.is_empty(), self.conflicts.is_empty()) {
            (false, _) => Status::Superseded,
            (true, false) => Status::Conflicting,
            (true, true) => Status::Active,
        }
    }

    pub fn details(&self) -> Details {
        let mut details = Details::default();
        self.notes.iter().for_each(|note| details.absorb(&note.details));
        details
    }
}

impl FactSet {
    pub fn of(mut notes: Vec<Note>) -> Self {
        notes.sort_by(|a, b| (a.time, &a.id).cmp(&(b.time, &b.id)));
        let relations: Vec<_> =
            notes.iter().map(|note| (note.fact.clone(), note.supersedes.clone(), note.conflicts.clone())).collect();
        let mut fact_set = Self::default();
        for note in notes {
            fact_set.entries.entry(note.fact.clone()).or_default().notes.push(note);
        }
        for (fact, superseded, _) in &relations {
            fact_set.supersede(fact, superseded);
        }
        for (fact, _, conflicting) in &relations {
            fact_set.mark_conflicts(fact, conflicting);
        }
        fact_set
    }

    fn supersede(&mut self, fact: &Id, targets: &[Id]) {
        let targets = self.others(fact, targets);
        // A fact that supersedes another holds again, even if it was superseded before: people change their minds back.
        if !targets.is_empty() {
            for successor in std::mem::take(&mut self.entry(fact).superseded_by) {
                self.entry(&successor).supersedes.remove(fact);
            }
        }
        for target in targets {
            self.entry(&target).superseded_by.insert(fact.clone());
            self.entry(fact).supersedes.insert(target);
        }
    }

    /// Superseding either side settles a conflict, so this comes after all of that.
    fn mark_conflicts(&mut self, fact: &Id, targets: &[Id]) {
        for target in self.others(fact, targets) {
            if [fact, &target].iter().all(|id| self.entries[id].superseded_by.is_empty()) {
                self.entry(&target).conflicts.insert(fact.clone());
                self.entry(fact).conflicts.insert(target);
            }
        }
    }

    fn others(&self, fact: &Id, targets: &[Id]) -> Vec<Id> {
        targets.iter().filter(|target| *target != fact && self.entries.contains_key(target)).cloned().collect()
    }

    fn entry(&mut self, id: &Id) -> &mut FactEntry {
        self.entries.entry(id.clone()).or_default()
    }

    pub fn notes(&self) -> impl Iterator<Item = &Note> {
        self.entries.values().flat_map(|entry| &entry.notes)
    }

    /// The fact whose id is `wanted` or starts with it.
    pub fn find(&self, wanted: &str) -> Result<Id> {
        if let Some(whole) = wanted.parse().ok().filter(|id| self.entries.contains_key(id)) {
            return Ok(whole);
        }
        by_prefix(wanted, "fact", self.entries.keys(), ToString::to_string)
            .cloned()
            .map_err(|error| error.or_hint("`wb-memory search --all` shows every fact"))
    }

    /// The whole of a fact's file: its statement, the facts that supersede or dispute it, and its projects.
    pub fn text_of(&self, entry: &FactEntry) -> String {
        let lines = |opening: &str, ids: &BTreeSet<Id>| -> String {
            ids.iter().flat_map(|id| [opening, self.entries[id].statement()]).collect()
        };
        let relations = lines(SUPERSEDED, &entry.superseded_by) + &lines(CONFLICTS, &entry.conflicts);
        [entry.statement(), &relations, &ties::lines(&entry.details().projects)].concat()
    }
}
