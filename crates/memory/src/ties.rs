//! A fact that is noted with `--here` is tied to its project, and is left out of searches and threads in any other.
//!
//! The tie is a line of the fact's file. So a model that is given the fact reads where it holds, and a hook learns it
//! without opening a note.

use std::path::Path;

use wb_core::RecordPath;
use wb_source::Project;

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
    /// Reads it from a fact's text. All worktrees of a project are that project, and so is whatever lies in its folder.
    pub fn of(text: &str, project: &Project) -> Self {
        let here = on_one_line(&RecordPath::lossy(project.identity()));
        let tied_to: Vec<_> = text.lines().skip(1).filter_map(|line| line.strip_prefix(OPENING)).collect();
        if tied_to.is_empty() {
            Self::None
        } else if tied_to.iter().any(|folder| Path::new(&here).starts_with(folder)) {
            Self::Here
        } else {
            Self::Elsewhere
        }
    }
}
