//! The patch format of `apply_patch`, which OpenAI's models use in every harness.
//!
//! ```text
//! *** Begin Patch
//! *** Update File: src/old.rs
//! *** Move to: src/new.rs
//! @@ fn main()
//! -    one();
//! +    two();
//! *** End Patch
//! ```

use serde_json::Value;

use super::edit::DELETE_FILE;
use super::{EditKind, FileEdit, Replacement, text_at};

const HEADINGS: [(&str, EditKind); 3] =
    [("*** Add File: ", EditKind::Write), ("*** Update File: ", EditKind::Replace), (DELETE_FILE, EditKind::Delete)];
const MOVE_TO: &str = "*** Move to: ";
const BEGIN: &str = "*** Begin Patch";
const END: &str = "*** End Patch";

const PATCH_KEYS: &[&str] = &["input", "patch", "patchText", "command"];

/// The edits of a tool that takes a patch.
pub(super) fn from_call(tool: &str, input: &Value) -> Option<Vec<FileEdit>> {
    if !tool.ends_with("patch") {
        return None;
    }
    let patch = input.as_str().or_else(|| text_at(input, PATCH_KEYS))?;
    Some(parse(patch)).filter(|edits| !edits.is_empty())
}

/// The edits of a shell command that only applies a patch, perhaps after `cd FOLDER &&`. Codex runs no shell for
/// those. Any other command that holds a patch may do anything, and stays a command.
pub(super) fn in_command(command: &str) -> Option<Vec<FileEdit>> {
    let (opening, rest) = command.split_once(BEGIN)?;
    let (patch, closing) = rest.split_once(&format!("\n{END}"))?;
    let (folder, program) = match opening.split_once("&&") {
        Some((change_folder, program)) => match shlex::split(change_folder)?.as_slice() {
            [cd, folder] if cd == "cd" => (Some(folder.clone()), program),
            _ => return None,
        },
        None => (None, opening),
    };
    let program = program.trim_start();
    let redirection = program.strip_prefix("apply_patch").or_else(|| program.strip_prefix("applypatch"))?;
    if delimiter(redirection) != delimiter(closing) {
        return None;
    }
    let mut edits = parse(patch);
    if let Some(folder) = folder {
        for path in edits.iter_mut().flat_map(|edit| std::iter::once(&mut edit.path).chain(&mut edit.moved_to)) {
            if !path.starts_with('/') {
                *path = format!("{}/{path}", folder.trim_end_matches('/'));
            }
        }
    }
    Some(edits).filter(|edits| !edits.is_empty())
}

/// The word that opens or closes a here-document. A patch that is a quoted argument has none.
fn delimiter(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '<' | '-' | '\'' | '"'))
}

fn parse(patch: &str) -> Vec<FileEdit> {
    let mut edits: Vec<FileEdit> = Vec::new();
    for line in patch.lines().take_while(|line| !line.starts_with(END)) {
        let heading = HEADINGS.iter().find_map(|(heading, kind)| Some((line.strip_prefix(heading)?, *kind)));
        if let Some((path, kind)) = heading {
            let path = path.trim().to_owned();
            edits.push(FileEdit { path, kind, moved_to: None, replacements: Vec::new(), patch: None });
        }
        let Some(edit) = edits.last_mut() else { continue };
        edit.patch.get_or_insert_default().extend([line, "\n"]);
        if let Some(path) = line.strip_prefix(MOVE_TO) {
            edit.moved_to = Some(path.trim().to_owned());
        } else {
            add_line(line, &mut edit.replacements);
        }
    }
    for edit in &mut edits {
        edit.replacements.retain(|hunk| hunk.old != hunk.new);
        if edit.kind == EditKind::Write && edit.replacements.is_empty() {
            edit.replacements.push(Replacement::default());
        }
    }
    edits
}

/// Adds a line of a patch to the last hunk, or starts the next hunk.
fn add_line(line: &str, hunks: &mut Vec<Replacement>) {
    if hunks.is_empty() || line.starts_with("@@") {
        hunks.push(Replacement::default());
    }
    let Some(hunk) = hunks.last_mut() else { return };
    // Models leave out the space before an empty line that is kept.
    let (marker, text) = line.split_at_checked(1).unwrap_or(if line.is_empty() { (" ", "") } else { ("", "") });
    if matches!(marker, " " | "-") {
        hunk.old.extend([text, "\n"]);
    }
    if matches!(marker, " " | "+") {
        hunk.new.extend([text, "\n"]);
    }
}
