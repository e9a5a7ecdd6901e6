//! What a tool call does to files, whichever harness made it.

use wb_harness::transcript::json::{Json, Parser};

use super::Access;

/// One file that a call names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub access: Access,
    /// As the call gave it. For a command, any of its words.
    pub path: String,
    /// Where a relative path starts, if the call says.
    pub cwd: Option<String>,
    pub patch: Option<String>,
}

const EDITORS: &[&str] = &[
    "edit",
    "multiedit",
    "write",
    "notebookedit",
    "write_file",
    "replace",
    "create",
    "str_replace",
    "strreplace",
    "str_replace_editor",
    "edit_file",
    "search_replace",
    "delete",
];
const READERS: &[&str] = &["read", "read_file", "view", "notebookread", "view_image"];

pub fn mentions(tool: &str, text: &str, arguments: &[u8]) -> Vec<Mention> {
    let mut parser = Parser::default();
    let input = parser.whole(arguments).unwrap_or(Json::ABSENT);
    let first = |keys: &[&str]| keys.iter().find_map(|key| input.get(key).string());
    let path = first(&["file_path", "filePath", "path", "notebook_path", "absolute_path", "target_file"]);
    let (tool, cwd) = (tool.to_ascii_lowercase(), first(&["workdir", "cwd", "working_directory", "dir_path"]));
    let mention = |access, path, patch| Mention { access, path, cwd: cwd.clone(), patch };

    match path {
        Some(path) if READERS.contains(&tool.as_str()) || input.get("command").word() == "view" => {
            vec![mention(Access::Read, path, None)]
        }
        Some(path) if EDITORS.contains(&tool.as_str()) => vec![mention(Access::Edit, path, Some(patch_of(input)))],
        _ if tool.ends_with("patch") || text.contains("*** Begin Patch\n") => {
            sections(text).into_iter().map(|(path, patch)| mention(Access::Edit, path, Some(patch))).collect()
        }
        _ if input.is_array() || input.get("command").or(input.get("cmd")).exists() => {
            let is_separator = |c: char| c.is_whitespace() || "'\"`;|&<>()=,:".contains(c);
            text.split(is_separator)
                .filter(|word| !word.is_empty())
                .map(|word| mention(Access::Command, word.to_owned(), None))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The lines that an edit took out and put in.
fn patch_of(input: Json<'_>) -> String {
    let edits: Vec<_> = if input.get("edits").is_array() { input.get("edits").items().collect() } else { vec![input] };
    let old_keys = ["old_string", "oldString", "old_str", "oldText"].as_slice();
    let new_keys =
        ["new_string", "newString", "new_str", "newText", "new_source", "content", "contents", "file_text"].as_slice();
    let mut patch = String::new();
    for edit in edits {
        let [old, new] =
            [old_keys, new_keys].map(|keys| keys.iter().find_map(|key| edit.get(key).text()).unwrap_or_default());
        patch.push_str("@@\n");
        for change in
            similar::TextDiff::from_lines(&*format!("{}\n", old.trim_end()), &*format!("{}\n", new.trim_end()))
                .iter_all_changes()
        {
            let is_padding =
                (old.is_empty() && change.new_index().is_none()) || (new.is_empty() && change.old_index().is_none());
            if !is_padding {
                patch.push_str(&format!("{}{}", change.tag(), change.value()));
            }
        }
    }
    patch
}

/// Each file of a patch in Codex's format, with its part of the patch.
fn sections(patch: &str) -> Vec<(String, String)> {
    let mut sections: Vec<(Vec<&str>, String)> = Vec::new();
    for line in patch.lines().take_while(|line| !line.starts_with("*** End Patch")) {
        let named = ["*** Add File: ", "*** Update File: ", "*** Delete File: "]
            .iter()
            .find_map(|heading| line.strip_prefix(heading));
        match (named, line.strip_prefix("*** Move to: "), sections.last_mut()) {
            (Some(path), ..) => sections.push((vec![path.trim()], format!("{line}\n"))),
            (None, moved, Some((paths, body))) => {
                paths.extend(moved.map(str::trim));
                body.extend([line, "\n"]);
            }
            _ => {}
        }
    }
    sections.iter().flat_map(|(paths, body)| paths.iter().map(|path| ((*path).to_owned(), body.clone()))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_gives_the_lines_that_changed() {
        let edit = br#"{"file_path":"/p/a.rs","old_string":"keep\nold","new_string":"keep\nnew"}"#;
        assert_eq!(mentions("Edit", "", edit)[0].patch.as_deref(), Some("@@\n keep\n-old\n+new\n"));
        let write = br#"{"path":"a.rs","content":"one\n"}"#;
        assert_eq!(mentions("write", "", write)[0].patch.as_deref(), Some("@@\n+one\n"));
    }

    #[test]
    fn a_patch_is_split_by_file() {
        let patch =
            "apply_patch\n*** Begin Patch\n*** Add File: a\n+1\n*** Update File: b\n*** Move to: c\n-2\n*** End Patch";
        let found = mentions("apply_patch", patch, b"");
        assert_eq!(found.iter().map(|found| &found.path).collect::<Vec<_>>(), ["a", "b", "c"]);
        assert_eq!(found[0].patch.as_deref(), Some("*** Add File: a\n+1\n"));
    }
}
