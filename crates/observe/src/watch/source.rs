//! One watched source, and how it differs from when we last looked.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Fingerprint, Observed, Record, RecordPath, Scheme, SourceRef, Validity};
use wb_source::{ReadCache, Resolver, Unavailable, Wanted};
use wb_store::unix;

/// A watched source is no longer what it was. `observed` has its new fingerprint, if it can be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub id: String,
    pub kind: ChangeKind,
    pub source_ref: SourceRef,
    /// Compared with the record that named the source, or else with the start of the watch.
    pub validity: Validity,
    /// The ids of the records and packets that depend on it.
    pub subjects: Vec<String>,
    /// Why it can't be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    pub root: RecordPath,
    pub observed: Observed,
}

impl Record for Change {
    const TYPE: &'static str = "change";
}

wb_core::string_enum! {
    pub enum ChangeKind {
        Created = "created",
        Modified = "modified",
        Removed = "removed",
        Unreadable = "unreadable",
    }
}

/// What a file's content can't change without changing too.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    inode: u64,
    length: u64,
    changed: unix::Timestamp,
}

/// Some file systems keep times this coarsely, so a younger file could be written again with no new stamp.
const STAMP_SECONDS: i64 = 2;

pub struct Source<'a> {
    resolver: Resolver<'a>,
    source_ref: SourceRef,
    pub subjects: BTreeSet<String>,
    /// What a packet leaves out of a glob.
    pub excluded: Vec<SourceRef>,
    /// `None` for a file that has appeared since the watch began.
    baseline: Option<Fingerprint>,
    /// Of a range of lines, when it had the baseline.
    pub surroundings: Option<String>,
    reported: Result<Fingerprint, Unavailable>,
    /// The file's stamp when it last agreed with `reported`.
    stamp: Option<Stamp>,
}

impl<'a> Source<'a> {
    pub fn new(resolver: Resolver<'a>, source_ref: SourceRef, baseline: Option<Fingerprint>) -> Self {
        let reported = baseline.ok_or(Unavailable::Gone);
        Self {
            resolver,
            source_ref,
            subjects: BTreeSet::new(),
            excluded: Vec::new(),
            baseline,
            surroundings: None,
            reported,
            stamp: None,
        }
    }

    /// A source whose baseline is what it holds now.
    pub fn as_it_is(resolver: Resolver<'a>, source_ref: SourceRef) -> Self {
        let content = resolver.read(&source_ref);
        let surroundings = content.as_ref().ok().and_then(|content| content.surroundings.clone());
        let reported = content.map(|content| content.fingerprint);
        Self { baseline: reported.clone().ok(), surroundings, reported, ..Self::new(resolver, source_ref, None) }
    }

    /// Makes all these sources look afresh, and together read each file and transcript once.
    pub fn start_look(sources: &mut [&mut Self]) {
        let cache = Arc::<ReadCache>::default();
        sources.iter_mut().for_each(|source| source.resolver.shared_cache = Some(cache.clone()));
        if let Some(first) = sources.first() {
            first.resolver.preload_messages(sources.iter().map(|source| source.wanted()));
        }
    }

    fn wanted(&self) -> Wanted<'_> {
        Wanted { surroundings: self.surroundings.as_deref(), ..Wanted::new(&self.source_ref, self.baseline) }
    }

    pub fn file(&self) -> Option<PathBuf> {
        let is_file = self.source_ref.scheme() == Some(Scheme::File);
        is_file.then(|| self.resolver.project.root().join(unix::path_from_bytes(&self.source_ref.path())))
    }

    /// The folder in which a change is likely to show.
    pub fn folder(&self) -> Option<PathBuf> {
        match self.source_ref.scheme()? {
            Scheme::Git => self.resolver.project.git_dir().map(PathBuf::from),
            _ => self.file()?.parent().map(PathBuf::from),
        }
    }

    /// It came after the start and has gone again, as an editor's swap file does, so nothing need be kept of it.
    pub fn has_passed(&self) -> bool {
        self.baseline.is_none() && self.reported == Err(Unavailable::Gone)
    }

    pub fn differs(&mut self) -> bool {
        let stamp = self.stamp_now();
        if stamp.is_some() && stamp == self.stamp {
            return false;
        }
        let differs = self.read() != self.reported;
        self.stamp = stamp.filter(|_| !differs);
        differs
    }

    /// Reads it again, and takes what it holds now as reported.
    pub fn report(&mut self) -> Option<Change> {
        let now = self.read();
        let kind = match (&self.reported, &now) {
            (before, now) if before == now => return None,
            (Err(Unavailable::Gone), Ok(_)) => ChangeKind::Created,
            (_, Ok(_) | Err(Unavailable::LinesLost(_) | Unavailable::TreeChanged)) => ChangeKind::Modified,
            (_, Err(Unavailable::Gone)) => ChangeKind::Removed,
            (_, Err(_)) => ChangeKind::Unreadable,
        };
        let mut observed = Observed::file(self.source_ref.clone(), wb_store::now());
        observed.fingerprint = now.as_ref().ok().copied();
        self.reported = now;
        Some(Change {
            id: format!("change:{}", wb_store::random_id()),
            kind,
            source_ref: self.source_ref.clone(),
            validity: match &self.reported {
                Err(cause) => cause.validity(),
                Ok(fingerprint) if Some(*fingerprint) == self.baseline => Validity::Current,
                Ok(_) => Validity::Stale,
            },
            subjects: self.subjects.iter().cloned().collect(),
            message: self
                .reported
                .as_ref()
                .err()
                .filter(|_| kind == ChangeKind::Unreadable)
                .map(Unavailable::to_string),
            root: RecordPath::lossy(self.resolver.project.root()),
            observed,
        })
    }

    fn read(&self) -> Result<Fingerprint, Unavailable> {
        if self.source_ref.scheme() == Some(Scheme::Glob) {
            return wb_packet::glob_fingerprint(&self.resolver, &self.source_ref, &self.excluded, self.baseline);
        }
        match self.resolver.read_wanted(&self.wanted()) {
            // Where the copies of lost lines lie is no change to report.
            Err(Unavailable::LinesLost(_)) => Err(Unavailable::LinesLost(Vec::new())),
            read => read.map(|content| content.fingerprint),
        }
    }

    fn stamp_now(&self) -> Option<Stamp> {
        let metadata = self.file()?.metadata().ok()?;
        let settled = wb_store::now().millis() / 1000 - unix::Timestamp::changed(&metadata).seconds > STAMP_SECONDS;
        settled.then(|| Stamp {
            inode: unix::FileId::of(&metadata).inode,
            length: metadata.len(),
            changed: unix::Timestamp::changed(&metadata),
        })
    }
}
