//! Writing a brief's files all or not at all.
//!
//! The journal lists them before any is touched. The log's `brief.completed` is the commit: whoever finds a journal
//! undoes its writes if that is missing, and otherwise ends the session and finishes the manifest and refs.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use wb_core::{Fingerprint, Record, Result};
use wb_store::atomic::{self, Staged};
use wb_store::{Durability, document, read, unix};

use super::plan::{Write, conflict};
use crate::session::Writer;
use crate::thread::PROSE_LIMIT;
use crate::{SessionName, Workspace};

/// Held while a brief is planned and written, so that there is one journal at most.
pub(super) const LOCK: &str = "brief";

#[derive(Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub(crate) struct Journal {
    session: SessionName,
    files: Vec<Entry>,
}

impl Record for Journal {
    const TYPE: &'static str = "thread.journal";
}

/// Paths are relative to the workspace.
#[derive(Debug, Serialize, Deserialize, schemars::JsonSchema)]
struct Entry {
    path: PathBuf,
    /// Of the bytes that we write. A file that holds anything else is not ours to undo.
    written: Fingerprint,
    /// The copy of what it replaces.
    earlier: Option<PathBuf>,
}

pub(crate) fn file(workspace: &Workspace) -> PathBuf {
    workspace.own("brief-journal.json")
}

/// Writes the files, then calls `commit`. If anything fails, the files are as they were.
pub(super) fn transact(
    workspace: &Workspace,
    session: &SessionName,
    writes: &[Write],
    commit: impl FnOnce() -> Result<()>,
) -> Result<()> {
    if let Some(taken) = writes.iter().find(|write| write.replaces.is_none() && write.path.exists()) {
        return Err(conflict(&taken.path).with_hint("it exists already; move it away, then run the command again"));
    }
    let relative = |path: &Path| path.strip_prefix(workspace.root()).unwrap_or(path).to_owned();
    let entry = |write: &Write| Entry {
        path: relative(&write.path),
        written: Fingerprint::of_bytes(&write.bytes),
        earlier: write.replaces.as_ref().map(|earlier| relative(&earlier.copy)),
    };
    let journal = Journal { session: session.clone(), files: writes.iter().map(entry).collect() };
    document::write(&file(workspace), &journal)?;
    let outcome = writes.iter().try_for_each(apply).and_then(|()| commit());
    // A journal that stays is taken up by the next command.
    let cleared = match outcome {
        Ok(()) => atomic::remove(&file(workspace)).map(drop).map_err(Into::into),
        Err(_) => journal.undo(workspace),
    };
    workspace.or_report(&file(workspace), cleared);
    outcome
}

fn apply(write: &Write) -> Result<()> {
    let Some(earlier) = &write.replaces else {
        return if atomic::create(&write.path, &write.bytes)? { Ok(()) } else { Err(conflict(&write.path)) };
    };
    // The brief may be a link into somebody's notes, and has the mode that they gave it.
    let target = fs_err::canonicalize(&write.path)?;
    let mode = unix::mode(&fs_err::metadata(&target)?);
    let stage = |path, bytes| Staged::holding(path, bytes).and_then(|staged| staged.set_mode(mode).map(|()| staged));
    let mut kept = earlier.bytes.clone();
    wb_source::secrets::purged::list()?.mask(&mut kept);
    stage(&earlier.copy, &kept)?.replace()?;
    let staged = stage(&target, &write.bytes)?;
    // An editor takes no lock, so look once more at the last moment.
    if read::bytes(&target, PROSE_LIMIT)? != earlier.bytes {
        return Err(conflict(&write.path));
    }
    Ok(staged.replace()?)
}

impl Journal {
    /// It renames and deletes, which works on a full disk too.
    fn undo(&self, workspace: &Workspace) -> Result<()> {
        for entry in &self.files {
            let path = workspace.root().join(&entry.path);
            let is_ours =
                read::bytes(&path, PROSE_LIMIT).is_ok_and(|bytes| Fingerprint::of_bytes(&bytes) == entry.written);
            match entry.earlier.as_ref().map(|copy| workspace.root().join(copy)).filter(|copy| copy.exists()) {
                Some(copy) if is_ours => put_back(&copy, &fs_err::canonicalize(&path)?)?,
                // If the brief was edited since, the copy is the only one of that version, and stays.
                Some(copy) if read::bytes(&copy, PROSE_LIMIT).ok() == read::bytes(&path, PROSE_LIMIT).ok() => {
                    fs_err::remove_file(copy)?;
                }
                None if is_ours && entry.earlier.is_none() => fs_err::remove_file(&path)?,
                _ => continue,
            }
            atomic::sync_folder_of(&path)?;
        }
        Ok(fs_err::remove_file(file(workspace))?)
    }
}

fn put_back(copy: &Path, target: &Path) -> Result<()> {
    // A link may lead to another file system.
    if fs_err::rename(copy, target).is_err() {
        atomic::write(target, &read::bytes(copy, PROSE_LIMIT)?)?;
        atomic::remove(copy)?;
    }
    Ok(())
}

/// Waits for a brief that is being written, and clears up after one whose process died.
pub(crate) fn recover(workspace: &Workspace) -> Result<()> {
    if !file(workspace).exists() {
        return Ok(());
    }
    let _lock = workspace.lock(LOCK)?;
    recover_locked(workspace)
}

pub(super) fn recover_locked(workspace: &Workspace) -> Result<()> {
    let Some(journal) = document::read::<Journal>(&file(workspace))? else { return Ok(()) };
    if workspace.read_session(&journal.session)?.state.briefed_at.is_none() {
        return journal.undo(workspace);
    }
    let mut writer = Writer::lock(workspace, &journal.session)?;
    if writer.session.is_writable() {
        // The kill came in the middle of the append.
        writer.end_as_briefed()?;
        writer.commit(Durability::Synced)?;
    }
    drop(writer);
    workspace.restore(&journal.session)?;
    Ok(atomic::remove(&file(workspace)).map(drop)?)
}
