//! Whether the user has trusted a project. A harness asks that on its terminal, but not when it runs headless.

use std::path::{Path, PathBuf};

use wb_core::{Harness, RecordPath};
use wb_source::Project;
use wb_store::Places;

use crate::worktree::Worktree;

pub fn refusal(risk: &str, harness: &Harness) -> String {
    format!("{risk}; trust the project in {harness} first, or pass --trust-project")
}

/// The paths under which a harness may have noted its trust in `dir`: the folder, and the repository round it.
pub fn paths(dir: &Path, project: &Project) -> Vec<RecordPath> {
    let inside = dir.ancestors().take_while(|folder| folder.starts_with(project.root()));
    inside.chain([project.identity()]).map(RecordPath::lossy).collect()
}

/// If `dir` is in a run's worktree, the same folder in the tree that this was made from.
pub fn in_origin(places: &Places, dir: &Path, project: &Project) -> Option<PathBuf> {
    let origin = Worktree::at(places, project.root())?.state.origin;
    Some(origin.as_std_path().join(dir.strip_prefix(project.root()).ok()?))
}

/// The variable that carries a harness's trust in `dir` over to a worktree, if it needs one and has that trust.
pub fn variable(places: &Places, harness: &Harness, dir: &Path) -> Option<(String, String)> {
    let (name, value) = (wb_harness::describe(harness)?.launch?.worktree_trust?)(places, dir)?;
    Some((name.to_owned(), value.to_owned()))
}

/// Why a harness must not start headless in `dir`, if there is a reason.
pub fn objection(places: &Places, harness: &Harness, dir: &Path, trust_paths: &[RecordPath]) -> Option<String> {
    let risk_of_starting = wb_harness::describe(harness)?.launch?.project_trust?;
    risk_of_starting(places, dir, trust_paths).map(|risk| refusal(&risk, harness))
}
