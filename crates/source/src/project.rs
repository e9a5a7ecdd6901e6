use std::path::{Path, PathBuf};

use wb_core::{Error, ErrorCode, Fingerprint, Result, Scheme, SourceRef};
use wb_store::{read, unix};

/// One tree of a project: a worktree of a Git repository, or else a plain folder.
///
/// Finding it takes a few `stat`s and no Git library, because hooks do so on every call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    root: PathBuf,
    git_dir: Option<PathBuf>,
    /// The same for all worktrees of one repository.
    identity: PathBuf,
}

impl Project {
    /// The project round a folder.
    pub fn around(dir: &Path) -> Result<Self> {
        let dir = fs_err::canonicalize(dir)?;
        Ok(dir.ancestors().find_map(Self::repository_at).unwrap_or_else(|| Self::folder(dir.clone())))
    }

    /// The project whose root a record or packet carries. It does not look upwards, and the folder may be gone.
    pub fn at(root: &Path) -> Self {
        let real = root.canonicalize().ok().or_else(|| with_lost_bytes(root)?.canonicalize().ok());
        let root = real.unwrap_or_else(|| root.to_owned());
        Self::repository_at(&root).unwrap_or_else(|| Self::folder(root))
    }

    fn folder(root: PathBuf) -> Self {
        Self { identity: root.clone(), git_dir: None, root }
    }

    fn repository_at(root: &Path) -> Option<Self> {
        let dot_git = root.join(".git");
        // In a linked worktree or a submodule, `.git` is a file that points to the real folder.
        let git_dir = if dot_git.is_dir() { dot_git } else { root.join(pointer_in(&dot_git, "gitdir: ")?) };
        if !git_dir.join("HEAD").exists() {
            return None;
        }
        let common = common_dir_of(&git_dir);
        // Named by the main worktree where there is one, so that `git init` leaves a folder the same project.
        let identity = common.parent().filter(|_| common.ends_with(".git")).unwrap_or(&common).to_owned();
        Some(Self { root: root.to_owned(), git_dir: Some(git_dir), identity })
    }

    /// This tree's top folder, with symlinks resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// This worktree's Git folder, if it is a repository.
    pub fn git_dir(&self) -> Option<&Path> {
        self.git_dir.as_deref()
    }

    /// The Git folder that all its worktrees share, if it is a repository.
    pub fn common_git_dir(&self) -> Option<PathBuf> {
        self.git_dir().map(common_dir_of)
    }

    /// Whether this tree was added to its repository by `git worktree add`.
    pub fn is_linked(&self) -> bool {
        self.git_dir().is_some_and(|dir| dir.join("commondir").exists())
    }

    /// The main worktree, or the bare repository.
    pub fn identity(&self) -> &Path {
        &self.identity
    }

    /// A name for the project in our state folder, the same from all its worktrees.
    pub fn key(&self) -> String {
        Fingerprint::of_bytes(self.identity.as_os_str().as_encoded_bytes()).short()
    }

    /// The roots of all its trees that exist, this one first.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        let common = Some(self.identity.join(".git")).filter(|dir| dir.is_dir());
        let linked =
            common.as_ref().unwrap_or(&self.identity).join("worktrees").read_dir().into_iter().flatten().flatten();
        let linked = linked.filter_map(|entry| {
            entry.path().join(pointer_in(&entry.path().join("gitdir"), "")?).parent()?.canonicalize().ok()
        });
        let others = common.is_some().then(|| self.identity.clone()).into_iter().chain(linked);
        std::iter::once(self.root.clone()).chain(others.filter(|root| *root != self.root)).collect()
    }

    /// The ref of a file or folder, given by an absolute path. One that leaves the project is refused unless `outside`.
    ///
    /// A symlink in the path keeps its name, so that the ref follows it when it is pointed elsewhere.
    pub fn file_ref(&self, path: &Path, outside: bool) -> Result<SourceRef> {
        let real = fs_err::canonicalize(path)?;
        let named = self.keeping_links(path).unwrap_or_else(|| real.clone());
        let name = match real.strip_prefix(&self.root) {
            Ok(_) if named == self.root => Path::new("."),
            Ok(inside) => named.strip_prefix(&self.root).unwrap_or(inside),
            Err(_) if outside => &named,
            Err(_) => {
                let message = format!("{} is outside the project {}", real.display(), self.root.display());
                return Err(
                    Error::refused(ErrorCode::OutsideProject, message).with_hint("pass --outside if you mean it")
                );
            }
        };
        Ok(SourceRef::new(Scheme::File, name.as_os_str().as_encoded_bytes()))
    }

    /// The path with its `..` resolved, and the links by which it reaches the project. `None` if it has no other link.
    fn keeping_links(&self, path: &Path) -> Option<PathBuf> {
        // With a slash or a dot at its end, a link would pass for the folder that it leads to.
        let path: PathBuf = path.components().collect();
        let enters_project = |prefix: &&Path| prefix.canonicalize().is_ok_and(|real| real.starts_with(&self.root));
        let last_dots = path.ancestors().find(|prefix| prefix.ends_with(".."));
        let after_dots = path.ancestors().take_while(|prefix| last_dots.is_none_or(|dots| prefix.starts_with(dots)));
        if !after_dots.clone().any(Path::is_symlink) {
            return None;
        }
        let resolved = after_dots.filter(enters_project).last().or(last_dots).unwrap_or(Path::new("/"));
        let mut named = resolved.canonicalize().ok()?;
        named.extend(path.strip_prefix(resolved).ok()?);
        Some(named)
    }
}

fn common_dir_of(git_dir: &Path) -> PathBuf {
    let common = git_dir.join(pointer_in(&git_dir.join("commondir"), "").unwrap_or_default());
    common.canonicalize().unwrap_or(common)
}

/// JSON can't hold bytes that aren't UTF-8, so a record has U+FFFD for them. This finds the one path that reads so.
fn with_lost_bytes(path: &Path) -> Option<PathBuf> {
    path.iter().try_fold(PathBuf::new(), |folder, name| {
        let Some(shown) = name.to_str().filter(|name| name.contains(char::REPLACEMENT_CHARACTER)) else {
            return Some(folder.join(name));
        };
        let mut alike = folder.read_dir().ok()?.flatten().filter(|entry| entry.file_name().to_string_lossy() == shown);
        alike.next().filter(|_| alike.next().is_none()).map(|entry| entry.path())
    })
}

/// The path in one of Git's one-line files.
fn pointer_in(file: &Path, prefix: &str) -> Option<PathBuf> {
    let bytes = read::bytes(file, 1 << 16).ok()?;
    Some(unix::path_from_bytes(bytes.strip_prefix(prefix.as_bytes())?.trim_ascii_end()).into())
}
