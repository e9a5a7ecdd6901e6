//! Edits of files: what was taken out, and what was put in.

use std::fmt;
use std::time::Duration;

use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use super::{items, text_at};

/// How a patch says that a file is deleted.
pub(super) const DELETE_FILE: &str = "*** Delete File: ";

const WRITE_TOOLS: &[&str] = &["write", "write_file", "write_to_file", "create", "create_file"];
const DELETE_TOOLS: &[&str] = &["delete", "delete_file", "delete_path"];
const REPLACE_TOOLS: &[&str] = &[
    "apply_diff",
    "edit",
    "edit_file",
    "edit_file_v2",
    "editor",
    "fs_append",
    "fs_write",
    "insert_content",
    "insert_edit_into_file",
    "multi_replace_file_content",
    "multiedit",
    "notebook_edit",
    "notebookedit",
    "patch",
    "replace",
    "replace_file_content",
    "replace_in_file",
    "replace_string_in_file",
    "search_and_replace",
    "search_replace",
    "str_replace",
    "str_replace_based_edit_tool",
    "str_replace_editor",
    "strreplace",
    "texteditgroup",
];

const OLD_KEYS: &[&str] = &["old_string", "oldString", "old_str", "oldText", "TargetContent", "old_text", "oldStr"];
const NEW_KEYS: &[&str] = &[
    "new_string",
    "newString",
    "new_str",
    "newText",
    "new_source",
    "content",
    "contents",
    "file_text",
    "insert_text",
    "CodeContent",
    "ReplacementContent",
    "new_text",
    "newStr",
    "code",
    "code_edit",
];
const EVERYWHERE_KEYS: &[&str] = &["replace_all", "replaceAll", "allow_multiple", "AllowMultiple"];

/// Two long texts with little in common take quadratic time. After this the diff is still right, but not the shortest.
const DIFF_TIMEOUT: Duration = Duration::from_secs(1);

/// What one call does to one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileEdit {
    pub path: String,
    pub kind: EditKind,
    /// The file's new name.
    pub moved_to: Option<String>,
    pub replacements: Vec<Replacement>,
    /// This file's part of the patch, if the edit came as one.
    pub(super) patch: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditKind {
    /// Parts of the file change.
    Replace,
    /// The one replacement's `new` is the whole file. What it held before, if it existed, is not known.
    Write,
    Delete,
}

/// One piece of text and what takes its place. Both may repeat unchanged lines round the change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    /// It applies wherever `old` occurs, not just once.
    pub everywhere: bool,
}

/// One line of a diff, without its line ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiffLine<'a> {
    Kept(&'a str),
    Removed(&'a str),
    Added(&'a str),
}

impl FileEdit {
    /// `None` if the tool is not one that edits the file it names.
    pub(super) fn from_call(tool: &str, input: &Value, path: &str) -> Option<Self> {
        let kind = match tool {
            "patch" if input["mode"] == "patch" => return None,
            _ if WRITE_TOOLS.contains(&tool) && input["mode"] == "append" => EditKind::Replace,
            "write" if input["command"] == "strReplace" || input["command"] == "insert" => EditKind::Replace,
            _ if WRITE_TOOLS.contains(&tool) => EditKind::Write,
            _ if DELETE_TOOLS.contains(&tool) => EditKind::Delete,
            _ if !REPLACE_TOOLS.contains(&tool) => return None,
            _ if input["command"] == "create" => EditKind::Write,
            _ => EditKind::Replace,
        };
        let replacements = match (kind, input.get("ReplacementChunks").unwrap_or(&input["edits"])) {
            (EditKind::Delete, _) => Vec::new(),
            (_, edits) if edits.is_array() => items(edits).iter().map(Replacement::from_input).collect(),
            _ => vec![Replacement::from_input(input)],
        };
        Some(Self { path: path.to_owned(), kind, moved_to: None, replacements, patch: None })
    }

    /// Its path, and its new one if it is renamed.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.path.as_str()).chain(self.moved_to.as_deref())
    }

    /// The edit as text: the model's own patch, or else a hunk for each replacement.
    pub fn to_patch(&self) -> String {
        if let Some(patch) = &self.patch {
            return patch.clone();
        }
        if self.kind == EditKind::Delete {
            return format!("{}{}\n", DELETE_FILE, self.path);
        }
        let mut patch = String::new();
        for replacement in &self.replacements {
            patch.push_str("@@\n");
            patch.extend(replacement.diff().iter().map(|line| format!("{line}\n")));
        }
        patch
    }
}

impl Replacement {
    fn from_input(input: &Value) -> Self {
        Self {
            old: text_at(input, OLD_KEYS).unwrap_or_default().to_owned(),
            new: text_at(input, NEW_KEYS).unwrap_or_default().to_owned(),
            everywhere: EVERYWHERE_KEYS.iter().any(|key| input[key] == true)
                || input["expected_replacements"].as_u64() > Some(1),
        }
    }

    /// Which lines really changed. White space at the very end of either text is ignored.
    pub fn diff(&self) -> Vec<DiffLine<'_>> {
        let old: Vec<&str> = self.old.trim_end().lines().collect();
        let new: Vec<&str> = self.new.trim_end().lines().collect();
        let diff = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_slices(&old, &new);
        let changes = diff.ops().iter().flat_map(|operation| operation.iter_changes(&old, &new));
        changes
            .map(|change| match change.tag() {
                ChangeTag::Equal => DiffLine::Kept(change.value()),
                ChangeTag::Delete => DiffLine::Removed(change.value()),
                ChangeTag::Insert => DiffLine::Added(change.value()),
            })
            .collect()
    }
}

impl fmt::Display for DiffLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Kept(line) => write!(f, " {line}"),
            Self::Removed(line) => write!(f, "-{line}"),
            Self::Added(line) => write!(f, "+{line}"),
        }
    }
}
