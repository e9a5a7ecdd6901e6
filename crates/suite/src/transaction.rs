//! Changes to several files that happen together or not at all, though other programs write those files too.
//!
//! The old contents are backed up and a [`Journal`] is written before anything is switched. Deleting the journal is the
//! commit. A failure, or the next run after a kill, undoes each file that still holds our bytes and no other.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wb_core::{Error, ErrorCode, Fingerprint, Record, Result};
use wb_store::atomic::{self, Staged};
use wb_store::{Lock, document, fault, read, unix};

/// Claude Code's state file grows to tens of megabytes for some people.
const FILE_LIMIT: u64 = 256 << 20;

/// How many runs' backups are kept, beside the first.
const KEPT_BACKUPS: usize = 10;

/// What is at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Absent,
    File { bytes: Vec<u8>, mode: u32 },
    Link(PathBuf),
}

impl Content {
    pub fn at(path: &Path) -> Result<Self> {
        Ok(match read::if_exists(fs_err::symlink_metadata(path))? {
            None => Self::Absent,
            Some(metadata) if metadata.is_symlink() => Self::Link(fs_err::read_link(path)?),
            Some(metadata) => Self::File { bytes: read::bytes(path, FILE_LIMIT)?, mode: unix::mode(&metadata) },
        })
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::File { bytes, .. } => Some(bytes),
            _ => None,
        }
    }

    /// These bytes in place of this content, with its mode. A new file is private.
    pub fn replaced_by(&self, bytes: impl Into<Vec<u8>>) -> Self {
        Self::File { bytes: bytes.into(), mode: if let Self::File { mode, .. } = self { *mode } else { 0o600 } }
    }

    fn mark(&self) -> Mark {
        match self {
            Self::Absent => Mark::Absent,
            Self::File { bytes, mode } => Mark::File { fingerprint: Fingerprint::of_bytes(bytes), mode: *mode },
            Self::Link(target) => Mark::Link { target: target.clone() },
        }
    }
}

/// One file's change. It is made only if the file is still as `before`.
#[derive(Clone, Debug)]
pub struct Change {
    pub path: PathBuf,
    pub before: Content,
    pub after: Content,
}

impl Change {
    /// Gives a file these bytes, whatever it holds now.
    pub fn write(path: PathBuf, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let before = Content::at(&path)?;
        Ok(Self { after: before.replaced_by(bytes), before, path })
    }

    pub fn is_needed(&self) -> bool {
        self.before != self.after
    }
}

/// The changes that a run had begun. It exists only while that run lasts, or after it was killed.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Journal {
    entries: Vec<Entry>,
    /// Folders that did not exist, parents first.
    folders: Vec<PathBuf>,
}

impl Record for Journal {
    const TYPE: &'static str = "journal";
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
struct Entry {
    path: PathBuf,
    before: Mark,
    after: Mark,
    backup: Option<PathBuf>,
}

/// Enough to recognise a [`Content`].
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Mark {
    Absent,
    File { fingerprint: Fingerprint, mode: u32 },
    Link { target: PathBuf },
}

/// What became of an unfinished run's files.
#[derive(Debug, Default)]
pub struct Recovery {
    pub restored: Vec<PathBuf>,
    /// Someone else has changed these since, so they were left.
    pub left: Vec<PathBuf>,
}

/// The right to change files, held until it is dropped.
#[derive(Debug)]
pub struct Transaction {
    folder: PathBuf,
    _lock: Lock,
}

impl Transaction {
    /// Waits for other runs that use `folder`, and undoes one that did not finish.
    pub fn begin(folder: &Path) -> Result<(Self, Recovery)> {
        let transaction = Self { _lock: Lock::acquire(&folder.join("lock"))?, folder: folder.to_owned() };
        atomic::sweep(folder);
        let recovery = transaction.roll_back()?;
        Ok((transaction, recovery))
    }

    /// Whether a run was killed, and has not been undone yet.
    pub fn was_interrupted(folder: &Path) -> bool {
        journal_in(folder).exists() && !wb_store::worker::is_alive(&folder.join("lock"))
    }

    /// Makes the changes in order, and gives the folder that holds the backups, if anything needed one.
    pub fn commit(&self, changes: &[Change]) -> Result<Option<PathBuf>> {
        let changes: Vec<_> = changes.iter().filter(|change| change.is_needed()).collect();
        if changes.is_empty() {
            return Ok(None);
        }
        let backups = self.next_backup_folder()?;
        let journal = back_up(&changes, &backups)?;
        document::write(&journal_in(&self.folder), &journal)?;

        let switched = changes.iter().try_for_each(|change| switch(&change.path, &change.before, &change.after));
        if let Err(error) = switched.and_then(|()| Ok(atomic::remove(&journal_in(&self.folder))?)) {
            let state = match self.roll_back() {
                Ok(_) => "everything was put back",
                Err(_) => "the next run puts everything back",
            };
            return Err(Error { message: format!("{error}; {state}"), ..error });
        }
        self.expire_backups();
        Ok(backups.exists().then_some(backups))
    }

    fn roll_back(&self) -> Result<Recovery> {
        let mut recovery = Recovery::default();
        let Some(journal) = document::read::<Journal>(&journal_in(&self.folder))? else { return Ok(recovery) };
        for entry in journal.entries.iter().rev() {
            let now = Content::at(&entry.path)?;
            entry.path.parent().into_iter().for_each(atomic::sweep);
            atomic::discard(&ready_path(&entry.path));
            match (now.mark(), entry.original()) {
                (mark, _) if mark == entry.before => {}
                (mark, Some(original)) if mark == entry.after => {
                    switch(&entry.path, &now, &original)?;
                    recovery.restored.push(entry.path.clone());
                }
                _ => recovery.left.push(entry.path.clone()),
            }
        }
        for folder in journal.folders.iter().rev() {
            // This fails if someone has put something there, which is as it should be.
            let _ = fault::step().and_then(|()| std::fs::remove_dir(folder));
        }
        atomic::remove(&journal_in(&self.folder))?;
        Ok(recovery)
    }

    /// Numbered, because a clock may step back.
    fn next_backup_folder(&self) -> Result<PathBuf> {
        let folder = self.folder.join("backups");
        let last = read::names_in(&folder)?.iter().filter_map(|name| name.parse::<u64>().ok()).max();
        Ok(folder.join(format!("{:04}", last.unwrap_or(0).saturating_add(1))))
    }

    /// The first backup stays for good: it shows the files as they were before we ever touched them.
    fn expire_backups(&self) {
        let folder = self.folder.join("backups");
        for name in read::names_in(&folder).unwrap_or_default().iter().skip(1).rev().skip(KEPT_BACKUPS) {
            atomic::discard(&folder.join(name));
        }
    }
}

impl Entry {
    /// `None` if the backup is gone or no longer what it was.
    fn original(&self) -> Option<Content> {
        let content = match &self.before {
            Mark::Absent => Content::Absent,
            Mark::Link { target } => Content::Link(target.clone()),
            Mark::File { mode, .. } => {
                Content::File { bytes: read::bytes(self.backup.as_ref()?, FILE_LIMIT).ok()?, mode: *mode }
            }
        };
        (content.mark() == self.before).then_some(content)
    }
}

fn journal_in(folder: &Path) -> PathBuf {
    folder.join("journal.json")
}

/// Copies each file that exists to its own path below `backups`, and describes the changes.
fn back_up(changes: &[&Change], backups: &Path) -> Result<Journal> {
    let mut journal = Journal { entries: Vec::new(), folders: Vec::new() };
    for Change { path, before, after } in changes {
        let backup = before.bytes().map(|bytes| {
            let copy = backups.join(path.strip_prefix("/").unwrap_or(path));
            atomic::write(&copy, bytes).map(|()| copy)
        });
        let backup = backup.transpose()?;
        journal.entries.push(Entry { path: path.clone(), before: before.mark(), after: after.mark(), backup });
        journal.folders.extend(path.ancestors().skip(1).take_while(|folder| !folder.exists()).map(Path::to_owned));
    }
    journal.folders.sort();
    journal.folders.dedup();
    Ok(journal)
}

/// All that is slow happens before the last look at the file, so that only a rename lies between that and the switch.
fn switch(path: &Path, expected: &Content, content: &Content) -> Result<()> {
    let ready = ready_path(path);
    match content {
        Content::Absent => {}
        Content::File { bytes, mode } => {
            let staged = Staged::holding(&ready, bytes)?;
            staged.set_mode(*mode)?;
            staged.replace()?;
        }
        Content::Link(target) => unix::symlink(target, &ready)?,
    }
    fault::step()?;
    if Content::at(path)? != *expected {
        let message = format!("{} was changed by another program meanwhile", path.display());
        return Err(Error::new(ErrorCode::ChangedMeanwhile, message).with_hint("run the command again"));
    }
    match content {
        Content::Absent => fs_err::remove_file(path)?,
        _ => fs_err::rename(&ready, path)?,
    }
    Ok(atomic::sync_folder_of(path)?)
}

/// Its name is no [`Staged`] file's, so no sweep takes it.
fn ready_path(path: &Path) -> PathBuf {
    let name = Fingerprint::of_bytes(path.as_os_str().as_encoded_bytes()).short();
    path.with_file_name(format!("{}ready-{name}", Staged::PREFIX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_changed_since_the_plan_stops_everything_and_is_kept() {
        let root = tempfile::tempdir().unwrap();
        let (first, second) = (root.path().join("new/first"), root.path().join("second"));
        fs_err::write(&second, "planned on").unwrap();
        let changes = [Change::write(first, "ours").unwrap(), Change::write(second.clone(), "ours").unwrap()];
        fs_err::write(&second, "theirs").unwrap();

        let (transaction, _) = Transaction::begin(&root.path().join("state")).unwrap();
        assert_eq!(transaction.commit(&changes).unwrap_err().code, ErrorCode::ChangedMeanwhile);
        assert_eq!(fs_err::read_to_string(&second).unwrap(), "theirs");
        assert_eq!(root.path().read_dir().unwrap().count(), 2, "only `second` and `state` are left");
    }
}
