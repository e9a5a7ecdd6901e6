//! Tells the project of a worktree that is gone, which Git no longer lists.
//!
//! Harnesses make a worktree for a task and remove it afterwards. Some keep it inside the project, as
//! `.TOOL/worktrees/NAME`, so that its path says whose it was. Others keep it in the home folder, and then the Git remote
//! that the transcript records says so, or failing that the project's name in the path.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use wb_harness::transcript::{Facts, repository_name};
use wb_source::Project;
use wb_store::{Places, read};

use crate::index::{FileId, IndexedFile};

/// A path in a folder of worktrees, taken apart.
pub struct InWorktrees<'a> {
    /// The project or home that holds the folder.
    holder: &'a Path,
    /// The folder itself.
    folder: &'a Path,
    /// The rest of the path.
    below: &'a Path,
}

impl<'a> InWorktrees<'a> {
    /// The outermost such folder counts, since a worktree may hold worktrees of its own.
    pub fn of(path: &'a Path) -> Option<Self> {
        let is_hidden =
            |folder: &Path| folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let at = |folder: &'a Path| {
            let parent = folder.parent()?;
            let holder = match folder.file_name()?.to_str()? {
                ".worktrees" => parent,
                "worktrees" if is_hidden(parent) && !parent.ends_with(".git") => parent.parent()?,
                _ => return None,
            };
            Some(Self { holder, folder, below: path.strip_prefix(folder).ok()? })
        };
        path.ancestors().skip(1).filter_map(at).last()
    }

    /// The same path in the holder's own tree, if the holder is a project.
    pub fn in_project(&self) -> Option<PathBuf> {
        (!is_a_home(self.holder)).then(|| self.holder.join(self.below.iter().skip(1).collect::<PathBuf>()))
    }

    /// In a home folder, a worktree is two levels down: one is the project's name, and one tells it from others.
    fn levels(&self) -> impl Iterator<Item = &'a OsStr> + use<'a> {
        self.below.iter().take(2)
    }
}

/// What a project's worktrees are known by, once they are gone.
#[derive(Clone, Debug)]
pub struct ProjectMarks {
    main_tree: PathBuf,
    repositories: Vec<String>,
}

/// A worktree in which a session worked, and that is gone.
pub struct LostWorktree {
    pub root: PathBuf,
    /// Neither its project nor its top folder is a guess.
    pub is_certain: bool,
}

impl ProjectMarks {
    /// `None` if the folder is in no Git repository.
    pub fn around(dir: &Path) -> Option<Self> {
        let project = Project::around(dir).ok()?;
        let settings = read::text(&project.common_git_dir()?.join("config"), 1 << 20).unwrap_or_default();
        let urls = settings.lines().filter_map(|line| line.split_once('=')).filter(|(key, _)| key.trim() == "url");
        let repositories = urls.map(|(_, url)| repository_name(url)).collect();
        Some(Self { main_tree: project.identity().to_owned(), repositories })
    }

    /// The worktree of this project in which a session began, if that lay outside it and is gone.
    pub fn lost_worktree(&self, facts: &Facts) -> Option<LostWorktree> {
        let cwd = Path::new(facts.cwds.first()?);
        let managed = InWorktrees::of(cwd);
        let has_our_name = |managed: &InWorktrees<'_>| {
            is_a_home(managed.holder) && managed.levels().any(|level| Some(level) == self.main_tree.file_name())
        };
        let is_ours = match &facts.repository {
            Some(repository) => self.repositories.contains(repository),
            None => managed.as_ref().is_some_and(has_our_name),
        };
        if !is_ours || cwd.exists() || cwd.starts_with(&self.main_tree) {
            return None;
        }
        Some(LostWorktree {
            is_certain: managed.is_some() && facts.repository.is_some(),
            root: managed.map_or_else(|| cwd.to_owned(), |it| it.folder.join(it.levels().collect::<PathBuf>())),
        })
    }
}

/// Transcripts come from other machines too, so this is judged by the path's form as well.
fn is_a_home(folder: &Path) -> bool {
    std::env::home_dir().is_some_and(|home| home == folder)
        || folder == Path::new("/root")
        || folder.parent().is_some_and(|parent| parent == Path::new("/home") || parent == Path::new("/Users"))
}

/// Names the project of each session by its main worktree.
pub struct ProjectFinder<'a> {
    files: &'a [IndexedFile],
    places: &'a Places,
    /// The projects that any session worked in, and that still exist.
    existing: OnceCell<Vec<ProjectMarks>>,
    by_cwd: HashMap<(String, Option<String>), String>,
    by_file: HashMap<FileId, String>,
}

impl<'a> ProjectFinder<'a> {
    pub fn new(files: &'a [IndexedFile], places: &'a Places) -> Self {
        Self { files, places, existing: OnceCell::new(), by_cwd: HashMap::new(), by_file: HashMap::new() }
    }

    /// A folder whose project can't be told stands for itself.
    pub fn of(&mut self, file: &IndexedFile) -> Option<&str> {
        if !self.by_file.contains_key(&file.id) {
            let place = (file.facts.cwds.first()?.clone(), file.facts.repository.clone());
            let known = self.by_cwd.get(&place).cloned();
            let project = known.unwrap_or_else(|| self.find(Path::new(&place.0), &file.facts).display().to_string());
            self.by_cwd.insert(place, project.clone());
            self.by_file.insert(file.id, project);
        }
        self.by_file.get(&file.id).map(String::as_str)
    }

    fn find(&self, cwd: &Path, facts: &Facts) -> PathBuf {
        if let Ok(project) = Project::around(cwd) {
            return project.identity().to_owned();
        }
        if let Some(nested) = InWorktrees::of(cwd).filter(|it| !is_a_home(it.holder)) {
            return Project::at(nested.holder).identity().to_owned();
        }
        // A home folder may be a repository of settings, which is not the project of everything below it.
        let enclosing = cwd.ancestors().find(|folder| folder.is_dir()).and_then(ProjectMarks::around);
        if let Some(project) = enclosing.filter(|project| project.main_tree != self.places.home) {
            return project.main_tree;
        }
        let mut owners = self.existing().iter().filter(|project| project.lost_worktree(facts).is_some());
        match (owners.next(), owners.next()) {
            (Some(only), None) => only.main_tree.clone(),
            _ => cwd.to_owned(),
        }
    }

    fn existing(&self) -> &[ProjectMarks] {
        self.existing.get_or_init(|| {
            let cwds: BTreeSet<&String> = self.files.iter().filter_map(|file| file.facts.cwds.first()).collect();
            let projects = cwds.into_iter().filter_map(|cwd| ProjectMarks::around(Path::new(cwd)));
            let by_tree: BTreeMap<_, _> = projects.map(|project| (project.main_tree.clone(), project)).collect();
            by_tree.into_values().collect()
        })
    }
}
