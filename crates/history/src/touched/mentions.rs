//! Finds where a tool call names a file.

use std::path::{Component, Path, PathBuf};

use wb_harness::tool::Action;
use wb_harness::transcript::Entry;

use crate::Access;

/// A file that a call names.
pub struct Mention {
    pub access: Access,
    pub path: PathBuf,
    /// The patch of an edit, or else the call.
    pub text: String,
}

/// Each wanted file that an entry names, if it is a tool call. Without `is_wanted`, each that it reads or edits.
pub fn all_of(entry: &Entry<'_>, is_wanted: Option<&dyn Fn(&Path) -> bool>) -> Vec<Mention> {
    let Some(call) = entry.tool_call() else { return Vec::new() };
    let folder = Path::new(entry.cwd.unwrap_or_default()).join(call.cwd.as_deref().unwrap_or_default());
    let if_wanted =
        |name: &str| Some(without_dots(&folder.join(name))).filter(|path| is_wanted.is_none_or(|it| it(path)));
    let (access, path) = match &call.action {
        Action::Edit(edits) => {
            let mentions = edits.iter().flat_map(|edit| {
                let paths = edit.paths().filter_map(if_wanted);
                paths.map(|path| Mention { access: Access::Edit, path, text: edit.to_patch() })
            });
            return mentions.take(if is_wanted.is_some() { 1 } else { usize::MAX }).collect();
        }
        Action::Read(read) => (Access::Read, if_wanted(&read.path)),
        // Which of a command's words are files can't be known.
        Action::Command(command) if is_wanted.is_some() => (Access::Command, words_of(command).find_map(if_wanted)),
        _ => return Vec::new(),
    };
    path.map(|path| Mention { access, path, text: entry.text.to_owned() }).into_iter().collect()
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
