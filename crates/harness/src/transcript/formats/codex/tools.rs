//! Tool calls and their output. Events repeat the response items, except for calls that a script made.

use std::borrow::Cow;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::tool::Outcome;
use crate::transcript::formats::content::{flatten, text_of, tool_call, tool_call_with, tool_result};
use crate::transcript::json::{Json, Parser};
use crate::transcript::sink::{Block, Envelope, Sink, hash};

const LIMIT: usize = 64;

/// The header of a command's output repeats the command, which may be a script of many lines.
const HEADER_LINE_LIMIT: usize = 200;

/// How the output of a call that was not carried out begins.
const REFUSALS: &[&str] = &[
    "apply_patch verification failed",
    "patch rejected",
    "exec command rejected",
    "aborted by user",
    "approval request failed",
    "execution error: ",
    "failed in sandbox",
    "failed to parse function arguments",
    "unsupported call: ",
    "unsupported custom tool call: ",
];

/// The latest results that became messages. The model may see a shortened copy of one and an event hold all of it, or the reverse.
#[derive(Default, Serialize, Deserialize)]
pub struct RecentOutputs {
    outputs: VecDeque<RecentOutput>,
}

#[derive(Serialize, Deserialize)]
struct RecentOutput {
    call: u64,
    length: usize,
    /// Codex shortens output in the middle, so every copy ends with this.
    ending: String,
}

impl RecentOutputs {
    fn earlier(&self, call: Option<&str>) -> Option<&RecentOutput> {
        let call = hash(call?);
        self.outputs.iter().rev().find(|earlier| earlier.call == call)
    }

    /// Passes a result on as a message, and remembers it.
    fn add(&mut self, envelope: &Envelope<'_>, result: Block<'_>, sink: &mut Sink<'_>) {
        let trimmed = result.text.trim_end();
        if let Some(call) = result.call.filter(|_| !trimmed.is_empty()) {
            let ending = trimmed[trimmed.ceil_char_boundary(trimmed.len().saturating_sub(48))..].to_owned();
            self.outputs.drain(..self.outputs.len().saturating_sub(LIMIT));
            self.outputs.push_back(RecentOutput { call: hash(call), length: result.text.len(), ending });
        }
        sink.block(envelope, result);
    }

    /// A `*_call_output` item: what the model saw.
    pub fn response(&mut self, item: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        let call = item.get("call_id").id();
        let result = response_result(call, item.get("output"), sink);
        let is_repeat = self.earlier(call).is_some_and(|earlier| result.text.trim_end().ends_with(&earlier.ending));
        if is_repeat {
            sink.outcome(call, result.outcome);
        } else {
            self.add(envelope, result, sink);
        }
    }

    /// The event for a command, patch or MCP call that has finished. It stands for the call too, if a script made that.
    pub fn event(&mut self, kind: EventKind, event: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
        let call = event.get("call_id").or(event.get("id")).id();
        let is_known = call.is_some_and(|call| sink.state.tool_of(call).is_some());
        let is_error =
            matches!(event.get("status").word(), "failed" | "declined") || event.get("success").raw() == b"false";
        let outcome = event_outcome(event, is_error);
        let both_streams = || [event.get("stdout"), event.get("stderr")].map(text_of).concat().into();
        let output = match kind {
            EventKind::Command => {
                if !is_known && event.get("command").exists() {
                    sink.block(envelope, command_call(call, event));
                }
                event.get("aggregated_output").text().filter(|text| !text.is_empty()).unwrap_or_else(both_streams)
            }
            EventKind::Patch | EventKind::Mcp if is_known => return sink.outcome(call, outcome),
            EventKind::Patch => {
                sink.block(envelope, patch_call(call, event.get("changes")));
                both_streams()
            }
            EventKind::Mcp => {
                let invocation = event.get("invocation").or(event);
                let tool = format!("mcp__{}__{}", invocation.get("server").word(), invocation.get("tool").word());
                sink.block(envelope, tool_call(0, &tool, call, invocation.get("arguments")));
                text_of(event.get("result").get("Ok").or(event.get("result")).get("content"))
            }
        };
        let adds_text = self.earlier(call).is_none_or(|earlier| output.len() > earlier.length);
        if adds_text && (!output.trim().is_empty() || !is_known) {
            self.add(envelope, Block { outcome, ..tool_result(1, call, output, is_error) }, sink);
        } else {
            sink.outcome(call, outcome);
        }
    }
}

/// What has finished.
#[derive(Clone, Copy)]
pub enum EventKind {
    Command,
    Patch,
    Mcp,
}

/// A `*_call` item.
pub fn call(item: Json<'_>, envelope: &Envelope<'_>, sink: &mut Sink<'_>) {
    let name = item.get("name").id().unwrap_or_else(|| item.get("type").word().trim_end_matches("_call"));
    let tool = match item.get("namespace").word() {
        namespace if namespace.starts_with("mcp__") => format!("{}__{name}", namespace.trim_end_matches('_')).into(),
        _ => Cow::from(name),
    };
    let id = item.get("call_id").id();
    let input = item.get("arguments").or(item.get("input")).or(item.get("action")).or(item.get("revised_prompt"));
    sink.block(envelope, tool_call(0, &tool, id, input));
}

/// The result in a response item. Older versions wrap it in JSON, and newer ones put the outcome in its first lines.
fn response_result<'a>(call: Option<&'a str>, output: Json<'a>, sink: &Sink<'_>) -> Block<'a> {
    let text = text_of(output.get("content").or(output));
    if text.starts_with("{\"output\"")
        && let Some(wrapper) = Parser::default().whole(text.as_bytes())
        && let Some(inner) = wrapper.get("output").text()
    {
        let status = wrapper.get("metadata").get("exit_code");
        let result = tool_result(1, call, inner.into_owned(), !matches!(status.raw(), b"0" | b""));
        return result.with_outcome(status.integer().map(Outcome::Exited));
    }
    let is_refused = output.get("success").raw() == b"false" || REFUSALS.iter().any(|words| text.starts_with(words));
    let tool = call.and_then(|call| sink.state.tool_of(call)).unwrap_or_default();
    let outcome = match stated_exit_status(&text) {
        _ if is_refused => Outcome::Failed,
        Some(outcome) => outcome,
        None if tool == "apply_patch" && text.contains("Success. Updated") => Outcome::Succeeded,
        // These say so when they have ended well. A command may still be running.
        None if tool == "apply_patch" || sink.state.is_command(call) => Outcome::Unknown,
        None if text.starts_with("Script failed") => Outcome::Failed,
        None if text.starts_with("Script running") => Outcome::Unknown,
        None => Outcome::Succeeded,
    };
    Block { outcome, ..tool_result(1, call, text, outcome.failed()) }
}

/// The exit status among the lines that come before a command's own output.
fn stated_exit_status(output: &str) -> Option<Outcome> {
    let mut header = output.lines().take_while(|line| *line != "Output:").take(HEADER_LINE_LIMIT);
    let status = header
        .find_map(|line| line.strip_prefix("Process exited with code ").or_else(|| line.strip_prefix("Exit code: ")));
    Outcome::from_exit_status(status?)
}

fn event_outcome(event: Json<'_>, is_error: bool) -> Outcome {
    let result = event.get("result");
    // A command that never ran has the status -1.
    match event.get("exit_code").integer().filter(|status| *status >= 0) {
        Some(status) if status > 0 || !is_error => Outcome::Exited(status),
        _ if is_error || result.get("Err").exists() || result.get("Ok").get("isError").is_true() => Outcome::Failed,
        _ if matches!(event.get("status").word(), "in_progress" | "inProgress") => Outcome::Unknown,
        _ => Outcome::Succeeded,
    }
}

/// The call that a command's event stands for. Its text is the command alone, and its arguments add the folder.
fn command_call<'a>(call: Option<&'a str>, event: Json<'a>) -> Block<'a> {
    let cwd = event.get("cwd").text().unwrap_or_default();
    let workdir = match cwd.strip_prefix("file://") {
        Some(path) => percent_encoding::percent_decode_str(path).decode_utf8_lossy(),
        None => Cow::Borrowed(&*cwd),
    };
    let arguments = [
        br#"{"workdir":"#,
        serde_json::Value::from(workdir).to_string().as_bytes(),
        br#","command":"#,
        event.get("command").raw(),
        b"}",
    ]
    .concat();
    Block { arguments: Some(arguments.into()), ..tool_call(0, "exec_command", call, event.get("command")) }
}

/// The call that a patch's event stands for. Its arguments are the patch that the model would have sent. Its text,
/// which packets have fingerprinted, is simpler: it has no renames, and a new file's lines have no `+`.
fn patch_call<'a>(call: Option<&'a str>, changes: Json<'_>) -> Block<'a> {
    let mut text = String::new();
    let mut patch = String::new();
    for (path, change) in changes.members() {
        // Older events have the kind of change as a key round it.
        let (kind, change) = match change.get("type").id() {
            Some(kind) => (kind, change),
            None => change.members().next().map_or(("", change), |(kind, inner)| (kind.word(), inner)),
        };
        let (verb, marker) = match kind {
            "add" => ("Add", "+"),
            "delete" => ("Delete", "-"),
            _ => ("Update", ""),
        };
        let heading = format!("*** {verb} File: {}\n", path.text().unwrap_or_default());
        let body = change.get("unified_diff").or(change.get("content"));

        text.push_str(&heading);
        flatten(body, &mut text);
        text.push('\n');

        patch.push_str(&heading);
        if let Some(new_path) = change.get("move_path").text() {
            patch.extend(["*** Move to: ", &new_path, "\n"]);
        }
        patch.extend(body.text().unwrap_or_default().lines().flat_map(|line| [marker, line, "\n"]));
    }
    let block = tool_call_with(0, "apply_patch", call, text.into_bytes().into());
    Block { arguments: Some(patch.into_bytes().into()), ..block }
}
