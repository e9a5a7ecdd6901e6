//! What a tool call does, whichever harness made it.
//!
//! Every harness has tools to read a file, edit one and run a command, each under its own names and keys. A
//! [`ToolCall`] is the same call in one shape, whether it came from a transcript, a hook or a protocol. It says what
//! was asked for. Whether that happened is its [`Outcome`], which only the result can tell.
//!
//! To teach it a harness's tools, add their names and keys to the lists in this folder.

mod edit;
mod outcome;
mod patch;
mod plan;
mod question;
mod shown;
#[cfg(test)]
mod tests;

use serde_json::Value;

pub use edit::{DiffLine, EditKind, FileEdit, Replacement};
pub use outcome::Outcome;
pub use plan::{Plan, Step, StepStatus};
pub use question::{Question, asks_without_waiting};
pub use shown::ShownLines;

use crate::transcript::json::Parser;

// Tool names are compared in lower case.
const READ_TOOLS: &[&str] = &[
    "read",
    "read_file",
    "readfile",
    "view",
    "notebookread",
    "view_file",
    "view_image",
    "read_image",
    "read_file_v2",
    "read_files",
    "fs_read",
    "copilot_readfile",
];
const SHELL_TOOLS: &[&str] = &[
    "bash",
    "exec_command",
    "execute_bash",
    "execute_command",
    "execute_pwsh",
    "local_shell",
    "powershell",
    "pwsh",
    "run_command",
    "run_commands",
    "run_in_terminal",
    "run_shell_command",
    "run_terminal_cmd",
    "run_terminal_command_v2",
    "shell",
    "shell_command",
    "terminal",
];
const SUBAGENT_TOOLS: &[&str] = &["agent", "task"];

const FILE_KEYS: &[&str] = &[
    "file_path",
    "filePath",
    "notebook_path",
    "absolute_path",
    "target_file",
    "AbsolutePath",
    "TargetFile",
    "targetFile",
    "relativeWorkspacePath",
];
const COMMAND_KEYS: &[&str] = &["command", "cmd", "CommandLine"];
const FOLDER_KEYS: &[&str] = &["workdir", "cwd", "working_directory", "dir_path", "directory", "Cwd"];
const FIRST_LINE_KEYS: &[&str] = &["start_line", "line_offset", "StartLine", "startLine", "start_line_one_indexed"];
const LAST_LINE_KEYS: &[&str] = &["end_line", "EndLine", "endLine", "end_line_one_indexed_inclusive"];
const LINE_COUNT_KEYS: &[&str] = &["limit", "n_lines"];
const SEARCH_KEYS: &[&str] = &["url", "query", "pattern", "Query", "Url"];

/// Hooks and runs log these paths, and one call must not fill a log.
const EDITED_PATH_LIMIT: usize = 1000;

/// One call of a tool, as the model asked for it. Paths are as the call gave them, and may be relative.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolCall {
    pub action: Action,
    /// The file or folder that the input names, also for a tool that only searches it.
    pub path: Option<String>,
    /// Where relative paths start, if the call says. It may itself be relative to the session's folder.
    pub cwd: Option<String>,
    /// The address that the call fetches, or what it searches for.
    search: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Read(FileRead),
    Edit(Vec<FileEdit>),
    /// A command line. What it reads and writes can't be known.
    Command(String),
    Plan(Plan),
    Ask {
        questions: Vec<Question>,
        /// The turn stands still until the user answers.
        waits: bool,
    },
    /// Anything else, such as a search, a subagent, or a script whose own calls are recorded apart.
    Other,
}

/// A read of a file, or of the part of it that the call asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRead {
    pub path: String,
    /// Counted from 1.
    pub first_line: Option<u64>,
    pub last_line: Option<u64>,
}

impl ToolCall {
    /// `input` is an object, or else the free text or the argument list that some tools take.
    pub fn new(tool: &str, input: &Value) -> Self {
        let tool = tool.to_ascii_lowercase();
        let path = text_at(input, FILE_KEYS).or_else(|| text_at(input, &["path"]));
        let mut call = Self {
            action: action_of(&tool, input, path),
            path: path.map(str::to_owned),
            cwd: text_at(input, FOLDER_KEYS).map(str::to_owned),
            search: text_at(input, SEARCH_KEYS).map(str::to_owned),
        };
        if let Action::Command(command) = &call.action
            && let Some(edits) = patch::in_command(command)
        {
            call.action = Action::Edit(edits);
        }
        call
    }

    /// The same, from the input as a transcript holds it: JSON, or free text such as a patch.
    pub fn from_arguments(tool: &str, arguments: &[u8]) -> Self {
        let mut parser = Parser::default();
        let input = match parser.whole(arguments).filter(|json| json.is_object() || json.is_array()) {
            Some(json) if wb_store::read::check_json_size(arguments).is_ok() => json.to_value(),
            Some(_) => Value::Null,
            None => String::from_utf8_lossy(arguments).into(),
        };
        Self::new(tool, &input)
    }

    /// The one text that says best what the call acts on: its command, its file, or what it looks for.
    pub fn subject(&self) -> Option<&str> {
        match &self.action {
            Action::Command(command) => Some(command),
            Action::Edit(edits) => edits.first().map(|edit| edit.path.as_str()),
            _ => self.search.as_deref().or(self.path.as_deref()),
        }
    }

    /// The files that the call writes, removes or renames, up to a thousand. A renamed file has both its names here.
    pub fn edited_paths(&self) -> impl Iterator<Item = &str> {
        let edits = if let Action::Edit(edits) = &self.action { edits.as_slice() } else { &[] };
        edits.iter().flat_map(FileEdit::paths).take(EDITED_PATH_LIMIT)
    }
}

pub fn starts_subagent(tool: &str) -> bool {
    SUBAGENT_TOOLS.iter().any(|name| name.eq_ignore_ascii_case(tool))
}

/// Whether a tool runs shell commands, so that its result may state an exit status.
pub fn is_shell(tool: &str) -> bool {
    SHELL_TOOLS.iter().any(|name| name.eq_ignore_ascii_case(tool))
}

fn action_of(tool: &str, input: &Value, path: Option<&str>) -> Action {
    if let Some(path) = path {
        // One editor tool does several jobs, and its `command` says which.
        if READ_TOOLS.contains(&tool) || input["command"] == "view" {
            return Action::Read(file_read(tool, input, path));
        }
        if let Some(edit) = FileEdit::from_call(tool, input, path) {
            return Action::Edit(vec![edit]);
        }
    }
    if tool == "multi_replace_string_in_file" {
        let edit = |one| FileEdit::from_call("replace_string_in_file", one, text_at(one, FILE_KEYS)?);
        return Action::Edit(items(&input["replacements"]).iter().filter_map(edit).collect());
    }
    if let Some(edits) = patch::from_call(tool, input) {
        return Action::Edit(edits);
    }
    if let Some(plan) = Plan::from_call(tool, input) {
        return Action::Plan(plan);
    }
    if let Some(ask) = question::from_call(tool, input) {
        return ask;
    }
    command_line(tool, input).map_or(Action::Other, Action::Command)
}

fn file_read(tool: &str, input: &Value, path: &str) -> FileRead {
    // `read_file`'s offset counts the lines to skip, while the other tools give a line's number. So does
    // Hermes's `read_file`, which is the one that calls its file `path`.
    let counts_from_zero = tool == "read_file" && input.get("path").is_none();
    let offset = input["offset"].as_u64().map(|offset| offset.saturating_add(counts_from_zero.into()).max(1));
    let first_line = number_at(input, FIRST_LINE_KEYS).or(input["view_range"][0].as_u64()).or(offset);
    let end_of_limit =
        number_at(input, LINE_COUNT_KEYS).map(|limit| first_line.unwrap_or(1).saturating_add(limit).max(1) - 1);
    let last_line = number_at(input, LAST_LINE_KEYS).or(input["view_range"][1].as_u64()).or(end_of_limit);
    FileRead { path: path.to_owned(), first_line, last_line }
}

/// Any tool with a `command` counts, so that an MCP server's terminal does too.
fn command_line(tool: &str, input: &Value) -> Option<String> {
    let member = COMMAND_KEYS.iter().find_map(|key| input.get(key));
    match member.or(is_shell(tool).then_some(input))? {
        Value::String(line) => Some(line.clone()),
        Value::Array(words) => Some(join_words(&words.iter().filter_map(Value::as_str).collect::<Vec<_>>())),
        _ => None,
    }
}

/// An argument list as a command line, without the shell that a harness wrapped round it.
fn join_words(words: &[&str]) -> String {
    match words {
        [shell, "-c" | "-lc", script] if shell.ends_with("sh") => (*script).to_owned(),
        _ => shlex::try_join(words.iter().copied()).unwrap_or_else(|_| words.join(" ")),
    }
}

/// The first of these members that is a text with something in it.
fn text_at<'a>(input: &'a Value, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|key| input.get(key)?.as_str().filter(|text| !text.is_empty()))
}

fn number_at(input: &Value, keys: &[&str]) -> Option<u64> {
    keys.iter().find_map(|key| input.get(key)?.as_u64())
}

/// The items of an array. Anything else has none.
fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
