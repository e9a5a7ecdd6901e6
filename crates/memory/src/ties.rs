//! A fact that is noted with `--here` is tied to its project, and is left out of searches and threads in any other.
//!
//! The tie is a line of the fact's file. So a model that is given the fact reads where it holds, and a hook learns it
//! without opening a note.

use std::path::{Path, PathBuf};

use wb_core::RecordPath;

const OPENING: &str = "This holds in the project ";

/// What a fact's file says of its projects.
pub fn lines(projects: &[RecordPath]) -> String {
    projects.iter().map(|project| format!("\n{OPENING}{}", on_one_line(project))).collect()
}

fn on_one_line(project: &RecordPath) -> String {
    project.as_str().replace(char::is_control, " ")
}

/// How a fact stands to one project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    /// It is tied to none, and holds everywhere.
    None,
    Here,
    Elsewhere,
}

impl Tie {
    /// Reads it from a fact's text. `folders` are a project's main worktree, as it is and as it was before any move.
    /// Whatever lies in a project's folder is that project too.
    pub fn of(text: &str, folders: &[PathBuf]) -> Self {
        let is_here =
            |tie: &&str| folders.iter().any(|here| Path::new(&on_one_line(&RecordPath::lossy(here))).starts_with(tie));
        let tied_to: Vec<_> = text.lines().skip(1).filter_map(|line| line.strip_prefix(OPENING)).collect();
        if tied_to.is_empty() {
            Self::None
        } else if tied_to.iter().any(is_here) {
            Self::Here
        } else {
            Self::Elsewhere
        }
    }
}
