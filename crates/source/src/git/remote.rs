use wb_core::Result;

use super::backend::{Backend, Remote};
use crate::Project;

/// A repository's remotes: first the one that its branch follows, then `origin`, then the rest.
pub fn remotes(project: &Project) -> Result<Vec<Remote>> {
    in_order(&*super::open_backend(project)?, super::branch(project).as_deref())
}

pub(super) fn in_order(backend: &dyn Backend, branch: Option<&str>) -> Result<Vec<Remote>> {
    let mut remotes = backend.remotes()?;
    if remotes.len() > 1 {
        let followed = branch.and_then(|branch| backend.followed_remote(branch));
        remotes.sort_by_key(|remote| (Some(&remote.name) != followed.as_ref(), remote.name != "origin"));
    }
    Ok(remotes)
}
