//! Where a worktree stands, for callers that have only a millisecond or two.

use std::path::Path;

use wb_core::{Binding, ProcessRef, RecordPath};
use wb_store::{read, unix};

use super::ObjectId;
use super::backend::Backend;
use super::library::Library;
use super::program::Program;
use crate::Project;

/// Where a run in `cwd` takes place.
pub fn binding(cwd: &Path) -> Binding {
    let head = Project::around(cwd).ok().and_then(|project| head(&project));
    Binding { head: head.map(|id| id.to_string()), ..quick_binding(cwd) }
}

/// The same without `head`, for hooks, which have no time to open the repository.
pub fn quick_binding(cwd: &Path) -> Binding {
    let project = Project::around(cwd).ok().filter(|project| project.git_dir().is_some());
    Binding {
        machine: unix::host_name(),
        cwd: RecordPath::lossy(cwd),
        worktree: project.as_ref().map(|project| RecordPath::lossy(project.root())),
        branch: project.as_ref().and_then(branch),
        head: None,
        pane: std::env::var("TMUX_PANE").ok().filter(|pane| !pane.is_empty()),
        pane_process: pane_process(),
        process: None,
    }
}

/// The ancestor that tmux started. `TMUX` holds the server's socket, its process id and a session's number.
fn pane_process() -> Option<ProcessRef> {
    let server: u32 = std::env::var("TMUX").ok()?.rsplit(',').nth(1)?.parse().ok()?;
    unix::ancestors().iter().find(|ancestor| ancestor.parent == server).map(|ancestor| ancestor.process.clone())
}

/// The commit that is checked out. `None` before the first, and where there is no repository that can be read.
pub fn head(project: &Project) -> Option<ObjectId> {
    project.git_dir()?;
    let quick = Library::open(project).and_then(|library| library.head());
    quick.or_else(|_| super::open_backend(project)?.head()).ok()?
}

/// The branch that is checked out, even if it has no commit yet. `None` if HEAD is detached.
pub fn branch(project: &Project) -> Option<String> {
    let head = read::text(&project.git_dir()?.join("HEAD"), 1 << 16).ok()?;
    let name = match head.trim().strip_prefix("ref: ")? {
        // A repository that keeps its refs in a reftable has only this placeholder in the file.
        "refs/heads/.invalid" => Program::new(project).head_ref()?,
        name => name.to_owned(),
    };
    name.strip_prefix("refs/heads/").map(str::to_owned)
}
