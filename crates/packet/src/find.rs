//! From a name, an id, a path or a piped record to a packet.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use wb_core::{Check, Error, ErrorCode, Exit, Fingerprint, Incoming, Problem, Record, Result, by_prefix};
use wb_source::Project;

use crate::frozen_file::{self, Bodies};
use crate::sources::Tree;
use crate::store::{ID_PREFIX, VersionDir};
use crate::{Item, Lockfile, Manifest, Name, Packet, PacketRecord, Packets, Stored, stored};

/// A shorter run of digits without `packet:` is more likely a mistyped name than an id.
const SHORTEST_BARE_ID: usize = 4;

/// Where a packet's frozen file is. Nothing has been read yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Located {
    /// In the user's own store.
    Stored(Stored),
    /// Somewhere else. Anyone may have written it, so the roots and grants in it count for nothing.
    File(PathBuf),
}

/// What `check` and `refresh` take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Packet(Located),
    Lockfile(PathBuf),
}

impl Target {
    pub(crate) fn packets_among(targets: &[Self]) -> Vec<Located> {
        targets.iter().filter_map(|target| target.clone().into_packet().ok()).collect()
    }

    /// Refuses a lock file.
    pub(crate) fn into_packet(self) -> Result<Located> {
        match self {
            Self::Packet(located) => Ok(located),
            Self::Lockfile(path) => Err(Error::new(
                ErrorCode::NotAPacket,
                format!("{} is a lock file, which holds no text", path.display()),
            )
            .with_hint("`check` and `refresh` take it")),
        }
    }
}

impl From<Stored> for Located {
    fn from(stored: Stored) -> Self {
        Self::Stored(stored)
    }
}

impl Located {
    pub fn path(&self) -> &Path {
        match self {
            Self::Stored(stored) => &stored.path,
            Self::File(path) => path,
        }
    }

    pub fn stored(&self) -> Option<&Stored> {
        match self {
            Self::Stored(stored) => Some(stored),
            Self::File(_) => None,
        }
    }

    /// The packet's id, or the path of a file outside the store.
    pub fn id(&self) -> String {
        self.stored().map_or_else(|| self.path().display().to_string(), |stored| stored.id.clone())
    }

    /// Reads and verifies the whole packet. A damaged one is the error `packet-damaged`, with exit 3.
    pub fn load(&self) -> Result<Packet> {
        let (manifest, bodies) = self.open()?;
        let texts = bodies.texts(&manifest)?;
        let packet = Packet { manifest, located: self.clone(), texts };
        // Anyone can compute our hashes. Without this, their text could pass as current under a true fingerprint.
        let misquotes = |(item, text): (&Item, Option<&str>)| {
            !item.redacted && text.is_some_and(|text| Fingerprint::of_text(text) != item.fingerprint)
        };
        if self.stored().is_none() && packet.items().any(misquotes) {
            return Err(frozen_file::damaged(self.path(), "an item's text does not match its fingerprint"));
        }
        Ok(packet)
    }

    pub(crate) fn open(&self) -> Result<(Manifest, Bodies)> {
        self.stored().map_or_else(|| frozen_file::open(self.path()), Stored::open)
    }

    pub(crate) fn record(&self, manifest: Manifest) -> PacketRecord {
        manifest.into_record(self.path(), self.stored().is_some_and(Stored::kept))
    }
}

impl<'a> Packets<'a> {
    /// Takes `NAME`, `NAME@2`, an id or a prefix of one, or a frozen file's path.
    pub fn find(&self, wanted: impl AsRef<OsStr>) -> Result<Located> {
        self.find_target(wanted)?.into_packet()
    }

    /// Like [`Self::find`], and takes a lock file's path too. A name comes before a file, and that before an id.
    pub fn find_target(&self, wanted: impl AsRef<OsStr>) -> Result<Target> {
        let path = self.dir.join(wanted.as_ref());
        let wanted = wanted.as_ref().to_string_lossy();
        if let Some(named) = self.by_name(&wanted)? {
            return Ok(Target::Packet(named.into()));
        }
        if path.exists() && !path.is_dir() {
            return self.by_path(&path);
        }
        let found = self.by_id(&wanted)?.ok_or_else(|| self.no_such_packet(&wanted))?;
        Ok(Target::Packet(found.into()))
    }

    fn no_such_packet(&self, wanted: &str) -> Error {
        let mut left_behind = self.left_behind().unwrap_or_default().into_iter();
        let hint = match left_behind.find(|manifest| manifest.name.as_str() == wanted) {
            Some(old) => {
                let root = old.root();
                format!(
                    "one was frozen in {}; if that has moved here, run `wb-packet refresh {} -C .`",
                    root.display(),
                    old.id
                )
            }
            None => "`wb-packet list` shows this project's packets, and `--all-projects` the others".to_owned(),
        };
        Error::new(ErrorCode::NotFound, format!("there is no packet `{wanted}` in {}", self.dir.display()))
            .with_hint(hint)
    }

    /// The packet that a piped `packet` record stands for. `None` for a record of another type.
    pub fn find_record(&self, record: &Incoming) -> Result<Option<Located>> {
        let Some(id) = record.id().filter(|_| record.kind() == Some(PacketRecord::TYPE)) else { return Ok(None) };
        let path = record.string("path").map(|path| self.dir.join(path)).filter(|path| path.is_file());
        let at_path = path.and_then(|path| self.find(path).ok());
        let has_the_id = |located: &Located| match located {
            Located::Stored(stored) => stored.id == id,
            // A damaged copy can't say, and will be found invalid.
            Located::File(path) => frozen_file::open(path).ok().is_none_or(|(manifest, _)| manifest.id == id),
        };
        if let Some(located) = at_path.filter(has_the_id) {
            return Ok(Some(located));
        }
        self.named_by(record, id).map(Some)
    }

    /// The stored version that a `problem` record is about, as `list` prints one in place of a damaged packet.
    pub(crate) fn find_damaged(&self, record: &Incoming) -> Option<Target> {
        let problem: Problem = record.parse().ok()??;
        Stored::at(self.places, Path::new(&problem.source_ref.path_text())).map(|stored| Target::Packet(stored.into()))
    }

    /// Like [`Self::find_record`], and also the packet or the lock file that a `check` record is about.
    pub(crate) fn find_piped(&self, record: &Incoming) -> Result<Option<Target>> {
        match record.string("subject").filter(|_| record.kind() == Some(Check::TYPE)) {
            Some(id) if id.starts_with(ID_PREFIX) => Ok(Some(Target::Packet(self.named_by(record, id)?))),
            Some(path) if Path::new(path).is_absolute() => self.by_path(Path::new(path)).map(Some),
            _ => Ok(self.find_record(record)?.map(Target::Packet)),
        }
    }

    fn named_by(&self, record: &Incoming, id: &str) -> Result<Located> {
        self.by_id(id)?.map(Located::from).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("{id}, named on line {} of the input, is gone", record.line))
                .with_exit(Exit::Invalid)
                .with_hint("freeze it again")
        })
    }

    /// The tree in which a packet is checked, and in which a run of it starts.
    pub fn root_of(&self, packet: &Packet) -> Result<PathBuf> {
        Ok(self.tree_of(&packet.located, &packet.manifest)?.resolver.project.root().to_owned())
    }

    pub(crate) fn tree_of(&self, located: &Located, manifest: &Manifest) -> Result<Tree<'a>> {
        if located.stored().is_none() {
            return self.tree_around(located.path());
        }
        let mut resolver = self.resolver(if self.chosen { self.project()? } else { Project::at(&manifest.root()) });
        resolver.outside |= manifest.rules.outside;
        Ok(Tree { resolver, other_roots: true })
    }

    /// The tree for a file that anyone may have written.
    pub(crate) fn tree_around(&self, file: &Path) -> Result<Tree<'a>> {
        let project = if self.chosen { self.project() } else { Project::around(file.parent().unwrap_or(file)) };
        Ok(Tree { resolver: self.resolver(project?), other_roots: self.outside })
    }

    fn by_name(&self, wanted: &str) -> Result<Option<Stored>> {
        let (name, version) = wanted.split_once('@').map_or((wanted, None), |(name, version)| (name, Some(version)));
        let Ok(name) = name.parse::<Name>() else { return Ok(None) };
        let mut versions = VersionDir::of(self.places, &self.project()?, &name).versions()?;
        let (Some(version), Some(newest)) = (version, versions.last()) else { return Ok(versions.pop()) };
        let found = versions.iter().find(|stored| version.parse() == Ok(stored.version)).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("there is no {wanted}; the newest is {}", newest.title()))
                .with_hint(format!("`wb-packet list {name}` shows its versions"))
        });
        found.cloned().map(Some)
    }

    fn by_path(&self, path: &Path) -> Result<Target> {
        // A lock file or a copy belongs to the project that it lies in, wherever a symlink leads.
        let folder = fs_err::canonicalize(path.parent().unwrap_or(path))?;
        let path = folder.join(path.file_name().unwrap_or_default());
        Ok(match Stored::at(self.places, &path) {
            Some(stored) => Target::Packet(stored.into()),
            None if Lockfile::is_at(&path)? => Target::Lockfile(path),
            None => Target::Packet(Located::File(path)),
        })
    }

    fn by_id(&self, wanted: &str) -> Result<Option<Stored>> {
        let bare = Some(wanted).filter(|digits| digits.len() >= SHORTEST_BARE_ID);
        let Some(digits) = wanted.strip_prefix(ID_PREFIX).or(bare) else { return Ok(None) };
        let by_digits = self.stored_by_id.get_or_init(|| {
            let with_digits = |stored: Stored| (stored.id[ID_PREFIX.len()..].to_owned(), stored);
            Ok(stored(self.places)?.into_iter().map(with_digits).collect())
        });
        let by_digits = by_digits.as_ref().map_err(Error::clone)?;
        let fitting = by_digits.range(digits.to_owned()..).take_while(|(whole, _)| whole.starts_with(digits));
        let found = by_prefix(digits, "packet", fitting, |(whole, _)| (*whole).clone());
        wb_store::read::if_exists(found.map(|(_, stored)| stored.clone()))
    }
}
