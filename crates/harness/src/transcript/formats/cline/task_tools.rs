//! The tools of a task: calls that are XML in a reply, and results that say in words how they ended.

use serde_json::{Map, Value, json};
use wb_core::history::Kind;

use crate::tool::{self, Outcome};
use crate::transcript::formats::content::opening_tag;

const TOOLS: &[&str] = &[
    "access_mcp_resource",
    "apply_diff",
    "apply_patch",
    "ask_followup_question",
    "attempt_completion",
    "browser_action",
    "codebase_search",
    "edit_file",
    "execute_command",
    "insert_content",
    "list_code_definition_names",
    "list_files",
    "new_task",
    "plan_mode_respond",
    "read_file",
    "replace_in_file",
    "search_and_replace",
    "search_files",
    "switch_mode",
    "update_todo_list",
    "use_mcp_tool",
    "web_fetch",
    "write_to_file",
];

/// The tools by which the model talks to the user, each with the parameter that holds its words.
const WORDS_TO_USER: &[(&str, &str)] =
    &[("attempt_completion", "result"), ("ask_followup_question", "question"), ("plan_mode_respond", "response")];

/// How the result of a call that did nothing begins.
const FAILURES: &[&str] = &[
    "The user denied",
    "The tool execution failed",
    "Skipping tool",
    "Task was interrupted",
    "Unable to apply",
    "Changes were rejected",
    "File does not exist",
    "Access to ",
    "Error",
    "<error",
    r#"{"status":"error""#,
    r#"{"status":"denied""#,
];

pub enum Piece<'a> {
    Said(Kind, &'a str),
    Call(&'a str, Value),
}

/// Cuts a reply into its words, its `<thinking>` and its calls. Each of the last two starts a line.
pub fn pieces(reply: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, _) in reply.match_indices('<') {
        let starts_line = at >= start && (at == start || reply[..at].ends_with('\n'));
        let tag = starts_line.then(|| opening_tag(&reply[at..])).flatten();
        let Some(tag) = tag.filter(|tag| *tag == "thinking" || TOOLS.contains(tag)) else { continue };
        // A reply that was cut off has no closing tag.
        let Some((body, rest)) = element(&reply[at..], tag) else { break };
        pieces.push(Piece::Said(Kind::Text, &reply[start..at]));
        pieces.push(if tag == "thinking" {
            Piece::Said(Kind::Thinking, body)
        } else {
            Piece::Call(tag, parameters(body))
        });
        start = reply.len() - rest.len();
    }
    pieces.push(Piece::Said(Kind::Text, &reply[start..]));
    pieces
}

/// What is inside the element that a text starts with, and what follows it.
fn element<'a>(text: &'a str, tag: &str) -> Option<(&'a str, &'a str)> {
    let inside = text.strip_prefix(&format!("<{tag}>"))?;
    let closing = format!("</{tag}>");
    // Nothing is escaped, and a file's content may have its own closing tag.
    if tag == "content" { inside.rsplit_once(&closing) } else { inside.split_once(&closing) }
}

fn parameters(mut body: &str) -> Value {
    let mut members = Map::new();
    while let Some(tag) = opening_tag(body)
        && let Some((value, rest)) = element(body.trim_start(), tag)
    {
        members.insert(tag.to_owned(), value.trim_matches('\n').into());
        body = rest;
    }
    members.into()
}

pub fn speaks_to_user(tool: &str) -> bool {
    WORDS_TO_USER.iter().any(|(name, _)| *name == tool)
}

pub fn words_to_user<'a>(tool: &str, input: &'a Value) -> Option<&'a str> {
    input[WORDS_TO_USER.iter().find(|(name, _)| *name == tool)?.1].as_str()
}

/// An input with its file under `path`, and its edits as pairs of texts.
pub fn plain_input(input: &Value) -> Value {
    // Roo Code can name several files, as XML inside `args` or as a list. The first stands for them.
    let nested = |tag| crate::transcript::formats::content::inside(input["args"].as_str()?, tag);
    let path = input["path"].as_str().or(input["absolutePath"].as_str()).or(input["files"][0]["path"].as_str());
    let Some(path) = path.or(nested("path")) else { return input.clone() };
    let mut plain = input.clone();
    plain["path"] = path.into();
    if let Some(diff) = input["diff"].as_str().or(nested("diff")) {
        plain["edits"] = replacements(diff).into();
    } else if let Some(search) = input["search"].as_str() {
        plain["edits"] = json!([{ "old_string": search, "new_string": input["replace"] }]);
    }
    plain
}

/// From blocks of `------- SEARCH`, `=======` and `+++++++ REPLACE`, or with `<` and `>` for the dashes and plusses.
fn replacements(diff: &str) -> Vec<Value> {
    let is_marker = |line: &str, word: &str| {
        let rule = line.trim_end().trim_end_matches('>').strip_suffix(word);
        rule.is_some_and(|rule| ["---", "<<<", "+++", ">>>"].iter().any(|start| rule.starts_with(start)))
    };
    let mut edits = Vec::new();
    let mut lines = diff.lines();
    while lines.any(|line| is_marker(line, " SEARCH")) {
        let old = lines.by_ref().take_while(|line| line.trim_end() != "=======");
        let is_heading =
            |line: &&str| line.starts_with(":start_line:") || line.starts_with(":end_line:") || *line == "-------";
        let old: Vec<_> = old.skip_while(is_heading).collect();
        let new: Vec<_> = lines.by_ref().take_while(|line| !is_marker(line, " REPLACE")).collect();
        edits.push(json!({ "old_string": old.join("\n"), "new_string": new.join("\n") }));
    }
    edits
}

/// The tool that the likes of `[read_file for 'a.rs'] Result:` names, and the output after that.
pub fn result_heading(text: &str) -> Option<(&str, &str)> {
    let (heading, output) = text.strip_prefix('[')?.split_once("] Result:")?;
    Some((heading.split(' ').next().filter(|tool| TOOLS.contains(tool))?, output.trim()))
}

pub fn outcome(tool: &str, output: &str, is_marked: bool) -> Outcome {
    if is_marked || FAILURES.iter().any(|start| output.starts_with(start)) {
        return Outcome::Failed;
    }
    if !tool::is_shell(tool) {
        return Outcome::Succeeded;
    }
    // The status is in the lines before the command's own output.
    let report = output.split("Output:").next().unwrap_or_default().to_ascii_lowercase();
    let after_words = report.split_once("exit code").map(|(_, rest)| rest.trim_start_matches([':', ' ']));
    let digits = after_words.and_then(|rest| rest.split(|character: char| !character.is_ascii_digit()).next());
    digits.and_then(Outcome::from_exit_status).unwrap_or_default()
}
