//! The file, or the lines of it, that a user asks about.

use std::path::{Path, PathBuf};

use wb_core::{Error, ErrorCode, LineRange, RecordPath, Result};
use wb_source::Project;

#[derive(Clone, Debug)]
pub struct FileLines {
    /// Absolute.
    pub path: PathBuf,
    /// `None` for all.
    pub lines: Option<LineRange>,
}

impl FileLines {
    /// From `PATH`, `PATH:40`, `PATH:40-90` or `PATH#L40-90`. A path that exists is taken as it is.
    pub fn parse(path: PathBuf) -> Result<Self> {
        let is_numeric = |range: &str| range.trim_start_matches('L').starts_with(|first: char| first.is_ascii_digit());
        let name = path.file_name().and_then(|name| name.to_str()).filter(|_| path.symlink_metadata().is_err());
        match name.and_then(|name| name.rsplit_once([':', '#'])).filter(|(_, range)| is_numeric(range)) {
            Some((name, range)) => Ok(Self { path: path.with_file_name(name), lines: Some(range.parse()?) }),
            None => Ok(Self { path, lines: None }),
        }
    }

    /// The file's project, and its path from that root. Outside a repository, the root is `dir` if the file is below it.
    pub(super) fn locate(&self, dir: &Path) -> Result<(Project, String)> {
        let missing = || Error::new(ErrorCode::NotFound, format!("there is no file {}", self.path.display()));
        let existing = self.path.ancestors().find(|path| path.exists()).ok_or_else(missing)?;
        let mut real = fs_err::canonicalize(existing)?;
        real.extend(self.path.strip_prefix(existing).map_err(|_| missing())?);
        let folder = real.ancestors().find(|path| path.is_dir()).ok_or_else(missing)?;
        let mut project = Project::around(folder)?;
        if project.git_dir().is_none() {
            project = Project::around(dir).ok().filter(|here| real.starts_with(here.root())).unwrap_or(project);
        }
        let inside = RecordPath::exact(real.strip_prefix(project.root()).map_err(|_| missing())?)?;
        Ok((project, inside.to_string()))
    }

    /// Refuses a file that is not of the project round `dir`, or of one of its submodules.
    pub fn confine_to_project_of(&self, dir: &Path) -> Result<()> {
        let here = Project::around(dir)?;
        let (project, _) = self.locate(dir)?;
        if project.identity() == here.identity() || project.root().starts_with(here.root()) {
            return Ok(());
        }
        let message = format!("{} is outside the project {}", self.path.display(), here.root().display());
        Err(Error::refused(ErrorCode::OutsideProject, message))
    }

    /// The indexes of the wanted lines, of a file that has this many.
    pub(super) fn indexes(&self, count: usize) -> Result<std::ops::Range<usize>> {
        match self.lines {
            Some(lines) if lines.first() > count => {
                let message = format!("{} has only {}", self.path.display(), wb_cli::table::count(count, "line"));
                Err(Error::new(ErrorCode::BadRange, message).with_hint("lines count from 1"))
            }
            Some(lines) => Ok(lines.first() - 1..lines.last().min(count)),
            None => Ok(0..count),
        }
    }
}
