//! Whether an edit was made in this project, though perhaps in another clone of it.
//!
//! Two projects may have the same text at the same path, such as a licence or a template's files.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use wb_harness::tool::Action;
use wb_harness::transcript;
use wb_source::{Project, git};

use super::edits::{Call, Edit};
use crate::provenance::paths::{self, TheirRoots};

/// A path of this many parts, at which an edit also finds its surroundings, is proof enough of the project.
const TELLING_DEPTH: usize = 3;

pub struct Belonging<'a> {
    project: &'a Project,
    /// For each folder that may be the root of a copy: whether it is, if the disk can tell.
    on_disk: HashMap<PathBuf, Option<bool>>,
    /// Folders that are not on this machine, and that some session has shown to be copies.
    confirmed: BTreeSet<PathBuf>,
    /// The files that each transcript read or edited.
    files_used: HashMap<u32, BTreeSet<PathBuf>>,
}

impl<'a> Belonging<'a> {
    pub fn new(project: &'a Project) -> Self {
        let on_disk = project.worktrees().into_iter().map(|root| (root, Some(true))).collect();
        Self { project, on_disk, confirmed: BTreeSet::new(), files_used: HashMap::new() }
    }

    /// Whether the edit was of our file at this path from the root.
    pub fn is_of(&mut self, edit: &Edit, ours: &Path) -> bool {
        let depth = ours.components().count();
        let mut roots =
            edit.paths.iter().filter(|path| path.ends_with(ours)).filter_map(|path| path.ancestors().nth(depth));
        roots.any(|root| self.by_disk(root, ours).unwrap_or_else(|| self.by_transcript(edit, root, ours)))
    }

    fn by_transcript(&mut self, edit: &Edit, root: &Path, ours: &Path) -> bool {
        let depth = ours.components().count();
        let has_worked_there = edit.call.cwds.iter().any(|cwd| paths::resolve([cwd.as_str()]).starts_with(root));
        if (depth == 1 && !has_worked_there) || self.is_another_file(root, ours) {
            return false;
        }
        if depth >= TELLING_DEPTH && !edit.is_whole_file {
            self.confirmed.insert(root.to_owned());
        }
        self.by_other_files(&edit.call, root, ours)
    }

    /// The path from our root of the file that the edit was of, if that was in this project.
    pub fn path_of(&mut self, edit: &Edit) -> Option<PathBuf> {
        let path = edit.paths.first()?;
        let folders: Vec<PathBuf> = edit.call.cwds.iter().map(|cwd| paths::resolve([cwd.as_str()])).collect();
        if let Some(theirs) = folders.iter().find_map(|folder| Project::around(folder).ok()) {
            let inside = path.strip_prefix(theirs.root()).ok()?;
            return (self.by_disk(theirs.root(), inside) == Some(true)).then(|| inside.to_owned());
        }
        let mut known_roots = folders.iter().filter(|folder| self.confirmed.contains(*folder));
        if let Some(inside) = known_roots.find_map(|root| path.strip_prefix(root).ok()) {
            return Some(inside.to_owned());
        }
        let root = self.project.root();
        let used = self.files_used_by(&edit.call).iter().map(PathBuf::as_path).collect();
        let inside = TheirRoots::guess(&folders, &used, root).relative(path)?;
        let their_root = path.ancestors().nth(inside.components().count())?;
        let is_ours =
            self.by_disk(their_root, inside).unwrap_or_else(|| self.by_other_files(&edit.call, their_root, inside));
        is_ours.then(|| inside.to_owned())
    }

    /// Whether `root` is a worktree or a clone, if the disk can tell. A removed worktree may have left its folder behind.
    fn by_disk(&mut self, root: &Path, edited: &Path) -> Option<bool> {
        let project = self.project;
        let by_git = self.on_disk.entry(root.to_owned()).or_insert_with(|| {
            let theirs = Project::at(root);
            if theirs.identity() == project.identity() {
                return Some(true);
            }
            theirs.git_dir()?;
            Some(has_head_of(project, &theirs) || has_head_of(&theirs, project))
        });
        by_git.or_else(|| root.join(edited).exists().then_some(false))
    }

    /// `/gone/app/docs/README.md` ends in `README.md`, but is our `docs/README.md`.
    fn is_another_file(&self, root: &Path, ours: &Path) -> bool {
        let longer = root.ancestors().skip(1).filter_map(|higher| root.strip_prefix(higher).ok());
        longer.map(|folder| self.project.root().join(folder).join(ours)).any(|path| path.exists())
    }

    /// A folder that is not here is taken for a copy if we have at least half of the files that the session used in it.
    fn by_other_files(&mut self, call: &Call, root: &Path, edited: &Path) -> bool {
        if self.confirmed.contains(root) {
            return true;
        }
        let our_root = self.project.root();
        let inside = self.files_used_by(call).iter().filter_map(|file| file.strip_prefix(root).ok());
        let others: Vec<&Path> = inside.filter(|file| *file != edited).collect();
        let shared = others.iter().filter(|file| our_root.join(file).exists()).count();
        let is_copy = (shared + 1) * 2 > others.len();
        if is_copy && shared > 1 {
            self.confirmed.insert(root.to_owned());
        }
        is_copy
    }

    fn files_used_by(&mut self, call: &Call) -> &BTreeSet<PathBuf> {
        self.files_used.entry(call.file.id).or_insert_with(|| {
            let mut used = BTreeSet::new();
            let Ok(source) = call.file.transcript() else { return used };
            // The call was read from this file a moment ago. Should it fail now, the edit is judged by itself.
            let _ = transcript::read(&source, &mut |entry| {
                let Some(input) = entry.tool_call() else { return };
                let read = if let Action::Read(read) = &input.action { Some(read.path.as_str()) } else { None };
                let folders = [entry.cwd.unwrap_or_default(), input.cwd.as_deref().unwrap_or_default()];
                used.extend(
                    input.edited_paths().chain(read).map(|path| paths::resolve(folders.into_iter().chain([path]))),
                );
            });
            used
        })
    }
}

/// Of two clones, one nearly always has the other's present commit, or one shortly before it.
fn has_head_of(one: &Project, other: &Project) -> bool {
    const COMMITS_BACK: usize = 50;
    let has = |commit: git::ObjectId| git::commit(one, commit.as_str()).is_ok();
    git::head(other).is_some_and(has) || git::ancestor(other, COMMITS_BACK).ok().flatten().is_some_and(has)
}
