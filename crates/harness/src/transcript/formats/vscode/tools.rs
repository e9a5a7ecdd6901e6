//! A request's tool calls, which it holds twice.
//!
//! The panel's items say where a call came and whether the user allowed it. The result's metadata, which is there only
//! once the request has ended, has the model's own input and the tool's output. Each call is given once, from both.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::json;

use super::output::Output;
use crate::tool::{self, Outcome, ToolCall};
use crate::transcript::formats::content::{text_of, tool_call, tool_result};
use crate::transcript::formats::editing::{call_with_input, path_of_uri, readable};
use crate::transcript::json::{Json, Parser};
use crate::transcript::sink::Block;

/// How far ahead among the model's calls an item's own is looked for. They come in nearly the same order.
const LOOK_AHEAD: usize = 64;

/// The panel's names of tools whose name for the model starts otherwise, both as [`squashed`].
const OTHER_NAMES: &[(&str, &str)] =
    &[("findtextinfiles", "grepsearch"), ("findfiles", "filesearch"), ("searchcodebase", "semanticsearch")];

/// How the editing tools begin to say that they changed nothing. They are not marked as errors.
const FAILURES: &[&str] =
    &["ERROR", "String replacement failed", "Applying patch failed", "Failed to", "The user chose to skip"];

pub struct Calls<'a> {
    /// The model's calls that no item has shown yet.
    waiting: VecDeque<Json<'a>>,
    results: HashMap<&'a str, Json<'a>>,
    /// The files that the editor did change.
    changed: HashSet<String>,
    /// The files that the model's calls ask to change.
    asked: HashSet<String>,
}

impl<'a> Calls<'a> {
    pub fn new(items: &[Json<'a>], metadata: Json<'a>) -> Self {
        let rounds = metadata.get("toolCallRounds").items();
        let waiting: VecDeque<_> = rounds.flat_map(|round| round.get("toolCalls").items()).collect();
        let edits = items.iter().filter(|item| item.get("kind").word() == "textEditGroup");
        Self {
            results: metadata.get("toolCallResults").members().map(|(id, result)| (id.word(), result)).collect(),
            changed: edits.filter_map(|item| path_of_uri(item.get("uri"))).collect(),
            asked: waiting.iter().flat_map(|call| edited_by(*call)).collect(),
            waiting,
        }
    }

    pub fn invocation(&mut self, item: Json<'a>, output: &mut Output<'_, '_, '_>) {
        // The editor's own step inside each of the model's edits.
        if item.get("toolId").word() == "vscode_editFile_internal" {
            return;
        }
        let is_subagents = item.get("subAgentInvocationId").exists() || item.get("fromSubAgent").is_true();
        match self.place_of(item).filter(|_| !is_subagents).and_then(|place| self.waiting.remove(place)) {
            Some(call) => self.models_call(call, item, output),
            None => shown_call(item, output),
        }
    }

    /// Only later releases give an item the id of the model's call.
    fn place_of(&self, item: Json<'_>) -> Option<usize> {
        let near = || self.waiting.iter().take(LOOK_AHEAD);
        let id = item.get("toolCallId").id();
        let shown = squashed(item.get("toolId").word().trim_start_matches("copilot_"));
        let shown = OTHER_NAMES.iter().find(|(name, _)| *name == shown).map_or(shown.as_str(), |(_, other)| other);
        let has_name = |call: &Json<'_>| {
            let name = squashed(call.get("name").word());
            name.starts_with(shown) || shown.starts_with(&name)
        };
        let has_id =
            |call: &Json<'_>| call.get("id").id() == id || call.get("id").word().split("__vscode").next() == id;
        near().position(has_id).or_else(|| near().position(has_name))
    }

    /// Edits that no call of the model accounts for, as in Edit mode.
    pub fn applied_edits(&self, item: Json<'_>, output: &mut Output<'_, '_, '_>) {
        let Some(path) = path_of_uri(item.get("uri")).filter(|path| !self.asked.contains(path)) else { return };
        let edits = item.get("edits").items().flat_map(Json::items);
        let edits: Vec<_> = edits.map(|edit| json!({ "newString": edit.get("text").text() })).collect();
        if !edits.is_empty() {
            output.add(call_with_input(0, "textEditGroup", Some(&path), &json!({ "filePath": path, "edits": edits })));
            let outcome = if item.get("done").raw() == b"false" { Outcome::Unknown } else { Outcome::Succeeded };
            output.add(result(Some(&path), String::new(), outcome));
        }
    }

    /// Gives the calls that the panel did not show.
    pub fn finish(&mut self, output: &mut Output<'_, '_, '_>) {
        while let Some(call) = self.waiting.pop_front() {
            self.models_call(call, Json::ABSENT, output);
        }
    }

    fn models_call(&self, call: Json<'_>, item: Json<'_>, output: &mut Output<'_, '_, '_>) {
        let tool = call.get("name").word();
        let id = call.get("id").id();
        output.add(tool_call(0, tool, id, call.get("arguments")));

        let stored = self.results.get(id.unwrap_or_default());
        let mut text = String::new();
        for part in stored.into_iter().flat_map(|stored| stored.get("content").items()) {
            add_rendered(part.get("value"), &mut text);
        }
        let files = edited_by(call);
        let outcome = match stated_outcome(item) {
            Outcome::Unknown if tool::is_shell(tool) => Outcome::Unknown,
            Outcome::Unknown if FAILURES.iter().any(|start| text.starts_with(start)) => Outcome::Failed,
            Outcome::Unknown if files.is_empty() && stored.is_some() => Outcome::Succeeded,
            Outcome::Unknown if files.iter().any(|file| self.changed.contains(file)) => Outcome::Succeeded,
            Outcome::Unknown if text.starts_with("The following files were successfully") => Outcome::Succeeded,
            stated => stated,
        };
        output.add(result(id, if text.is_empty() { shown_output(item) } else { text }, outcome));
    }
}

fn squashed(name: &str) -> String {
    name.replace('_', "").to_ascii_lowercase()
}

fn edited_by(call: Json<'_>) -> Vec<String> {
    let arguments =
        call.get("arguments").text().map_or(call.get("arguments").raw().to_vec(), |it| it.as_bytes().to_vec());
    ToolCall::from_arguments(call.get("name").word(), &arguments).edited_paths().map(str::to_owned).collect()
}

fn result(call: Option<&str>, text: String, outcome: Outcome) -> Block<'_> {
    Block { outcome, ..tool_result(0, call, text, outcome == Outcome::Failed) }
}

/// A call of which only the panel's item is left.
fn shown_call(item: Json<'_>, output: &mut Output<'_, '_, '_>) {
    let tool = item.get("toolId").word();
    let id = item.get("toolCallId").id();
    let details = item.get("toolSpecificData");
    let command_line = details.get("commandLine");
    let message = item.get("pastTenseMessage").or(item.get("invocationMessage"));
    let written = text_of(item.get("resultDetails").get("input"));
    let input = match command_line.get("userEdited").or(command_line.get("original")).or(details.get("command")).text()
    {
        Some(command) => json!({ "command": command }),
        None if details.get("rawInput").exists() => details.get("rawInput").to_value(),
        None => Parser::default().whole(written.as_bytes()).map(Json::to_value).unwrap_or_else(|| {
            let file = message.get("uris").members().find_map(|(_, uri)| path_of_uri(uri));
            json!({ "message": text_of(message.get("value").or(message)), "filePath": file })
        }),
    };
    output.add(call_with_input(0, tool, id, &input));
    output.add(result(id, shown_output(item), stated_outcome(item)));
}

fn shown_output(item: Json<'_>) -> String {
    let printed = item.get("toolSpecificData").get("terminalCommandOutput").get("text").string();
    let output = item.get("resultDetails").get("output");
    let parts =
        output.items().filter(|part| part.get("isText").raw() != b"false").map(|part| readable(part.get("value")));
    printed.or(output.string()).unwrap_or_else(|| parts.collect::<Vec<_>>().join("\n"))
}

fn stated_outcome(item: Json<'_>) -> Outcome {
    const DENIED: u64 = 0;
    const SKIPPED: u64 = 5;
    let answer = item.get("isConfirmed");
    if answer.raw() == b"false" || matches!(answer.get("type").number(), Some(DENIED | SKIPPED)) {
        return Outcome::Failed;
    }
    let is_error = item.get("resultDetails").get("isError").is_true() || item.get("resultError").exists();
    let exit_status = item.get("toolSpecificData").get("terminalCommandState").get("exitCode").integer();
    exit_status.map_or(if is_error { Outcome::Failed } else { Outcome::Unknown }, Outcome::Exited)
}

/// A result is a string, or the tree of nodes from which the prompt was rendered.
fn add_rendered(node: Json<'_>, text: &mut String) {
    if let Some(piece) = node.text().or(node.get("text").text()) {
        if node.get("lineBreakBefore").is_true() && !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text.push_str(&piece);
    }
    let root = Some(node.get("node")).filter(|root| root.exists());
    root.into_iter().chain(node.get("children").items()).for_each(|child| add_rendered(child, text));
}
