//! Reading each chosen entry, scanning it for secrets and counting it.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use wb_core::text::{self, NotText};
use wb_core::{Error, ErrorCode, Fingerprint, Result, Scheme, SourceRef};
use wb_source::secrets::Blocklist;
use wb_source::{Body, Content, Probe, Unavailable, secrets};

use super::budget::Size;
use super::expand::Chosen;
use super::leaks::Leak;
use super::{Notice, Request, listed, too_large};
use crate::sources::Tree;
use crate::{Cause, Item, Provenance, notebook, render};

/// With a budget, more may be read than will be kept. This much can be held in memory meanwhile.
const READ_LIMIT: u64 = 256_000_000;

/// A folder is read so many files at a time, so that one far over the limit is refused without reading it all.
const BATCH: usize = 512;

/// An item on its way into a packet.
#[derive(Debug)]
pub struct Piece {
    pub item: Item,
    /// Empty where the packet will hold none.
    pub text: String,
    /// Of its block in Markdown.
    pub rendered_bytes: u64,
    findings: Vec<secrets::Finding>,
    images_left_out: usize,
}

impl Piece {
    fn new(chosen: &Chosen, content: Content, provenance: Provenance) -> Self {
        let entry = &chosen.entry;
        let (text, bytes, opaque) = match content.body {
            Body::Text(text) => {
                let text =
                    if text::normalise(&text).len() == text.len() { text } else { text::normalise(&text).into() };
                let bytes = text.len() as u64;
                (text, bytes, None)
            }
            Body::Opaque { bytes, why: NotText::Binary } => (String::new(), bytes, Some(Cause::Binary)),
            Body::Opaque { bytes, .. } => (String::new(), bytes, Some(Cause::Encoding)),
        };
        let item = Item {
            title: entry.title.clone().unwrap_or_else(|| render::title_of(&content.source_ref)),
            source_ref: content.source_ref,
            fingerprint: content.fingerprint,
            provenance,
            verification: entry.verification,
            tokens: 0,
            bytes,
            reference: entry.reference.then_some(Cause::Asked).or(opaque),
            pinned: entry.pinned,
            governance: entry.governance,
            redacted: false,
            via: chosen.via.clone(),
            root: entry.root.clone(),
            probe: entry.has_lines().then(|| Probe::of(&text).0),
            surroundings: content.surroundings,
        };
        let text = if item.has_body() { text } else { String::new() };
        Self { item, text, rendered_bytes: 0, findings: Vec::new(), images_left_out: 0 }.without_images()
    }

    fn without_images(self) -> Self {
        match notebook::without_images(&self.item.source_ref, &self.text).filter(|_| !self.item.stands_alone()) {
            Some(lean) => Self { text: lean.text, images_left_out: lean.images, ..self },
            None => self,
        }
    }

    /// A secret that was purged is always masked: its source still holds it, and no packet may again.
    fn scan(&mut self, tree: &Tree, redact: bool, purged: &Blocklist) {
        let mut masked = purged.findings(&self.text);
        if self.item.source_ref.scheme() == Some(Scheme::History) {
            masked.extend(purged.masked_places(&self.text));
        }
        self.findings = self.find_in_file(tree).unwrap_or_else(|| secrets::find_all(&self.text));
        self.findings.retain(|found| !masked.iter().any(|purged| purged.covers(found)));
        if redact {
            masked.append(&mut self.findings);
        }
        self.item.redacted = !masked.is_empty();
        if self.item.redacted {
            self.text = secrets::replace_findings(&self.text, &masked).into_owned();
        }
        let title = &self.item.title;
        let title =
            if redact { secrets::mask(title) } else { secrets::replace_findings(title, &purged.findings(title)) };
        self.item.title = title.into_owned();
        if (redact || self.item.redacted) && self.item.stands_alone() {
            // The masked text is all that a refresh will have, and it must give the same item.
            self.item.redacted = self.text.contains(secrets::MASK_START);
            (self.item.fingerprint, self.item.bytes) = (Fingerprint::of_text(&self.text), self.text.len() as u64);
        }
    }

    /// Lines from inside a private key are plain base64. Only the file round them shows what they are.
    fn find_in_file(&self, tree: &Tree) -> Option<Vec<secrets::Finding>> {
        let source = &self.item.source_ref;
        let has_lines = source.scheme() == Some(Scheme::File) && source.fragment().is_some();
        if !has_lines || !secrets::may_be_part_of_key(&self.text) {
            return None;
        }
        let file = tree.resolver_for(self.item.root.as_ref()).ok()?.read(&source.without_fragment()).ok()?;
        let start = file.text()?.find(&self.text)?;
        Some(secrets::find_in_part(file.text()?, start..start + self.text.len()))
    }

    pub fn size(&self) -> Size {
        Size { tokens: self.item.tokens, bytes: self.rendered_bytes }
    }

    pub fn set_size(&mut self, size: Size) {
        (self.item.tokens, self.rendered_bytes) = (size.tokens, size.bytes);
    }

    /// The kind and place of each secret that the frozen file would hold.
    pub fn leaks(&self) -> Vec<Leak> {
        let item = &self.item;
        let is_file = item.source_ref.scheme() == Some(Scheme::File) && !item.stands_alone();
        let name = if is_file { item.source_ref.path_text() } else { format!("{} ({})", item.title, item.source_ref) };
        let in_name = secrets::find_all(&name);
        let name = secrets::mask(&name);
        let first = item.source_ref.lines().ok().flatten().filter(|_| is_file).map_or(1, |lines| lines.first());
        let in_text = self.findings.iter().filter(|_| item.has_body());
        let in_text = in_text.map(|finding| Leak::new(finding, format_args!("at {name}:{}", finding.line + first - 1)));
        in_name.iter().map(|finding| Leak::new(finding, format_args!("in the name of {name}"))).chain(in_text).collect()
    }
}

/// What became of one entry.
enum Outcome {
    Read(Box<Piece>, Option<Notice>),
    Unavailable(Unavailable),
    Refused(Error),
}

pub fn read(
    tree: &Tree,
    chosen: &[Chosen],
    request: &Request,
    purged: &Blocklist,
    max_bytes: u64,
    notices: &mut Vec<Notice>,
) -> Result<Vec<Piece>> {
    let limit = if request.rules.budget.is_some() { max_bytes.max(READ_LIMIT) } else { max_bytes };
    let sourced: Vec<_> = chosen.iter().filter(|chosen| chosen.entry.held.is_none()).collect();
    let mut outcomes = read_sources(tree, &sourced, request.snapshot, limit)?.into_iter();
    let (mut pieces, mut missing) = (Vec::with_capacity(chosen.len()), Vec::new());
    for chosen in chosen {
        let source = &chosen.entry.source_ref;
        if let Some(held) = &chosen.entry.held {
            // A draft may have been written by anyone, and text in it is never "read from its source".
            let provenance = if held.provenance == Provenance::Source { Provenance::Edited } else { held.provenance };
            pieces.push(Piece::new(chosen, Content::of_text(source.clone(), held.text.clone()), provenance));
            continue;
        }
        match outcomes.next().expect("there is an outcome for each source") {
            Outcome::Read(piece, notice) => {
                if piece.images_left_out > 0 {
                    notices.push(Notice::ImagesLeftOut(piece.item.title.clone(), piece.images_left_out));
                }
                pieces.push(*piece);
                notices.extend(notice);
            }
            Outcome::Unavailable(Unavailable::Gone | Unavailable::LinesLost(_)) if request.prune => {
                notices.push(Notice::Pruned(source.clone()))
            }
            Outcome::Unavailable(cause) => missing.push((source.clone(), cause)),
            Outcome::Refused(error) => return Err(error),
        }
    }
    if !missing.is_empty() {
        return Err(vanished(missing));
    }
    // Two ranges that were selected at different times may turn out to be the same lines.
    let mut ranges = HashSet::new();
    pieces.retain(|Piece { item, .. }| {
        item.probe.is_none() || ranges.insert((item.source_ref.clone(), item.root.clone()))
    });
    if pieces.iter().map(|piece| piece.text.len() as u64).sum::<u64>() > limit {
        return Err(too_large(limit));
    }
    pieces.par_iter_mut().for_each(|piece| {
        piece.scan(tree, request.rules.redact, purged);
        piece.set_size(Size::of(&render::block(&piece.item, &piece.text)));
    });
    Ok(pieces)
}

fn read_sources(tree: &Tree, sourced: &[&Chosen], snapshot: bool, limit: u64) -> Result<Vec<Outcome>> {
    let (held, mut outcomes) = (AtomicU64::new(0), Vec::with_capacity(sourced.len()));
    let fits = |bytes: u64| held.fetch_add(bytes, Ordering::Relaxed) + bytes <= limit;
    tree.resolver.preload_messages(sourced.iter().map(|chosen| chosen.entry.dependency().wanted));
    let runs = sourced.chunk_by(|a, b| a.via.is_some() == b.via.is_some());
    for batch in runs.flat_map(|run| run.chunks(if run[0].via.is_some() { BATCH } else { run.len() })) {
        let dependencies: Vec<_> = batch.iter().map(|chosen| chosen.entry.dependency()).collect();
        let read = tree.read_each(&dependencies, |index, read| match take(batch[index], read, snapshot) {
            Outcome::Read(piece, _) if !fits(piece.text.len() as u64) => None,
            outcome => Some(outcome),
        });
        outcomes.extend(read.into_iter().collect::<Option<Vec<_>>>().ok_or_else(|| too_large(limit))?);
    }
    Ok(outcomes)
}

fn take(chosen: &Chosen, read: Result<Content, Unavailable>, snapshot: bool) -> Outcome {
    let entry = &chosen.entry;
    let content = match read {
        Ok(content) => content,
        Err(cause) => return Outcome::Unavailable(cause),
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
    let cut_loose = snapshot && entry.source_ref.scheme() == Some(Scheme::History);
    let provenance = if cut_loose { Provenance::Snapshot } else { Provenance::Source };
    Outcome::Read(Box::new(Piece::new(chosen, content, provenance)), notice)
}

/// The error for sources that can't be read. There is at least one.
pub fn vanished(missing: Vec<(SourceRef, Unavailable)>) -> Error {
    if let Some((source, _)) = missing.iter().find(|(_, cause)| *cause == Unavailable::Outside) {
        return Unavailable::Outside.into_error(source);
    }
    let each: Vec<_> = missing.iter().map(|(source, cause)| format!("{source}: {cause}")).collect();
    let lost_lines = missing.iter().find_map(|(source, cause)| match cause {
        Unavailable::LinesLost(copies) => Some((source, copies)),
        _ => None,
    });
    let hint = lost_lines.map_or("restore it, or pass --prune to leave out what is gone".to_owned(), |(source, _)| {
        let was = render::title_of(source);
        format!("select the lines that you mean, which `refresh` takes as `--lines {was}=FIRST-LAST`; or pass --prune")
    });
    let error = match lost_lines {
        Some((_, copies)) if !copies.is_empty() => Error::refused(ErrorCode::AmbiguousLines, listed(&each)),
        _ => Error::new(ErrorCode::SourceUnavailable, listed(&each)).with_exit(wb_core::Exit::Invalid),
    };
    error.with_hint(hint)
}
