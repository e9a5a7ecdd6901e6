//! From what a user types (`src/auth.rs:40-90`, `docs`, `'src/**/*.rs'`) to sourceRefs.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;

use wb_core::{Error, ErrorCode, LineRange, Result, Scheme, SourceRef};
use wb_store::unix;

use crate::file::LoadedFile;
use crate::glob::{self, Listing};
use crate::{Resolver, Unavailable, file};

/// What one operand names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selection {
    /// A file or some of its lines. Naming it overrules ignore files.
    File(SourceRef),
    /// A folder or a glob, with at least one file.
    Many(Listing),
}

impl Selection {
    pub fn files(&self) -> &[SourceRef] {
        match self {
            Self::File(source) => std::slice::from_ref(source),
            Self::Many(listing) => &listing.files,
        }
    }
}

impl Resolver<'_> {
    /// Expands an operand that starts at `dir`. A path that exists is taken as it is, whatever it looks like.
    pub fn select(&self, dir: &Path, operand: impl AsRef<OsStr>) -> Result<Selection> {
        let operand = operand.as_ref();
        if operand.is_empty() {
            return Err(
                Error::new(ErrorCode::Usage, "an operand is empty").with_hint("give a file, a folder or a glob")
            );
        }
        let path = dir.join(operand);
        if path.symlink_metadata().is_ok() {
            return self.select_path(&path, operand);
        }
        let lines = split_lines(operand.as_encoded_bytes()).map(|(file, range)| (dir.join(file), range));
        if let Some((file, range)) = lines.filter(|(file, _)| file.exists()) {
            return self.select_lines(&file, range.parse()?).map_err(|error| error.within(operand.display()));
        }
        if !glob::has_wildcard(operand.as_encoded_bytes()) {
            return Err(missing(operand));
        }
        let (folder, pattern) = split_glob(dir, operand.as_encoded_bytes());
        glob::matcher(pattern).map_err(|error| error.within(operand.display()))?;
        if !folder.is_dir() {
            return Err(no_match(operand));
        }
        self.select_below(&folder, pattern, operand)
    }

    /// The files that a `glob:` ref matches now.
    pub fn list(&self, source: &SourceRef) -> Result<Listing, Unavailable> {
        let Some(cache) = &self.shared_cache else { return glob::list(&self.project, source, self.outside) };
        let key = self.in_this_tree(source.clone());
        cache.listings.get(&key).unwrap_or_else(|| {
            let listing = glob::list(&self.project, source, self.outside);
            let bytes = listing.iter().flat_map(|listing| &listing.files).map(|file| file.as_str().len()).sum();
            cache.listings.insert(key, listing.clone(), bytes);
            listing
        })
    }

    /// The same without some files, which are named one by one or by `glob:` refs of their own.
    pub fn list_without(&self, source: &SourceRef, excluded: &[SourceRef]) -> Result<Listing, Unavailable> {
        // Either side may name a file through a symlink.
        let both_names = |file: SourceRef| self.real_ref(&file).into_iter().chain([file]);
        let files_of = |source: &SourceRef| match source.scheme() {
            Some(Scheme::Glob) => match self.list(source) {
                Ok(below) if below.is_linked => below.files.into_iter().flat_map(both_names).collect(),
                below => below.map(|below| below.files).unwrap_or_default(),
            },
            _ => both_names(source.clone()).collect(),
        };
        let mut listing = self.list(source)?;
        let left_out = excluded.iter().flat_map(files_of).collect::<HashSet<_>>();
        listing.files.retain(|file| !left_out.contains(file));
        if listing.is_linked && !left_out.is_empty() {
            listing.files.retain(|file| self.real_ref(file).is_none_or(|real| !left_out.contains(&real)));
        }
        Ok(listing)
    }

    fn real_ref(&self, source: &SourceRef) -> Option<SourceRef> {
        let real = file::locate(self.project.root(), source, self.outside).ok()?;
        self.project.file_ref(&real, self.outside).ok()
    }

    fn select_path(&self, path: &Path, operand: &OsStr) -> Result<Selection> {
        if path.is_dir() {
            self.select_below(path, b"**", operand)
        } else if path.exists() {
            self.regular_file(path).map(Selection::File)
        } else {
            Err(missing(operand))
        }
    }

    fn select_below(&self, folder: &Path, pattern: &[u8], operand: &OsStr) -> Result<Selection> {
        let source = glob::source_ref(&self.project.file_ref(folder, self.outside)?, pattern);
        let listing = self.list(&source).map_err(|cause| cause.into_error(&source))?;
        if listing.files.is_empty() { Err(no_match(operand)) } else { Ok(Selection::Many(listing)) }
    }

    /// A range that runs past the end is cut short; one that starts there is a mistake.
    fn select_lines(&self, path: &Path, range: LineRange) -> Result<Selection> {
        let source = self.regular_file(path)?;
        let count = match &*self.load_file(&source).map_err(|cause| cause.into_error(&source))? {
            LoadedFile::Text(file) => file.text().lines().take(range.last()).count(),
            LoadedFile::Opaque { why, .. } => return Err((*why).into()),
        };
        let range = LineRange::new(range.first(), range.last().min(count)).ok_or_else(|| {
            Error::new(ErrorCode::BadRange, format!("the file ends at line {count}"))
                .with_hint("give lines that it has")
        })?;
        Ok(Selection::File(source.with_fragment(range)))
    }

    fn regular_file(&self, path: &Path) -> Result<SourceRef> {
        if !path.is_file() {
            return Err(Error::new(ErrorCode::NotAFile, format!("{} is not a regular file", path.display()))
                .with_hint("save what it gives to a file, and name that"));
        }
        self.project.file_ref(path, self.outside)
    }
}

/// Splits `path:40-90`, or `path#L40-90` as a sourceRef has it.
fn split_lines(operand: &[u8]) -> Option<(&OsStr, &str)> {
    let mark = operand.iter().rposition(|byte| matches!(byte, b':' | b'#'))?;
    let range = str::from_utf8(&operand[mark + 1..]).ok()?;
    let numeric = range.trim_start_matches('L').starts_with(|first: char| first.is_ascii_digit());
    numeric.then(|| (unix::path_from_bytes(&operand[..mark]).as_os_str(), range))
}

/// The folder where a glob starts, and the rest. A folder that exists, such as `app/[id]`, is no pattern.
fn split_glob<'a>(dir: &Path, operand: &'a [u8]) -> (std::path::PathBuf, &'a [u8]) {
    let ends = memchr::memrchr_iter(b'/', operand).map(|slash| slash + 1).filter(|end| *end < operand.len());
    let existing = ends.into_iter().find(|end| dir.join(unix::path_from_bytes(&operand[..*end])).is_dir()).unwrap_or(0);
    let (folder, pattern) = glob::split(&operand[existing..]);
    (dir.join(unix::path_from_bytes(&operand[..existing])).join(folder), pattern)
}

fn missing(operand: &OsStr) -> Error {
    Error::new(ErrorCode::NotFound, format!("there is no file or folder {}", operand.display()))
        .with_hint("check the path")
}

fn no_match(operand: &OsStr) -> Error {
    Error::refused(ErrorCode::NoMatch, format!("no file matches {}", operand.display()))
        .with_hint("`*` stays in one folder and `**` goes below it; a file that is ignored must be named in full")
}

#[cfg(test)]
mod tests {
    use wb_core::Validity;
    use wb_store::{Config, Places};

    use super::*;
    use crate::Project;

    fn with_project(test: impl FnOnce(&Resolver, &Path)) {
        let top = tempfile::tempdir().unwrap();
        let root = top.path().canonicalize().unwrap().join("project");
        for name in ["src/a.rs", "src/deep/b.rs", "src/a.log", "app/[id]/page.ts", "odd:1", "../beside/key"] {
            fs_err::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            fs_err::write(root.join(name), "one\ntwo\nthree\n").unwrap();
        }
        fs_err::write(root.join(".gitignore"), "*.log\n").unwrap();
        unix::symlink("../beside", root.join("link")).unwrap();
        unix::symlink("src/a.rs", root.join("alias.rs")).unwrap();
        assert!(std::process::Command::new("mkfifo").arg(root.join("src/pipe")).status().unwrap().success());
        test(&Resolver::new(&Places::in_home(top.path()), &Config::default(), Project::at(&root)), &root);
    }

    #[test]
    fn operands_expand_or_fail_by_name() {
        with_project(|resolver, root| {
            let expand = |operand| match resolver.select(root, operand) {
                Ok(selection) => selection.files().iter().map(SourceRef::as_str).collect::<Vec<_>>().join(" "),
                Err(error) => error.code.to_string(),
            };
            for (operand, expected) in [
                ("src", "file:src/a.rs file:src/deep/b.rs"),
                ("src/*", "file:src/a.rs"),
                ("**/b.{rs,py}", "file:src/deep/b.rs"),
                ("src/a.log", "file:src/a.log"),
                ("src/a.rs:2-99", "file:src/a.rs#L2-3"),
                ("src/a.rs#L2", "file:src/a.rs#L2"),
                ("odd:1", "file:odd:1"),
                ("app/[id]", "file:app/[id]/page.ts"),
                ("app/[id]/*.ts", "file:app/[id]/page.ts"),
                ("src/a.rs:4", "bad-range"),
                ("src/a.rs:3-2", "bad-range"),
                ("src/pipe", "not-a-file"),
                ("src/pipe:1", "not-a-file"),
                ("src/[", "bad-glob"),
                ("*.py", "no-match"),
                ("gone.rs", "not-found"),
                ("../beside/*", "outside-project"),
                ("link/key", "outside-project"),
                ("alias.rs:2", "file:alias.rs#L2"),
                ("src/deep/../../alias.rs", "file:alias.rs"),
            ] {
                assert_eq!(expand(operand), expected, "{operand}");
            }
        });
    }

    #[test]
    fn only_a_new_matching_file_makes_a_list_stale() {
        with_project(|resolver, root| {
            let Selection::Many(listing) = resolver.select(&root.join("src"), "**/*.rs").unwrap() else { panic!() };
            let content = listing.content();
            assert_eq!(content.source_ref.as_str(), "glob:src/**/*.rs");
            let check = || resolver.check_observed(&content.observed(wb_store::now())).map(|reason| reason.validity);
            fs_err::write(root.join("src/notes.md"), "").unwrap();
            assert_eq!(check(), None);
            fs_err::write(root.join("src/deep/c.rs"), "").unwrap();
            assert_eq!(check(), Some(Validity::Stale));
        });
    }
}
