//! Finds transcripts on disk.

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use wb_store::{read, unix};

use super::decompress::BoundedDecoder;
use super::{Archive, Format, Listings, stores};

/// No harness nests its files this deep, and a root that is set too high must not have us walk a whole disk.
const DEPTH_LIMIT: usize = 10;

/// A folder that holds one harness's transcripts.
#[derive(Clone, Debug)]
pub struct Root {
    pub format: &'static dyn Format,
    pub path: PathBuf,
    /// The user named it, so it should exist.
    pub is_configured: bool,
}

/// A cheap sign of whether a transcript has changed. An equal stamp means that it has not. After a change, a hash of
/// the bytes that were read before tells an append from a rewrite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    /// Mixes the inode and the times of the last write and the last status change.
    pub version: u64,
}

impl Stamp {
    pub fn of(metadata: &std::fs::Metadata) -> Self {
        let modified = unix::Timestamp::modified(metadata);
        let changed = unix::Timestamp::changed(metadata);
        let inode = unix::FileId::of(metadata).inode.cast_signed();
        let parts = [inode, modified.seconds, modified.nanoseconds, changed.seconds, changed.nanoseconds];
        Self { size: metadata.len(), version: xxhash_rust::xxh3::xxh3_64(parts.map(i64::to_le_bytes).as_flattened()) }
    }

    /// A stamp that also changes when the file at `path` does, appears or goes.
    pub(super) fn with_file(self, path: &Path) -> Self {
        let other = path.metadata().map(|metadata| Self::of(&metadata)).unwrap_or_default();
        Self { version: self.version.rotate_left(1) ^ other.version ^ other.size, ..self }
    }
}

/// The stored form of one session, or of a part of one.
#[derive(Clone, Debug)]
pub struct Transcript {
    pub format: &'static dyn Format,
    /// The file that holds it.
    pub path: PathBuf,
    /// Its path below its root, without any suffix of compression. An archived copy has the original's.
    pub name: PathBuf,
    /// Which session, where the format exports it from a file that holds many, or only a part of it.
    pub part: Option<String>,
    pub stamp: Stamp,
    /// It is our copy, not the harness's file.
    pub archived: bool,
}

impl Transcript {
    /// Its bytes from `offset` on, decompressed. Purged secrets are masked here, before anything can cut or copy one.
    pub fn open_at(&self, offset: u64) -> io::Result<Box<dyn Read>> {
        wb_secrets::purged::masking(self.open_unmasked_at(offset)?)
    }

    fn open_unmasked_at(&self, offset: u64) -> io::Result<Box<dyn Read>> {
        let mut stream: Box<dyn Read> = if self.can_seek() {
            let (mut file, _) = read::open_regular(&self.path)?;
            file.seek(SeekFrom::Start(offset))?;
            return Ok(Box::new(file));
        } else if self.part.is_some() {
            self.format.export(self)?
        } else {
            Box::new(BoundedDecoder::new(read::open_regular(&self.path)?.0)?)
        };
        io::copy(&mut stream.by_ref().take(offset), &mut io::sink())?;
        Ok(stream)
    }

    pub(super) fn can_seek(&self) -> bool {
        self.part.is_none() && !is_compressed(&self.path)
    }

    /// The last part of [`Self::name`].
    pub(super) fn file_name(&self) -> &str {
        self.name.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }
}

pub(super) fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "zst" || extension == "zstd")
}

/// The transcripts that were found, and what stood in the way.
#[derive(Debug, Default)]
pub struct Found {
    pub transcripts: Vec<Transcript>,
    pub unreadable: Vec<(PathBuf, io::Error)>,
    /// Device and inode, so that each real file counts once however many links lead to it.
    visited: HashSet<unix::FileId>,
    /// The same for folders. Two stores may share one, and each looks for its own files there.
    entered: HashSet<(Option<&'static str>, unix::FileId)>,
    pub listings: Listings,
}

/// Lists the transcripts under `roots`, then the archived copies of those harnesses' sessions.
pub fn discover(roots: &[Root], archive: &Archive) -> Found {
    discover_with(roots, archive, Listings::default())
}

/// The same, and quicker where `listings` are those of an earlier call.
pub fn discover_with(roots: &[Root], archive: &Archive, listings: Listings) -> Found {
    let mut found = Found { listings, ..Found::default() };
    for root in roots {
        // Most harnesses are not installed, and cost this one call.
        if root.path.try_exists().unwrap_or(true) {
            let first = found.transcripts.len();
            root.format.discover(root, &mut found);
            found.transcripts[first..].iter_mut().for_each(stores::mark_name);
        } else if root.is_configured && root.format.store().is_none() {
            let cause =
                io::Error::new(io::ErrorKind::NotFound, "the config file names this root, but it does not exist");
            found.unreadable.push((root.path.clone(), cause));
        }
    }
    if archive.folder().try_exists().unwrap_or(true) {
        let harnesses: BTreeSet<_> = roots.iter().map(|root| root.format.harness()).collect();
        for format in super::formats().filter(|format| harnesses.contains(&format.harness())) {
            archive.discover(format, &mut found);
        }
    }
    found
}

impl Found {
    /// Adds the files below `root` whose [`Transcript::name`] is `wanted`, following links. Where a file exists both
    /// plain and compressed, the plain one counts. Folders named in `skip` are not entered.
    pub(super) fn walk(&mut self, root: &Root, skip: &[&str], wanted: &dyn Fn(&Path) -> bool) {
        self.walk_folder(root, Path::new(""), skip, wanted);
    }

    /// The same, but returns the files, for a format that must choose among them or rename them.
    pub(super) fn walk_apart(&mut self, root: &Root, skip: &[&str], wanted: &dyn Fn(&Path) -> bool) -> Vec<Transcript> {
        let first = self.transcripts.len();
        self.walk(root, skip, wanted);
        self.transcripts.split_off(first)
    }

    /// The names in a folder, but for hidden ones. If it can't be read, that is noted.
    pub(super) fn names_in(&mut self, folder: &Path) -> Vec<String> {
        read::names_in(folder).unwrap_or_else(|error| {
            self.note(folder.to_owned(), io::Error::other(error));
            Vec::new()
        })
    }

    /// Whether this is our first visit to a file, by any path.
    pub(super) fn is_new(&mut self, path: &Path) -> bool {
        path.metadata().is_ok_and(|metadata| metadata.is_file() && self.visited.insert(unix::FileId::of(&metadata)))
    }

    fn walk_folder(&mut self, root: &Root, below: &Path, skip: &[&str], wanted: &dyn Fn(&Path) -> bool) {
        let folder = if below.as_os_str().is_empty() { root.path.clone() } else { root.path.join(below) };
        let entries = match self.enter(root, &folder) {
            Ok(entries) => entries,
            Err(error) => return self.note(folder, error),
        };
        for (file_name, entry) in &entries {
            let mut name = below.join(file_name);
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) || (is_link && entry.path().is_dir()) {
                if below.components().count() < DEPTH_LIMIT && !skip.iter().any(|skipped| file_name == skipped) {
                    self.walk_folder(root, &name, skip, wanted);
                }
                continue;
            }
            let superseded = is_compressed(&name)
                && name.set_extension("")
                && entries.binary_search_by(|(other, _)| Some(other.as_os_str()).cmp(&name.file_name())).is_ok();
            if superseded || !wanted(&name) {
                continue;
            }
            let path = entry.path();
            match if is_link { path.metadata() } else { entry.metadata() } {
                Ok(metadata) if metadata.is_file() && self.visited.insert(unix::FileId::of(&metadata)) => {
                    let stamp = Stamp::of(&metadata);
                    self.transcripts.push(Transcript {
                        format: root.format,
                        path,
                        name,
                        part: None,
                        stamp,
                        archived: false,
                    });
                }
                Ok(_) => {}
                Err(error) => self.note(path, error),
            }
        }
    }

    /// A folder's entries by name, or none if we have been here before.
    fn enter(&mut self, root: &Root, folder: &Path) -> io::Result<Vec<(std::ffi::OsString, std::fs::DirEntry)>> {
        let metadata = match folder.metadata() {
            // A format looked below what it took for a folder, such as `.DS_Store`.
            Err(error) if error.kind() == io::ErrorKind::NotADirectory => return Ok(Vec::new()),
            other => other?,
        };
        if !self.entered.insert((root.format.store(), unix::FileId::of(&metadata))) {
            return Ok(Vec::new());
        }
        let mut entries = folder
            .read_dir()?
            .map(|entry| entry.map(|entry| (entry.file_name(), entry)))
            .collect::<io::Result<Vec<_>>>()?;
        entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        Ok(entries)
    }

    /// Notes what could not be read. What is simply not there is no problem.
    pub(super) fn note(&mut self, path: PathBuf, error: io::Error) {
        if error.kind() != io::ErrorKind::NotFound {
            self.unreadable.push((path, error));
        }
    }
}
