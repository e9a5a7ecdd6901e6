//! The projects that this machine knows by id, and those that wait for a folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Fingerprint, Partial, Record, Result};
use wb_source::overlay::{self, Adapter, Overlay};
use wb_source::{Project, roots};
use wb_store::{Config, Places, document, read};

use super::bundle;
use crate::transaction::{Change, Content};

/// An imported project: how to recognise it, and the drafts that wait until it is rebound.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Waiting {
    pub project: bundle::Project,
}

impl Record for Waiting {
    const TYPE: &'static str = "profile.project";
}

impl Waiting {
    pub fn all(places: &Places) -> Result<Vec<Self>> {
        let folder = super::folder(places).join("projects");
        read::names_in(&folder)?.iter().filter_map(|name| document::read(&folder.join(name)).transpose()).collect()
    }

    pub(super) fn path(places: &Places, id: &str) -> PathBuf {
        super::folder(places).join("projects").join(format!("{}.json", Fingerprint::of_text(id).short()))
    }

    pub(super) fn store(&self, places: &Places) -> Result<Change> {
        Change::write(Self::path(places, &self.project.id), document::to_line(self)?)
    }
}

/// Project ids on this machine.
#[derive(Debug)]
pub struct KnownProjects {
    pub overlay: Option<Overlay>,
    /// What `rebind` has stored.
    pub bound: BTreeMap<String, PathBuf>,
}

impl KnownProjects {
    pub fn load(places: &Places, config: &Config) -> Result<Self> {
        let Partial { value: bindings, warnings: damaged } = roots::all(places);
        if let Some(problem) = damaged.first() {
            return Err(Error::new(ErrorCode::CorruptState, &problem.message)
                .with_hint("delete the file, then rebind the project"));
        }
        let overlay = overlay::discover(places, config)?.map(|location| Overlay::load(places, location));
        Ok(Self { overlay, bound: bindings.into_iter().map(|binding| (binding.id, binding.root)).collect() })
    }

    pub fn adapters(&self) -> impl Iterator<Item = &Adapter> {
        self.overlay.iter().flat_map(|overlay| &overlay.projects)
    }

    pub fn adapter(&self, id: &str) -> Option<&Adapter> {
        self.adapters().find(|adapter| adapter.id() == id)
    }

    /// The id that the user or the overlay gave a project, or else one made of its folder's name and path.
    pub fn id_of(&self, root: &Path) -> String {
        let project = Project::at(root);
        let bound = self.bound.iter().map(|(id, folder)| (id.as_str(), folder.as_path()));
        let mut named = bound.chain(self.adapters().filter_map(|adapter| Some((adapter.id(), adapter.folder()?))));
        match named.find(|(_, folder)| Project::at(folder).identity() == project.identity()) {
            Some((id, _)) => id.to_owned(),
            None => format!("{}-{}", root.file_name().unwrap_or_default().display(), &project.key()[..6]),
        }
    }
}

/// What becomes of a draft in the project at `root`.
pub enum DraftPlacement {
    New(Change),
    AlreadyThere,
    Conflict,
}

pub fn place_draft(places: &Places, root: &Path, draft: &bundle::Draft) -> Result<DraftPlacement> {
    let project = Project::around(root)?;
    let path = wb_packet::Draft::path(places, &project, &draft.name);
    let task = draft.task.clone();
    let entries = draft.entries.clone();
    let stored = wb_packet::Draft { task, entries, ..wb_packet::Draft::new(&project, draft.name.clone()) };
    Ok(match document::read::<wb_packet::Draft>(&path)? {
        None => {
            let after = Content::Absent.replaced_by(document::to_line(&stored)?);
            DraftPlacement::New(Change { path, before: Content::Absent, after })
        }
        Some(existing) if existing == stored || bundle::portable_part(&existing, &mut Vec::new()) == *draft => {
            DraftPlacement::AlreadyThere
        }
        Some(_) => DraftPlacement::Conflict,
    })
}
