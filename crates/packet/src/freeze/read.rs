//! Reading the source of each chosen entry.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use wb_core::text::NotText;
use wb_core::{Error, Result, Scheme};
use wb_source::secrets::Blocklist;
use wb_source::{Body, Content, Unavailable, file};

use super::expand::Chosen;
use super::pending_item::PendingItem;
use super::scanned_files::ScannedFiles;
use super::size::Size;
use super::{Notice, Request, too_large, unavailable_error};
use crate::sources::Tree;
use crate::{Cause, Item, Provenance, render};

/// With a budget, more may be read than will be kept. This much can be held in memory meanwhile.
const READ_LIMIT: u64 = 256_000_000;

/// A folder is read so many files at a time, so that one far over the limit is refused without reading it all.
const BATCH: usize = 512;

/// What became of one entry.
enum Outcome {
    Read(Box<PendingItem>, Option<Notice>),
    Unavailable(Unavailable),
    Refused(Error),
}

pub fn read_all(
    tree: &Tree,
    chosen: &[Chosen],
    request: &Request,
    purged: &Blocklist,
    max_bytes: u64,
    notices: &mut Vec<Notice>,
) -> Result<Vec<PendingItem>> {
    let limit = if request.rules.budget.is_some() { max_bytes.max(READ_LIMIT) } else { max_bytes };
    let sourced: Vec<_> =
        chosen.iter().filter(|chosen| chosen.entry.held.is_none() || chosen.entry.command_result().is_some()).collect();
    let mut outcomes = read_sources(tree, &sourced, request.snapshot, limit)?.into_iter();
    let mut pending_items = Vec::with_capacity(chosen.len());
    let mut missing = Vec::new();
    for chosen in chosen {
        let source = &chosen.entry.source_ref;
        if let Some(held) = &chosen.entry.held
            && chosen.entry.command_result().is_none()
        {
            // A draft may have been written by anyone, and text in it is never "read from its source".
            let provenance = if held.provenance == Provenance::Source { Provenance::Edited } else { held.provenance };
            pending_items.push(PendingItem::new(
                chosen,
                Content::of_text(source.clone(), held.text.clone()),
                provenance,
            ));
            continue;
        }
        match outcomes.next().expect("there is an outcome for each source") {
            Outcome::Read(pending, notice) => {
                if pending.images_left_out > 0 {
                    notices.push(Notice::ImagesLeftOut(pending.item.title.clone(), pending.images_left_out));
                }
                pending_items.push(*pending);
                notices.extend(notice);
            }
            Outcome::Unavailable(Unavailable::Gone | Unavailable::LinesLost(_) | Unavailable::TreeChanged)
                if request.prune =>
            {
                notices.push(Notice::Pruned(source.clone()))
            }
            Outcome::Unavailable(cause) => missing.push((source.clone(), cause)),
            Outcome::Refused(error) => return Err(error),
        }
    }
    if !missing.is_empty() {
        return Err(unavailable_error(missing));
    }
    // Two ranges that were selected at different times may turn out to be the same lines.
    let mut ranges = HashSet::new();
    pending_items.retain(|PendingItem { item, .. }| {
        item.probe.is_none() || ranges.insert((item.source_ref.clone(), item.root.clone()))
    });
    refer_to_aliases(tree, &mut pending_items);
    if pending_items.iter().map(|pending| pending.text.len() as u64).sum::<u64>() > limit {
        return Err(too_large(limit));
    }
    let files = ScannedFiles::new(tree, pending_items.iter().map(|pending| &pending.item));
    pending_items.par_iter_mut().for_each(|pending| {
        pending.scan(&files, request.rules.redact, purged);
        pending.shorten();
        pending.set_size(Size::of(&render::block(&pending.item, &pending.text)));
    });
    Ok(pending_items)
}

/// A file that comes under two names, by a symlink, gives its text once. Both names are checked.
fn refer_to_aliases(tree: &Tree, pending_items: &mut [PendingItem]) {
    let is_file_text = |item: &Item| {
        item.source_ref.scheme() == Some(Scheme::File) && !item.stands_alone() && item.reference.is_none()
    };
    let mut counts = HashMap::<_, usize>::new();
    for pending in &*pending_items {
        *counts.entry(pending.item.fingerprint).or_default() += 1;
    }
    // Whether the first item of each real path and range is pinned.
    let mut firsts = HashMap::<_, bool>::new();
    for PendingItem { item, text, .. } in pending_items {
        if !is_file_text(item) || counts[&item.fingerprint] == 1 {
            continue;
        }
        let Ok(resolver) = tree.resolver_for(item.root.as_ref()) else { continue };
        let Ok(real) = file::locate(resolver.project.root(), &item.source_ref, resolver.outside) else { continue };
        let key = (real, item.source_ref.fragment());
        match firsts.get(&key) {
            Some(is_pinned) if *is_pinned || !item.pinned => {
                item.reference = Some(Cause::Alias);
                text.clear();
            }
            _ => _ = firsts.insert(key, item.pinned),
        }
    }
}

fn read_sources(tree: &Tree, sourced: &[&Chosen], snapshot: bool, limit: u64) -> Result<Vec<Outcome>> {
    let bytes_read = AtomicU64::new(0);
    let mut outcomes = Vec::with_capacity(sourced.len());
    let fits = |bytes: u64| bytes_read.fetch_add(bytes, Ordering::Relaxed) + bytes <= limit;
    tree.resolver.preload_messages(sourced.iter().map(|chosen| chosen.entry.dependency().wanted));
    let runs = sourced.chunk_by(|a, b| a.via.is_some() == b.via.is_some());
    for batch in runs.flat_map(|run| run.chunks(if run[0].via.is_some() { BATCH } else { run.len() })) {
        let dependencies: Vec<_> = batch.iter().map(|chosen| chosen.entry.dependency()).collect();
        let read = tree.read_each(&dependencies, |index, read| match outcome_of(batch[index], read, snapshot) {
            Outcome::Read(pending, _) if !fits(pending.text.len() as u64) => None,
            outcome => Some(outcome),
        });
        outcomes.extend(read.into_iter().collect::<Option<Vec<_>>>().ok_or_else(|| too_large(limit))?);
    }
    Ok(outcomes)
}

fn outcome_of(chosen: &Chosen, read: Result<Content, Unavailable>, snapshot: bool) -> Outcome {
    let entry = &chosen.entry;
    let content = match (read, entry.command_result()) {
        (Ok(tree), Some(text)) => Content { body: Body::Text(text.to_owned()), ..tree },
        (Ok(content), None) => content,
        (Err(cause), _) => return Outcome::Unavailable(cause),
    };
    let changed = entry.fingerprint.is_some_and(|selected| selected != content.fingerprint);
    let notice = match &content.body {
        Body::Opaque { why, .. } if *why != NotText::Binary && !entry.reference => match chosen.via {
            Some(_) => Some(Notice::Undecodable(entry.source_ref.clone(), *why)),
            None => return Outcome::Refused(Error::from(*why).within(entry.title())),
        },
        _ if changed && entry.has_lines() => {
            Some(Notice::Guessed { was: entry.source_ref.clone(), now: content.source_ref.clone() })
        }
        _ => changed.then(|| Notice::Changed(entry.source_ref.clone())),
    };
    let is_snapshot = snapshot && entry.source_ref.scheme() == Some(Scheme::History);
    let provenance = if is_snapshot { Provenance::Snapshot } else { Provenance::Source };
    Outcome::Read(Box::new(PendingItem::new(chosen, content, provenance)), notice)
}
