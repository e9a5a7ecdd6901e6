//! An item between being read and being frozen: it is scanned for secrets, and counted.

use wb_core::text::{self, NotText};
use wb_core::{Fingerprint, Scheme};
use wb_source::secrets::Blocklist;
use wb_source::{Abridger, Body, Content, Probe, secrets};

use super::expand::Chosen;
use super::leaks::Leak;
use super::scanned_files::ScannedFiles;
use super::size::Size;
use crate::{Cause, Item, Provenance, notebook, render, tokens};

/// Real text has far fewer. The bound spares counting all of a huge text.
const MOST_BYTES_PER_TOKEN: usize = 16;

/// A text's tokens, or just some number over `limit` if it is far longer than that.
pub fn count_up_to(text: &str, limit: usize) -> usize {
    if text.len() / MOST_BYTES_PER_TOKEN > limit { limit + 1 } else { tokens::count(text) }
}

/// An item on its way into a packet.
#[derive(Debug)]
pub struct PendingItem {
    pub item: Item,
    /// Empty where the packet will hold none.
    pub text: String,
    /// Of its block in Markdown.
    pub rendered_bytes: u64,
    findings: Vec<secrets::Finding>,
    pub images_left_out: usize,
}

impl PendingItem {
    pub fn new(chosen: &Chosen, content: Content, provenance: Provenance) -> Self {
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
            reference: entry.unlisted.then_some(Cause::Unlisted).or(entry.reference.then_some(Cause::Asked)).or(opaque),
            pinned: entry.pinned,
            governance: entry.governance,
            redacted: false,
            via: chosen.via.clone(),
            root: entry.root.clone(),
            probe: entry.has_lines().then(|| Probe::of(&text).0),
            surroundings: content.surroundings,
            speaker: entry.speaker.clone(),
            heading: entry.heading.clone(),
            token_limit: entry.token_limit,
            shortened: false,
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
    pub fn scan(&mut self, files: &ScannedFiles, redact: bool, purged: &Blocklist) {
        let mut masked = purged.findings(&self.text);
        if self.item.source_ref.scheme() == Some(Scheme::History) {
            masked.extend(purged.masked_places(&self.text));
        }
        self.findings = files.findings(&self.item, &self.text);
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

    /// Cuts a text that is over its limit. What stands alone is nowhere else, and so stays whole.
    pub fn shorten(&mut self) {
        let Some(limit) = self.item.token_limit.filter(|_| !self.item.stands_alone()) else { return };
        if count_up_to(&self.text, limit) <= limit {
            return;
        }
        let abridger = Abridger::new(&self.text);
        let most_bytes = limit.saturating_mul(MOST_BYTES_PER_TOKEN);
        let fits = |text: &str| count_up_to(text, limit) <= limit;
        let short = if wb_source::digest::is_named_by(&self.item.source_ref) {
            abridger.longest_by_section(most_bytes, fits)
        } else {
            abridger.longest(most_bytes, fits)
        };
        // Secrets are masked before a cut, so none is left to refuse.
        self.item.redacted = (self.item.redacted || abridger.has_masked()) && short.contains(secrets::MASK_START);
        self.item.shortened = true;
        self.findings.clear();
        self.text = short;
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
