//! Which file of this tree a path in a transcript means.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

/// A path as a call gave it, made absolute by the folders that it may start from, the outermost first.
///
/// It goes by names alone, since the folders of an old session may be gone. A Windows path becomes `/C:/…`.
pub fn resolve<'a>(parts: impl IntoIterator<Item = &'a str>) -> PathBuf {
    let mut path = PathBuf::new();
    for part in parts {
        let has_drive = matches!(part.as_bytes(), [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic());
        let is_on_windows = path.iter().nth(1).is_some_and(|top| matches!(top.as_encoded_bytes(), [_, b':']));
        let part = match part {
            _ if has_drive => format!("/{}", part.replace('\\', "/")),
            _ if is_on_windows => part.replace('\\', "/"),
            _ => part.to_owned(),
        };
        for component in Path::new(&part).components() {
            match component {
                Component::ParentDir => drop(path.pop()),
                Component::CurDir => {}
                other => path.push(other),
            }
        }
    }
    path
}

/// The folders that were to a session what `root` is to us.
#[derive(Debug)]
pub struct TheirRoots(BTreeSet<PathBuf>);

impl TheirRoots {
    pub fn known(roots: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(roots.into_iter().collect())
    }

    /// A session may have started below its project's root. So for each of its folders this takes the ancestor from
    /// which most of its `files` lead to one of ours.
    pub fn guess(folders: &[PathBuf], files: &BTreeSet<&Path>, root: &Path) -> Self {
        let fits = |candidate: &Path| {
            files
                .iter()
                .filter_map(|file| file.strip_prefix(candidate).ok())
                .filter(|file| root.join(file).is_file())
                .count()
        };
        let best_for = |folder: &PathBuf| {
            let scored = folder.ancestors().map(|candidate| (fits(candidate), candidate));
            scored.filter(|(count, _)| *count > 0).max().map(|(_, candidate)| candidate.to_owned())
        };
        let mut roots: BTreeSet<PathBuf> = folders.iter().filter_map(best_for).collect();
        if roots.is_empty() {
            roots.extend(folders.first().cloned());
        }
        Self(roots)
    }

    /// The path from the root, if it lies below one. A worktree may lie inside another, so the innermost counts.
    pub fn relative<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        self.0.iter().rev().find_map(|root| path.strip_prefix(root).ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_resolved_by_name_on_any_system() {
        assert_eq!(resolve(["/work/app", "src", "../a.rs"]), Path::new("/work/app/a.rs"));
        assert_eq!(resolve(["/work/app", "", "/etc/./hosts"]), Path::new("/etc/hosts"));
        assert_eq!(resolve([r"C:\work\app", r"src\a.rs"]), Path::new("/C:/work/app/src/a.rs"));
    }
}
