//! What bringing a run's changes into a tree would do to each file. Nothing here touches that tree.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use wb_core::{Error, ErrorCode, Result};
use wb_source::git::{Entry, ObjectId, Snapshots, TreeChange};
use wb_store::unix::{FileId, Timestamp};

/// How many conflicts an error names.
const NAMED: usize = 10;

#[derive(Debug, Default)]
pub struct Merge {
    pub writes: Vec<(PathBuf, Entry)>,
    pub deletions: Vec<PathBuf>,
    pub conflicts: Vec<PathBuf>,
    /// Of each path, from before it was read.
    stamps: HashMap<PathBuf, Option<Stamp>>,
}

type Stamp = (FileId, Timestamp);

impl Merge {
    /// `ours` are the snapshots of the tree that is to change. `theirs` is what the run made of `base`.
    pub fn plan(ours: &Snapshots, base: &ObjectId, theirs: &ObjectId) -> Result<Self> {
        let changes = ours.changes(base, theirs)?;
        let paths: Vec<_> = changes.iter().map(|change| change.path.clone()).collect();
        let stamps = paths.iter().map(|path| (path.clone(), stamp(&ours.root().join(path)))).collect();
        let our_changes = ours.changes(base, &ours.take_only(&paths)?)?;
        let our_entries: HashMap<_, _> = our_changes.into_iter().map(|change| (change.path, change.new)).collect();
        let deleted = changes.iter().filter(|change| change.new.is_none());
        let identity = |path: &Path| Some((path.to_string_lossy().to_lowercase(), stamp(&ours.root().join(path))?.0));
        let deleted: HashSet<_> = deleted.filter_map(|change| identity(&change.path)).collect();

        let mut merge = Self { stamps, ..Self::default() };
        for TreeChange { path, old, new } in changes {
            let our = our_entries.get(&path).unwrap_or(&old);
            // Where case does not count, a file whose name changed only in that seems to be there already.
            let is_respelt = new.is_some() && identity(&path).is_some_and(|file| deleted.contains(&file));
            let has_submodule = [&old, &new].into_iter().flatten().any(Entry::is_submodule);
            match (&old, our, new) {
                (_, _, new) if *our == new && !is_respelt => {}
                _ if has_submodule => merge.conflicts.push(path),
                (_, _, None) if *our == old => merge.deletions.push(path),
                (_, _, Some(new)) if *our == old || our.as_ref() == Some(&new) => merge.writes.push((path, new)),
                (Some(old), Some(our), Some(new)) => match merge_file(ours, old, our, &new)? {
                    Some(merged) if merged == *our => {}
                    Some(merged) => merge.writes.push((path, merged)),
                    None => merge.conflicts.push(path),
                },
                _ => merge.conflicts.push(path),
            }
        }
        let going: HashSet<_> = merge.deletions.iter().map(|path| ours.root().join(path)).collect();
        let blocked = merge.writes.iter().filter(|(path, _)| is_blocked(ours.root(), path, &going));
        merge.conflicts.extend(blocked.map(|(path, _)| path.clone()));
        Ok(merge)
    }

    /// Whether the tree has all the changes already.
    pub fn is_done(&self) -> bool {
        self.writes.is_empty() && self.deletions.is_empty() && self.conflicts.is_empty()
    }

    pub fn describe_conflicts(&self) -> String {
        wb_core::text::listed(self.conflicts.iter().map(|path| path.display()), NAMED)
    }

    /// Fails if somebody has written to one of the files since the plan was made.
    pub fn require_unchanged(&self, root: &Path) -> Result<()> {
        match self.stamps.iter().find(|(path, earlier)| stamp(&root.join(path)) != **earlier) {
            Some((path, _)) => {
                let message = format!("nothing was applied, because {} changed meanwhile", path.display());
                Err(Error::refused(ErrorCode::ChangedMeanwhile, message).with_hint("run it again"))
            }
            None => Ok(()),
        }
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    path.symlink_metadata().ok().map(|metadata| (FileId::of(&metadata), Timestamp::changed(&metadata)))
}

/// Both sides' edits in one file. `None` if they touch the same lines, or it is no text.
fn merge_file(snapshots: &Snapshots, base: &Entry, ours: &Entry, theirs: &Entry) -> Result<Option<Entry>> {
    if ![base, ours, theirs].iter().all(|entry| entry.is_file()) {
        return Ok(None);
    }
    let mode = if ours.mode == base.mode { theirs.mode } else { ours.mode };
    if ours.id == base.id || theirs.id == base.id || ours.id == theirs.id {
        return Ok(Some(Entry { mode, id: if ours.id == base.id { theirs.id.clone() } else { ours.id.clone() } }));
    }
    let folder = tempfile::tempdir()?;
    let mut call = snapshots.git().args(&["merge-file", "--stdout", "--quiet"]);
    for (name, entry) in [("ours", ours), ("base", base), ("theirs", theirs)] {
        let file = folder.path().join(name);
        fs_err::write(&file, snapshots.git().args(&["cat-file", "blob"]).id(&entry.id).output()?)?;
        let Some(with_file) = call.operand(&file.to_string_lossy()) else { return Ok(None) };
        call = with_file;
    }
    // Its exit status is the number of conflicts.
    let Ok(merged) = call.output() else { return Ok(None) };
    let printed = snapshots.git().args(&["hash-object", "-w", "--stdin"]).input(merged).output()?;
    Ok(ObjectId::from_output(&printed).map(|id| Entry { mode, id }))
}

/// Whether something that stays is in a new file's way: a file where it needs a folder, or a folder in its place.
fn is_blocked(root: &Path, path: &Path, going: &HashSet<PathBuf>) -> bool {
    let folders = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
    let mut folders = folders.map(|folder| root.join(folder)).collect::<Vec<_>>().into_iter().rev();
    match folders.find(|folder| !is_folder(folder)) {
        Some(other) => other.symlink_metadata().is_ok() && !going.contains(&other),
        None => is_folder(&root.join(path)) && !is_emptied(&root.join(path), going),
    }
}

fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

fn is_emptied(folder: &Path, going: &HashSet<PathBuf>) -> bool {
    let goes = |path: PathBuf| going.contains(&path) || (is_folder(&path) && is_emptied(&path, going));
    folder.read_dir().is_ok_and(|mut entries| entries.all(|entry| entry.is_ok_and(|entry| goes(entry.path()))))
}
