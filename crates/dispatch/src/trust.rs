//! Whether the user has trusted a project. A harness asks that on its terminal, but not when it runs headless.

use std::path::Path;

use wb_core::{Harness, RecordPath};
use wb_source::Project;
use wb_store::Places;

pub fn refusal(risk: &str, harness: &Harness) -> String {
    format!("{risk}; trust the project in {harness} first, or pass --trust-project")
}

/// The paths under which a harness may have noted its trust in `dir`: the folder, and the repository round it.
pub fn paths(dir: &Path, project: &Project) -> Vec<RecordPath> {
    let inside = dir.ancestors().take_while(|folder| folder.starts_with(project.root()));
    inside.chain([project.identity()]).map(RecordPath::lossy).collect()
}

/// Why a harness must not start headless in `dir`, if there is a reason.
pub fn objection(places: &Places, harness: &Harness, dir: &Path, trust_paths: &[RecordPath]) -> Option<String> {
    let risk_of_starting = wb_harness::describe(harness)?.launch?.project_trust?;
    risk_of_starting(places, dir, trust_paths).map(|risk| refusal(&risk, harness))
}
