//! The part of a packet that can be committed: the repository's sourceRefs and fingerprints, and no text.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Check, Error, ErrorCode, Fingerprint, Record, Result, Scheme, SourceRef, text};
use wb_source::{Content, Project, Unavailable};
use wb_store::{atomic, document, read};

use crate::check::unreadable;
use crate::freeze::{Expanded, expand, vanished};
use crate::sources::Dependency;
use crate::{Entry, Glob, Manifest, Name, Notice, Packets, State, entry, refresh};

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
    via: Option<SourceRef>,
}

/// Whether any clone has this source.
fn is_in_repository(source: &SourceRef) -> bool {
    matches!(source.scheme(), Some(Scheme::File | Scheme::Glob)) && !source.path().starts_with(b"/")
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

    pub fn read(path: &Path) -> Result<Self> {
        document::parse(read::text(path, LIMIT)?.as_bytes()).map_err(|error| error.within(path.display()))
    }

    /// Pretty JSON, so that a review shows which sources moved on.
    pub fn write(&self, path: &Path) -> Result<()> {
        let json = serde_json::to_string_pretty(&self.tagged())
            .map_err(|error| Error::new(ErrorCode::UnwritableRecord, error))?;
        let staged = atomic::Staged::holding(path, (json + "\n").as_bytes())?;
        staged.set_mode(path.metadata().map_or(0o644, |old| old.permissions().mode() & 0o777))?;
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
        let real = fs_err::canonicalize(path.parent().unwrap_or(path))?.join(path.file_name().unwrap_or_default());
        let inside = real.strip_prefix(project.root()).ok();
        let source = inside.map(|inside| SourceRef::new(Scheme::File, inside.as_os_str().as_encoded_bytes()));
        entries.extend(source.map(|source| Entry { state: State::Excluded, ..Entry::of(source) }));
        Ok(real)
    }
}

impl Packets<'_> {
    /// Checks a lock file in the project round it. A damaged one is `INVALID`.
    pub fn check_lockfile(&self, path: &Path) -> Check {
        let reasons = Lockfile::read(path).and_then(|lock| {
            let dependencies = lock
                .sources
                .iter()
                .map(|locked| Dependency::new(&locked.source_ref, Some(locked.fingerprint), locked.probe, None));
            Ok(self.tree_around(path)?.reasons(&dependencies.collect::<Vec<_>>(), &lock.globs, &lock.excluded))
        });
        let reasons = reasons.unwrap_or_else(|error| vec![unreadable(path, &error)]);
        let title = path.strip_prefix(&self.dir).unwrap_or(path).display().to_string();
        Check { title: Some(title), ..Check::new(path.display().to_string(), reasons, wb_store::now()) }
    }

    /// Rewrites a lock file from the sources as they are now. It needs no packet, and touches no state.
    pub fn refresh_lockfile(&self, path: &Path, prune: bool) -> Result<Vec<Notice>> {
        let (old, tree, mut notices) = (Lockfile::read(path)?, self.tree_around(path)?, Vec::new());
        if let Some(other) = old.sources.iter().find(|locked| locked.source_ref.scheme() != Some(Scheme::File)) {
            return Err(Unavailable::Outside.into_error(&other.source_ref).with_hint("remove it from the lock file"));
        }
        let entries = old.sources.iter().map(|locked| {
            let fingerprint = entry::has_lines(&locked.source_ref).then_some(locked.fingerprint);
            (Entry { fingerprint, probe: locked.probe, ..Entry::of(locked.source_ref.clone()) }, locked.via.as_ref())
        });
        let entries = refresh::selection(entries, &old.globs, &old.excluded);
        let Expanded { chosen, globs, excluded } = expand(&tree, entries, prune, &mut notices)?;
        let dependencies: Vec<_> = chosen.iter().map(|chosen| chosen.entry.dependency()).collect();
        let read = tree.read_each(&dependencies, |index, read| relock(&chosen[index].entry, read?));
        let (mut sources, mut missing) = (Vec::new(), Vec::new());
        for (chosen, read) in chosen.iter().zip(read) {
            let was = chosen.entry.source_ref.clone();
            match read {
                Ok(now) => {
                    if chosen.entry.fingerprint.is_some_and(|old| old != now.fingerprint) {
                        notices.push(Notice::Guessed { was, now: now.source_ref.clone() });
                    }
                    sources.push(Locked { via: chosen.via.clone(), ..now });
                }
                Err(Unavailable::Gone) if prune => notices.push(Notice::Pruned(was)),
                Err(cause) => missing.push((was, cause)),
            }
        }
        if !missing.is_empty() {
            return Err(vanished(missing));
        }
        let new = Lockfile { name: old.name.clone(), sources, globs, excluded };
        if new != old {
            new.write(path)?;
        }
        Ok(notices)
    }
}

fn relock(entry: &Entry, now: Content) -> Result<Locked, Unavailable> {
    let lines = now.text().filter(|_| entry.has_lines());
    if lines == Some("") && entry.fingerprint != Some(now.fingerprint) {
        return Err(Unavailable::Gone);
    }
    let probe = lines.map(|lines| wb_source::file::Probe::of(lines).0);
    Ok(Locked { source_ref: now.source_ref, fingerprint: now.fingerprint, probe, via: None })
}
