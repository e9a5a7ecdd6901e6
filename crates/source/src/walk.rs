//! The files below a folder, as ignore rules allow.
//!
//! Git's rules leave out only what Git does not track, so that every clone lists the same committed files. A `.ignore`
//! file has the same syntax and overrules them. It can leave out tracked files too, but only if it is tracked itself.

use std::fs::FileType;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::git::ignore::{IgnoreFile, IgnoreRules};
use crate::{Project, Unavailable};

/// What a walk meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    File,
    /// A symlink, FIFO, socket or device.
    Special,
    /// A tracked file that a `.ignore` file leaves out.
    WithheldFile,
    /// A folder with tracked files that a `.ignore` file leaves out.
    WithheldFolder,
}

/// What the rules make of one entry of a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Allowed,
    /// It is ignored, but is or holds something tracked.
    OnlyTracked,
    Withheld,
    Ignored,
}

/// A `.ignore` file.
struct ProjectIgnore {
    patterns: IgnoreFile,
    is_tracked: bool,
}

/// A folder that is still to be read.
struct Pending {
    path: PathBuf,
    /// How many levels of it are wanted.
    depth: usize,
    is_ignored: bool,
    /// How much of each of the walk's stacks applies to it.
    heights: Heights,
}

#[derive(Clone, Copy)]
struct Heights {
    repositories: usize,
    git_ignores: usize,
    project_ignores: usize,
}

/// The rules in force in the folder that is being read.
struct Rules {
    /// The tree where the walk began, then each repository inside it that has been entered. It is never empty.
    repositories: Vec<IgnoreRules>,
    project_ignores: Vec<ProjectIgnore>,
}

/// Calls `visit` for everything but folders, down to `depth` levels below `start`, in no order.
///
/// `start` itself was asked for by name, so it is entered even if a rule matches it. `.git` never is.
pub fn walk(
    project: &Project,
    start: &Path,
    depth: usize,
    mut visit: impl FnMut(&Path, Found) -> Result<(), Unavailable>,
) -> Result<(), Unavailable> {
    let mut rules = Rules::above(project, start)?;
    let mut pending = vec![Pending { path: start.to_owned(), depth, is_ignored: false, heights: rules.heights() }];
    while let Some(folder) = pending.pop() {
        let entries = entries_of(&folder.path)?;
        rules.go_back_to(folder.heights);
        let has_entry = |name: &str| entries.iter().any(|(path, _)| path.file_name().is_some_and(|own| own == name));
        let is_repository = rules.enter(&folder.path, has_entry)?;
        for (path, kind) in entries {
            if path.ends_with(".git") || (kind.is_dir() && folder.depth == 1) {
                continue;
            }
            match rules.judge(&path, kind.is_dir(), folder.is_ignored && !is_repository)? {
                Verdict::Ignored => {}
                Verdict::Withheld if kind.is_dir() => visit(&path, Found::WithheldFolder)?,
                Verdict::Withheld => visit(&path, Found::WithheldFile)?,
                verdict if kind.is_dir() => {
                    let is_ignored = verdict == Verdict::OnlyTracked;
                    pending.push(Pending { path, depth: folder.depth - 1, is_ignored, heights: rules.heights() });
                }
                _ if kind.is_file() => visit(&path, Found::File)?,
                _ => visit(&path, Found::Special)?,
            }
        }
    }
    Ok(())
}

/// A list with a folder missing from it would pass for the truth, so only what has vanished meanwhile is passed over.
fn entries_of(folder: &Path) -> Result<Vec<(PathBuf, FileType)>, Unavailable> {
    let unreadable = |error| Unavailable::Unreadable(format!("{}: {error}", folder.display()));
    let listing = match folder.read_dir() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(Vec::new()),
        listing => listing.map_err(unreadable)?,
    };
    let mut entries = Vec::new();
    for entry in listing {
        match entry.and_then(|entry| Ok((entry.path(), entry.file_type()?))) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            entry => entries.push(entry.map_err(unreadable)?),
        }
    }
    Ok(entries)
}

impl Rules {
    /// The rules of the folders from the root down to `start`, without its own.
    fn above(project: &Project, start: &Path) -> Result<Self, Unavailable> {
        let tree = if start.starts_with(project.root()) { project.clone() } else { Project::around(start)? };
        let between: Vec<_> = start.ancestors().skip(1).take_while(|folder| folder.starts_with(tree.root())).collect();
        let mut rules = Self { repositories: vec![IgnoreRules::of(tree)], project_ignores: Vec::new() };
        for folder in between.into_iter().rev() {
            rules.enter(folder, |name| folder.join(name).exists())?;
        }
        Ok(rules)
    }

    fn git(&self) -> &IgnoreRules {
        self.repositories.last().expect("the first tree is never left")
    }

    fn git_mut(&mut self) -> &mut IgnoreRules {
        self.repositories.last_mut().expect("the first tree is never left")
    }

    fn heights(&self) -> Heights {
        Heights {
            repositories: self.repositories.len(),
            git_ignores: self.git().files.len(),
            project_ignores: self.project_ignores.len(),
        }
    }

    fn go_back_to(&mut self, heights: Heights) {
        self.repositories.truncate(heights.repositories);
        self.git_mut().files.truncate(heights.git_ignores);
        self.project_ignores.truncate(heights.project_ignores);
    }

    /// Adds a folder's own rules, and says whether it is the root of a submodule or another inner repository.
    fn enter(&mut self, folder: &Path, has_entry: impl Fn(&str) -> bool) -> Result<bool, Unavailable> {
        let inner = (has_entry(".git") && folder != self.git().root()).then(|| Project::at(folder));
        let inner = inner.filter(|project| project.git_dir().is_some());
        let is_repository = inner.is_some();
        self.repositories.extend(inner.map(IgnoreRules::of));

        let git_ignore = folder.join(".gitignore");
        // Git does not follow one that is a symlink.
        if has_entry(".gitignore") && !git_ignore.is_symlink() {
            self.git_mut().files.extend(IgnoreFile::read(&git_ignore, folder));
        }
        let project_ignore = folder.join(".ignore");
        if has_entry(".ignore")
            && let Some(patterns) = IgnoreFile::read(&project_ignore, folder)
        {
            let is_tracked = self.git().tracks(&project_ignore)?;
            self.project_ignores.push(ProjectIgnore { patterns, is_tracked });
        }
        Ok(is_repository)
    }

    fn judge(&self, path: &Path, is_folder: bool, in_ignored_folder: bool) -> Result<Verdict, Unavailable> {
        let git = self.git();
        let ruling = |file: &ProjectIgnore| file.patterns.ignores(path, is_folder, git.case());
        let innermost_first = || self.project_ignores.iter().rev();
        let is_withheld = innermost_first().filter(|file| file.is_tracked).find_map(ruling) == Some(true);
        let is_ignored =
            in_ignored_folder || innermost_first().find_map(ruling).unwrap_or_else(|| git.ignores(path, is_folder));
        Ok(if !is_ignored && !is_withheld {
            Verdict::Allowed
        } else if !git.tracks(path)? {
            Verdict::Ignored
        } else if is_withheld {
            Verdict::Withheld
        } else {
            Verdict::OnlyTracked
        })
    }
}
