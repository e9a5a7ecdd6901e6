//! The personal overlay: an optional folder in which a user describes their projects, machines and conversations.
//!
//! [`discover`] finds it and [`Overlay::load`] reads it into [`Fact`]s. Whatever a file claims about itself, what we
//! read from it is `OBSERVED`.

mod adapter;
mod dialogue;
mod discovery;
mod inbox;
mod machine;
mod manifest;
mod memory;
mod reader;
mod resolve;

use std::path::{Path, PathBuf};

pub use adapter::{Adapter, CanonicalSource, Gate, ProjectEntry, Role, Trust};
pub use dialogue::{Claim, Dialogue, Lifecycle};
pub use discovery::{FoundBy, Location, check_settings, discover};
pub use inbox::InboxItem;
pub use machine::Machine;
pub use manifest::{HarnessSetup, Hook};
pub use memory::MemoryEntry;
use reader::{Reader, source_ref};
pub(crate) use resolve::{ParsedFile, read};
use schemars::JsonSchema;
use serde::Serialize;
use wb_core::{Partial, Problem, ProblemKind, RecordPath};
use wb_store::Places;

use crate::{Detail, Fact, Project, roots};

const MACHINES: &str = "profiles/machines/instances";
const DIALOGUES: &str = "-dialogues.yaml";

/// Where the overlay is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub path: RecordPath,
    pub found_by: FoundBy,
}

impl Detail for Summary {
    const TYPE: &'static str = "overlay";
}

fn summary(location: &Location) -> Fact<Summary> {
    let path = RecordPath::lossy(&location.root);
    Fact::new(
        "overlay",
        "Overlay",
        source_ref("."),
        path.as_str(),
        Summary { path: path.clone(), found_by: location.found_by },
    )
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overlay {
    pub location: Location,
    pub summary: Fact<Summary>,
    /// The profile that names this copy of the overlay as its own.
    pub machine: Option<Fact<Machine>>,
    pub projects: Vec<Adapter>,
    pub dialogues: Vec<Fact<Dialogue>>,
    pub inbox: Vec<Fact<InboxItem>>,
    pub memory: Vec<Fact<MemoryEntry>>,
    pub harnesses: Vec<Fact<HarnessSetup>>,
    pub problems: Vec<Problem>,
}

impl Overlay {
    /// Reads all but the memory bodies. A bad file becomes a problem, and its neighbours are still read.
    pub fn load(places: &Places, location: Location) -> Self {
        let mut reader = Reader::new(&location.root);
        let machine = this_machine(&mut reader, &location);
        let mut projects = projects(&mut reader);
        let Partial { value: rebound, warnings: damaged } = roots::all(places);
        for adapter in &mut projects {
            let own = rebound.iter().find(|binding| binding.id == adapter.id()).map(|binding| binding.root.clone());
            let listed = machine.as_ref().and_then(|machine| machine.detail.project_roots.get(adapter.id()));
            adapter.project.detail.rebound = own.is_some();
            adapter.project.detail.folder = own.or_else(|| listed.map(|folder| absolute(places, &location, folder)));
        }
        let registries = reader.files(MACHINES, DIALOGUES);
        let inbox = source_ref("INBOX.md");
        Self {
            summary: summary(&location),
            machine,
            projects,
            dialogues: registries.iter().flat_map(|file| dialogue::read(&mut reader, file)).collect(),
            inbox: inbox::parse(&inbox, &reader.text(&inbox).unwrap_or_default()),
            memory: memory::read(&mut reader, &source_ref("memory/MEMORY.md")),
            harnesses: manifest::read(&mut reader, &source_ref("harness/manifest.yaml")),
            problems: [reader.problems, damaged].concat(),
            location,
        }
    }

    /// Gives each entry in `memory` its body for its text. One whose body can't be read becomes a problem.
    pub fn load_bodies(&mut self) {
        let mut reader = Reader::new(&self.location.root);
        self.memory = self.memory.iter().filter_map(|entry| memory::body(&mut reader, entry)).collect();
        self.problems.append(&mut reader.problems);
    }

    /// The innermost project whose folder holds `dir`, in any worktree of its repository.
    pub fn project_at(&self, dir: &Path) -> Option<&Adapter> {
        let here = Project::around(dir).ok()?;
        let dir = dir.canonicalize().ok()?;
        let depth = |adapter: &Adapter| {
            let (tree, below) = place(adapter, Some(&here))?;
            let folder = tree.join(below);
            dir.starts_with(&folder).then(|| folder.components().count())
        };
        self.projects
            .iter()
            .filter_map(|adapter| Some((depth(adapter)?, adapter)))
            .max_by_key(|(depth, _)| *depth)
            .map(|(_, adapter)| adapter)
    }

    /// Ties each project's facts to its tree, and its canonical source to the file there. Of a repository's worktrees,
    /// `here` is preferred.
    pub fn tie_to_trees(&mut self, here: Option<&Project>) {
        for adapter in &mut self.projects {
            let Some((tree, below)) = place(adapter, here) else { continue };
            let root = Some(RecordPath::lossy(&tree));
            adapter.project.root.clone_from(&root);
            adapter.gates.iter_mut().for_each(|gate| gate.root.clone_from(&root));
            let Some(declared) = &mut adapter.canonical_source else { continue };
            declared.root = root;
            let Some(path) = &declared.detail.path else { continue };
            match adapter::with_file(declared, &tree, &below.to_string_lossy()) {
                Ok(tied) => *declared = tied,
                Err(cause) => {
                    let message = format!("the canonical file {}: {cause}", tree.join(&below).join(path).display());
                    let source = declared.source_ref().clone();
                    self.problems.push(Problem::new(ProblemKind::Missing, source, message, wb_store::now()));
                }
            }
        }
    }
}

/// The tree that holds a project's folder, and the folder's path in it.
fn place(adapter: &Adapter, here: Option<&Project>) -> Option<(PathBuf, PathBuf)> {
    let folder = adapter.folder()?.canonicalize().ok()?;
    let home = Project::around(&folder).ok()?;
    let tree = here.filter(|here| here.identity() == home.identity()).unwrap_or(&home);
    Some((tree.root().to_owned(), folder.strip_prefix(home.root()).ok()?.to_owned()))
}

fn absolute(places: &Places, location: &Location, folder: &str) -> PathBuf {
    folder.strip_prefix("~/").map_or_else(|| location.root.join(folder), |below| places.home.join(below))
}

fn this_machine(reader: &mut Reader, location: &Location) -> Option<Fact<Machine>> {
    let is_here = |named: &Path| {
        named == location.path || (named.is_absolute() && named.canonicalize().is_ok_and(|real| real == location.root))
    };
    let mut files = reader.files(MACHINES, ".yaml");
    files.retain(|file| ![DIALOGUES, "-health.yaml"].iter().any(|end| file.as_str().ends_with(end)));
    let mut fitting: Vec<_> = files.iter().filter_map(|file| machine::read(reader, file)).collect();
    fitting.retain(|machine| machine.detail.overlay.as_ref().is_some_and(|named| is_here(Path::new(named))));
    if fitting.len() > 1 {
        let ids: Vec<_> = fitting.iter().map(|machine| machine.detail.device_id.as_str()).collect();
        let message = format!("several machines keep the overlay at this path, so none is chosen: {}", ids.join(", "));
        reader.report(ProblemKind::Conflict, &source_ref(MACHINES), message);
        return None;
    }
    fitting.pop()
}

/// Where two adapters have one id the first counts, and the second adds only the gates that the first lacks.
fn projects(reader: &mut Reader) -> Vec<Adapter> {
    let mut projects = Vec::<Adapter>::new();
    for file in reader.files("projects/instances", ".adapter.yaml") {
        let Some(adapter) = adapter::read(reader, &file) else { continue };
        let Some(first) = projects.iter_mut().find(|known| known.id() == adapter.id()) else {
            projects.push(adapter);
            continue;
        };
        let earlier = first.project.source_ref().path_text();
        reader.report(ProblemKind::Duplicate, &file, format!("{earlier} describes `{}` too", first.id()));
        for gate in adapter.gates {
            match first.gates.iter().find(|known| known.id == gate.id) {
                None => first.gates.push(gate),
                Some(known) if known.text == gate.text => {}
                Some(known) => {
                    let key = &gate.detail.key;
                    let theirs = known.source_ref().path_text();
                    let message = format!("the gate `{key}` is `{}` here, but `{}` in {theirs}", gate.text, known.text);
                    reader.report(ProblemKind::Conflict, gate.source_ref(), message);
                }
            }
        }
    }
    projects
}
