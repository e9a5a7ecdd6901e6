//! Git's ignore rules, and the files that they don't apply to because Git tracks them.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::{Pattern, wildmatch};
use unicode_normalization::UnicodeNormalization;
use wb_core::Result;
use wb_store::read;

use super::backend::IgnoreSettings;
use super::{library, lossy};
use crate::Project;

/// Git passes over a larger ignore file too.
const FILE_LIMIT: u64 = 100 << 20;

/// The patterns of one ignore file.
#[derive(Debug)]
pub struct IgnoreFile {
    /// Where its patterns start.
    folder: PathBuf,
    patterns: Vec<Pattern>,
}

impl IgnoreFile {
    /// `None` if there is no such file. As in Git, one that can't be read counts as none.
    pub fn read(file: &Path, folder: &Path) -> Option<Self> {
        let bytes = read::bytes(file, FILE_LIMIT).ok()?;
        let patterns = gix_ignore::parse(&bytes, false).map(|(pattern, _line, _kind)| pattern).collect();
        Some(Self { folder: folder.to_owned(), patterns })
    }

    /// Whether its last matching pattern ignores the path or takes it back. `None` if no pattern matches.
    pub fn ignores(&self, path: &Path, is_folder: bool, case: Case) -> Option<bool> {
        let relative = path.strip_prefix(&self.folder).ok()?.as_os_str().as_encoded_bytes();
        let name_start = memchr::memrchr(b'/', relative).map(|slash| slash + 1);
        let matches = |pattern: &&Pattern| {
            let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
            pattern.matches_repo_relative_path(relative.into(), name_start, Some(is_folder), case, mode)
        };
        self.patterns.iter().rfind(matches).map(|pattern| !pattern.is_negative())
    }
}

/// The rules in force at one place in a worktree or a plain folder. A repository inside it has rules of its own.
#[derive(Debug)]
pub struct IgnoreRules {
    project: Project,
    case: Case,
    /// `core.excludesFile`, `info/exclude`, then each `.gitignore` from the root down. A later one overrules.
    pub files: Vec<IgnoreFile>,
    /// The index's paths as [`Self::key`] spells them, sorted. They are read only once a rule has matched something.
    tracked: OnceCell<Result<Vec<String>>>,
}

impl IgnoreRules {
    /// The rules that hold before any `.gitignore` is read.
    pub fn of(project: Project) -> Self {
        let settings = super::open_backend(&project).and_then(|backend| backend.ignore_settings());
        let IgnoreSettings { excludes_file, ignore_case } =
            settings.unwrap_or_else(|_| library::global_ignore_settings());
        let personal = excludes_file.or_else(default_excludes_file).map(|file| project.root().join(file));
        let of_clone = project.common_git_dir().map(|dir| dir.join("info/exclude"));
        let files = personal.into_iter().chain(of_clone).filter_map(|file| IgnoreFile::read(&file, project.root()));
        Self {
            files: files.collect(),
            case: if ignore_case { Case::Fold } else { Case::Sensitive },
            tracked: OnceCell::new(),
            project,
        }
    }

    pub fn root(&self) -> &Path {
        self.project.root()
    }

    pub fn case(&self) -> Case {
        self.case
    }

    /// Whether the patterns would ignore a path if it were untracked.
    pub fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        self.files.iter().rev().find_map(|file| file.ignores(path, is_folder, self.case)).unwrap_or(false)
    }

    /// Whether Git tracks this path, or anything below it.
    pub fn tracks(&self, path: &Path) -> Result<bool> {
        let tracked = self.tracked.get_or_init(|| self.read_tracked()).as_ref().map_err(Clone::clone)?;
        let relative = path.strip_prefix(self.project.root()).unwrap_or(path);
        let key = self.key(relative.as_os_str().as_encoded_bytes());
        let first_not_before = tracked.get(tracked.partition_point(|other| *other < key));
        Ok(first_not_before.is_some_and(|other| other.starts_with(&key)))
    }

    fn read_tracked(&self) -> Result<Vec<String>> {
        let Some(git_dir) = self.project.git_dir() else { return Ok(Vec::new()) };
        // Git refuses a checkout that belongs to another user, as one in a CI container often does.
        let entries = super::open_backend(&self.project)
            .and_then(|backend| backend.index())
            .or_else(|refusal| library::read_index(&git_dir.join("index")).map_err(|_| refusal))?;
        let mut keys: Vec<_> = entries.iter().map(|entry| self.key(&entry.path)).collect();
        keys.sort_unstable();
        Ok(keys)
    }

    /// One spelling for a path on disk and in the index, which may differ in case, and on macOS in how accents are
    /// composed. It ends in a slash, so that it begins the keys of all that is below it and no others.
    fn key(&self, path: &[u8]) -> String {
        let mut key = lossy(path) + "/";
        if !key.is_ascii() {
            key = key.nfc().collect();
        }
        if self.case == Case::Fold {
            key.make_ascii_lowercase();
        }
        key
    }
}

fn default_excludes_file() -> Option<PathBuf> {
    let folder_in = |variable| std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from);
    let config = folder_in("XDG_CONFIG_HOME").or_else(|| Some(folder_in("HOME")?.join(".config")))?;
    Some(config.join("git/ignore"))
}
