//! Finds where a tool call names a file.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use wb_harness::tool::Action;
use wb_harness::transcript::Entry;

use super::Access;

/// A file that a call names.
pub struct Mention {
    pub access: Access,
    pub path: PathBuf,
    /// The patch of an edit, or else the call.
    pub text: String,
}

/// The first of `targets` that an entry names, if it is a tool call.
pub fn first_of(entry: &Entry<'_>, targets: &BTreeSet<PathBuf>) -> Option<Mention> {
    let call = entry.tool_call()?;
    let folder = Path::new(entry.cwd.unwrap_or_default()).join(call.cwd.as_deref().unwrap_or_default());
    let as_target = |name: &str| Some(without_dots(&folder.join(name))).filter(|path| targets.contains(path));
    let (access, path) = match &call.action {
        Action::Edit(edits) => {
            return edits.iter().find_map(|edit| {
                let path = edit.paths().find_map(as_target)?;
                Some(Mention { access: Access::Edit, path, text: edit.to_patch() })
            });
        }
        Action::Read(read) => (Access::Read, as_target(&read.path)?),
        Action::Command(command) => (Access::Command, words_of(command).find_map(as_target)?),
        _ => return None,
    };
    Some(Mention { access, path, text: entry.text.to_owned() })
}

/// Whatever in a command line may be a path, also inside quotes or after an option's `=`.
fn words_of(command: &str) -> impl Iterator<Item = &str> {
    command.split(|c: char| c.is_whitespace() || "'\"`;|&<>()=,:".contains(c)).filter(|word| !word.is_empty())
}

/// Resolves `.` and `..` by name alone, since the folders of an old session may be gone.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            Component::CurDir => {}
            other => plain.push(other),
        }
    }
    plain
}
