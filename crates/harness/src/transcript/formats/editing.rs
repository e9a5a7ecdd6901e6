//! What the editors' formats share: addresses of files, and edits that a call's own input does not spell out.

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::content::{flatten, tool_call_with};
use crate::transcript::json::Json;
use crate::transcript::sink::Block;

/// Unchanged lines on either side of a change, by which it can be found again.
const CONTEXT_LINES: usize = 2;

/// A tool call whose input we put together.
pub fn call_with_input<'a>(index: usize, tool: &'a str, call: Option<&'a str>, input: &Value) -> Block<'a> {
    tool_call_with(index, tool, call, input.to_string().into_bytes().into())
}

/// The same call with the same text, but with its input in a shape that [`crate::tool`] understands.
pub fn understood_as<'a>(call: Block<'a>, input: &Value) -> Block<'a> {
    Block { arguments: Some(input.to_string().into_bytes().into()), ..call }
}

/// A string as it is, and any other value as readable lines.
pub fn readable(value: Json<'_>) -> String {
    let mut text = String::new();
    flatten(value, &mut text);
    text
}

/// The input of an edit that turns one text of a file into another.
pub fn edit_between(path: &str, before: &str, after: &str) -> Value {
    if before.is_empty() {
        return json!({ "command": "create", "path": path, "content": after });
    }
    let old: Vec<&str> = before.split_inclusive('\n').collect();
    let new: Vec<&str> = after.split_inclusive('\n').collect();
    let same_at_start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let rests = old[same_at_start..].iter().rev().zip(new[same_at_start..].iter().rev());
    let same_at_end = rests.take_while(|(a, b)| a == b).count();
    let changed = |lines: &[&str]| {
        lines[same_at_start.saturating_sub(CONTEXT_LINES)..lines.len() - same_at_end.saturating_sub(CONTEXT_LINES)]
            .concat()
    };
    json!({ "path": path, "old_string": changed(&old), "new_string": changed(&new) })
}

/// The path in a URI as VS Code and its forks store one: a string, or an object of its parts. A remote one gives its
/// path on the other machine.
pub fn path_of_uri(uri: Json<'_>) -> Option<String> {
    let Some(text) = uri.text() else {
        let from_address = || uri.get("external").is_string().then(|| path_of_uri(uri.get("external"))).flatten();
        return uri.get("fsPath").or(uri.get("path")).string().or_else(from_address);
    };
    let Some((_, after_scheme)) = text.split_once("://") else { return uri.string() };
    Some(percent_decode_str(&after_scheme[after_scheme.find('/')?..]).decode_utf8_lossy().into_owned())
}

/// The folder that a window had open, from its own folder in `workspaceStorage`.
pub fn workspace_folder(storage: &std::path::Path) -> Option<String> {
    let bytes = wb_store::read::bytes(&storage.join("workspace.json"), 1 << 20).ok()?;
    let mut parser = crate::transcript::json::Parser::default();
    let workspace = parser.whole(&bytes)?;
    // A workspace of several folders is a file, which mostly lies among them.
    let beside_file = || Some(path_of_uri(workspace.get("workspace"))?.rsplit_once('/')?.0.to_owned());
    path_of_uri(workspace.get("folder")).or_else(beside_file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_holds_the_changed_lines_and_two_on_either_side() {
        let edit = edit_between("f", "1\n2\n3\n4\n5\n6\n7\n", "1\n2\n3\nfour\n5\n6\n7\n");
        assert_eq!(edit, json!({ "path": "f", "old_string": "2\n3\n4\n5\n6\n", "new_string": "2\n3\nfour\n5\n6\n" }));
        assert_eq!(edit_between("f", "a\n", "a\na\n")["new_string"], "a\na\n");
        assert_eq!(edit_between("f", "", "a\n")["command"], "create");
    }
}
