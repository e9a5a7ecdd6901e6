//! The blocks of one Gemini CLI message.

use std::collections::{HashMap, HashSet};

use wb_core::history::{Kind, Role};

use crate::tool::Outcome;
use crate::transcript::formats::content::{PREAMBLE, flatten, opening_tag, parts, text_of, tool_call, tool_result};
use crate::transcript::json::Json;
use crate::transcript::sink::{Block, Envelope, Sink};

/// Thoughts and calls are added to a message as it is revised, so each has its own range of indexes.
const THOUGHTS: usize = 100;
const CALLS: usize = 2000;

/// The files that a prompt names with `@` follow this.
const ATTACHMENTS: &str = "--- Content from referenced files ---";

const MACHINE_OPENINGS: &[&str] = &[
    "Here is a summary of changes in the user's editor context",
    "Here is the user's editor context",
    "I ran the following shell command:\n```",
    "System: Please continue",
    "System: Potential loop detected",
    "This is the Gemini CLI. We are setting up the context",
    "[Binary content omitted",
];

/// What Gemini CLI says in the model's name.
const PLACEHOLDERS: &[&str] = &[
    "Binary content received. Proceeding with analysis.",
    "Got it. Thanks for the additional context!",
    "Got it. Thanks for the context!",
    "[The previous response was interrupted before it completed.]",
];

pub fn envelope_of(message: Json<'_>) -> Envelope<'_> {
    let id = message.get("id").id();
    Envelope { id, time: message.get("timestamp").time(), lineage: id, inherited: false }
}

/// Whether it is what compression puts in place of the history.
pub fn is_summary(message: Json<'_>) -> bool {
    let text = text_of(message.get("content"));
    message.get("type").word() == "user"
        && text.contains("<state_snapshot>")
        && text.trim_end().ends_with("</state_snapshot>")
}

/// Each part as a block, with the text that it was written with.
pub fn blocks(message: Json<'_>, follows_summary: bool) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    for (index, thought) in message.get("thoughts").items().enumerate() {
        let text = [thought.get("subject"), thought.get("description")].map(text_of).join("\n");
        blocks.push(Block::new(Role::Assistant, Kind::Thinking, THOUGHTS + index, text.trim().to_owned()));
    }
    let is_acknowledgement = follows_summary && !message.get("tokens").exists() && !message.get("model").exists();
    let mut is_attached = is_summary(message);
    for (index, part) in parts(message.get("content")) {
        let text = text_of(part);
        is_attached |= text.trim_start().starts_with(ATTACHMENTS) || part.get("functionResponse").exists();
        let (role, kind) = match message.get("type").word() {
            "user" if is_attached || is_by_machine(&text) => (Role::User, Kind::Injected),
            "user" => (Role::User, Kind::Text),
            "gemini" | "qwen" if is_acknowledgement || PLACEHOLDERS.contains(&text.trim()) => {
                (Role::System, Kind::Injected)
            }
            "gemini" | "qwen" if part.get("thought").is_true() => (Role::Assistant, Kind::Thinking),
            "gemini" | "qwen" => (Role::Assistant, Kind::Text),
            _ => (Role::System, Kind::Injected),
        };
        is_attached |= text.contains(ATTACHMENTS);
        blocks.push(Block::new(role, kind, index, text));
    }
    for (index, call) in message.get("toolCalls").items().enumerate() {
        blocks.extend(call_and_result(CALLS + index * 2, call));
    }
    blocks
}

fn is_by_machine(text: &str) -> bool {
    matches!(opening_tag(text), Some("session_context" | "hook_context"))
        || MACHINE_OPENINGS.iter().any(|opening| text.trim_start().starts_with(opening))
}

/// The blocks of a rewritten message, with any text that the rewriting took from it put back.
pub fn restore<'a>(
    mut latest: Vec<Block<'a>>,
    mut original: Vec<Block<'a>>,
    envelope: &Envelope<'_>,
    sink: &mut Sink<'_>,
) -> Vec<Block<'a>> {
    let kept: HashSet<&str> = latest.iter().map(|block| block.text.trim()).collect();
    original.retain(|block| !block.text.trim().is_empty() && !kept.contains(block.text.trim()));
    let places: HashMap<_, _> =
        latest.iter().enumerate().map(|(place, it)| ((it.index, it.kind as u8), place)).collect();
    for lost in original {
        match places.get(&(lost.index, lost.kind as u8)) {
            Some(place) => {
                sink.formerly(envelope, lost.index, &latest[*place].text);
                latest[*place] = lost;
            }
            None => latest.push(lost),
        }
    }
    latest
}

/// Passes the blocks on. A prompt is parted from the files or the command's text that it was expanded with.
pub fn emit(blocks: Vec<Block<'_>>, message: Json<'_>, sink: &mut Sink<'_>) {
    let envelope = &envelope_of(message);
    let is_prompt = |block: &Block<'_>| (block.role, block.kind) == (Role::User, Kind::Text);
    let displayed = text_of(message.get("displayContent"));
    let displayed = displayed.trim();
    let sent: Vec<&str> = blocks.iter().filter(|block| is_prompt(block)).map(|block| &*block.text).collect();
    let has_attachments = blocks.iter().any(|block| block.text.contains(ATTACHMENTS));
    let is_expanded = !displayed.is_empty() && !has_attachments && sent.join("\n").trim() != displayed;
    let mut typed = Some(displayed);
    for block in blocks {
        // A subagent's prompt was written by the model that started it.
        if is_prompt(&block) && sink.facts().parent.is_some() {
            sink.prompt(&block.text);
            sink.block(envelope, Block { kind: Kind::Injected, ..block });
            continue;
        }
        let (context, prompt) = match block.text.find(ATTACHMENTS) {
            Some(start) if is_prompt(&block) => (block.text[start..].to_owned(), block.text[..start].trim()),
            None if is_prompt(&block) && is_expanded => match typed.take() {
                Some(typed) => (block.text.replacen(typed, "", 1), typed),
                None => {
                    sink.block(envelope, Block { kind: Kind::Injected, ..block });
                    continue;
                }
            },
            _ => {
                sink.block(envelope, block);
                continue;
            }
        };
        sink.formerly(envelope, block.index, &block.text);
        sink.block(envelope, Block::new(Role::User, Kind::Text, block.index, prompt));
        sink.block(envelope, Block::new(Role::User, Kind::Injected, PREAMBLE + block.index, context.trim()));
    }
}

fn call_and_result(index: usize, call: Json<'_>) -> [Block<'_>; 2] {
    let id = call.get("id").id();
    let tool = call.get("name").word();
    let mut output = String::new();
    for (_, part) in parts(call.get("result")) {
        let response = part.get("functionResponse").get("response");
        let plain_text = if part.is_string() { part } else { part.get("text") };
        flatten(response.get("output").or(response).or(plain_text), &mut output);
    }
    let outcome = match call.get("status").word() {
        "error" | "cancelled" => Outcome::Failed,
        "success" if crate::tool::is_shell(tool) => command_outcome(&output),
        "success" => Outcome::Succeeded,
        _ => Outcome::Unknown,
    };
    let result = tool_result(index + 1, id, output, outcome == Outcome::Failed);
    [tool_call(index, tool, id, call.get("args")), Block { outcome, ..result }]
}

/// A command that fails is a `success` too. Labelled lines after its output say how it ended: newer versions leave
/// out a status of 0, and older ones write `(none)` for what does not apply.
fn command_outcome(output: &str) -> Outcome {
    let footer = |label: &str| {
        output.lines().rev().take(6).find_map(|line| line.strip_prefix(label)).filter(|value| *value != "(none)")
    };
    if let Some(outcome) = footer("Exit Code: ").and_then(Outcome::from_exit_status) {
        outcome
    } else if footer("Signal: ").is_some() {
        Outcome::Failed
    } else if footer("Process Group PGID: ").is_some() {
        Outcome::Exited(0)
    } else {
        Outcome::Unknown
    }
}
