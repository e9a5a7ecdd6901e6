//! Globs and folders into files.

use std::collections::{HashMap, HashSet};

use wb_core::{Result, Scheme, SourceRef};
use wb_source::Unavailable;

use super::{Notice, unavailable_error};
use crate::sources::Tree;
use crate::{Entry, Glob, State, entry};

/// An entry that will become an item.
#[derive(Clone, Debug)]
pub struct Chosen {
    pub entry: Entry,
    /// The glob that brought it in.
    pub via: Option<SourceRef>,
}

#[derive(Debug)]
pub struct Expanded {
    pub chosen: Vec<Chosen>,
    pub globs: Vec<Glob>,
    pub excluded: Vec<SourceRef>,
}

/// A decision about one file overrules a glob that matches it. Each file comes once, where it is first met.
pub fn expand(tree: &Tree, entries: Vec<Entry>, prune: bool, notices: &mut Vec<Notice>) -> Result<Expanded> {
    let (included, others): (Vec<_>, Vec<_>) =
        entry::merge_citations(entries).into_iter().partition(|entry| entry.state == State::Included);
    let mut excluded = Vec::new();
    if included.iter().any(Entry::is_glob) {
        let left_out = others.into_iter().filter(|entry| entry.state == State::Excluded && entry.held.is_none());
        excluded.extend(left_out.filter(|entry| !entry.has_lines()).map(|entry| entry.source_ref));
        excluded.retain(|source| matches!(source.scheme(), Some(Scheme::File | Scheme::Glob)));
    }
    let named: HashMap<_, _> = included.iter().map(|entry| (entry.key(), entry)).collect();
    let mut chosen = Vec::new();
    let mut globs = Vec::new();
    let mut met = HashSet::new();
    let mut choose = |entry: Entry, via| {
        if entry.held.is_some() || entry.has_lines() || met.insert((entry.source_ref.clone(), entry.root.clone())) {
            chosen.push(Chosen { entry, via });
        }
    };
    for entry in &included {
        if !entry.is_glob() {
            choose(entry.clone(), None);
            continue;
        }
        let listing = match tree.list(&entry.source_ref, entry.root.as_ref(), &excluded) {
            Ok(listing) => listing,
            Err(Unavailable::Gone) if prune => {
                notices.push(Notice::Pruned(entry.source_ref.clone()));
                continue;
            }
            Err(cause) => return Err(unavailable_error(vec![(entry.source_ref.clone(), cause)])),
        };
        if !listing.skipped.is_empty() {
            notices.push(Notice::Skipped(listing.skipped.iter().map(SourceRef::path_text).collect()));
        }
        if !listing.withheld.is_empty() {
            notices.push(Notice::Withheld(listing.withheld.iter().map(SourceRef::path_text).collect()));
        }
        let pinned = entry.pinned;
        let reference = entry.reference;
        let root = &entry.root;
        let fingerprint = listing.content().fingerprint;
        globs.push(Glob { source_ref: entry.source_ref.clone(), fingerprint, pinned, reference, root: root.clone() });
        for file in listing.files {
            let member = Entry { pinned, reference, root: root.clone(), ..Entry::of(file) };
            match named.get(&member.key()).map(|own| (*own).clone()) {
                Some(own) => choose(own, None),
                None => choose(member, Some(entry.source_ref.clone())),
            }
        }
    }
    Ok(Expanded { chosen, globs, excluded })
}
