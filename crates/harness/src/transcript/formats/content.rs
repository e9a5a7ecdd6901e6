//! The shapes of content that several harnesses share.

use std::borrow::Cow;

use wb_core::history::{Kind, Role};

use crate::tool::Outcome;
use crate::transcript::json::{Json, Parser};
use crate::transcript::sink::{Block, Envelope, Sink};

/// The numbered blocks of content that is a string or an array.
pub fn parts(content: Json<'_>) -> impl Iterator<Item = (usize, Json<'_>)> {
    content.is_string().then_some(content).into_iter().chain(content.items()).enumerate()
}

/// The text of a value that is a string, or blocks of which some hold text. Images and encrypted blocks give none.
pub fn text_of(content: Json<'_>) -> Cow<'_, str> {
    if let Some(text) = content.text().or_else(|| content.get("text").text()) {
        return text;
    }
    let mut texts = content.items().map(text_of).filter(|text| !text.is_empty());
    let first = texts.next().unwrap_or_default();
    texts.fold(first, |mut all, text| {
        all.to_mut().extend(["\n", &text]);
        all
    })
}

/// Any value as readable lines of `key: value`, with strings decoded, so that a search sees them as they were meant.
pub fn flatten(value: Json<'_>, into: &mut String) {
    if value.is_object() {
        for (key, member) in value.members().filter(|(_, member)| member.exists()) {
            if !into.is_empty() && !into.ends_with('\n') {
                into.push('\n');
            }
            into.extend([&key.text().unwrap_or_default(), ":"]);
            flatten(member, into);
        }
    } else if value.is_array() {
        value.items().for_each(|item| flatten(item, into));
    } else if value.exists() {
        let text = value.text().unwrap_or_else(|| String::from_utf8_lossy(value.raw()));
        if !into.is_empty() && !into.ends_with('\n') {
            into.push(if text.contains('\n') { '\n' } else { ' ' });
        }
        into.push_str(&text);
    }
}

/// A tool call, whose text is the tool's name and then its input. An input that is a string may hold JSON again.
pub fn tool_call<'a>(index: usize, tool: &'a str, call: Option<&'a str>, input: Json<'a>) -> Block<'a> {
    let arguments = match input.text() {
        Some(Cow::Borrowed(text)) => text.as_bytes().into(),
        Some(Cow::Owned(text)) => text.into_bytes().into(),
        None => input.raw().into(),
    };
    tool_call_with(index, tool, call, arguments)
}

/// The same, from arguments that are JSON or free text.
pub fn tool_call_with<'a>(index: usize, tool: &'a str, call: Option<&'a str>, arguments: Cow<'a, [u8]>) -> Block<'a> {
    let mut text = format!("{tool}\n");
    match Parser::default().whole(&arguments) {
        Some(json) => flatten(json, &mut text),
        None => text.push_str(&String::from_utf8_lossy(&arguments)),
    }
    text.truncate(text.trim_end().len());
    Block {
        tool: Some(tool),
        call,
        arguments: Some(arguments),
        ..Block::new(Role::Assistant, Kind::ToolCall, index, text)
    }
}

/// A block of a model's reply: text, thinking or a tool call, under any of the names that these go by.
pub fn model_block(index: usize, block: Json<'_>) -> Block<'_> {
    let tool = block.get("name").word();
    let call = block.get("id").id();
    let input = block.get("input").or(block.get("arguments"));
    match block.get("type").word() {
        "thinking" | "reasoning" => {
            Block::new(Role::Assistant, Kind::Thinking, index, text_of(block.get("thinking").or(block)))
        }
        "tool_use" | "server_tool_use" | "mcp_tool_use" | "toolCall" | "tool-call" => {
            tool_call(index, tool, call, input)
        }
        _ => Block::new(Role::Assistant, Kind::Text, index, text_of(block)),
    }
}

/// A tool's result, which counts as a success unless the harness marks it as an error.
pub fn tool_result<'a>(
    index: usize,
    call: Option<&'a str>,
    text: impl Into<Cow<'a, str>>,
    is_error: bool,
) -> Block<'a> {
    let outcome = if is_error { Outcome::Failed } else { Outcome::Succeeded };
    Block { call, is_error, outcome, ..Block::new(Role::Tool, Kind::ToolResult, index, text) }
}

/// The last line that has text, where many harnesses add a command's exit status to its output.
pub fn last_line(output: &str) -> &str {
    output.trim_end().lines().next_back().unwrap_or_default()
}

/// The status in a line `Exit Code: 2` among the last of a command's output.
pub fn labelled_exit_status(output: &str) -> Option<Outcome> {
    output.lines().rev().take(6).find_map(|line| line.strip_prefix("Exit Code: ")).and_then(Outcome::from_exit_status)
}

/// What follows the elements with these tags that a text opens with.
pub fn after_elements<'a>(mut text: &'a str, tags: &[&str]) -> &'a str {
    while let Some(tag) = opening_tag(text).filter(|tag| tags.contains(tag)) {
        let Some((_, rest)) = text.split_once(&format!("</{tag}>")) else { break };
        text = rest.trim_start();
    }
    text
}

/// What stands between `<tag>` and `</tag>`.
pub fn inside<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    rest.split_once(&format!("</{tag}>")).map(|(inside, _)| inside)
}

/// The name of the tag that a text opens with.
pub fn opening_tag(text: &str) -> Option<&str> {
    let rest = text.trim_start().strip_prefix('<')?;
    rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_').map(|end| &rest[..end])
}

/// One block may hold context from an editor and then the typed prompt. They become two messages, and the context's
/// index is the block's plus this.
pub const PREAMBLE: usize = 1000;

/// Passes on those two messages.
pub fn attached(envelope: &Envelope<'_>, index: usize, context: &str, typed: &str, sink: &mut Sink<'_>) {
    sink.block(envelope, Block::new(Role::User, Kind::Injected, PREAMBLE + index, context));
    sink.block(envelope, Block::new(Role::User, Kind::Text, index, typed));
}
