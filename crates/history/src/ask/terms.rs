//! Finds where each of a question's terms occurs, and corrects those that occur nowhere.

use std::collections::HashSet;

use rayon::prelude::*;
use wb_core::Result;
use wb_core::words::{self, Forms};

use super::question::{Question, Spelling};
use crate::index::{FileId, MessageNumber, Occurrence, Reader, Tier, WordEntries};

/// Where one term is.
#[derive(Debug, Default)]
pub struct FoundTerm {
    pub entries: WordEntries,
    pub occurrences: Vec<Occurrence>,
    /// The files whose session has it in its name.
    pub named_files: Vec<FileId>,
}

/// One for each of the question's terms, which it may correct. `names` are those of the sessions, by file.
pub fn find(reader: &Reader<'_>, question: &mut Question, names: &[(FileId, String)]) -> Result<Vec<FoundTerm>> {
    let mut found: Vec<FoundTerm> = question.terms.iter().map(|_| FoundTerm::default()).collect();
    find_in_names(question, names, &mut found);
    let find_or_correct = |(index, term): (usize, &mut FoundTerm)| {
        let named_files = std::mem::take(&mut term.named_files);
        *term = FoundTerm { named_files, ..find_spelling(reader, &question.terms[index].spelling)? };
        correct(reader, question.correctable_word(index), term)
    };
    let corrections: Vec<_> = found.par_iter_mut().enumerate().map(find_or_correct).collect::<Result<_>>()?;
    let any_corrected = corrections.iter().any(Option::is_some);
    for (term, correction) in question.terms.iter_mut().zip(corrections) {
        correction.into_iter().for_each(|word| term.correct_to(word));
    }
    if any_corrected {
        find_in_names(question, names, &mut found);
    }
    Ok(found)
}

/// If a term was not found, adds the places of the word that `typed` most likely stands for, and gives that word.
fn correct(reader: &Reader<'_>, typed: Option<&str>, term: &mut FoundTerm) -> Result<Option<String>> {
    // An agent's call of `ask` is in its transcript before it is answered, so our own echo makes no word known.
    let is_known = !term.named_files.is_empty() || term.occurrences.iter().any(|it| it.tier != Tier::Echo);
    let Some(typed) = typed.filter(|_| !is_known) else { return Ok(None) };
    let Some(word) = nearest_word(reader, typed)? else { return Ok(None) };
    term.entries.add(reader.entries_of_forms(&word, &Forms::of(&word))?);
    term.occurrences = reader.occurrences(&term.entries)?;
    Ok(Some(word))
}

fn find_spelling(reader: &Reader<'_>, spelling: &Spelling) -> Result<FoundTerm> {
    let entries = match spelling {
        Spelling::Word(word, forms) => reader.entries_of_forms(word, forms)?,
        Spelling::Prefix(start) => reader.entries_starting_with(start, start, |_| true)?,
        Spelling::Pair(first, second) => {
            return Ok(FoundTerm { occurrences: find_pair(reader, first, second)?, ..FoundTerm::default() });
        }
    };
    Ok(FoundTerm { occurrences: reader.occurrences(&entries)?, entries, named_files: Vec::new() })
}

/// The index holds single characters, so a pair is found by their positions.
fn find_pair(reader: &Reader<'_>, first: &str, second: &str) -> Result<Vec<Occurrence>> {
    let first = reader.entries_of(first)?;
    let second = reader.entries_of(second)?;
    let has_second: HashSet<_> = reader.occurrences(&second)?.iter().map(|it| it.message).collect();
    let mut holders = reader.occurrences(&first)?;
    holders.retain(|holder| has_second.contains(&holder.message));
    holders.sort_unstable_by_key(|holder| holder.message);

    let messages: Vec<_> = holders.iter().map(|holder| (holder.message, holder.tier)).collect();
    let counts = count_successions(&reader.positions(&first, &messages)?, &reader.positions(&second, &messages)?, 1);
    let with_count = |(message, count)| {
        let holder = holders[holders.binary_search_by_key(&message, |holder| holder.message).ok()?];
        let count = Occurrence::capped(count);
        Some(Occurrence { count, count_as_typed: count, ..holder })
    };
    Ok(counts.into_iter().filter_map(with_count).collect())
}

/// For each message, how often a position of `second` comes right after one of `first`, or `distance` after it. Both
/// must be sorted.
pub fn count_successions(
    first: &[(MessageNumber, u32)],
    second: &[(MessageNumber, u32)],
    distance: u32,
) -> Vec<(MessageNumber, u32)> {
    let mut counts: Vec<(MessageNumber, u32)> = Vec::new();
    for &(message, position) in second {
        let follows_by =
            |step| position.checked_sub(step).is_some_and(|at| first.binary_search(&(message, at)).is_ok());
        if follows_by(1) || (distance > 1 && follows_by(distance)) {
            match counts.last_mut() {
                Some((last, count)) if *last == message => *count += 1,
                _ => counts.push((message, 1)),
            }
        }
    }
    counts
}

fn find_in_names(question: &Question, names: &[(FileId, String)], found: &mut [FoundTerm]) {
    found.iter_mut().for_each(|term| term.named_files.clear());
    for (file, name) in names {
        for (term, _) in question.matches(name) {
            if found[term].named_files.last() != Some(file) {
                found[term].named_files.push(*file);
            }
        }
    }
}

/// A mistyped plural may be two edits from a word that only occurs in the singular. A stop word is no use as a term.
fn nearest_word(reader: &Reader<'_>, typed: &str) -> Result<Option<String>> {
    let singular = typed.strip_suffix('s').filter(|singular| singular.chars().count() > 5);
    let nearest = match (reader.nearest_word(typed)?, singular) {
        (None, Some(singular)) => reader.nearest_word(singular)?,
        (nearest, _) => nearest,
    };
    Ok(nearest.filter(|word| !words::is_stop_word(word)))
}
