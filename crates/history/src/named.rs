//! Finds sessions by their names, which are often all that a person remembers of them.

use std::collections::HashSet;

use wb_core::Result;
use wb_core::history::{Kind, Role};

use crate::index::{FileId, IndexedMessage, Reader, Tier};
use crate::query::{Clause, Query};
use crate::rank::{Candidate, Order, score_in_tier};
use crate::{Filter, History};

impl History<'_> {
    /// Adds the first prompt of each session that has no hit yet, but whose name has all of the query's words. It
    /// ranks below what was said, and above everything else.
    pub(crate) fn add_named_sessions(
        &self,
        winners: &mut Vec<Candidate>,
        query: &Query,
        filter: &Filter,
        limit: usize,
        order: Order,
    ) -> Result<()> {
        let score = score_in_tier(Tier::Said, 0.0);
        let is_full = order == Order::Relevance && winners.len() >= limit && winners.iter().all(|it| it.score > score);
        if is_full || query.is_empty() || filter.concerns_messages() {
            return Ok(());
        }
        let mut named = self.session_names()?;
        named.retain(|(_, name)| has_all_words(name, query));
        if named.is_empty() {
            return Ok(());
        }
        let session_of = |file: FileId| Ok(self.catalogue.slot(file)?.session);
        let mut shown = winners.iter().map(|it| session_of(it.message.file)).collect::<Result<HashSet<_>>>()?;
        let is_admitted = filter.admitted_files(&self.catalogue)?;
        let files: HashSet<FileId> = named.iter().map(|(file, _)| *file).filter(|file| is_admitted(*file)).collect();
        let reader = Reader::open(&self.catalogue)?;
        for runs in reader.runs(|file| files.contains(&file)).chunk_by(|a, b| a.file == b.file) {
            let numbers = runs.iter().flat_map(|run| run.start..run.start + run.length);
            if let Some(message) = opening(&reader, numbers, filter)?
                && shown.insert(session_of(message.file)?)
            {
                winners.push(Candidate { message, score });
            }
        }
        winners.sort_by(|a, b| a.compare(b, order));
        winners.truncate(limit);
        Ok(())
    }
}

/// The first prompt among these messages that passes the filter, or else the first message that does.
fn opening(reader: &Reader<'_>, numbers: impl Iterator<Item = u32>, filter: &Filter) -> Result<Option<IndexedMessage>> {
    let mut first = None;
    for number in numbers {
        let Some(message) = filter.admitted_message(reader, number)? else { continue };
        if (message.role, message.kind) == (Role::User, Kind::Text) && !message.inherited {
            return Ok(Some(message));
        }
        first.get_or_insert(message);
    }
    Ok(first)
}

fn has_all_words(name: &str, query: &Query) -> bool {
    // Cutting a name into words is slow beside this test, which nearly all names fail.
    let lower_case = name.to_ascii_lowercase();
    let may_match = |clause: &Clause| {
        clause.spellings.iter().any(|phrase| phrase.words.iter().all(|(_, word)| lower_case.contains(word)))
    };
    if name.is_ascii() && !query.clauses.iter().all(may_match) {
        return false;
    }
    let matched: HashSet<usize> = query.matches(name).into_iter().map(|(clause, _)| clause).collect();
    (0..query.clauses.len()).all(|clause| matched.contains(&clause))
}
