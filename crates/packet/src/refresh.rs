//! Freezing the same selection anew.

use std::collections::HashSet;

use wb_core::{RecordPath, Result, SourceRef};

use crate::freeze::unavailable_error;
use crate::relocation::{Relocation, edited_lines, relocate};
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
        let relocated = relocate(&tree, &mut entries, &overrides.relocations)?;
        let mut guesses = Vec::new();
        for (index, ((item, text), entry)) in packet.items().zip(&mut entries).enumerate() {
            let is_relocated = relocated.contains(&index);
            if let Some(now) = text.filter(|_| !is_relocated).and_then(|text| edited_lines(&tree, item, text)) {
                guesses.push(Notice::Guessed { was: item.source_ref.clone(), now: now.source_ref.clone() });
                *entry = entry.clone().citing(now);
            }
        }
        let members = manifest.items.iter().filter(|item| item.via.is_some());
        let members = members.map(|item| (&item.source_ref, item.root.as_ref()));
        let pruned = require_checked_out(&tree, members, overrides.prune)?;
        let vias = manifest.items.iter().map(|item| item.via.as_ref());
        let entries = selection(entries.into_iter().zip(vias), &manifest.globs, &manifest.excluded);
        let request = Request::new(manifest.name.clone(), manifest.task.clone(), entries);
        let mut frozen = self.freeze_in(&tree, overrides.apply(Request { rules: manifest.rules, ..request }))?;
        frozen.notices.extend(guesses.into_iter().chain(pruned));
        Ok(frozen)
    }
}

/// A glob would lose the files that a sparse checkout leaves out, as if they were deleted. Only `prune` allows that.
pub(crate) fn require_checked_out<'a>(
    tree: &Tree,
    members: impl Iterator<Item = (&'a SourceRef, Option<&'a RecordPath>)>,
    prune: bool,
) -> Result<Vec<Notice>> {
    let left_out: Vec<_> = members
        .filter_map(|(file, root)| Some((file.clone(), tree.resolver_for(root).ok()?.left_out_of_checkout(file)?)))
        .collect();
    if !prune && !left_out.is_empty() {
        return Err(unavailable_error(left_out).with_hint("check it out, or pass --prune to leave it out"));
    }
    Ok(left_out.into_iter().map(|(file, _)| Notice::Pruned(file)).collect())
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
    let mut entries = Vec::new();
    let mut placed = HashSet::new();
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
        held: text.filter(|_| item.is_only_copy()).map(|text| Held { text: text.into(), provenance: item.provenance }),
        speaker: item.speaker.clone(),
        heading: item.heading.clone(),
        token_limit: item.token_limit,
        unlisted: item.reference == Some(Cause::Unlisted),
        ..Entry::of(item.source_ref.clone())
    }
}
