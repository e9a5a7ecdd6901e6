//! A worktree's files as a Git tree, with what is uncommitted and untracked, so that two moments can be compared.
//!
//! It works on a copy of the index, so Git reads only the files that differ from that.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use wb_core::handoff::{ChangedFile, FileStatus};
use wb_core::{Error, ErrorCode, RecordPath, Result};

use super::program::{
    DIFF_OPTIONS, copy_with_time, fields, patch_from, scratch_folder, unexpected_output, with_diff_settings,
};
use super::{GitCommand, ObjectId, lossy, path_of};
use crate::Project;

/// Each uncommitted file is copied, so a folder of data or packages that nobody has ignored must not be.
const FILE_COUNT_LIMIT: usize = 20_000;
const BYTE_LIMIT: u64 = 512 << 20;

/// Takes and compares the snapshots of one worktree.
#[derive(Debug)]
pub struct Snapshots {
    project: Project,
    /// Where new objects go. `None` for the repository itself.
    objects: Option<PathBuf>,
    /// A folder that is no part of any snapshot.
    left_out: Option<PathBuf>,
    scratch: TempDir,
}

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub tree: ObjectId,
    /// Repositories inside the worktree that hold work which the tree does not.
    pub inner_repositories: Vec<RecordPath>,
}

/// A file, a symlink or a submodule in a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub mode: u32,
    pub id: ObjectId,
}

impl Entry {
    pub fn is_file(&self) -> bool {
        self.mode & 0o170_000 == 0o100_000
    }

    pub fn is_submodule(&self) -> bool {
        self.mode == 0o160_000
    }
}

/// A path that differs between two trees. `None` where a tree does not have it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeChange {
    pub path: PathBuf,
    pub old: Option<Entry>,
    pub new: Option<Entry>,
}

/// What `git ls-files` says must be looked at.
#[derive(Default)]
struct Differing {
    paths: Vec<PathBuf>,
    /// Those that the index tells Git not to look at.
    flagged: HashSet<PathBuf>,
    inner_repositories: Vec<RecordPath>,
}

impl Snapshots {
    /// Their objects are gone once this is dropped.
    pub fn temporary(project: &Project) -> Result<Self> {
        let mut snapshots = Self::in_repository(project)?;
        let objects = snapshots.scratch.path().join("objects");
        fs_err::create_dir(&objects)?;
        snapshots.objects = Some(objects);
        Ok(snapshots)
    }

    /// Their objects go into a folder of the caller's.
    pub fn kept_in(project: &Project, objects: &Path) -> Result<Self> {
        Ok(Self { objects: Some(objects.to_owned()), ..Self::in_repository(project)? })
    }

    /// Their objects are written to the repository, as those of `git stash` are.
    pub fn in_repository(project: &Project) -> Result<Self> {
        Ok(Self { project: project.clone(), objects: None, left_out: None, scratch: scratch_folder()? })
    }

    /// For another worktree of the same repository, with the same objects. It must not outlive this.
    pub fn beside(&self, project: &Project) -> Result<Self> {
        Ok(Self { objects: self.objects.clone(), ..Self::in_repository(project)? })
    }

    /// Leaves out a folder of ours, if it lies in the worktree.
    #[must_use]
    pub fn without_folder(self, folder: &Path) -> Self {
        let inside = folder.canonicalize().ok().and_then(|real| Some(real.strip_prefix(self.root()).ok()?.to_owned()));
        Self { left_out: inside.filter(|inside| !inside.as_os_str().is_empty()), ..self }
    }

    pub fn root(&self) -> &Path {
        self.project.root()
    }

    /// A call that sees the snapshots' objects, and has their index in place of the worktree's.
    pub fn git(&self) -> GitCommand {
        let git = GitCommand::new(self.root()).index_file(&self.index());
        let git = match &self.objects {
            Some(objects) => git
                .storing_in(objects, &self.project.common_git_dir().unwrap_or_default())
                .setting("core.sharedRepository", "0600"),
            None => git,
        };
        let switched_off = ["index.sparse", "core.splitIndex", "core.ignoreStat", "core.safecrlf"];
        switched_off.into_iter().fold(git, |git, key| git.setting(key, "false"))
    }

    /// What is staged. It fails while there is a conflict.
    pub fn take_staged(&self) -> Result<ObjectId> {
        self.copy_index()?;
        self.write_tree()
    }

    /// All that is tracked or not ignored. A file that is in `earlier` counts even if it has been ignored since.
    pub fn take(&self, earlier: Option<&ObjectId>) -> Result<Snapshot> {
        self.copy_index()?;
        let Differing { mut paths, flagged, mut inner_repositories } =
            self.list(&["--modified", "--others", "--exclude-standard"])?;
        paths.retain(|path| self.left_out.as_ref().is_none_or(|folder| !path.starts_with(folder)));
        let mut tree = self.record(&paths, &flagged)?;
        if let Some(earlier) = earlier.filter(|earlier| **earlier != tree) {
            let missing = self.changes(earlier, &tree)?.into_iter().filter(|change| change.new.is_none());
            let ignored: Vec<_> =
                missing.map(|change| change.path).filter(|path| self.size_of(path).is_some()).collect();
            if !ignored.is_empty() {
                tree = self.record(&ignored, &flagged)?;
            }
        }
        inner_repositories.retain(|path| self.left_out.as_ref().is_none_or(|folder| !path.starts_with(folder)));
        inner_repositories.extend(self.dirty_submodules()?);
        Ok(Snapshot { tree, inner_repositories })
    }

    /// A tree in which these paths are as in the worktree, ignored or not. The others are as staged.
    pub fn take_only(&self, paths: &[PathBuf]) -> Result<ObjectId> {
        self.copy_index()?;
        self.record(paths, &self.list(&[])?.flagged)
    }

    /// A tree without some of its files.
    pub fn without(&self, tree: &ObjectId, paths: &[PathBuf]) -> Result<ObjectId> {
        if paths.is_empty() {
            return Ok(tree.clone());
        }
        self.clear_index()?;
        self.git().args(&["read-tree"]).id(tree).output()?;
        self.update_index(&["--force-remove"], paths.iter())?;
        self.write_tree()
    }

    /// A rename counts as a deletion and an addition.
    pub fn changes(&self, from: &ObjectId, to: &ObjectId) -> Result<Vec<TreeChange>> {
        let printed = self.git().args(&["diff-tree", "-r", "-z", "--raw", "--no-abbrev"]).id(from).id(to).output()?;
        let fields: Vec<_> = fields(&printed).collect();
        let change = |[summary, path]: &[&[u8]; 2]| {
            let summary = lossy(summary);
            let [old_mode, new_mode, old_id, new_id, _] = summary.strip_prefix(':')?.split(' ').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            let entry = |mode, id| Some(Entry { mode: u32::from_str_radix(mode, 8).ok()?, id: ObjectId::parse(id)? });
            let present = |entry: Entry| Some(entry).filter(|entry| entry.mode != 0);
            Some(TreeChange {
                path: path_of(path),
                old: present(entry(old_mode, old_id)?),
                new: present(entry(new_mode, new_id)?),
            })
        };
        fields.as_chunks().0.iter().map(change).collect::<Option<_>>().ok_or_else(unexpected_output)
    }

    /// The same for people, with the renames that [`Self::patch`] shows.
    pub fn changed_files(&self, from: &ObjectId, to: &ObjectId) -> Result<Vec<ChangedFile>> {
        let options = ["diff-tree", "-r", "-z", "--name-status", "--find-renames"];
        let printed = with_diff_settings(self.git()).args(&options).id(from).id(to).output()?;
        let mut fields = fields(&printed);
        let mut files = Vec::new();
        while let Some(letters) = fields.next() {
            let status = match letters.first() {
                Some(b'A') => FileStatus::Added,
                Some(b'D') => FileStatus::Deleted,
                Some(b'R') => FileStatus::Renamed,
                _ => FileStatus::Modified,
            };
            let mut next_path =
                || fields.next().map(|path| RecordPath::from(lossy(path))).ok_or_else(unexpected_output);
            let from = if status == FileStatus::Renamed { Some(next_path()?) } else { None };
            files.push(ChangedFile { path: next_path()?, status, from });
        }
        Ok(files)
    }

    pub fn patch(&self, from: &ObjectId, to: &ObjectId) -> Result<String> {
        patch_from(with_diff_settings(self.git()).args(&["diff-tree", "-r"]).args(&DIFF_OPTIONS).id(from).id(to))
    }

    /// Makes the index of [`Self::git`] empty.
    pub fn clear_index(&self) -> Result<()> {
        wb_store::read::if_exists(fs_err::remove_file(self.index())).map(drop)
    }

    fn index(&self) -> PathBuf {
        self.scratch.path().join("index")
    }

    fn copy_index(&self) -> Result<()> {
        match self.project.git_dir().map(|dir| dir.join("index")).filter(|index| index.exists()) {
            Some(index) => copy_with_time(&index, &self.index()),
            None => self.clear_index(),
        }
    }

    fn list(&self, options: &[&'static str]) -> Result<Differing> {
        let printed = self.git().args(&["ls-files", "-z", "-v", "--cached"]).args(options).output()?;
        let mut differing = Differing::default();
        for line in fields(&printed) {
            let [tag, b' ', name @ ..] = line else { return Err(unexpected_output()) };
            let path = path_of(name);
            match tag {
                b'H' => {}
                b'?' if name.ends_with(b"/") => differing.inner_repositories.push(RecordPath::lossy(path)),
                // A sparse checkout has left it out.
                b'S' | b's' if self.size_of(&path).is_none() => {}
                b'S' | b'M' | b'a'..=b'z' => _ = differing.flagged.insert(path),
                _ => differing.paths.push(path),
            }
        }
        differing.paths.extend(differing.flagged.iter().cloned());
        Ok(differing)
    }

    /// Brings these paths in the index up to date, and makes a tree of that.
    fn record(&self, paths: &[PathBuf], flagged: &HashSet<PathBuf>) -> Result<ObjectId> {
        let is_submodule = |path: &Path| self.root().join(path).join(".git").exists() && !self.is_behind_link(path);
        let (present, absent): (Vec<_>, Vec<_>) =
            paths.iter().partition(|path| self.size_of(path).is_some() || is_submodule(path));
        let bytes = present.iter().filter_map(|path| self.size_of(path)).fold(0, u64::saturating_add);
        if present.len() > FILE_COUNT_LIMIT || bytes > BYTE_LIMIT {
            let message = format!(
                "the uncommitted files are over the limit of {FILE_COUNT_LIMIT} files or {} MiB",
                BYTE_LIMIT >> 20
            );
            return Err(Error::new(ErrorCode::TooLarge, message).with_hint("commit them, or have Git ignore them"));
        }
        // Removing an entry clears its flags and its conflict.
        let wanted: HashSet<_> = paths.iter().collect();
        let stale = absent.into_iter().chain(flagged.iter().filter(|path| wanted.contains(path)));
        self.update_index(&["--force-remove"], stale)?;
        self.update_index(&["--add", "--remove", "--replace"], present.into_iter())?;
        self.write_tree()
    }

    /// `None` unless it is a file or a symlink that Git could track.
    fn size_of(&self, path: &Path) -> Option<u64> {
        let metadata = self.root().join(path).symlink_metadata().ok()?;
        ((metadata.is_file() || metadata.is_symlink()) && !self.is_behind_link(path)).then_some(metadata.len())
    }

    fn is_behind_link(&self, path: &Path) -> bool {
        let mut folders = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
        folders.any(|folder| self.root().join(folder).is_symlink())
    }

    fn update_index<'p>(&self, options: &[&'static str], paths: impl Iterator<Item = &'p PathBuf>) -> Result<()> {
        let input: Vec<u8> = paths.flat_map(|path| [path.as_os_str().as_encoded_bytes(), b"\0"].concat()).collect();
        if !input.is_empty() {
            self.git()
                .args(&["update-index", "--no-split-index"])
                .args(options)
                .args(&["-z", "--stdin"])
                .input(input)
                .output()?;
        }
        Ok(())
    }

    fn write_tree(&self) -> Result<ObjectId> {
        ObjectId::from_output(&self.git().args(&["write-tree", "--missing-ok"]).output()?).ok_or_else(unexpected_output)
    }

    /// Once the index is up to date, only a submodule can differ from it.
    fn dirty_submodules(&self) -> Result<Vec<RecordPath>> {
        if !self.root().join(".gitmodules").exists() {
            return Ok(Vec::new());
        }
        let printed = self.git().args(&["diff-files", "-z", "--name-only", "--ignore-submodules=none"]).output()?;
        let folders = fields(&printed).map(path_of).filter(|path| self.root().join(path).is_dir());
        Ok(folders.map(RecordPath::lossy).collect())
    }
}
