//! What a frozen packet consists of.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Fingerprint, Grade, Observed, Record, RecordPath, Scheme, SourceRef, Time, is_false};
use wb_source::{Probe, Wanted};
use wb_store::unix;

use crate::{Located, Markup, Name, render, tokens};

wb_core::string_enum! {
    /// Where an item's text came from. Only `source` depends on anything; the rest stand alone.
    pub enum Provenance {
        /// Read from its source, and checked against it.
        Source = "source",
        /// One of our records whose text depends on nothing, such as a run's reply.
        Record = "record",
        Typed = "typed",
        /// Another program's text.
        Unchecked = "unchecked",
        /// A record whose text somebody changed on the way.
        Edited = "edited",
        /// A copy of a history message, cut loose from its transcript.
        Snapshot = "snapshot",
    }
}

wb_core::string_enum! {
    /// Why an item is only a reference.
    pub enum Cause {
        Asked = "asked",
        Binary = "binary",
        /// It is text in an encoding that can't be read with certainty.
        Encoding = "encoding",
        Budget = "budget",
        /// A symlink makes it the same file as an earlier item.
        Alias = "alias",
        /// A hand-off depends on it, and has no room even for its name.
        Unlisted = "unlisted",
    }
}

wb_core::string_enum! {
    /// The end from which a budget turns items into references.
    #[derive(Default)]
    pub enum Trim {
        #[default]
        Last = "last",
        Oldest = "oldest",
    }
}

/// One piece of a packet, without its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    pub title: String,
    pub source_ref: SourceRef,
    pub fingerprint: Fingerprint,
    pub provenance: Provenance,
    pub verification: Grade,
    /// Of the item as it is rendered in Markdown, with its heading unless it shares that with others.
    pub tokens: usize,
    /// Of its whole text.
    pub bytes: u64,
    /// Why its text is left out. Absent for content.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<Cause>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub pinned: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub governance: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub redacted: bool,
    /// The glob or folder that brought it in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub via: Option<SourceRef>,
    /// The tree that its record was made in, where that is not the packet's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<RecordPath>,
    /// A checksum that helps to find lines that have moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probe: Option<u32>,
    /// Hashes of lines round a range, which tell it from a copy elsewhere in the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surroundings: Option<String>,
    /// For a message: who or what speaks. Without it, a message is rendered like any other item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    /// For a message: its session's title and project, which head all of that session's messages.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// The most tokens that its text may take.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token_limit: Option<usize>,
    /// Part of its text is left out to meet that limit. It is still checked against the whole.
    #[serde(default, skip_serializing_if = "is_false")]
    pub shortened: bool,
}

impl Item {
    /// Its source, and what is expected of that.
    pub fn wanted(&self) -> Wanted<'_> {
        let surroundings = self.surroundings.as_deref();
        Wanted {
            source: &self.source_ref,
            expected: Some(self.fingerprint),
            probe: self.probe.map(Probe),
            surroundings,
        }
    }

    pub fn stands_alone(&self) -> bool {
        self.provenance != Provenance::Source
    }

    /// Whether its text is nowhere else.
    pub fn is_only_copy(&self) -> bool {
        self.stands_alone() || self.source_ref.only_vouches()
    }

    /// Whether the frozen file holds its text. An only copy is held even as a reference.
    pub fn has_body(&self) -> bool {
        self.reference.is_none() || self.is_only_copy()
    }
}

/// A glob or folder, whose list of files is a dependency of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Glob {
    pub source_ref: SourceRef,
    /// Of the list, without the files that are excluded.
    pub fingerprint: Fingerprint,
    #[serde(default, skip_serializing_if = "is_false")]
    pub pinned: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    pub reference: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<RecordPath>,
}

/// The options of a freeze that a refresh uses again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Rules {
    pub budget: Option<usize>,
    pub trim: Trim,
    pub max_bytes: Option<u64>,
    pub redact: bool,
    /// It counts only in the user's own store.
    pub outside: bool,
}

/// All of a frozen packet but its items' texts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub id: String,
    pub name: Name,
    pub version: u64,
    pub hash: Fingerprint,
    pub frozen_at: Time,
    /// The root where it was made, as a ref, because a path need not be UTF-8.
    pub tree: SourceRef,
    pub task: Option<String>,
    /// Of the whole rendered Markdown.
    pub tokens: usize,
    pub bytes: u64,
    pub items: Vec<Item>,
    pub globs: Vec<Glob>,
    /// Files that the globs leave out.
    pub excluded: Vec<SourceRef>,
    pub rules: Rules,
    /// Of the lines that follow this one in the frozen file.
    pub bodies: Fingerprint,
}

impl Record for Manifest {
    const TYPE: &'static str = "packet.manifest";
}

impl Manifest {
    /// `auth@2`.
    pub fn title(&self) -> String {
        format!("{}@{}", self.name, self.version)
    }

    /// The root where it was made.
    pub fn root(&self) -> PathBuf {
        unix::path_from_bytes(&self.tree.path()).into()
    }

    /// Covers what the packet says and depends on, and no name, place, time, count or hint.
    pub(crate) fn content_hash(&self) -> Fingerprint {
        let items = self.items.iter().map(|item| {
            let decisions = (item.reference, item.pinned, item.governance, &item.via);
            (&item.title, &item.source_ref, &item.root, item.fingerprint, item.provenance, decisions)
        });
        let globs = self.globs.iter().map(|glob| (&glob.source_ref, &glob.root, glob.fingerprint));
        let content = (&self.task, items.collect::<Vec<_>>(), globs.collect::<Vec<_>>(), &self.excluded, self.bodies);
        Fingerprint::of_bytes(&serde_json::to_vec(&content).expect("strings and lists always serialise"))
    }

    pub(crate) fn into_record(self, path: &Path, kept: bool) -> PacketRecord {
        let source = self.id.parse().unwrap_or_else(|_| SourceRef::new(Scheme::File, path.display().to_string()));
        PacketRecord {
            observed: Observed::file(source, wb_store::now()).with_fingerprint(self.hash),
            root: RecordPath::lossy(self.root()),
            path: RecordPath::lossy(path),
            id: self.id,
            name: self.name,
            version: self.version,
            hash: self.hash,
            task: self.task,
            tokens: self.tokens,
            tokenizer: tokens::TOKENIZER.to_owned(),
            bytes: self.bytes,
            frozen_at: self.frozen_at,
            kept,
            items: self.items,
            globs: self.globs,
        }
    }
}

/// One frozen version of a packet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PacketRecord {
    pub id: String,
    pub name: Name,
    pub version: u64,
    /// Of the content alone: the same content has the same hash in any clone, at any time.
    pub hash: Fingerprint,
    pub task: Option<String>,
    /// Of the whole rendered Markdown.
    pub tokens: usize,
    pub tokenizer: String,
    pub bytes: u64,
    pub frozen_at: Time,
    /// It is a standing packet.
    pub kept: bool,
    pub root: RecordPath,
    /// The frozen file.
    pub path: RecordPath,
    pub items: Vec<Item>,
    pub globs: Vec<Glob>,
    pub observed: Observed,
}

impl Record for PacketRecord {
    const TYPE: &'static str = "packet";
}

impl PacketRecord {
    /// `auth@2`.
    pub fn title(&self) -> String {
        format!("{}@{}", self.name, self.version)
    }
}

/// A whole packet, whose hash was verified as it was read.
#[derive(Clone, Debug)]
pub struct Packet {
    pub manifest: Manifest,
    pub located: Located,
    /// One for each item, empty where the file holds none.
    pub(crate) texts: Vec<String>,
}

impl Packet {
    /// Each item, with its text if the packet holds that.
    pub fn items(&self) -> impl Iterator<Item = (&Item, Option<&str>)> {
        self.manifest.items.iter().zip(&self.texts).map(|(item, text)| (item, item.has_body().then_some(&**text)))
    }

    /// Exactly the text that is sent.
    pub fn render(&self, markup: Markup) -> String {
        render::document(markup, self.manifest.task.as_deref(), &self.manifest.items, &self.texts)
    }

    pub fn record(&self) -> PacketRecord {
        self.located.record(self.manifest.clone())
    }
}
