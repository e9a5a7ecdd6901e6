//! From operands and piped records to entries.

use std::ffi::OsStr;
use std::path::Path;

use wb_core::history::{Kind, Role};
use wb_core::{Error, ErrorCode, Grade, Incoming, RecordPath, Result, Scheme, SourceRef, text};
use wb_source::{Admitted, Project, Resolver, Selection, Wanted, secrets};

use crate::{Entry, Held, Packets, Provenance};

const TITLE_LIMIT: usize = 200;
const TOOL_NAME_LIMIT: usize = 60;

/// Records that report on other records. Their text is not context.
const REPORTS: &[&str] = &["problem", "error", "check"];

impl Packets<'_> {
    /// A file, `path:40-90`, a folder or a glob.
    pub fn entry_for_operand(&self, operand: impl AsRef<OsStr>) -> Result<Entry> {
        let resolver = self.resolver(self.project()?);
        match resolver.select(&self.dir, operand)? {
            Selection::File(source) => entry_for_file(&resolver, source),
            Selection::Many(listing) => Ok(Entry::of(listing.source_ref)),
        }
    }

    /// `None` for a record that has nothing to give a packet. Its claims are resolved when it is frozen.
    pub fn entry_for_record(&self, record: &Incoming) -> Result<Option<Entry>> {
        let ours = record.observed().is_some() || record.fields().contains_key("v");
        if ours && record.kind().is_some_and(|kind| REPORTS.contains(&kind)) {
            return Ok(None);
        }
        if let Some(digest) = digest_of_session(record) {
            return Ok(Some(digest));
        }
        let title = title_of(record);
        let held = |source_ref, text, provenance, verification| Entry {
            title: title.clone(),
            verification,
            held: Some(Held { text, provenance }),
            ..Entry::of(source_ref)
        };
        let entry = match Admitted::standing_alone(record) {
            Some(Admitted::Unchecked { text }) if text.trim().is_empty() => None,
            Some(Admitted::Unchecked { text }) => {
                Some(Entry::of_text(Provenance::Unchecked, title.as_deref().unwrap_or("Text"), &text))
            }
            Some(Admitted::Edited { text, from }) => Some(held(from, text, Provenance::Edited, Grade::Unknown)),
            Some(Admitted::Standalone { text, observed }) => {
                // Nothing here can confirm the claim, so it is worth no more than a thing seen.
                let grade = observed.grade().min(Grade::Observed);
                let provenance = if grade == Grade::Unknown { Provenance::Unchecked } else { Provenance::Record };
                Some(held(observed.source_ref, text, provenance, grade))
            }
            Some(Admitted::Sourced { .. }) | None => self.sourced(record, title)?,
        };
        Ok(entry.map(|entry| match record.kind() {
            Some("overlay.gate" | "overlay.canonical-source") => Entry { governance: true, pinned: true, ..entry },
            _ => entry,
        }))
    }

    fn sourced(&self, record: &Incoming, title: Option<String>) -> Result<Option<Entry>> {
        let (Some(wanted), Some(observed)) = (Wanted::of_record(record), record.observed()) else { return Ok(None) };
        let is_file = wanted.source.scheme() == Some(Scheme::File);
        // The record of a binary file has no text, and still has a place as a reference.
        if record.text().is_none() && !(is_file && wanted.expected.is_some()) {
            return Ok(None);
        }
        Ok(Some(Entry {
            title: title.filter(|_| !is_file),
            verification: observed.grade().min(Grade::Observed),
            fingerprint: wanted.expected,
            probe: wanted.probe.map(|probe| probe.0),
            surroundings: observed.surroundings.clone(),
            held: (record.text().filter(|_| wanted.source.only_vouches()))
                .map(|text| Held { text: text::normalise(text).into_owned(), provenance: Provenance::Source }),
            root: self.other_root(record, &wanted)?,
            speaker: speaker_of(record).filter(|_| wanted.source.scheme() == Some(Scheme::History)),
            ..Entry::of(wanted.source.clone())
        }))
    }

    /// The record's root, where its source depends on one and that is not the packet's.
    fn other_root(&self, record: &Incoming, wanted: &Wanted) -> Result<Option<RecordPath>> {
        let in_a_tree = wanted.source.is_in_project();
        let claimed = record.root().map(Path::new).filter(|root| in_a_tree && !self.chosen && root.is_absolute());
        let Some(claimed) = claimed else { return Ok(None) };
        let here = self.project()?;
        if here.root() == claimed {
            return Ok(None);
        }
        let there = Project::at(claimed);
        let root = (there.root() != here.root()).then(|| RecordPath::lossy(there.root()));
        // A made-up record could name any root and any file. It must show that it really read this one.
        if there.identity() != here.identity() && !self.outside {
            let read = self.resolver(there).read_wanted(wanted);
            if wanted.source.scheme() == Some(Scheme::Glob) || wanted.judge(read).is_some() {
                let message = format!("{} is in another project, {}", wanted.source, claimed.display());
                return Err(Error::refused(
                    ErrorCode::OutsideProject,
                    format!("{message}, and its record is no proof of it"),
                )
                .with_hint("make the record again, or pass --outside to take what is there now"));
            }
        }
        Ok(root)
    }
}

/// Lines are fingerprinted as soon as they are chosen, so that they can be followed if they move before the freeze.
pub(crate) fn entry_for_file(resolver: &Resolver, source: SourceRef) -> Result<Entry> {
    if source.fragment().is_none() {
        return Ok(Entry::of(source));
    }
    let lines = resolver.read(&source).map_err(|cause| cause.into_error(&source))?;
    Ok(Entry::of(source).citing(lines))
}

/// A session has no text of its own, so its digest stands for it. One to which somebody added a text keeps that.
fn digest_of_session(record: &Incoming) -> Option<Entry> {
    let is_session = record.kind() == Some("history.session") && record.text().is_none();
    let session = record.id().filter(|_| is_session)?.parse().ok()?;
    let title = secrets::summary(&wb_history::digest_title(record.title()), TITLE_LIMIT);
    Some(Entry { title: Some(title), ..Entry::of(wb_source::digest::source_ref(&session)) })
}

/// Who or what speaks in a message, in a word or two.
fn speaker_of(record: &Incoming) -> Option<String> {
    let kind = record.string("kind").filter(|_| record.kind() == Some("history.message"))?;
    let tool = || secrets::summary(record.string("tool").unwrap_or("tool"), TOOL_NAME_LIMIT);
    Some(match kind.parse().ok()? {
        Kind::Text => record.string("role")?.parse::<Role>().ok()?.to_string(),
        // A call's text starts with its tool's name.
        Kind::ToolCall => "call".to_owned(),
        Kind::ToolResult => format!("{} result", tool()),
        other => other.to_string(),
    })
}

fn title_of(record: &Incoming) -> Option<String> {
    let made = || match record.kind()? {
        "history.message" => {
            let kind = record.string("kind").filter(|kind| *kind != "text").unwrap_or("message");
            let day = record.string("time").map(|time| format!(", {}", text::head(time, 10))).unwrap_or_default();
            Some(format!("{} {kind}{day}", record.string("role")?))
        }
        "history.touch" => Some(format!("{} on {}", record.string("tool")?, record.string("path")?)),
        "thread" => Some(format!("Brief of {}", record.id()?)),
        "result" => Some(format!("Reply of run {}", record.string("run")?)),
        _ => None,
    };
    let title = record.title().filter(|title| !title.trim().is_empty()).map(str::to_owned).or_else(made)?;
    // A secret that is cut in two would no longer be recognised.
    let is_long = title.chars().count() > TITLE_LIMIT;
    Some(text::summary(&if is_long { secrets::mask(&title) } else { title.as_str().into() }, TITLE_LIMIT))
}
