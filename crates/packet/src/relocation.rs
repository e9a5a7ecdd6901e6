//! Where a cited range is to be taken from once it no longer holds: by the user's word, or by a guess.

use std::collections::HashSet;
use std::str::FromStr;

use wb_core::{Error, ErrorCode, LineRange, Result};
use wb_source::{Content, Unavailable};

use crate::follow::follow;
use crate::render::title_of;
use crate::sources::{Tree, had_copies};
use crate::{Entry, Item};

/// The user's word on where a range is now, written `src/a.rs:40-42=57-59`.
#[derive(Clone, Debug)]
pub struct Relocation {
    /// The range's title in the packet.
    was: String,
    now: LineRange,
}

impl FromStr for Relocation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let usage = || Error::new(ErrorCode::Usage, "write it like src/a.rs:40-42=57-59");
        let (was, now) = text.rsplit_once('=').ok_or_else(usage)?;
        Ok(Self { was: was.to_owned(), now: now.parse()? })
    }
}

impl Relocation {
    fn index_among(&self, entries: &[Entry]) -> Result<usize> {
        let is_named = |entry: &Entry| entry.has_lines() && title_of(&entry.source_ref) == self.was;
        entries.iter().position(is_named).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("there is no range {} to move", self.was))
                .with_hint("write it as `wb-packet check` does")
        })
    }

    fn new_lines(&self, tree: &Tree, entry: &Entry) -> Result<Content> {
        let source = entry.source_ref.with_fragment(self.now);
        let read = tree.resolver_for(entry.root.as_ref()).and_then(|resolver| resolver.read(&source));
        let lines = read.map_err(|cause| cause.into_error(&source))?;
        if lines.surroundings.is_none() {
            return Err(Error::new(ErrorCode::BadRange, format!("there is no {}", title_of(&source)))
                .with_hint("give lines that the file has"));
        }
        Ok(lines)
    }
}

/// Points the entries that the user has named at their new lines, and gives their indexes.
pub(crate) fn relocate(tree: &Tree, entries: &mut [Entry], relocations: &[Relocation]) -> Result<Vec<usize>> {
    // All are looked up first, because one may move to the line numbers that another had.
    let indexes = relocations.iter().map(|relocation| relocation.index_among(entries)).collect::<Result<Vec<_>>>()?;
    for (relocation, index) in relocations.iter().zip(&indexes) {
        let entry = &mut entries[*index];
        *entry = entry.clone().citing(relocation.new_lines(tree, entry)?);
    }
    Ok(indexes)
}

/// What an item's lines have most likely become, if they were edited and something is left of their `old` text.
pub(crate) fn edited_lines(tree: &Tree, item: &Item, old: &str) -> Option<Content> {
    item.probe?;
    let resolver = tree.resolver_for(item.root.as_ref()).ok()?;
    let was = item.source_ref.lines().ok()??;
    let whole_file = || resolver.read(&item.source_ref.without_fragment()).ok();
    let range = match resolver.read_wanted(&item.wanted()) {
        Ok(now) if now.fingerprint == item.fingerprint => return None,
        Ok(_) if item.surroundings.is_none() => follow(old, was, whole_file()?.text()?)?,
        Ok(place) => {
            let above = place.source_ref.lines().ok()??.first() - 1;
            let within = follow(old, was, place.text()?)?;
            LineRange::new(above + within.first(), above + within.last())?
        }
        // Nothing is in their place. They may have been moved as well as edited, unless a copy could pass for them.
        Err(Unavailable::LinesLost(copies)) if copies.is_empty() && !had_copies(item.surroundings.as_deref()) => {
            let file = whole_file()?;
            follow(old, was, file.text()?)
                .filter(|range| is_mostly_kept(old, *range, file.text().unwrap_or_default()))?
        }
        Err(_) => return None,
    };
    resolver.read(&item.source_ref.with_fragment(range)).ok()
}

/// Whether over half of the `old` lines that have words are in this range of the file.
fn is_mostly_kept(old: &str, range: LineRange, file: &str) -> bool {
    let there: HashSet<_> = file.lines().skip(range.first() - 1).take(range.count()).map(str::trim).collect();
    let worded: Vec<_> = old.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric)).collect();
    worded.iter().filter(|line| there.contains(*line)).count() * 2 > worded.len()
}
