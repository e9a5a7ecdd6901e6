//! Copying the ignored files that a worktree needs, such as `.env`.

use std::path::{Component, Path};

use wb_core::{Error, ErrorCode, Result};
use wb_source::git::GitCommand;
use wb_store::unix;

/// A name that the project does not have is passed over, since one setting may serve many projects.
pub fn ignored_files(origin: &Path, worktree: &Path, patterns: &[String]) -> Result<()> {
    let mut globs = Vec::new();
    for pattern in patterns {
        let path = Path::new(pattern);
        if pattern.is_empty()
            || !path.components().all(|part| matches!(part, Component::Normal(name) if name != ".git"))
        {
            return Err(Error::new(ErrorCode::BadConfig, format!("[dispatch.worktree]: `{pattern}` can't be copied"))
                .with_hint("name files below the project's root, such as \".env\""));
        }
        match origin.join(path).symlink_metadata() {
            Ok(_) => copy(origin, worktree, path)?,
            Err(_) => globs.push(wb_source::glob_matcher(pattern.as_bytes())?),
        }
    }
    if globs.is_empty() {
        return Ok(());
    }
    let options = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
    for name in GitCommand::new(origin).args(&options).output()?.split(|byte| *byte == 0) {
        let path = unix::path_from_bytes(name.strip_suffix(b"/").unwrap_or(name));
        if !name.is_empty() && globs.iter().any(|glob| glob.is_match(path)) {
            copy(origin, worktree, path)?;
        }
    }
    Ok(())
}

fn copy(origin: &Path, worktree: &Path, path: &Path) -> Result<()> {
    let from = origin.join(path);
    let to = worktree.join(path);
    let kind = fs_err::symlink_metadata(&from)?.file_type();
    // Through a link, the copy could land outside the worktree.
    if path.ancestors().any(|part| worktree.join(part).is_symlink()) || to.is_file() {
        return Ok(());
    }
    to.parent().map_or(Ok(()), fs_err::create_dir_all)?;
    if kind.is_symlink() {
        unix::symlink(fs_err::read_link(&from)?, &to)?;
    } else if kind.is_file() {
        fs_err::copy(&from, &to)?;
    } else if kind.is_dir() && !worktree.starts_with(&from) {
        for entry in fs_err::read_dir(&from)? {
            copy(origin, worktree, &path.join(entry?.file_name()))?;
        }
    }
    Ok(())
}
