//! Where this user has said that the overlay's projects lie on this machine. Such a binding beats the overlay's own.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, Fingerprint, Grade, Observed, Partial, Problem, ProblemKind, Record, Result, Scheme, SourceRef};
use wb_store::{Places, atomic, document, read};

const FOLDER: &str = "project-roots";

/// A project's folder on this machine, as `wb profile rebind` checked it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ProjectRoot {
    /// The project's id in the overlay.
    pub id: String,
    pub root: PathBuf,
    pub observed: Observed,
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

/// Stores a binding, in place of any earlier one. The caller has checked that the folder is that project.
pub fn bind(places: &Places, project: &str, root: &Path) -> Result<ProjectRoot> {
    let source = SourceRef::new(Scheme::Event, format!("rebind/{project}"));
    let observed = Observed::process(Grade::Verified, source, wb_store::now());
    let binding = ProjectRoot { id: project.to_owned(), root: fs_err::canonicalize(root)?, observed };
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
