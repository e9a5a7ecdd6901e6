//! Facts about a Git repository. Nothing here writes to it.

use std::path::Path;

use wb_core::Binding;
use wb_store::read;

use crate::Project;

/// Where a run in `cwd` takes place.
pub fn binding(cwd: &Path) -> Binding {
    let mut binding = quick_binding(cwd);
    let repository = binding.worktree.as_ref().and_then(|root| git2::Repository::open(root).ok());
    binding.head = repository.and_then(|repository| repository.refname_to_id("HEAD").ok()).map(|id| id.to_string());
    binding
}

/// The same without `head`, for hooks, which have no time to open the repository.
pub fn quick_binding(cwd: &Path) -> Binding {
    let project = Project::around(cwd).ok().filter(|project| project.git_dir().is_some());
    Binding {
        machine: rustix::system::uname().nodename().to_string_lossy().into_owned(),
        cwd: cwd.display().to_string(),
        worktree: project.as_ref().map(|project| project.root().display().to_string()),
        branch: project.as_ref().and_then(branch),
        head: None,
        pane: std::env::var("TMUX_PANE").ok().filter(|pane| !pane.is_empty()),
    }
}

/// The branch that is checked out, even if it has no commit yet. `None` if HEAD is detached.
pub fn branch(project: &Project) -> Option<String> {
    let head = read::text(&project.git_dir()?.join("HEAD"), 1 << 16).ok()?;
    // A repository that keeps its refs in a reftable writes this placeholder.
    head.trim().strip_prefix("ref: refs/heads/").filter(|name| *name != ".invalid").map(str::to_owned)
}
