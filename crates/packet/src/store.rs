//! The frozen versions in the state folder: `packets/<project>/<name>/<version>-<id>.jsonl`.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Fingerprint, Record, Result};
use wb_source::Project;
use wb_store::{Lock, Places, atomic, document, read};

use crate::{Manifest, Name, PacketRecord, Packets, failed_checks, frozen_file};

pub(crate) const ID_PREFIX: &str = "packet:";

/// What is known of a name beside its frozen files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Series {
    /// The highest number that was ever given, so that a deleted version's is not given again.
    last_version: u64,
    kept: bool,
}

impl Record for Series {
    const TYPE: &'static str = "packet.series";
}

/// A version in the user's store, known from its file's name alone. The file may be damaged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stored {
    pub id: String,
    /// [`Project::key`].
    pub project: String,
    pub name: Name,
    pub version: u64,
    pub path: PathBuf,
}

impl Stored {
    /// `auth@2`.
    pub fn title(&self) -> String {
        format!("{}@{}", self.name, self.version)
    }

    /// Whether its name is marked as a standing packet.
    pub fn kept(&self) -> bool {
        self.version_dir().series().kept
    }

    /// Reads no body.
    pub fn manifest(&self) -> Result<Manifest> {
        Ok(self.open()?.0)
    }

    /// Reads no body.
    pub fn record(&self) -> Result<PacketRecord> {
        Ok(self.manifest()?.into_record(&self.path, self.kept()))
    }

    pub(crate) fn open(&self) -> Result<(Manifest, frozen_file::Bodies)> {
        let (manifest, bodies) = frozen_file::open(&self.path)?;
        if manifest.id != self.id {
            return Err(frozen_file::damaged(&self.path, format_args!("it holds {}", manifest.title())));
        }
        Ok((manifest, bodies))
    }

    pub(crate) fn is_newest(&self) -> bool {
        self.version_dir().versions().is_ok_and(|versions| versions.last() == Some(self))
    }

    pub(crate) fn version_dir(&self) -> VersionDir {
        VersionDir { folder: self.path.with_file_name(""), project: self.project.clone(), name: self.name.clone() }
    }

    /// The version that lies at this real path, if that is in the store.
    pub(crate) fn at(places: &Places, path: &Path) -> Option<Self> {
        let below = path.strip_prefix(top(places).canonicalize().ok()?).ok()?.to_str()?;
        let [project, name, file] = below.split('/').collect::<Vec<_>>()[..] else { return None };
        VersionDir::new(places, project, name.parse().ok()?).version_in(file)
    }
}

fn top(places: &Places) -> PathBuf {
    places.state.join("packets")
}

/// Every version of every project, by project, name and version. It opens no file.
pub fn stored(places: &Places) -> Result<Vec<Stored>> {
    let projects = read::names_in(&top(places))?;
    Ok(projects.iter().flat_map(|project| stored_in(places, project).unwrap_or_default()).collect())
}

/// Of versions in the order of [`stored`], the newest of each name.
pub fn newest(versions: Vec<Stored>) -> Vec<Stored> {
    let names = versions.chunk_by(|a, b| (&a.project, &a.name) == (&b.project, &b.name));
    names.filter_map(|versions| versions.last().cloned()).collect()
}

fn stored_in(places: &Places, project: &str) -> Result<Vec<Stored>> {
    let names = read::names_in(&top(places).join(project))?.into_iter().filter_map(|name| name.parse().ok());
    // A stray file among the folders must not hide its neighbours.
    Ok(names.flat_map(|name| VersionDir::new(places, project, name).versions().unwrap_or_default()).collect())
}

/// The folder of one name.
#[derive(Clone, Debug)]
pub(crate) struct VersionDir {
    folder: PathBuf,
    project: String,
    name: Name,
}

impl VersionDir {
    fn new(places: &Places, project: &str, name: Name) -> Self {
        Self { folder: top(places).join(project).join(name.as_str()), project: project.to_owned(), name }
    }

    pub fn of(places: &Places, project: &Project, name: &Name) -> Self {
        Self::new(places, &project.key(), name.clone())
    }

    /// Oldest first.
    pub fn versions(&self) -> Result<Vec<Stored>> {
        let mut versions: Vec<_> =
            read::names_in(&self.folder)?.iter().filter_map(|file| self.version_in(file)).collect();
        versions.sort_by_key(|stored| stored.version);
        Ok(versions)
    }

    fn version_in(&self, file: &str) -> Option<Stored> {
        let (version, digits) = file.strip_suffix(".jsonl")?.split_once('-')?;
        let is_id = digits.len() == 12 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        Some(Stored {
            id: is_id.then(|| format!("{ID_PREFIX}{digits}"))?,
            project: self.project.clone(),
            name: self.name.clone(),
            version: version.parse::<u32>().ok()?.into(),
            path: self.folder.join(file),
        })
    }

    /// A damaged file counts as none: the versions are still numbered by their own files.
    fn series(&self) -> Series {
        document::read(&self.folder.join("series.json")).ok().flatten().unwrap_or_default()
    }

    fn update(&self, last_version: u64, keep: Option<bool>) -> Result<()> {
        let old = self.series();
        let new = Series { last_version: last_version.max(old.last_version), kept: keep.unwrap_or(old.kept) };
        if new == old { Ok(()) } else { document::write(&self.folder.join("series.json"), &new) }
    }

    fn lock(&self) -> Result<Lock> {
        Ok(Lock::acquire(&self.folder.join(".lock"))?)
    }

    fn remove(&self, stored: &Stored) -> Result<()> {
        let _lock = self.lock()?;
        let is_only = self.versions()?.len() <= 1;
        self.update(stored.version, is_only.then_some(false))?;
        Ok(atomic::remove(&stored.path).map(drop)?)
    }

    /// Gives `manifest` the next number and writes it. If the newest version is equal and whole, and `can_stand_in`,
    /// `manifest` becomes that one instead, and the flag is `false`.
    pub fn publish(
        &self,
        manifest: &mut Manifest,
        bodies: &[u8],
        keep: Option<bool>,
        can_stand_in: impl Fn(&Manifest, &Manifest) -> bool,
    ) -> Result<(Stored, bool)> {
        let _lock = self.lock()?;
        let newest = self.versions()?.pop();
        let identity = |manifest: &Manifest| (manifest.hash, manifest.tree.clone());
        if let Some(newest) = &newest
            && let Ok((existing, bodies)) = newest.open()
            && identity(&existing) == identity(manifest)
            && can_stand_in(&existing, manifest)
            && bodies.verify(&existing).is_ok()
        {
            self.update(newest.version, keep)?;
            *manifest = existing;
            return Ok((newest.clone(), false));
        }
        let version = newest.map_or(0, |newest| newest.version).max(self.series().last_version).saturating_add(1);
        let digits =
            Fingerprint::of_text(&format!("{} {} {version} {}", self.project, self.name, manifest.hash)).short();
        let taken = || {
            Error::new(ErrorCode::CorruptState, format!("{} has no room for version {version}", self.folder.display()))
                .with_hint("use another name")
        };
        let stored = self.version_in(&format!("{version}-{digits}.jsonl")).ok_or_else(taken)?;
        (manifest.id, manifest.version) = (stored.id.clone(), version);
        if !frozen_file::create(&stored.path, manifest, bodies)? {
            return Err(taken());
        }
        self.update(version, keep)?;
        Ok((stored, true))
    }
}

impl Packets<'_> {
    /// This project's versions, by name and version. It opens no file.
    pub fn list(&self) -> Result<Vec<Stored>> {
        stored_in(self.places, &self.project()?.key())
    }

    /// Deletes versions, and tells `removed` of each. Their numbers are never given again.
    pub fn remove(&self, versions: &[Stored], mut removed: impl FnMut(&Stored)) -> Result<()> {
        let mut count = 0;
        let outcome = versions.iter().try_for_each(|stored| {
            stored.version_dir().remove(stored)?;
            removed(stored);
            count += 1;
            Ok(())
        });
        failed_checks::forget(self.places, &versions[..count]);
        outcome
    }
}
