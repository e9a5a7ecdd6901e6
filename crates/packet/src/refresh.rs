//! Freezing the same selection anew.

use std::collections::HashSet;
use std::str::FromStr;

use wb_core::{Error, ErrorCode, LineRange, Result, SourceRef};
use wb_source::{Content, Unavailable};

use crate::follow::follow;
use crate::freeze::had_copies;
use crate::render::title_of;
use crate::sources::Tree;
use crate::{Cause, Entry, Frozen, Glob, Held, Item, Located, Notice, Packets, Request, Rules, Secrets, State, Trim};

/// Options given on this command line. Those that are absent stay as the packet had them.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub task: Option<String>,
    pub budget: Option<usize>,
    pub trim: Option<Trim>,
    pub max_bytes: Option<u64>,
    pub redact: bool,
    /// A grant is never inherited.
    pub secrets: Secrets,
    pub snapshot: bool,
    pub prune: bool,
    pub keep: Option<bool>,
    pub relocations: Vec<Relocation>,
}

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
    /// Points the entry that it names at its new lines.
    pub(crate) fn apply(&self, tree: &Tree, entries: &mut [Entry]) -> Result<()> {
        let is_named = |entry: &&mut Entry| entry.has_lines() && title_of(&entry.source_ref) == self.was;
        let entry = entries.iter_mut().find(is_named).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("there is no range {} to move", self.was))
                .with_hint("write it as `wb-packet check` does")
        })?;
        let source = entry.source_ref.with_fragment(self.now);
        let read = tree.resolver_for(entry.root.as_ref()).and_then(|resolver| resolver.read(&source));
        let lines = read.map_err(|cause| cause.into_error(&source))?;
        if lines.surroundings.is_none() {
            return Err(Error::new(ErrorCode::BadRange, format!("there is no {}", title_of(&source)))
                .with_hint("give lines that the file has"));
        }
        *entry = entry.clone().citing(lines);
        Ok(())
    }
}

impl Overrides {
    pub fn apply(self, request: Request) -> Request {
        let old = request.rules;
        let rules = Rules {
            budget: self.budget.or(old.budget),
            trim: self.trim.unwrap_or(old.trim),
            max_bytes: self.max_bytes.or(old.max_bytes),
            redact: self.redact || (old.redact && self.secrets == Secrets::Refuse),
            outside: old.outside,
        };
        let Self { secrets, snapshot, prune, keep, .. } = self;
        Request { task: self.task.or(request.task), rules, secrets, snapshot, prune, keep, ..request }
    }
}

impl Packets<'_> {
    /// Freezes a packet's selection from its sources as they are now, in the tree where it is checked.
    /// The caller must then [record it as current](Self::record_as_current).
    pub(crate) fn refresh(&self, located: &Located, overrides: Overrides) -> Result<Frozen> {
        let packet = located.load()?;
        let manifest = &packet.manifest;
        let tree = self.tree_of(located, manifest)?;
        let mut entries: Vec<_> = packet.items().map(|(item, text)| entry_of(item, text)).collect();
        overrides.relocations.iter().try_for_each(|relocation| relocation.apply(&tree, &mut entries))?;
        let mut guesses = Vec::new();
        for ((item, text), entry) in packet.items().zip(&mut entries) {
            let is_relocated = entry.source_ref != item.source_ref || entry.surroundings != item.surroundings;
            if let Some(now) = text.filter(|_| !is_relocated).and_then(|text| edited_lines(&tree, item, text)) {
                guesses.push(Notice::Guessed { was: item.source_ref.clone(), now: now.source_ref.clone() });
                *entry = entry.clone().citing(now);
            }
        }
        let vias = manifest.items.iter().map(|item| item.via.as_ref());
        let entries = selection(entries.into_iter().zip(vias), &manifest.globs, &manifest.excluded);
        let request = Request::new(manifest.name.clone(), manifest.task.clone(), entries);
        let mut frozen = self.freeze_in(&tree, overrides.apply(Request { rules: manifest.rules, ..request }))?;
        frozen.notices.extend(guesses);
        Ok(frozen)
    }
}

/// The entries that gave these items: each glob stands where its first file did.
pub(crate) fn selection<'a>(
    items: impl Iterator<Item = (Entry, Option<&'a SourceRef>)>,
    globs: &[Glob],
    excluded: &[SourceRef],
) -> Vec<Entry> {
    let entry_of = |glob: &Glob| Entry {
        pinned: glob.pinned,
        reference: glob.reference,
        root: glob.root.clone(),
        ..Entry::of(glob.source_ref.clone())
    };
    let (mut entries, mut placed) = (Vec::new(), HashSet::new());
    for (entry, via) in items {
        match via.and_then(|via| globs.iter().position(|glob| glob.source_ref == *via && glob.root == entry.root)) {
            Some(index) if placed.insert(index) => entries.push(entry_of(&globs[index])),
            Some(_) => {}
            None => entries.push(entry),
        }
    }
    entries
        .extend(globs.iter().enumerate().filter(|(index, _)| !placed.contains(index)).map(|(_, glob)| entry_of(glob)));
    entries.extend(excluded.iter().map(|source| Entry { state: State::Excluded, ..Entry::of(source.clone()) }));
    entries
}

fn entry_of(item: &Item, text: Option<&str>) -> Entry {
    let has_lines = item.probe.is_some();
    Entry {
        title: (item.title != title_of(&item.source_ref)).then(|| item.title.clone()),
        pinned: item.pinned,
        reference: item.reference == Some(Cause::Asked),
        governance: item.governance,
        verification: item.verification,
        fingerprint: has_lines.then_some(item.fingerprint),
        probe: item.probe,
        surroundings: item.surroundings.clone(),
        root: item.root.clone(),
        held: text.filter(|_| item.stands_alone()).map(|text| Held { text: text.into(), provenance: item.provenance }),
        ..Entry::of(item.source_ref.clone())
    }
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
