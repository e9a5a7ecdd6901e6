//! Facts about a Git repository. Nothing here writes to it.
//!
//! The refs are `git:status`, `git:commit/ID` and `git:diff/REV`, which takes in untracked files with `#untracked`.

mod diff;
mod log;
mod remote;
mod status;
mod versions;

use std::path::Path;

pub use diff::{Diff, diff};
use git2::Repository;
pub use log::{Commit, log};
pub(crate) use remote::without_credentials;
pub use remote::{Remote, remotes};
pub use status::{Change, ChangeKind, Status, Submodule, status};
pub(crate) use versions::versions_of;
use wb_core::{Binding, Error, ErrorCode, RecordPath, Result, SourceRef};
use wb_store::read;

use crate::{Content, Project, Unavailable};

/// What a `git:` ref names now.
pub(crate) fn read(project: &Project, source: &SourceRef) -> Result<Content, Unavailable> {
    let (path, fragment) = (source.path_text(), source.fragment());
    Ok(match (path.split_once('/'), fragment.as_deref()) {
        (None, None) if path == "status" => status(project)?.into_content(),
        (Some(("commit", id)), None) => log::commit(project, id)?.into_content(),
        (Some(("diff", rev)), None | Some("untracked")) => diff(project, rev, fragment.is_some())?.into_content(),
        _ => return Err(Unavailable::Unreadable("this release knows no such Git fact".into())),
    })
}

fn open(project: &Project) -> Result<Repository> {
    if project.git_dir().is_none() {
        return Err(Error::refused(
            ErrorCode::NoRepository,
            format!("{} is not in a Git repository", project.root().display()),
        )
        .with_hint("run it in one, or name one with -C"));
    }
    Repository::open(project.root()).map_err(|error| failed(error).within(project.root().display()))
}

fn failed(error: git2::Error) -> Error {
    let unsupported = ["unsupported", "unknown object format"].iter().any(|word| error.message().contains(word));
    Error::new(ErrorCode::Git, error.message()).with_hint(if unsupported {
        "wb can't read reftables, SHA-256 repositories, or a split or sparse index; \
         pipe Git's own output into `wb-packet add --stdin-text` instead"
    } else if error.class() == git2::ErrorClass::Odb {
        "wb never fetches; in a partial clone, run the same `git diff` once to get what is missing"
    } else {
        "see whether `git status` works there"
    })
}

/// The commit that is checked out. `None` before the first.
fn head(repository: &Repository) -> Result<Option<git2::Commit<'_>>> {
    match repository.head() {
        Err(error) if error.code() == git2::ErrorCode::UnbornBranch => Ok(None),
        head => head.and_then(|head| head.peel_to_commit()).map(Some).map_err(failed),
    }
}

/// Git finds no file where a sparse checkout left it out, and does not call that a deletion.
fn is_left_out(index: &git2::Index, path: Option<&Path>) -> bool {
    let entry = path.and_then(|path| index.get_path(path, 0));
    entry.is_some_and(|entry| entry.flags_extended & git2::IndexEntryExtendedFlag::SKIP_WORKTREE.bits() != 0)
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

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
        cwd: RecordPath::lossy(cwd),
        worktree: project.as_ref().map(|project| RecordPath::lossy(project.root())),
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
