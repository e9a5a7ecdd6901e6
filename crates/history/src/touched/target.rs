//! One file, under all the paths that it has or had in the worktrees of its project.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use wb_harness::transcript::Facts;
use wb_source::Project;

use super::mentions::without_dots;
use crate::worktrees::{InWorktrees, ProjectMarks};

pub struct Target {
    /// The path as given, and in every worktree that exists.
    paths: BTreeSet<PathBuf>,
    /// Its path in copies of the project elsewhere, as far as its lines have led there.
    in_copies: BTreeSet<PathBuf>,
    /// Its project, and its path in that.
    place: Option<(ProjectMarks, PathBuf)>,
}

/// The file's path in a worktree that is gone.
pub struct LostPath {
    pub path: PathBuf,
    pub is_certain: bool,
}

impl Target {
    /// The file need not exist any more.
    pub fn new(path: &Path) -> Self {
        let path = without_dots(path);
        let Some((project, relative)) = locate(&path) else {
            return Self { paths: [path].into(), in_copies: BTreeSet::new(), place: None };
        };
        let paths = project.worktrees().into_iter().map(|root| root.join(&relative)).chain([path]).collect();
        let place = ProjectMarks::around(project.root()).map(|marks| (marks, relative));
        Self { paths, in_copies: BTreeSet::new(), place }
    }

    /// Adds those of these paths that are the file's in another copy. Its lines may also have come from other files.
    pub fn add_copies(&mut self, sources_of_lines: impl Iterator<Item = PathBuf>) {
        let Some((_, relative)) = &self.place else { return };
        let is_copy = |path: &PathBuf| path.ends_with(relative) && !path.exists() && !self.is(path);
        self.in_copies = sources_of_lines.filter(is_copy).collect();
    }

    pub fn is_in_copy(&self, path: &Path) -> bool {
        self.in_copies.contains(path)
    }

    /// Whether `path` is this file, also in a worktree inside the project that has since been removed.
    pub fn is(&self, path: &Path) -> bool {
        self.paths.contains(path)
            || InWorktrees::of(path)
                .and_then(|nested| nested.in_project())
                .is_some_and(|path| self.paths.contains(&path))
    }

    /// Its path for a session that worked in a worktree outside the project, if that is gone.
    pub fn in_lost_worktree(&self, facts: &Facts) -> Option<LostPath> {
        let (marks, relative) = self.place.as_ref()?;
        let worktree = marks.lost_worktree(facts)?;
        Some(LostPath { path: worktree.root.join(relative), is_certain: worktree.is_certain })
    }
}

fn locate(path: &Path) -> Option<(Project, PathBuf)> {
    let folder = path.ancestors().skip(1).find(|folder| folder.is_dir())?;
    let real = folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?);
    let project = Project::around(folder).ok()?;
    let relative = real.strip_prefix(project.root()).ok()?.to_owned();
    Some((project, relative))
}
