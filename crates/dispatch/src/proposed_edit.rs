//! An edit that waits for approval, as a unified diff.

use std::path::Path;
use std::time::Duration;

use similar::TextDiff;
use wb_harness::tool::{EditKind, FileEdit};
use wb_store::read;

/// A larger file is not read. The diff then has only the text that the call gave.
const FILE_LIMIT: u64 = 16 << 20;

/// After this the diff is still right, but not the shortest.
const DIFF_TIMEOUT: Duration = Duration::from_secs(1);

const NO_FILE: &str = "/dev/null";

/// One file's part, in the form in which the harness gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProposedEdit {
    /// A tool's input, which is compared with the file.
    Call(FileEdit),
    /// The text before and after. `None` where there is no file.
    Texts {
        path: String,
        old: Option<String>,
        new: Option<String>,
    },
    Hunks {
        path: String,
        moved_to: Option<String>,
        hunks: String,
    },
}

/// Paths in and below `cwd` are shown from there.
pub fn diff(edits: &[ProposedEdit], cwd: &Path) -> Option<String> {
    (!edits.is_empty()).then(|| edits.iter().map(|edit| edit.diff(cwd)).collect())
}

impl ProposedEdit {
    fn diff(&self, cwd: &Path) -> String {
        match self {
            Self::Call(edit) => Self::against_file(edit, cwd).diff(cwd),
            Self::Texts { path, old, new } => {
                let lines = TextDiff::configure()
                    .timeout(DIFF_TIMEOUT)
                    .diff_lines(old.as_deref().unwrap_or_default(), new.as_deref().unwrap_or_default());
                let name = |text: &Option<String>| if text.is_some() { path.as_str() } else { NO_FILE };
                format!("{}{}", heading(name(old), name(new), cwd), lines.unified_diff())
            }
            Self::Hunks { path, moved_to, hunks } => {
                format!("{}{}\n", heading(path, moved_to.as_deref().unwrap_or(path), cwd), hunks.trim_end_matches('\n'))
            }
        }
    }

    fn against_file(edit: &FileEdit, cwd: &Path) -> Self {
        let path = edit.path.clone();
        let texts = read::text_if_exists(&cwd.join(&path), FILE_LIMIT).ok().and_then(|old| {
            let new = match edit.kind {
                EditKind::Write => Some(edit.replacements.first()?.new.clone()),
                EditKind::Replace => Some(replaced(old.as_deref()?, edit)?),
                EditKind::Delete => None,
            };
            Some((old, new))
        });
        match texts {
            Some((old, new)) => Self::Texts { path, old, new },
            None => Self::Hunks { path, moved_to: edit.moved_to.clone(), hunks: edit.to_patch() },
        }
    }
}

/// `None` if the file does not show where a replacement goes.
fn replaced(text: &str, edit: &FileEdit) -> Option<String> {
    edit.replacements.iter().try_fold(text.to_owned(), |text, replacement| {
        let places = if replacement.old.is_empty() { 0 } else { text.matches(&replacement.old).count() };
        (places == 1 || (places > 1 && replacement.everywhere))
            .then(|| text.replace(&replacement.old, &replacement.new))
    })
}

fn heading(old: &str, new: &str, cwd: &Path) -> String {
    // A name with a newline in it must not pass for lines of the diff.
    let shown = |path: &str| {
        Path::new(path).strip_prefix(cwd).unwrap_or(path.as_ref()).display().to_string().replace('\n', "\\n")
    };
    format!("--- {}\n+++ {}\n", shown(old), shown(new))
}
