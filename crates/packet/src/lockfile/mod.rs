//! The part of a packet that can be committed: the repository's sourceRefs and fingerprints, and no text.

mod operations;

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Fingerprint, Record, Result, Scheme, SourceRef, text};
use wb_source::{Probe, Project, Wanted};
use wb_store::{atomic, document, read, unix};

use crate::{Entry, Glob, Manifest, Name, Notice, State};

const LIMIT: u64 = 64 << 20;

/// A lock file. It holds no time, root or version, so it changes only when a source does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Lockfile {
    pub name: Name,
    sources: Vec<Locked>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    globs: Vec<Glob>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    excluded: Vec<SourceRef>,
}

impl Record for Lockfile {
    const TYPE: &'static str = "packet.lock";
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Locked {
    source_ref: SourceRef,
    fingerprint: Fingerprint,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    probe: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    surroundings: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    via: Option<SourceRef>,
}

impl Locked {
    fn wanted(&self) -> Wanted<'_> {
        let surroundings = self.surroundings.as_deref();
        Wanted {
            source: &self.source_ref,
            expected: Some(self.fingerprint),
            probe: self.probe.map(Probe),
            surroundings,
        }
    }
}

/// Whether any clone has this source.
fn is_in_repository(source: &SourceRef) -> bool {
    matches!(source.scheme(), Some(Scheme::File | Scheme::Glob | Scheme::Tree)) && !source.path().starts_with(b"/")
}

/// Where a file will really lie, though its folder may not exist yet. Nothing is made, as the freeze may be refused.
fn real_path_to_be(path: &Path) -> Result<PathBuf> {
    let existing = path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(path);
    let mut real = fs_err::canonicalize(existing)?;
    for part in path.strip_prefix(existing).unwrap_or(path) {
        if part == ".." { _ = real.pop() } else { real.push(part) }
    }
    Ok(real)
}

impl Lockfile {
    /// The lock file of a packet, and a notice if it leaves out a source.
    pub fn of(manifest: &Manifest) -> (Self, Option<Notice>) {
        let sourced = manifest.items.iter().filter(|item| !item.stands_alone());
        let (inside, others): (Vec<_>, Vec<_>) =
            sourced.partition(|item| item.root.is_none() && is_in_repository(&item.source_ref));
        let sources = inside.into_iter().map(|item| Locked {
            source_ref: item.source_ref.clone(),
            fingerprint: item.fingerprint,
            probe: item.probe,
            surroundings: item.surroundings.clone(),
            via: item.via.clone(),
        });
        let globs = manifest.globs.iter().filter(|glob| glob.root.is_none() && is_in_repository(&glob.source_ref));
        let lock = Self {
            name: manifest.name.clone(),
            sources: sources.collect(),
            globs: globs.map(|glob| Glob { pinned: false, reference: false, ..glob.clone() }).collect(),
            excluded: manifest.excluded.iter().filter(|source| is_in_repository(source)).cloned().collect(),
        };
        let notice = match others.len() {
            _ if lock.sources.is_empty() && lock.globs.is_empty() => Some(Notice::EmptyLock),
            0 => None,
            count => Some(Notice::NotLocked(count)),
        };
        (lock, notice)
    }

    /// Whether the file says that it is one, however damaged the rest may be.
    pub(crate) fn is_at(path: &Path) -> Result<bool> {
        let mut start = Vec::new();
        read::open_regular(path)?.0.take(LIMIT).read_to_end(&mut start)?;
        let is_frozen = start.starts_with(br#"{"type":"packet.seal""#);
        let says_so = |bytes: &[u8]| memchr::memmem::find(bytes, br#""packet.lock""#).is_some();
        Ok(!is_frozen && (says_so(&start) || text::decode(start).is_ok_and(|text| says_so(text.as_bytes()))))
    }

    /// Whether the file is a lock file that can be read. For any other, only its first bytes are looked at.
    pub(crate) fn is_whole_at(path: &Path) -> bool {
        let mut start = Vec::with_capacity(128);
        let opened = read::open_regular(path).and_then(|(file, _)| file.take(128).read_to_end(&mut start));
        opened.is_ok() && memchr::memmem::find(&start, br#""packet.lock""#).is_some() && Self::read(path).is_ok()
    }

    /// The files and globs that were asked for, whatever has become of their lines.
    fn selected(&self) -> BTreeSet<SourceRef> {
        let named = self.sources.iter().filter(|locked| locked.via.is_none()).map(|locked| &locked.source_ref);
        named.chain(self.globs.iter().map(|glob| &glob.source_ref)).map(SourceRef::without_fragment).collect()
    }

    pub fn read(path: &Path) -> Result<Self> {
        document::parse(read::text(path, LIMIT)?.as_bytes()).map_err(|error| error.within(path.display()))
    }

    /// Pretty JSON, so that a review shows which sources moved on.
    pub fn write(&self, path: &Path) -> Result<()> {
        let json = serde_json::to_string_pretty(&self.tagged())
            .map_err(|error| Error::new(ErrorCode::UnwritableRecord, error))?;
        // Unlike our state, a folder of the project is not private.
        path.parent().map_or(Ok(()), fs_err::create_dir_all)?;
        let staged = atomic::Staged::holding(path, (json + "\n").as_bytes())?;
        staged.set_mode(path.metadata().map_or(0o644, |old| unix::mode(&old) & 0o777))?;
        Ok(staged.replace()?)
    }

    /// Refuses a path that holds something else, and keeps the file out of its own globs. Gives its real path.
    pub(crate) fn prepare(path: &Path, project: &Project, entries: &mut Vec<Entry>) -> Result<PathBuf> {
        if path.metadata().is_ok_and(|old| old.len() > 0 || !old.is_file()) && Self::read(path).is_err() {
            return Err(Error::new(
                ErrorCode::NotALockFile,
                format!("{} exists and is not a lock file", path.display()),
            )
            .with_hint("give --lock another path, or delete the file"));
        }
        let real = real_path_to_be(path)?;
        let inside = real.strip_prefix(project.root()).ok();
        let source = inside.map(|inside| SourceRef::new(Scheme::File, inside.as_os_str().as_encoded_bytes()));
        entries.extend(source.map(|source| Entry { state: State::Excluded, ..Entry::of(source) }));
        Ok(real)
    }
}
