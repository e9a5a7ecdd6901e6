//! Facts about a Git repository. Nothing here writes to it, but for [`Snapshots::in_repository`].
//!
//! The refs are `git:status`, `git:commit/ID` and `git:diff/REV`, which takes in untracked files with `#untracked`.
//! For anything else that needs Git, [`GitCommand`] is the way to call it.

mod backend;
mod binding;
mod blame;
mod change;
mod command;
mod credentials;
mod diff;
mod diff_limits;
pub(crate) mod ignore;
mod library;
mod log;
mod object_id;
mod patch;
mod program;
mod remote;
mod snapshot;
mod status;
mod versions;

use std::path::PathBuf;

use backend::Backend;
pub use backend::Remote;
pub use binding::{binding, branch, head, quick_binding};
pub use blame::{BlamedFile, LineOrigin, Revision, text_at};
pub use change::{Change, ChangeKind};
pub use command::GitCommand;
pub(crate) use credentials::without_credentials;
pub use diff::{Diff, diff};
use library::Library;
pub use log::{Commit, ancestor, commit, log};
pub use object_id::ObjectId;
pub use patch::{Patch, split_by_file, unquote};
use program::Program;
pub use remote::remotes;
pub use snapshot::{Entry, Snapshot, Snapshots, TreeChange};
pub use status::{Status, Submodule, recently_deleted, status};
pub(crate) use versions::versions_of;
use wb_core::{Error, ErrorCode, Fingerprint, Result, SourceRef};
use wb_store::unix;

use crate::{Content, Project, Unavailable};

/// What a `git:` ref names now.
pub(crate) fn read(
    project: &Project,
    source: &SourceRef,
    expected: Option<Fingerprint>,
) -> Result<Content, Unavailable> {
    let path = source.path_text();
    let fragment = source.fragment();
    Ok(match (path.split_once('/'), fragment.as_deref()) {
        (None, None) if path == "status" => status::read(project, expected)?,
        (Some(("commit", id)), None) => log::read(project, id, expected)?,
        (Some(("diff", rev)), None | Some("untracked")) => diff::read(project, rev, fragment.is_some(), expected)?,
        _ => return Err(Unavailable::Unreadable("this release knows no such Git fact".into())),
    })
}

/// The tracked paths that a sparse checkout leaves out.
pub(crate) fn skipped_paths(project: &Project) -> Result<Vec<Vec<u8>>> {
    Program::new(project).skipped_paths()
}

fn open_backend(project: &Project) -> Result<Box<dyn Backend + '_>> {
    if project.git_dir().is_none() {
        let message = format!("{} is not in a Git repository", project.root().display());
        return Err(Error::refused(ErrorCode::NoRepository, message).with_hint("run it in one, or name one with -C"));
    }
    Ok(if GitCommand::is_installed() { Box::new(Program::new(project)) } else { Box::new(Library::open(project)?) })
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn path_of(bytes: &[u8]) -> PathBuf {
    unix::path_from_bytes(bytes).into()
}
