//! Putting a merge's files into a tree.
//!
//! Every new file is first written to a folder in that tree, so that only renames are left. If one of those fails, the
//! others are undone. After a kill each file is whole, old or new, and the same merge finishes the work.

use std::io;
use std::path::{Path, PathBuf};

use wb_core::{Error, Result};
use wb_source::git::Snapshots;
use wb_store::unix::{self, SIGHUP, SIGINT, SIGTERM};
use wb_store::{atomic, fault, read};

use super::merge::Merge;

const STAGING: &str = ".wb-apply";
const CHECKOUT_PREFIX: &str = "--prefix=.wb-apply/new/";

/// A change to the tree that was made, with what undoing it needs.
enum Done {
    Created(PathBuf),
    /// What was at `path` is now at `kept`.
    Displaced {
        path: PathBuf,
        kept: PathBuf,
    },
}

pub fn carry_out(snapshots: &Snapshots, merge: &Merge) -> Result<()> {
    let root = snapshots.root();
    let staging = root.join(STAGING);
    unix::catch_signals(&[SIGINT, SIGTERM, SIGHUP])?;
    fault::step()?;
    read::if_exists(fs_err::remove_dir_all(&staging))?;
    let mut done = Vec::new();
    let outcome = stage(snapshots, merge, &staging)
        .and_then(|()| merge.require_unchanged(root))
        .and_then(|()| Ok(put_in_place(root, merge, &staging, &mut done)?));
    if let Err(cause) = &outcome
        && let Err(error) = undo(root, done)
    {
        let message = format!("{}; undoing it failed too: {error}", cause.message);
        return Err(Error::new(cause.code.clone(), message)
            .with_hint(format!("your files are in {STAGING}/old; apply again to finish")));
    }
    // It ignores itself, and the next apply deletes it.
    let _ = std::fs::remove_dir_all(&staging);
    outcome
}

/// Git writes the files, so that they get the line endings and filters that a checkout gives.
fn stage(snapshots: &Snapshots, merge: &Merge, staging: &Path) -> Result<()> {
    fault::step()?;
    fs_err::create_dir_all(staging.join("old"))?;
    fs_err::write(staging.join(".gitignore"), "*\n")?;
    let mut entries = Vec::new();
    for (path, entry) in &merge.writes {
        entries.extend(
            [format!("{:o} {}\t", entry.mode, entry.id).as_bytes(), path.as_os_str().as_encoded_bytes(), b"\0"]
                .concat(),
        );
    }
    snapshots.clear_index()?;
    snapshots.git().args(&["update-index", "-z", "--index-info"]).input(entries).output()?;
    snapshots.git().args(&["checkout-index", "--all", CHECKOUT_PREFIX]).output()?;
    for (path, _) in merge.writes.iter().filter(|(_, entry)| entry.is_file()) {
        let staged = fs_err::File::open(staging.join("new").join(path))?;
        keep_permissions(&snapshots.root().join(path), &staged)?;
        atomic::sync(&staged)?;
    }
    Ok(())
}

/// Git knows only whether a file is executable. A private file must stay private.
fn keep_permissions(old: &Path, staged: &fs_err::File) -> io::Result<()> {
    let Some(old) = old.symlink_metadata().ok().filter(std::fs::Metadata::is_file) else { return Ok(()) };
    let plain = unix::mode(&old) & 0o666;
    let is_executable = unix::mode(&staged.metadata()?) & 0o100 != 0;
    unix::set_mode(staged, if is_executable { plain | ((plain & 0o444) >> 2) } else { plain })
}

fn put_in_place(root: &Path, merge: &Merge, staging: &Path, done: &mut Vec<Done>) -> io::Result<()> {
    for name in &merge.deletions {
        fault::step()?;
        let path = root.join(name);
        let kept = staging.join("old").join(done.len().to_string());
        fs_err::rename(&path, &kept)?;
        remove_empty_folders(root, &path);
        done.push(Done::Displaced { path, kept });
    }
    for (name, _) in &merge.writes {
        fault::step()?;
        let path = root.join(name);
        let kept = staging.join("old").join(done.len().to_string());
        match path.symlink_metadata() {
            Ok(old) => {
                // With a second name for the old file, the path is never without one.
                if old.is_dir() || std::fs::hard_link(&path, &kept).is_err() {
                    fs_err::rename(&path, &kept)?;
                }
                done.push(Done::Displaced { path: path.clone(), kept });
            }
            Err(_) => done.push(Done::Created(path.clone())),
        }
        path.parent().map_or(Ok(()), fs_err::create_dir_all)?;
        fs_err::rename(staging.join("new").join(name), &path)?;
    }
    Ok(())
}

fn undo(root: &Path, done: Vec<Done>) -> io::Result<()> {
    for step in done.into_iter().rev() {
        match step {
            Done::Created(path) => {
                if path.symlink_metadata().is_ok() {
                    fs_err::remove_file(&path)?;
                }
                remove_empty_folders(root, &path);
            }
            Done::Displaced { path, kept } => {
                path.parent().map_or(Ok(()), fs_err::create_dir_all)?;
                if kept.is_dir() && !kept.is_symlink() && path.symlink_metadata().is_ok() {
                    fs_err::remove_file(&path)?;
                }
                fs_err::rename(kept, path)?;
            }
        }
    }
    Ok(())
}

fn remove_empty_folders(root: &Path, file: &Path) {
    let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != root);
    let _ = folders.try_for_each(std::fs::remove_dir);
}
