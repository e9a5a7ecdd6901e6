//! Where this user has said that the overlay's projects lie on this machine. Such a binding beats the overlay's own.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{
    Error, Fingerprint, Grade, Observed, Partial, Problem, ProblemKind, Record, Result, Scheme, SourceRef, Time,
};
use wb_store::{Places, atomic, document, read};

const FOLDER: &str = "project-roots";

/// A project's folder on this machine, as `wb profile rebind` checked it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ProjectRoot {
    /// The project's id in the overlay.
    pub id: String,
    pub root: PathBuf,
    /// Where it lay before, here or on another machine.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub former: Vec<FormerRoot>,
    pub observed: Observed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FormerRoot {
    pub root: PathBuf,
    /// When the project was bound to another folder.
    pub until: Time,
}

/// Where projects have moved, for what was noted in their old folders.
#[derive(Debug)]
pub struct Moves(Vec<ProjectRoot>);

impl Moves {
    /// A damaged binding moves nothing, and `wb doctor` names it.
    pub fn load(places: &Places) -> Self {
        Self(all(places).value)
    }

    /// Where the folder is now that was at `root` then. The old folder may still be in use, so the time counts.
    pub fn present<'a>(&'a self, root: &'a Path, then: Time) -> &'a Path {
        let has_left = |former: &FormerRoot| former.root == root && then <= former.until;
        self.0.iter().find(|binding| binding.former.iter().any(has_left)).map_or(root, |binding| &binding.root)
    }

    /// A project's folder, and those in which it lay before.
    pub fn all_folders_of(&self, folder: &Path) -> Vec<PathBuf> {
        let former = self.0.iter().filter(|binding| binding.root == folder).flat_map(|binding| &binding.former);
        former.map(|former| former.root.clone()).chain([folder.to_owned()]).collect()
    }
}

impl Record for ProjectRoot {
    const TYPE: &'static str = "project-root";
}

/// Each binding is a file of its own in here, so that writers need no lock and damage stays with one project.
pub fn folder(places: &Places) -> PathBuf {
    places.state.join(FOLDER)
}

fn file(places: &Places, project: &str) -> PathBuf {
    folder(places).join(format!("{}.json", Fingerprint::of_text(project).short()))
}

/// Stores a binding, in place of any earlier one. The caller has checked that the folder is that project. `origin` is
/// its folder on the machine that it was imported from.
pub fn bind(places: &Places, project: &str, root: &Path, origin: Option<&Path>) -> Result<ProjectRoot> {
    let now = wb_store::now();
    let root = fs_err::canonicalize(root)?;
    let earlier: Option<ProjectRoot> = document::read(&file(places, project))?;
    let left = earlier.as_ref().map(|earlier| earlier.root.as_path()).or(origin);
    let left = left.map(|left| FormerRoot { root: left.to_owned(), until: now });
    let mut former: Vec<_> = earlier.into_iter().flat_map(|earlier| earlier.former).chain(left).collect();
    former.retain(|former| former.root != root);
    let source = SourceRef::new(Scheme::Event, format!("rebind/{project}"));
    let observed = Observed::process(Grade::Verified, source, now);
    let binding = ProjectRoot { id: project.to_owned(), root, former, observed };
    document::write(&file(places, project), &binding)?;
    Ok(binding)
}

/// Says whether there was a binding to remove.
pub fn unbind(places: &Places, project: &str) -> Result<bool> {
    Ok(atomic::remove(&file(places, project))?)
}

/// All bindings, by project id, and the files that could not be read.
pub fn all(places: &Places) -> Partial<Vec<ProjectRoot>, Problem> {
    let mut bindings = Vec::<ProjectRoot>::new();
    let mut problems = Vec::new();
    let mut report = |name: &str, error: Error| {
        let source = SourceRef::new(Scheme::State, format!("{FOLDER}/{name}"));
        problems.push(Problem::new(ProblemKind::Unreadable, source, error, wb_store::now()));
    };
    for name in read::names_in(&folder(places)).map_err(|error| report("", error)).unwrap_or_default() {
        match document::read(&folder(places).join(&name)) {
            Ok(binding) => bindings.extend(binding),
            Err(error) => report(&name, error),
        }
    }
    bindings.sort_by(|a, b| a.id.cmp(&b.id));
    Partial { value: bindings, warnings: problems }
}
